"""A grid's rows, sorted into headings and body. A grid that starts again under new headings has several panels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from finrag_core import lexicon
from finrag_core.finance.period_clues import Clues
from finrag_core.finance.periods import read_clues
from finrag_core.finance.units import is_caption
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.layout.boxes import is_amount, is_reference, is_stand_in, is_year, join_parts
from finrag_core.tables.layout.grid import Box, Grid

_OF_DATES = lexicon.pattern("names_dates")


@dataclass(slots=True)
class PrintedRow:
    """A row, parted into its label and the boxes that stand in the columns."""

    label: Box | None
    boxes: list[Box]
    indent: float

    @property
    def text(self) -> str:
        return self.label.text if self.label else ""

    @property
    def all_boxes(self) -> list[Box]:
        return [self.label, *self.boxes] if self.label else self.boxes

    @property
    def has_amounts(self) -> bool:
        return any(is_amount(box.text) for box in self.boxes)


@dataclass(slots=True)
class TablePanel:
    header: list[PrintedRow] = field(default_factory=list)
    body: list[PrintedRow] = field(default_factory=list)


def find_panels(grid: Grid) -> list[TablePanel]:
    """Nothing is returned for a grid without figures."""
    rows = _part_rows(grid)
    panels: list[TablePanel] = []
    waiting: list[PrintedRow] = []
    for row in rows:
        waiting.append(row)
        if not _is_data(row):
            continue
        start, stop = _header_span(waiting[:-1], panels[-1].header if panels else None)
        if panels:
            panels[-1].body += waiting[:start]
        if stop > start or not panels:
            panels.append(TablePanel(_with_inherited(waiting[start:stop], panels[-1].header if panels else [])))
        panels[-1].body += waiting[stop:]
        waiting = []
    if panels:
        panels[-1].body += waiting
    return panels


def names_period(text: str) -> bool:
    return len(text) < 120 and read_clues(text) != Clues()


def has_year(text: str) -> bool:
    """Whether a heading names a period with its year, and does not compare two."""
    return len(text) < 120 and bool((clues := read_clues(text)) and (clues.year or clues.end)) and not is_change(text)


def _part_rows(grid: Grid) -> list[PrintedRow]:
    rows = [(boxes, row.indent) for row in grid.rows if (boxes := join_parts(row.boxes))]
    data = [boxes for boxes, _ in rows if any(is_amount(box.text) for box in boxes[1:])]
    if not data:
        return []
    labelled = [boxes for boxes in data if not is_amount(boxes[0].text)]
    if not labelled:
        edge = min(boxes[0].left for boxes in data)
        return [_part(boxes, indent, edge, edge) for boxes, indent in rows]
    edge = min(next(box.left for box in boxes[1:] if is_amount(box.text)) for boxes in labelled)
    label_right = median(boxes[0].right for boxes in labelled)
    return [_part(boxes, indent, edge, label_right) for boxes, indent in rows]


def _part(boxes: list[Box], indent: float, edge: float, label_right: float) -> PrintedRow:
    """`edge` is where the figures start, and `label_right` where a typical label ends."""
    first = boxes[0]
    indented = first.left < (label_right + edge) / 2 and len(first.text) > 8 and not is_amount(first.text)
    centred = len(boxes) == 1 and first.text.isupper() and not names_period(first.text)
    if first.left >= label_right and not (first.right <= edge and (indented or centred)):
        return PrintedRow(None, boxes, indent)
    rest = boxes[1:]
    while rest and rest[0].left < label_right and not is_amount(rest[0].text) and not is_reference(rest[0].text):
        first = Box(f"{first.text} {rest[0].text}", first.left, rest.pop(0).right, None, first.place)
    return PrintedRow(first, rest, indent)


def _is_data(row: PrintedRow) -> bool:
    """A row of years is a heading even if a footnote's number, a dash or a day has strayed into it."""
    amounts = [box for box in row.boxes if is_amount(box.text)]
    if not amounts:
        return False
    years = sum(is_year(box.text) for box in row.boxes)
    return years < 2 or years <= len(amounts) or any(len(box.text) > 3 for box in amounts)


def _header_span(rows: Sequence[PrintedRow], before: Sequence[PrintedRow] | None) -> tuple[int, int]:
    """Where the column headings are, among rows without figures. A second block of columns repeats the first's stub."""
    is_first = before is None
    stubs = {row.text for row in before or () if row.label and len(row.boxes) > 1}
    over_columns = [
        at for at, row in enumerate(rows) if row.boxes and (row.text in stubs or not _is_text_row(row, is_first))
    ]
    if not over_columns:
        return 0, 0
    if is_first:
        return 0, over_columns[-1] + 1
    boxes = [box for at in over_columns for box in rows[at].boxes]
    if any(names_period(box.text) for box in boxes) or any(len(rows[at].boxes) > 1 for at in over_columns):
        return over_columns[0], over_columns[-1] + 1
    return 0, 0


def _is_text_row(row: PrintedRow, is_first: bool) -> bool:
    """A row of the body whose values are words, ranges or note numbers."""
    if all(is_stand_in(box.text) or (is_reference(box.text) and row.label) for box in row.boxes):
        return True
    if is_first or not row.label or is_caption(row.text) or names_period(row.text):
        return False
    years = {box.text for box in row.boxes[:2] if has_year(box.text)}
    return len(years) < 2 or (not all(map(is_year, years)) and bool(_OF_DATES.search(row.text)))


def _with_inherited(header: list[PrintedRow], before: list[PrintedRow]) -> list[PrintedRow]:
    """A lone new period stands over the same columns as the last one did."""
    if sum(len(row.boxes) for row in header) != 1:
        return header
    kept = [row for row in before if len(row.boxes) > 1 or not any(names_period(box.text) for box in row.boxes)]
    return header + kept
