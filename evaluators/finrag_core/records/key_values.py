"""YAML, and `key: value` pairs, one or several a line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from finrag_core import lexicon
from finrag_core.finance.quantities import Unit, parse_cell
from finrag_core.records.fields import read_key
from finrag_core.records.nodes import Document, Node, RecordNode, Scalar, escaped

_KEY = r"""(?:[^\W_]|["'%$])[^\n:=|;,{}]{0,70}?(?:\([^()\n]{0,40}\))?"""
_EXPANDED = r"[a-z]\w*+ +\| (?!.*\|)"
"""The start of a line of psql's expanded output."""
_PROMPT = r"(?:In |Out)\[\d+\]:"
"""A notebook's, which is no key."""
_TABLE_ROW = r"[^\n:|]*+:[^\n:=|]*+\| *[-$(]*\d[^\n:=]*+$"
"""As "Less: allowances | (40) | (32)" is."""
_LINE = (
    rf"(?!{_PROMPT}|{_TABLE_ROW})(?:[-*•] )?(?:\*\*)?{_KEY}(?::\*{{0,2}}(?:[ \t].*)?|[ ]?=.*)"
    rf"|{_EXPANDED}.*|-\[ RECORD .*|(?:(?<=\n)|(?<=  ))- .*"
)
_BLOCK = lexicon.compiled(rf"(?m)^(?:[ \t]*+(?:{_LINE})\r?(?:\n(?:[ \t]*\r?\n)?|\Z))++")
_PAIR = lexicon.compiled(
    rf"(?:^|[,;|\t]|(?<=\S) (?=\w+=))[ \t]*+(?:[-*•] )?\**(?P<key>{_KEY})\**"
    r"(?::\**(?=\s|$)| ?=| +\|(?= (?!.*[|:])))[ \t]*+",
    re.MULTILINE,
)
_NESTED = re.compile(r"(?m):[ \t]*\r?\n(?:[ \t]+\S|- \S+:.*\n  )|^- \S.*\n  \S|: [\[{]|\d +# ")
_COMMENT = re.compile(r"[^\n#]{0,80} #+ *(?P<words>[^\r\n]{1,40}?) *\r?$", re.MULTILINE)
_MINOR_UNIT = lexicon.pattern("minor_unit_in_a_field")
_ANCHOR = re.compile(r"[:-] [&*]\w")
_ESCAPE = re.compile(r"\\(?:U.{8}|u....|x..|.)|''|\s*\n\s*")
_LONGEST_VALUE = 80
_MOST_IN_A_LINE = 20


def find_key_values(text: str) -> Iterator[Document]:
    """Yield each block of such lines that holds figures, and little else. A transcript's turns are no such block."""
    for block in _BLOCK.finditer(text):
        start, end = block.span()
        pairs = list(_pairs(text, start, end))
        values = [value.text for _, value, _ in pairs if value.text]
        figures = sum(parse_cell(value.strip("\"'")) is not None for value in values)
        nested = bool(_NESTED.search(block[0])) and not _ANCHOR.search(block[0])
        if (figures > 1 or nested) and 3 * sum(len(value) > _LONGEST_VALUE for value in values) < len(values):
            yield Document((_yaml(block[0], start) if nested else None) or _records(pairs, text), start, end)


def _pairs(text: str, start: int, end: int) -> Iterator[tuple[str, Scalar, bool]]:
    """Yield each key and value, and whether a blank line comes before them."""
    found = list(_PAIR.finditer(text, start, end))
    for at, pair in enumerate(found):
        value = (
            text[pair.end() : found[at + 1].start() if at + 1 < len(found) else end]
            .partition("\n-[")[0]
            .rstrip(" \t\r\n*")
        )
        apart = text.endswith(("\n\n", "\n\r\n"), start, pair.start())
        yield pair["key"].strip("\"' "), Scalar(value, pair.end(), pair.end() + len(value)), apart


def _records(pairs: Sequence[tuple[str, Scalar, bool]], text: str) -> RecordNode:
    """A key that comes again starts a new record, and one with no value heads those below it.

    Keys above the first that comes again hold for all the records.
    """
    counts = Counter(key for key, _, _ in pairs)
    first = next((at for at, (key, value, _) in enumerate(pairs) if counts[key] > 1 or not value.text), len(pairs))
    records: list[tuple[str, dict[str, Node]]] = []
    for at, (key, value, apart) in enumerate(pairs[first:], first):
        if not value.text:
            records.append((key, {}))
            continue
        if (
            not records
            or not records[-1][1].keys().isdisjoint(_keys_ahead(pairs, at, text))
            or (apart and records[-1][1])
        ):
            records.append((records[-1][0] if records and not apart else "", {}))
        records[-1][1][key] = value
    shared = [(key, value) for key, value, _ in pairs[:first]]
    return RecordNode([*shared, *((heading, RecordNode(list(fields.items()))) for heading, fields in records)])


def _keys_ahead(pairs: Sequence[tuple[str, Scalar, bool]], at: int, text: str) -> Iterator[str]:
    """A pair's key and, if it starts a line, the others of that line, which belong to one record."""
    yield pairs[at][0]
    start = pairs[at][1].start
    if at and "\n" in text[pairs[at - 1][1].start : start]:
        yield from (
            key for key, value, _ in pairs[at + 1 : at + _MOST_IN_A_LINE] if "\n" not in text[start : value.start]
        )


def _yaml(source: str, offset: int) -> Node | None:
    import yaml  # Few passages need it, and it slows every start.

    def placed(node: Any) -> Node:
        if isinstance(node, yaml.MappingNode):
            return RecordNode(
                [
                    (f"{key.value}{_units_beside(source, key.end_mark.index)}", placed(value))
                    for key, value in node.value
                ]
            )
        if isinstance(node, yaml.SequenceNode):
            return list(map(placed, node.value))
        quoted = bool(node.style)
        start, end = node.start_mark.index + quoted, node.end_mark.index - quoted
        return escaped(node.value, source, start, end, _ESCAPE).shifted(offset)

    try:
        return placed(yaml.compose(source, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return None


def _units_beside(source: str, key_end: int) -> str:
    """The comment on a key's line, in brackets, if it gives units. The parser drops comments."""
    comment = _COMMENT.match(source, key_end)
    if not comment:
        return ""
    key = read_key(f"value ({comment['words']})")
    gives_units = (
        key.units.scale or (key.unit is not Unit.AMOUNT and not key.words) or _MINOR_UNIT.fullmatch(comment["words"])
    )
    return f" ({comment['words']})" if gives_units else ""
