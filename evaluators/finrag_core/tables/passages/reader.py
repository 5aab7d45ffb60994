"""Tries the readers from the most exact to the loosest, each on the text that the ones before it left."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from finrag_core.finance.quantities import uses_decimal_comma, with_decimal_point
from finrag_core.finance.units import read_units
from finrag_core.tables.markdown import from_markdown
from finrag_core.tables.model import Table, build_table
from finrag_core.tables.passages.draft import Draft
from finrag_core.tables.passages.flow import read_flow
from finrag_core.tables.passages.grids import read_grids

LEAD_CHARACTERS = 400
LONGEST_TITLE = 120

_TAG = re.compile(r"<[^<>]*>")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_DIGIT = re.compile(r"\d")
_CAPTION = re.compile(
    r"(?i)\([^()]{0,120}?(?:thousands|millions|billions|000)[^()]{0,160}\)|\bin (?:thousands|[mb]illions)\b"
)


class PlacedTable(NamedTuple):
    """A table and the part of the passage that its header and rows take up."""

    table: Table
    start: int
    end: int


def read_tables(text: str) -> list[Table]:
    """Return the tables of a passage: pipes, Markdown, HTML, aligned text, one row a line or one cell a line."""
    return [placed.table for placed in find_tables(text)]


def find_tables(text: str) -> list[PlacedTable]:
    """Return the tables of a passage in order, with their places."""
    text = _LONE_RETURN.sub("\n", text)
    own = [PlacedTable(*found) for found in from_markdown(text)]
    gaps = _gaps(((placed.start, placed.end) for placed in own), len(text))
    foreign = [placed for start, end in gaps for placed in _foreign_tables(text[start:end], start)]
    return sorted((*own, *foreign), key=lambda placed: placed.start)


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
            yield PlacedTable(table, offset + draft.start, offset + draft.end)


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
