"""Terms for a chunk's row labels and headings, which say more of what it is about than its other words do."""

import re
from collections.abc import Iterator, Sequence

from finrag.index.chunks import Chunk
from finrag.index.terms import terms
from finrag_core.tables.table import PARENT_SEPARATOR

LONGEST_LABEL = 8
"""In terms."""

_ROW_LABEL = re.compile(r"^\| ([^|\n]*[^\W\d][^|\n]*) \|", re.MULTILINE)
_ASIDE = re.compile(r"\([^()]*\)")
_HEADING_LINE = re.compile(r"^[^\n]{3,70}(?<![.,;])(?=\n\n)", re.MULTILINE)
_UNTELLING = frozenset(terms("total net"))
_SALES = frozenset(terms("revenue sales"))


def label_term(words: Sequence[str]) -> str:
    """The one term that stands for a whole row label. No word of a text can be mistaken for it."""
    return "=" + " ".join(word for word in words if word not in _UNTELLING)


def heading_term(word: str) -> str:
    return f"#{word}"


def marked_terms(chunk: Chunk) -> list[str]:
    lines = _HEADING_LINE.findall(chunk.text) if chunk.kind == "text" else ()
    headings = map(heading_term, terms("\n".join((chunk.section, chunk.heading, *lines))))
    return list(dict.fromkeys((*headings, *(_label_terms(chunk.text) if chunk.kind == "table" else ()))))


def _label_terms(table: str) -> Iterator[str]:
    """A row such as "Quillpad revenues, net" is also found as "Quillpad", however a question words its sales."""
    for path in _ROW_LABEL.findall(table):
        for label in _ASIDE.sub(" ", path).split(PARENT_SEPARATOR):
            words = [word for word in terms(label) if word not in _UNTELLING]
            if 0 < len(words) <= LONGEST_LABEL:
                yield label_term(words)
                if words[1:] and words[-1] in _SALES:
                    yield label_term(words[:-1])
