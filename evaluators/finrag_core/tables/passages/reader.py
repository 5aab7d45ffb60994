"""Tries the readers from the most exact to the loosest, each on the text that the ones before it left."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from finrag_core.finance.quantities import uses_decimal_comma, with_decimal_point
from finrag_core.finance.units import read_units
from finrag_core.tables.markdown import from_markdown
from finrag_core.tables.model import Table, build_table
from finrag_core.tables.passages.draft import Draft, Span
from finrag_core.tables.passages.flow import read_flow
from finrag_core.tables.passages.grids import read_grids

LEAD_CHARACTERS = 400
LONGEST_TITLE = 120

_TAG = re.compile(r"<[^<>]*>")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"<[^<>]*>|&#?\w+;|(?P<digits>\.?\d(?:[\d,.'’\u202f]*\d)?)")
_CAPTION = re.compile(
    r"(?i)\([^()]{0,120}?(?:thousands|millions|billions|000)[^()]{0,160}\)|\bin (?:thousands|[mb]illions)\b"
)


@dataclass(frozen=True, slots=True)
class PlacedTable:
    """A table and the part of the passage that its header and rows take up.

    `spans` gives, by a cell's row and column, where its digits stand in the passage. A dash has an empty span.
    """

    table: Table
    start: int
    end: int
    spans: Mapping[tuple[int, int], Span]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.table, self.start, self.end))


def read_tables(text: str) -> list[Table]:
    """Return the tables of a passage: pipes, Markdown, HTML, aligned text, one row a line or one cell a line."""
    return [placed.table for placed in find_tables(text)]


def find_tables(text: str) -> list[PlacedTable]:
    """Return the tables of a passage in order, with their places."""
    text = _LONE_RETURN.sub("\n", text)
    own = [_own_table(text, *found) for found in from_markdown(text)]
    gaps = _gaps(((placed.start, placed.end) for placed in own), len(text))
    foreign = [placed for start, end in gaps for placed in _foreign_tables(text[start:end], start)]
    return sorted((*own, *foreign), key=lambda placed: placed.start)


def _own_table(text: str, table: Table, start: int, end: int) -> PlacedTable:
    lines = list(re.finditer(r".+", text[start:end]))[2:]
    places = [
        [
            (line.start() + cell.start(), line.start() + cell.end())
            for cell in re.finditer(r"(?<=\|)[^|]*(?=\|)", line[0])
        ][1:]
        for line in lines
    ]
    return PlacedTable(table, start, end, _spans(text[start:end], table, places, start))


def _spans(text: str, table: Table, places: Sequence[Sequence[Span]], offset: int) -> dict[tuple[int, int], Span]:
    spans = {}
    for cell in table.cells:
        start, end = places[cell.row][cell.column]
        found = (match.span() for match in _DIGITS.finditer(text, start, end) if match["digits"])
        start, end = next(found, (start, start)) if _DIGIT.search(cell.text.partition(" [")[0]) else (start, start)
        spans[cell.row, cell.column] = offset + start, offset + end
    return spans


def _gaps(spans: Iterable[tuple[int, int]], length: int) -> Iterator[tuple[int, int]]:
    position = 0
    for start, end in (*spans, (length, length)):
        if start > position:
            yield position, start
        position = end


def _foreign_tables(text: str, offset: int) -> Iterator[PlacedTable]:
    if not _DIGIT.search(text):
        return
    drafts = list(read_grids(text))
    gaps = _gaps(((draft.start, draft.end) for draft in drafts), len(text))
    drafts += [draft for start, end in gaps for draft in read_flow(text, start, end)]
    position, units = 0, ""
    for draft in sorted(drafts, key=lambda draft: draft.start):
        above = text[position : draft.start]
        # A caption holds for the tables below it until another takes its place.
        units = _last_caption(above) or units
        table = _build(draft, _TAG.sub("\n", above[-LEAD_CHARACTERS:]), units)
        units = table.caption if read_units(table.caption).scale else units
        position = draft.end
        # One figure under no heading is a running footer or a page number.
        if len(list(islice(table.cells, 2))) + any(table.headings) > 1:
            places = [places for row, places in zip(draft.rows, draft.places, strict=True) if any(row.values)]
            spans = _spans(text, table, places, offset)
            yield PlacedTable(table, offset + draft.start, offset + draft.end, spans)


def _last_caption(text: str) -> str:
    return next((found for found in reversed(_CAPTION.findall(text)) if read_units(found).scale), "")


def _build(draft: Draft, above: str, units: str) -> Table:
    lines = [line.strip(" #*") for line in above.split("\n") if line.strip()]
    lead = [lines[-1].rpartition(". ")[2]] if lines and len(lines[-1]) > LONGEST_TITLE else _short_tail(lines)
    caption = "\n".join((*draft.notes, *lead))
    if read_units(caption).scale is None:
        caption = f"{caption}\n{units}"
    rows = draft.rows
    if uses_decimal_comma(text for row in rows for text in row.values):
        rows = tuple(replace(row, values=tuple(map(with_decimal_point, row.values))) for row in rows)
    table = build_table("", caption, draft.headings, rows)
    return replace(table, title=" ".join(lead), stub=draft.stub)


def _short_tail(lines: list[str]) -> list[str]:
    """The short lines just above a table, which hold its title."""
    first = max((at + 1 for at, line in enumerate(lines) if len(line) > LONGEST_TITLE), default=0)
    return lines[first:][-4:]
