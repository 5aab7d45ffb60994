"""Tries the cutters from the most exact to the loosest, each on the text that the ones before it left."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from finrag_core.finance.units import Units
from finrag_core.tables.layout.aligned_table import lay_out, raw_rows
from finrag_core.tables.layout.boxes import is_amount
from finrag_core.tables.layout.grid import Span
from finrag_core.tables.markdown import from_markdown
from finrag_core.tables.passages.cell_markup import digits_at
from finrag_core.tables.passages.cuts import CellRows, Cut
from finrag_core.tables.passages.delimited import csv_sheets, latex_sheets, piped_sheets, tabbed_sheets
from finrag_core.tables.passages.flow import flow_cuts
from finrag_core.tables.passages.frame_artefacts import printed_sheets
from finrag_core.tables.passages.html_cells import html_sheets
from finrag_core.tables.passages.leads import caption_of, last_units, title_of
from finrag_core.tables.passages.share_columns import with_share_columns
from finrag_core.tables.passages.sheets import cuts_of
from finrag_core.tables.passages.triplets import triplet_sheets
from finrag_core.tables.passages.typed import typed_cuts
from finrag_core.tables.table import Table, build_table

_Cutter = Callable[[str, int, int], Iterable[Cut]]

_LONE_RETURN = re.compile(r"\r(?!\n)")
_DIGIT = re.compile(r"\d")
_MONEY = re.compile(r"\(?[$€£¥₹](?!\W*\d+\.\d\d)")
_STORED_LINE = re.compile(r".+")
_STORED_CELL = re.compile(r"(?<=\|)[^|]*(?=\|)")


@dataclass(frozen=True, slots=True)
class PlacedTable:
    """A table and the part of the passage that its header and rows take up.

    `spans` gives, by a cell's row and column, where its digits stand in the passage. A dash has an empty span.
    """

    table: Table
    start: int
    end: int
    spans: Mapping[tuple[int, int], Span]


def read_tables(text: str) -> list[Table]:
    """Return the tables of a passage, in any of the forms in which converters and splitters leave them."""
    return [placed.table for placed in find_tables(text)]


def find_tables(text: str) -> list[PlacedTable]:
    """Return the tables of a passage in order, with their places."""
    text = _LONE_RETURN.sub("\n", text)
    own = [_stored_table(text, *found) for found in from_markdown(text)]
    foreign = [placed for gap in _gaps(own, 0, len(text)) for placed in _foreign_tables(text, *gap)]
    return sorted((*own, *foreign), key=lambda placed: placed.start)


def _gaps(taken: Iterable[PlacedTable | Cut], start: int, end: int) -> Iterator[Span]:
    for part in taken:
        if part.start > start:
            yield start, part.start
        start = max(start, part.end)
    if end > start:
        yield start, end


def _stored_table(text: str, table: Table, start: int, end: int) -> PlacedTable:
    lines = islice(_STORED_LINE.finditer(text, start, end), 2, None)
    places = [[cell.span() for cell in _STORED_CELL.finditer(text, *line.span())][1:] for line in lines]
    return PlacedTable(table, start, end, _spans(text, table, places))


def _spans(text: str, table: Table, places: Sequence[Sequence[Span]]) -> dict[tuple[int, int], Span]:
    return {(cell.row, cell.column): digits_at(text, places[cell.row][cell.column], cell.text) for cell in table.cells}


def _of_sheets(cut_sheets: Callable[[str, int, int], Iterable[CellRows]]) -> _Cutter:
    return lambda text, start, end: (cut for sheet in cut_sheets(text, start, end) for cut in cuts_of(sheet))


_SHEETS = (html_sheets, latex_sheets, piped_sheets, triplet_sheets, csv_sheets, tabbed_sheets, printed_sheets)
_CUTTERS: tuple[_Cutter, ...] = (*map(_of_sheets, _SHEETS), typed_cuts, flow_cuts)


def _cuts(text: str, start: int, end: int) -> list[Cut]:
    cuts: list[Cut] = []
    gaps = [(start, end)]
    for cutter in _CUTTERS:
        found = {gap: list(filter(_is_table, cutter(text, *gap))) for gap in gaps if _DIGIT.search(text, *gap)}
        cuts += (cut for own in found.values() for cut in own)
        gaps = [rest for gap, own in found.items() for rest in _gaps(own, *gap)]
    return sorted(cuts, key=lambda cut: cut.start)


def _is_table(cut: Cut) -> bool:
    """One figure under no heading is a running footer or a page number."""
    figures = (box for row in cut.panel.body for box in row.boxes if is_amount(box.text))
    return len(list(islice(figures, 2))) + bool(cut.panel.header) > 1


def _foreign_tables(text: str, start: int, end: int) -> Iterator[PlacedTable]:
    units = Units()
    headings: tuple[str, ...] = ()
    for cut in _cuts(text, start, end):
        above, start = text[start : cut.start], cut.end
        # A caption holds for the tables below it until another takes its place.
        units = last_units(above) or units
        draft = lay_out(cut.panel, cut.body, cut.header)
        if not cut.panel.header and len(draft.headings) == len(headings) and not above.strip():
            draft = replace(draft, headings=headings)  # It goes on from the table before.
        rows, headings = raw_rows(draft.rows), draft.headings
        has_money = any(_MONEY.match(text) for row in rows for text in row.values)
        caption = caption_of(above, (*draft.notes, *cut.lines), draft.stub, units, has_money)
        table = build_table("", caption, with_share_columns(headings, rows, " ".join(cut.lines)), rows, stub=draft.stub)
        stub = "" if cut.lines else " ".join((*draft.notes, draft.stub)).strip()
        table = replace(table, title=title_of(above), stub=stub)
        own = last_units(table.caption)
        units = own if own and (has_money or own.share_scale != own.scale) else units
        if len(list(islice(table.cells, 2))) + any(table.headings) > 1:
            places = [[box.place if box else (0, 0) for box in row.boxes] for row in draft.rows if row.has_values]
            yield PlacedTable(table, cut.start, cut.end, _spans(text, table, places))
