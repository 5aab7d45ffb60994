"""Splits text into sentences."""

from collections.abc import Iterator
from heapq import merge

from finrag_core import lexicon

_SENTENCE_END = lexicon.pattern("sentence_end")
_LINE_END = lexicon.pattern("line_end")
_PARAGRAPH_END = lexicon.pattern("paragraph_end")


def sentence_spans(text: str, *, wrapped: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence, heading and list item, without the space around it.

    A line break ends a sentence, unless the text may be `wrapped` at a margin, as what comes from a PDF is.
    """
    stops = (match.start(match.lastgroup or 0) for match in _SENTENCE_END.finditer(text))
    lines = (match.start() for match in (_PARAGRAPH_END if wrapped else _LINE_END).finditer(text))
    start = 0
    for end in merge(stops, lines, [len(text)]):
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())
        start = end


def split_sentences(text: str) -> list[str]:
    """The sentences of a text whose lines were not wrapped."""
    return [text[start:end] for start, end in sentence_spans(text)]
