"""Columns, found from where the figures stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from finrag_core.tables.layout.boxes import is_amount, is_numbered_mark
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import PrintedRow

NOTE = "Note"


@dataclass(slots=True)
class Column:
    """`boxes` maps a row's index in the body to its box."""

    left: float
    right: float
    boxes: dict[int, Box] = field(default_factory=dict)
    heading: str = ""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    def overlap(self, box: Box) -> float:
        """The width that both share; if there is none, minus the gap between them."""
        return min(self.right, box.right) - max(self.left, box.left)


def find_columns(body: Sequence[PrintedRow]) -> list[Column]:
    """The fullest rows are placed first, and figures before words, so that odd boxes cannot bridge two columns."""
    columns: list[Column] = []
    words = []
    for at, row in sorted(enumerate(body), key=lambda pair: -len(pair[1].boxes)):
        for box in row.boxes:
            if is_amount(box.text):
                _place(columns, at, box, widen=True)
            else:
                words.append((at, box))
    for at, box in words:
        _place(columns, at, box, widen=False)
    return sorted(columns, key=lambda column: column.middle)


def tidy_columns(columns: Sequence[Column]) -> list[Column]:
    """Once headings are known: drop columns of footnote marks and join split ones."""
    kept: list[Column] = []
    fullest = max(len(column.boxes) for column in columns)
    for column in columns:
        last = kept[-1] if kept else None
        texts = [box.text for box in column.boxes.values()]
        shares_heading = not column.heading or (last is not None and last.heading.startswith(column.heading))
        if last and _are_one(last, column):
            last.boxes |= column.boxes
            last.heading, last.right = max(last.heading, column.heading, key=len), column.right
        elif not (shares_heading and len(columns) > 1 and len(texts) < fullest and all(map(_is_stray, texts))):
            kept.append(column)
    return kept


def _is_stray(text: str) -> bool:
    return text == "-" or is_numbered_mark(text)


def _are_one(left: Column, right: Column) -> bool:
    """Neighbours that no row fills both of, under one heading: inner and outer amounts, or centred dashes."""
    shorter, longer = sorted((left.heading, right.heading), key=len)
    return shorter in longer and NOTE not in (shorter, longer) and left.boxes.keys().isdisjoint(right.boxes)


def _place(columns: list[Column], at: int, box: Box, widen: bool) -> None:
    touched = [column for column in columns if column.left < box.right and box.left < column.right]
    free = [column for column in touched if at not in column.boxes]
    if not free:
        columns.append(Column(box.left, box.right, {at: box}))
        return
    column = free[0] if len(free) == 1 else min(free, key=lambda column: abs(column.right - box.right))
    column.boxes[at] = box
    if widen and len(touched) == 1:
        column.left, column.right = min(column.left, box.left), max(column.right, box.right)
