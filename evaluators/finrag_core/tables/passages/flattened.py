"""Finds where the lines ended in the words before a row, once a page has lost its line breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.text.sentences import sentence_spans

_REACH = 800
"""How much of the text before a row may be its header and its label. All before that is one line of prose."""
_HEADER = lexicon.pattern("flattened_header")
_YEAR = lexicon.pattern("year_heading")
_CAPTION = lexicon.compiled(rf"(?=\(){lexicon.fragment('caption_in_text')}(?= +[A-Z\d])")
_ENDS_IN_A_WORD = re.compile(r"[a-zA-Z,–-] *$")
_COLON = re.compile(r":(?= ?[A-Z]| \d{4})")


def lost_lines(words: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each line: sentences, captions, a header of periods, sections and the label."""
    start = max(len(words) - _REACH, 0)
    tail = words[start:]
    breaks = {end for _, end in sentence_spans(tail) if tail[end : end + 3].strip()[:1].isupper()}
    breaks |= {colon.end() for colon in _COLON.finditer(tail)}
    breaks |= {edge for caption in _CAPTION.finditer(tail) for edge in caption.span()}
    for header in _HEADER.finditer(tail):
        opens = not _ENDS_IN_A_WORD.search(tail[max(header.start() - 3, 0) : header.start()])
        if (years := len(_YEAR.findall(header[0]))) > 1 or (years and opens and header.end() < len(tail.rstrip())):
            breaks = {at for at in breaks if not header.start() < at < header.end()} | set(header.span())
    edges = [0, *sorted(start + at for at in breaks if at and tail[at:].strip()), len(words)]
    return ((left, right) for left, right in pairwise(edges) if words[left:right].strip() or right == len(words))
