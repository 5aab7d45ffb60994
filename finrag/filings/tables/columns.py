"""Columns, found from where the figures stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from finrag.filings.layout import Box
from finrag.filings.tables.boxes import is_amount, is_numbered_mark, is_reference
from finrag.filings.tables.panels import Printed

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

    def overlap(self, box: Box) -> float:
        """The width that both share; if there is none, minus the gap between them."""
        return min(self.right, box.right) - max(self.left, box.left)


def find_columns(body: Sequence[Printed]) -> list[Column]:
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
    """Once headings are known: drop columns of footnote marks, name those of notes, and join split ones."""
    kept: list[Column] = []
    fullest = max(len(column.boxes) for column in columns)
    for column in columns:
        last = kept[-1] if kept else None
        texts = [box.text for box in column.boxes.values()]
        shares_heading = not column.heading or (last is not None and last.heading == column.heading)
        if last and last.boxes.keys().isdisjoint(column.boxes) and (shares_heading or not last.heading):
            last.boxes |= column.boxes
            last.heading = last.heading or column.heading
        elif not (shares_heading and len(columns) > 1 and len(texts) < fullest and all(map(is_numbered_mark, texts))):
            kept.append(column)
    first = kept[0]
    unheaded = not first.heading and any(column.heading for column in kept)
    if unheaded and len(first.boxes) < fullest and all(is_reference(box.text) for box in first.boxes.values()):
        first.heading = NOTE
    return kept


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
