"""How the words of an answer and of a passage are shown in an explanation."""

from textwrap import shorten

from finrag_core.assertions import Assertion
from finrag_evals.statements.grounds import PassageLine

_WIDTH = 200
_MARGIN = 12


def quoted(text: str) -> str:
    return f'"{shorten(text.strip(" .,;:"), _WIDTH, placeholder="…")}"'


def around(line: PassageLine, start: int, end: int) -> str:
    """Some words of a passage's sentence, with a few to either side."""
    text = line.sentence.text
    before, after = text[:start].split(" "), text[end:].split(" ")
    words = " ".join(before[-_MARGIN:]) + text[start:end] + " ".join(after[:_MARGIN])
    return quoted("…" * (len(before) > _MARGIN) + words + "…" * (len(after) > _MARGIN))


def clause_of(line: PassageLine, assertion: Assertion, offset: int) -> str:
    """A passage's clause or, if that is long, its words around an offset."""
    return quoted(assertion.text) if len(assertion.text) <= _WIDTH else around(line, offset, offset)
