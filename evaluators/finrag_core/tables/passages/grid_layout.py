"""Tells a grid's header rows from its data, and gives every column one heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from finrag_core.finance.periods import parse_period
from finrag_core.finance.quantities import parse_cell
from finrag_core.tables.model import RawRow
from finrag_core.tables.passages.draft import Draft, Span

MAX_COLUMNS = 120

_YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[(\[]\w[)\]]|\*+)?")
_DAY = re.compile(r"\d\d?,")
_DASHES = frozenset(("—", "–", "-"))
_PREFIXES = frozenset(("$", "€", "£", "¥", "US$", "$(", "("))
_SUFFIXES = frozenset((")", "%", ")%", "%)"))
_FOR_ALL_COLUMNS = re.compile(
    r"(?i)\b(?:ended|ending|fiscal|years?|as (?:of|at)|thousands?|millions?|billions?)\b|[a-z] \d\d?,?$|\d \w+$"
)


@dataclass(slots=True)
class GridRow:
    """One row of cells. `spanned` are the columns that repeat the cell to their left; `ruled`: a rule follows."""

    texts: list[str]
    start: int
    end: int
    spanned: set[int] = field(default_factory=set)
    ruled: bool = False
    places: list[Span] = field(default_factory=list)


def lay_out(grid: Sequence[GridRow]) -> Iterator[Draft]:
    """Yield a table for each header in the grid, since one grid often stacks several."""
    header: list[GridRow] = []
    body: list[GridRow] = []
    for row in grid:
        if body and (row.ruled or _names_periods(row)) and not _has_figures(row) and not _is_final(header):
            yield from _draft(header, body)
            header, body = [], []
        if not body and _continues_header(row, header):
            header.append(row)
        else:
            body.append(row)
    yield from _draft(header, body)


def _is_figure(text: str) -> bool:
    return any(map(str.isdigit, text)) and not _YEAR.fullmatch(text) and parse_cell(text) is not None


def _has_figures(row: GridRow) -> bool:
    return any(map(_is_figure, row.texts[1:]))


def _filled(row: GridRow) -> list[str]:
    return [text for text in row.texts[1:] if text and text not in _DASHES]


def _names_periods(row: GridRow) -> bool:
    texts = _filled(row)
    if not texts or _has_figures(row):
        return False
    periods = [parse_period(text) for text in texts]
    dated = sum(period is not None for period in periods)
    return dated > 1 or 2 * dated > len(texts)


def _is_final(header: Sequence[GridRow]) -> bool:
    """Whether the header is one Markdown row that names each column, so that all below it is data."""
    if len(header) != 1 or not header[0].ruled or header[0].texts[0]:
        return False
    headings = header[0].texts[1:]
    return all(headings) and len(set(headings)) == len(headings)


def _continues_header(row: GridRow, header: Sequence[GridRow]) -> bool:
    if _is_final(header) and row.texts[0]:
        return False
    if _has_figures(row):
        return row.ruled and not row.texts[0] and not header
    # A label alone is a title above the header, but a section's heading below it.
    return bool(_filled(row)) or not any(map(_filled, header))


def _draft(header: Sequence[GridRow], body: Sequence[GridRow]) -> Iterator[Draft]:
    if not any(map(_has_figures, body)) and not _is_final(header):
        return
    width = min(max(len(row.texts) for row in (*header, *body)), MAX_COLUMNS)
    dash_is_blank = any(text in _DASHES for row in header for text in row.texts)
    cells = [_body_cells(row, width, dash_is_blank) for row in body]
    top = [_header_cells(row, width) for row in header]
    if _is_final(header):
        columns = list(range(1, width))
    else:
        blanks = {"", *_DASHES} if dash_is_blank else {""}
        headed = {column for row in top[-1:] for column in range(width) if row[column]}
        columns = [
            at for at in range(1, width) if any(row[at] not in ({""} if at in headed else blanks) for row in cells)
        ]
    dated = any(_has_a_year_a_column(row, columns) for row in top)
    levels = [_spread(row, columns, dated, last=row is top[-1]) for row in top if any(row[1:])]
    headings = tuple(" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True))
    rows = tuple(RawRow(row[0], tuple(row[column] for column in columns)) for row in cells)
    if columns and rows:
        notes = tuple(row[0] for row in top if row[0])
        start = (header or body)[0].start
        places = tuple(tuple(_place(row, column) for column in columns) for row in body)
        yield Draft(start, body[-1].end, headings or ("",) * len(columns), rows, places, notes, " ".join(notes))


def _place(row: GridRow, column: int) -> Span:
    return row.places[column] if column < len(row.places) else (row.end, row.end)


def _header_cells(row: GridRow, width: int) -> list[str]:
    texts = ["" if text in _DASHES or _DAY.fullmatch(text) else text for text in row.texts[:width]]
    if len(texts) == width - 1 and _YEAR.search(texts[0]):
        return ["", *texts]  # The blank corner cell was left out.
    return texts + [""] * (width - len(texts))


def _body_cells(row: GridRow, width: int, dash_is_blank: bool) -> list[str]:
    """The row with "$", "(62" and ")" joined into the cell of the digits."""
    texts = row.texts[:width] + [""] * (width - len(row.texts))
    for column in sorted(row.spanned):
        if column < width:
            # A figure that spans the column of currency signs belongs under the digits of the other rows.
            figure = column > 1 and column - 1 not in row.spanned and _is_figure(texts[column - 1])
            texts[column - 1 if figure else column] = ""
    if dash_is_blank and not _filled(row):
        return [texts[0].strip("—"), *[""] * (width - 1)]
    for column in range(1, width):
        if texts[column] in _PREFIXES and column + 1 < width:
            texts[column : column + 2] = "", texts[column] + texts[column + 1]
        elif texts[column] in _SUFFIXES and column > 1:
            texts[column - 1 : column + 1] = texts[column - 1] + texts[column], ""
    return ["" if texts[0] in _DASHES else texts[0], *texts[1:]]


def _has_a_year_a_column(row: Sequence[str], columns: Sequence[int]) -> bool:
    years = {year[0][:4] for column in columns if (year := _YEAR.search(row[column]))}
    return len(years) == len(columns) > 1


def _spread(row: Sequence[str], columns: Sequence[int], dated: bool, last: bool) -> list[str]:
    """One header row's text for each column. A heading over several columns is printed only once, and anywhere.

    Where the columns are `dated`, each by a year of its own, a lone text is about them all.
    """
    placed = [(column, text) for column, text in enumerate(row) if column and text]
    if all(row[column] for column in columns):
        return [row[column] for column in columns]
    if len(placed) == 1:
        return [placed[0][1] if dated or _FOR_ALL_COLUMNS.search(placed[0][1]) else row[column] for column in columns]
    if len(columns) % len(placed) == 0:
        size = len(columns) // len(placed)
        blocks = [columns[index * size : (index + 1) * size] for index in range(len(placed))]
        if all(block[0] - 1 <= column <= block[-1] for block, (column, _) in zip(blocks, placed, strict=True)):
            return [text for _, text in placed for _ in range(size)]
    if last and not all(_YEAR.search(text) for _, text in placed[:2]):
        return [row[column] for column in columns]
    return [next((text for at, text in reversed(placed) if at <= column), placed[0][1]) for column in columns]
