"""Turns a sheet of cells into tables to lay out, and judges how far the places of its cells can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from finrag_core.tables.layout.boxes import is_amount, is_year
from finrag_core.tables.layout.grid import Box, BoxFit, Grid, GridRow
from finrag_core.tables.layout.panels import PrintedRow, TablePanel, find_panels, has_year, names_period
from finrag_core.tables.passages.cuts import CellRows, Cut
from finrag_core.tables.passages.frame_artefacts import without_frame
from finrag_core.tables.passages.years import are_amounts, as_amount, groups_digits

_SIGNS = ("$", "€", "£", ")", "%")
_DASHES = ("—", "–", "-")


def cuts_of(sheet: CellRows) -> Iterator[Cut]:
    """One cut for each header, since a sheet often stacks several tables. None if it holds no figures."""
    sheet = without_frame(sheet)
    rows = _with_amounts([_as_section(row) for row in _without_filler(sheet.rows)])
    rows = _under_row_spans(rows) if sheet.spanned else rows
    keeps_blanks = any(not box.text for row in rows for box in _without_padding(row))
    if not sheet.spanned and (not keeps_blanks or len(set(map(len, rows))) > 2):
        rows = _with_label_cells(rows)
    filled = (tuple(box for box in row if box.text) for row in rows)
    panels = find_panels(Grid(0, tuple(map(GridRow, filter(None, filled)))))
    if not keeps_blanks:
        _raise_headers(panels)
    has_signs = any(box.text in _SIGNS for row in rows for box in row)
    widths = {box.place: row[-1].right for row in rows for box in row}
    starts = [sheet.start, *((panel.header or panel.body)[0].all_boxes[0].place[0] for panel in panels[1:])]
    for panel, start, end in zip(panels, starts, [*starts[1:], sheet.end], strict=False):
        data = [row for row in panel.body if row.has_amounts]
        width = {widths.get(row.boxes[-1].place) for row in data}
        if sheet.spanned and (keeps_blanks or len(width) == 1):
            yield Cut(start, end, panel, BoxFit.SPANS, BoxFit.SPANS)
        elif (len(width) == 1 and not has_signs) or (keeps_blanks and _line_up(data)):
            # A line of headings is in its place if it is as long as the rows, or if it has kept its blank corner.
            lines = [row for row in panel.header if row.boxes or names_period(row.text)]
            whole = all(not row.label or widths.get(row.all_boxes[-1].place) in width for row in lines)
            placed = whole or (keeps_blanks and any(not row.label for row in lines))
            yield Cut(start, end, panel, BoxFit.CELLS, BoxFit.CELLS if placed else BoxFit.ORDER)
        else:
            yield Cut(start, end, panel, BoxFit.ORDER, BoxFit.ORDER)


def _under_row_spans(rows: list[list[Box]]) -> list[list[Box]]:
    """Markdown has no row spans, so the line under one is short. It moves right if more of it then heads figures."""
    width = max((row[-1].right for row in rows if row), default=0)
    short = [at for at, row in enumerate(rows) if row and row[-1].right < width and not _has_digits(row)]
    figures = {box.left for row in rows for box in row[1:] if is_amount(box.text)} if short else set()
    rows = list(rows)
    for at in short:
        row, shift = rows[at], width - rows[at][-1].right
        label = row[:1] if row[0].text and not names_period(row[0].text) else []
        moved = [*label, *(replace(box, left=box.left + shift, right=box.right + shift) for box in row[len(label) :])]
        scores = [
            sum(any(box.left <= left < box.right for left in figures) for box in one if box.text)
            for one in (row, moved)
        ]
        rows[at] = moved if scores[1] > scores[0] else row
    return rows


def _without_padding(row: Sequence[Box]) -> Sequence[Box]:
    """A row up to its last text. Blank cells after that may only have been added to make the rows equal."""
    return row[: max((at + 1 for at, box in enumerate(row) if box.text), default=0)]


def _line_up(rows: Sequence[PrintedRow]) -> bool:
    """Whether the fullest rows have their figures in the same columns."""
    figures = [[box for box in row.boxes if is_amount(box.text)] for row in rows]
    fullest = max(map(len, figures))
    full = [boxes for boxes in figures if len(boxes) == fullest]
    return all(max(box.left for box in column) < min(box.right for box in column) for column in zip(*full, strict=True))


def _without_filler(rows: list[list[Box]]) -> list[list[Box]]:
    """Where a header has dashes, they stand for blank cells in any row or column that has no figure."""
    dashed = (row for row in rows if any(box.text in _DASHES for box in row) and not _has_digits(row[1:]))
    if not any(row is rows[0] or any(names_period(box.text) for box in row[1:]) for row in dashed):
        return [
            [row[0].reading(""), *row[1:]] if row and row[0].text == "—" and len(row) == len(rows[0]) else row
            for row in rows
        ]
    figures = {box.left for row in rows for box in row[1:] if _has_digits([box])}
    return [
        [
            box.reading("")
            if box.text in _DASHES and (box is row[0] or not (box.left in figures and _has_digits(row[1:])))
            else box
            for box in row
        ]
        for row in rows
    ]


def _as_section(row: list[Box]) -> list[Box]:
    """A lone text that ends in a colon heads the rows below, wherever it stands."""
    boxes = [box for box in row if box.text]
    if len(boxes) == 1 and boxes[0].left and boxes[0].text.endswith(":") and not names_period(boxes[0].text):
        return [Box(boxes[0].text, 0, 1, None, boxes[0].place), *(box.reading("") for box in row[1:])]
    return row


def _has_digits(boxes: Sequence[Box]) -> bool:
    return any(is_amount(box.text) and any(map(str.isdigit, box.text)) for box in boxes)


def _with_amounts(rows: list[list[Box]]) -> list[list[Box]]:
    """Respell the amounts that look like years, so that their rows are not taken for headings."""
    candidates = [
        at for at, row in enumerate(rows) if row and row[0].text and any(is_year(box.text) for box in row[1:])
    ]
    if not candidates:
        return rows
    grouped = groups_digits(
        " ".join(box.text for row in rows for box in row[1:] if is_amount(box.text) and "(" not in box.text)
    )
    first = next((at for at, row in enumerate(rows) if _has_digits(row[1:])), len(rows))
    dated = next((at for at, row in enumerate(rows) if any(has_year(box.text) for box in row[1:])), first)
    top = min(first - 1, dated)
    heads = {box.text for row in rows[: top + 1] for box in row}
    rows = list(rows)
    for at in candidates:
        label, *boxes = rows[at]
        years = [box.text for box in boxes if is_year(box.text)]
        worded = any(box.text[:1].isalpha() and box.text != label.text for box in boxes)
        if not worded and are_amounts(label.text, years, grouped, heads if at > top else None):
            rows[at] = [
                label,
                *(
                    box.reading(as_amount(box.text)) if box.text in years and box.text != label.text else box
                    for box in boxes
                ),
            ]
    return rows


def _with_label_cells(rows: list[list[Box]]) -> list[list[Box]]:
    """Where blank cells were dropped, a total without a label has its first figure in the labels' column."""
    counts = {sum(is_amount(box.text) for box in row[1:]) for row in rows if row and row[0].text[:1].isalpha()}
    return [
        [Box(box.text, box.left + 1, box.right + 1, None, box.place) for box in row]
        if row
        and (
            row[0].text in ("$", "€", "£")
            or (is_amount(row[0].text) and sum(is_amount(box.text) for box in row) == max(counts, default=0))
        )
        else row
        for row in rows
    ]


def _raise_headers(panels: Sequence[TablePanel]) -> None:
    """Where blank cells were dropped, a heading over all the columns looks like a label of the table before."""
    for before, panel in pairwise(panels):
        while not (last := before.body[-1]).boxes and names_period(last.text):
            panel.header.insert(0, before.body.pop())
