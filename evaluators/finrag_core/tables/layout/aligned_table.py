"""A panel with its columns lined up and named, and its rows whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.quantities import parse_cell, uses_decimal_comma
from finrag_core.tables.layout.boxes import is_amount, is_reference
from finrag_core.tables.layout.columns import NOTE, Column, find_columns, tidy_columns
from finrag_core.tables.layout.grid import BoxFit
from finrag_core.tables.layout.headings import name_columns, with_corner
from finrag_core.tables.layout.ordered_headings import name_in_order
from finrag_core.tables.layout.ordered_rows import place_full_rows, place_other_rows
from finrag_core.tables.layout.panels import TablePanel
from finrag_core.tables.layout.row_labels import BodyRow, read_rows
from finrag_core.tables.row_outline import RawRow

_FEWEST_CONTENTS_ROWS = 4
_SWAPPED_MARKS = str.maketrans(".,", ",.")


@dataclass(frozen=True, slots=True)
class AlignedTable:
    """A table before it is given meaning."""

    notes: tuple[str, ...]
    """The titles and captions among its headings, which belong to no one column."""
    stub: str
    headings: tuple[str, ...]
    rows: tuple[BodyRow, ...]
    edges: tuple[float, ...]
    """Where each column of figures ends."""


def lay_out(panel: TablePanel, body: BoxFit, header: BoxFit) -> AlignedTable:
    """Find a panel's columns and name them. `body` and `header` say how far their boxes' places can be trusted."""
    columns = place_full_rows(panel) if body is BoxFit.ORDER else find_columns(panel.body)
    if header is BoxFit.ORDER:
        notes, stub = name_in_order(panel.header, columns)
    else:
        lines = with_corner(panel.header, columns)
        top = next((at for at, row in enumerate(lines) if row.boxes), 0)
        notes = [*(row.text for row in lines[:top]), *name_columns(lines, columns, header)]
        stub = " ".join(row.text for row in lines[top:] if row.label)
    columns = place_other_rows(panel.body, columns) if body is BoxFit.ORDER else tidy_columns(columns)
    rows = read_rows(panel.body, columns, body is not BoxFit.PRINT)
    headings = ("Page",) if _is_contents(columns) else tuple(column.heading for column in columns)
    edges = tuple(column.right for column in columns if column.heading != NOTE)
    return AlignedTable(tuple(notes), stub, headings, tuple(rows), edges)


def raw_rows(rows: Sequence[BodyRow]) -> list[RawRow]:
    """The rows as `build_table` takes them, with decimal points even if the table prints commas."""
    raw = [
        RawRow(row.label, tuple(box.text if box and row.has_values else "" for box in row.boxes), row.indent)
        for row in rows
    ]
    if uses_decimal_comma(text for row in raw for text in row.values if is_amount(text)):
        return [replace(row, values=tuple(map(_with_decimal_point, row.values))) for row in raw]
    return raw


def _with_decimal_point(text: str) -> str:
    """Respell 1.234,5, so that a row that is stored alone cannot be read the other way."""
    figure, swapped = parse_cell(text, decimal_comma=True), text.translate(_SWAPPED_MARKS)
    return swapped if figure and figure == parse_cell(swapped) else text


def _is_contents(columns: Sequence[Column]) -> bool:
    """One column of page numbers that never fall."""
    if len(columns) != 1 or columns[0].heading not in ("", *lexicon.words("page_heading")):
        return False
    texts = [box.text for _, box in sorted(columns[0].boxes.items())]
    pages = [int(text) for text in texts if text.isdecimal() and is_reference(text)]
    return len(pages) >= max(_FEWEST_CONTENTS_ROWS, len(texts) / 2) and pages == sorted(pages)
