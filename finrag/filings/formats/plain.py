"""Plain text: transcripts, and filings typed in fixed-width columns, with or without EDGAR's table tags."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from finrag.filings.layout import Grid, Layout
from finrag.filings.model import Paragraph
from finrag_core.tables.aligned import LONGEST_TYPED_LINE, typed_grids, without_rules

_PAGE_BREAK = re.compile(r"\f|^[ \t]*<PAGE>[ \t\d]*$", re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|F\d+)>", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\s{8,}-?\s?(?:[A-Z]-)?\d{1,3}\s?-?\s*")
_NEW_PARAGRAPH = re.compile(r"\s*(?:[-•*] |(?:[A-Z][\w.'’-]*)(?: [A-Z\d][\w.'’-]*){0,3}: |(?:ITEM|Item) \d+[A-C]?\. )")
_MAX_HEADING = 100


def read_plain_text(text: str) -> Layout:
    """Pages end at form feeds and `<PAGE>` tags; a text without either is one page."""
    pages = [page for page in _PAGE_BREAK.split(text) if page.strip()]
    blocks = [block for index, page in enumerate(pages) for block in _read_page(index, page)]
    return Layout(tuple(blocks), len(pages))


def _read_page(index: int, page: str) -> Iterator[Paragraph | Grid]:
    lines = [_clean(line) for line in page.rstrip().split("\n")]
    if _PAGE_NUMBER.fullmatch(lines[-1]):
        lines.pop()
    done = 0
    for first, last, rows in typed_grids(lines):
        yield from _paragraphs(index, lines[done:first])
        yield Grid(index, rows)
        done = last + 1
    yield from _paragraphs(index, lines[done:])


def _clean(line: str) -> str:
    """Blank out tags, leaving every other character in its column."""
    return without_rules(_TAG.sub(lambda tag: " " * len(tag[0]), line.expandtabs()))


def _paragraphs(page_index: int, lines: Sequence[str]) -> Iterator[Paragraph]:
    for filled, group in groupby(lines, key=bool):
        for parts in _unwrap(list(group)) if filled else ():
            text = " ".join(" ".join(parts).split())
            yield Paragraph(page_index, text, _is_heading(text, len(parts)))


def _unwrap(lines: Sequence[str]) -> list[list[str]]:
    """Join lines that were wrapped at a margin. Short, centred and very long lines end a paragraph."""
    width = max(60, *map(len, lines))
    paragraphs = [[lines[0]]]
    for before, line in pairwise(lines):
        centred = line.startswith(" " * 16) and not line.lstrip()[0].islower()
        wrapped = 0.6 * width <= len(before) <= LONGEST_TYPED_LINE or line.lstrip()[0].islower()
        if wrapped and not centred and not _NEW_PARAGRAPH.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_heading(text: str, lines: int) -> bool:
    if len(text) > _MAX_HEADING * lines or lines > 2:
        return False
    return text.isupper() or (lines == 1 and text[0].isupper() and text[-1] not in ".,;:?!" and len(text.split()) <= 10)
