"""XML, wherever it stands in a passage. HTML is left to the readers of tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.parsers import expat

from finrag_core.records.nodes import MOST_FAILURES, Document, Node, RecordNode, Scalar, character_offsets, escaped

_LONGEST_CELL = 2000
_MOST_PASSES = 5
"""How many times the length of the passage may be parsed in vain."""

_OPENING = re.compile(r"<(?P<name>[A-Za-z_][\w:.-]*+)(?:\s[^<>]*+)?>")
_HTML = re.compile(r"(?i)<(?:html|div|p|span|font|b|i|br|t[rdh]|li|h\d|sup|em|strong)[\s/>]")
_ATTRIBUTE = re.compile(r"""=\s*(["'])(?P<value>.*?)\1""", re.DOTALL)
_ESCAPE = re.compile(r"&#?\w+;|\r\n")


def find_xml(text: str) -> Iterator[Document]:
    """Yield each well-formed element. It is parsed without any prologue, so no entity can be declared."""
    position, failures, budget = 0, 0, _MOST_PASSES * len(text)
    while failures < MOST_FAILURES and budget > 0 and (opening := _OPENING.search(text, position)):
        start, position = opening.span()
        if _is_in_a_cell(text, start):
            continue
        closing = f"</{opening['name']}>"
        end = position if opening[0].endswith("/>") else text.find(closing, position) + len(closing)
        root = _parse(text[start:end], start) if end >= position and not _HTML.search(text, start, end) else None
        if root:
            yield Document(root, start, end)
            position = end
        else:
            failures, budget = failures + 1, budget - max(end - start, 0)


def _is_in_a_cell(text: str, offset: int) -> bool:
    """Whether an element stands in an HTML table, as inline XBRL does."""
    start = max(offset - _LONGEST_CELL, 0)
    return text.rfind("<td", start, offset) > text.rfind("</td", start, offset)


@dataclass(slots=True)
class _Element:
    fields: list[tuple[str, Node]] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    start: int = 0


def _parse(source: str, offset: int) -> RecordNode | None:
    parser, characters, stack = expat.ParserCreate(), character_offsets(source), [_Element()]

    def scalar(value: str, start: int, end: int) -> Scalar:
        return escaped(value, source, start, end, _ESCAPE).shifted(offset)

    def open_element(name: str, attributes: dict[str, str]) -> None:
        places = _ATTRIBUTE.finditer(source, characters[parser.CurrentByteIndex])
        placed = zip(attributes.items(), places, strict=False)
        stack.append(_Element([(key, scalar(value, *at.span("value"))) for (key, value), at in placed]))

    def add_text(part: str) -> None:
        element = stack[-1]
        element.start = element.start if element.parts else characters[parser.CurrentByteIndex]
        element.parts.append(part)

    def close_element(name: str) -> None:
        element = stack.pop()
        value = "".join(element.parts)
        text = [scalar(value, element.start, characters[parser.CurrentByteIndex])] if value.strip() else []
        if text and any(key == "sign" and getattr(one, "text", "") == "-" for key, one in element.fields):
            text = [replace(text[0], text=f"-{text[0].text}", origins=[text[0].start, *text[0].offsets])]  # As in XBRL.
        node = (
            RecordNode([*element.fields, *(("value", one) for one in text)]) if element.fields or not text else text[0]
        )
        stack[-1].fields.append((name, node))

    parser.StartElementHandler, parser.EndElementHandler = open_element, close_element
    parser.CharacterDataHandler = add_text
    try:
        parser.Parse(source.encode(errors="replace"), True)
    except expat.ExpatError:
        return None
    return RecordNode(stack[0].fields)
