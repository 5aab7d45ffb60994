"""The parts of a prompt that show how to answer. Their figures are made up, and are no evidence."""

import re
from collections.abc import Iterator

from finrag_core import lexicon
from finrag_core.text.places import Stretch

_OPENING = lexicon.pattern("opens_an_example")
_SOURCES = lexicon.pattern("opens_the_sources")
_QUESTION = lexicon.pattern("marked_question")
_CLOSING_TAG = re.compile(r"</examples?>")
_WORD = re.compile(r"\S")
_PARAGRAPH_END = re.compile(r"\n\s*\n|\Z")
_HEADING = re.compile(r"\n#+ ")
_OF_AN_EXCHANGE = re.compile(
    r"(?i)\W*(?:Q|A|question|answer|user|assistant|input|output|task|thought|action|observation|example)\b|\W*\Z|[-*\"“`{<|]"
)


def examples_in(text: str, *, instructing: bool) -> Iterator[Stretch]:
    """An example runs to its closing tag or to the end of its line. After a line that announces it, it is a block.

    A filing says "for example" too, so what stands under a heading for sources is none, and outside a message that is
    `instructing`, only what is plainly called an example is.
    """
    position, first = 0, sources.start() if (sources := _SOURCES.search(text)) else len(text)
    while opening := _OPENING.search(text, position):
        start, position = opening.span()
        is_tagged = opening[0].startswith("<")
        is_called_so = is_tagged or ("example" in opening[0].lower() and "for example" not in opening[0].lower())
        if is_called_so or (instructing and start <= first):
            closing = _CLOSING_TAG.search(text, position) if is_tagged else None
            are_many = instructing and "examples" in opening[0].lower()
            position = closing.end() if closing else _end(text, position, instructing, are_many)
            yield Stretch(start, position)


def _end(text: str, start: int, instructing: bool, are_many: bool) -> int:
    line_end = end if (end := text.find("\n", start)) >= 0 else len(text)
    if any(map(str.isdigit, text[start:line_end])) and not text[start:line_end].rstrip().endswith(":"):
        return line_end
    if not text[:line_end].rstrip("* ").endswith(":") and text[start:line_end].strip("*: "):
        return line_end
    # The block's first paragraph, and those after it that go on in the same way. Several fill their section.
    body = first.start() if (first := _WORD.search(text, line_end)) else line_end
    ends = (found.start() for found in _PARAGRAPH_END.finditer(text, body))
    end = next(
        (end for end in ends if not are_many and not _OF_AN_EXCHANGE.match(text[end : end + 40].lstrip())), len(text)
    )
    sources = [found.start() for found in _SOURCES.finditer(text, line_end, end)]
    # An example may have sources of its own. The real ones come last, before the real question.
    is_real = sources and (not instructing or not _QUESTION.search(text, sources[-1], end))
    return min(
        sources[-1] if is_real else end,
        heading.start() if (heading := _HEADING.search(text, line_end + 1, end)) else end,
    )
