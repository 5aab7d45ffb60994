"""Row labels: lines that were wrapped are joined, and indents that differ by a hair are made equal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.units import is_caption
from finrag_core.tables.layout.boxes import is_amount, is_stand_in, without_marks
from finrag_core.tables.layout.columns import NOTE, Column
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import PrintedRow

_UNFINISHED = lexicon.pattern("unfinished_label")
_GOES_ON = lexicon.pattern("rest_of_a_label")
_SAME_INDENT = 1.6
_CENTRED = 40
_ABOVE_ALL = -10
"""The indent of a centred heading, such as "ASSETS", under which every other row stands."""


@dataclass(slots=True)
class BodyRow:
    """A whole row: its label, where that ends, and its box in each column."""

    label: str
    right: float
    indent: float
    boxes: list[Box | None]
    has_values: bool


def read_rows(body: Sequence[PrintedRow], columns: Sequence[Column], exact: bool) -> list[BodyRow]:
    lines = [_line(at, row, columns) for at, row in enumerate(body)]
    margin = None if exact else _margin(lines, columns)
    rows: list[BodyRow] = []
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if rows and _is_rest_of(rows[-1], line, following, margin):
            _append(rows[-1], line)
        else:
            rows.append(line)
    for row, below in pairwise(rows):
        if not row.has_values and below.label and row.indent > below.indent + _CENTRED:
            row.indent = _ABOVE_ALL
    levels = _levels([row.indent for row in rows])
    for row in rows:
        row.label, row.indent = without_marks(row.label), levels[row.indent]
    return rows


def _line(at: int, row: PrintedRow, columns: Sequence[Column]) -> BodyRow:
    boxes = [column.boxes.get(at) for column in columns]
    has_values = any(box and column.heading != NOTE for box, column in zip(boxes, columns, strict=True))
    lone = row.boxes[0].text if not row.label and len(row.boxes) == 1 and not row.has_amounts else ""
    if is_caption(lone) or (lone.isupper() and not is_stand_in(lone)):
        return BodyRow(lone, 0, _ABOVE_ALL, [None] * len(columns), False)
    return BodyRow(row.text, row.label.right if row.label else 0, row.indent, boxes, has_values)


def _margin(lines: Sequence[BodyRow], columns: Sequence[Column]) -> float:
    """Where labels must wrap: at the end of the longest, but no earlier than most of the way to the figures."""
    left = min((box.left for box in columns[0].boxes.values()), default=0)
    return max(0.85 * left, *(min(line.right, left) for line in lines))


def _is_rest_of(row: BodyRow, line: BodyRow, following: BodyRow | None, margin: float | None) -> bool:
    if row.has_values:
        if line.has_values:
            return not line.label and _is_wrapped_text(row, line)
        opens_next = following is not None and bool(_GOES_ON.match(following.label)) and following.has_values
        goes_on = _GOES_ON.match(line.label) or _is_unfinished(row.label)
        return margin is not None and bool(goes_on) and not opens_next and not line.label.endswith(":")
    if not row.label or row.label.endswith(":"):
        return False
    if not line.label:
        return margin is not None
    if _is_unfinished(row.label) or (_GOES_ON.match(line.label) and not is_caption(row.label)):
        return not (row.label.endswith(" to") and line.label[0].isupper() and not _is_full(row, line, margin))
    return _is_full(row, line, margin) and line.indent >= row.indent - _SAME_INDENT


def _is_unfinished(label: str) -> bool:
    return bool(_UNFINISHED.search(label[-14:])) or label.count("(") > label.count(")")


def _is_full(row: BodyRow, line: BodyRow, margin: float | None) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    if margin is None or len(row.label) < 35 or row.label.isupper() != line.label.isupper():
        return False
    if row.label.lower().endswith("activities"):
        return False
    letter = row.right / (len(row.label) + 12)
    return row.right + letter * (len(line.label.partition(" ")[0]) + 1) > margin


def _is_wrapped_text(row: BodyRow, line: BodyRow) -> bool:
    return not any(box and is_amount(box.text) for box in line.boxes) and all(
        above is None or not is_amount(above.text) for above, box in zip(row.boxes, line.boxes, strict=True) if box
    )


def _append(row: BodyRow, line: BodyRow) -> None:
    glue = "" if row.label.endswith("-") and row.label[:-1][-1:].isalpha() else " "
    row.label, row.right = f"{row.label}{glue}{line.label}".strip(), line.right
    row.has_values = row.has_values or line.has_values
    for at, box in enumerate(line.boxes):
        if box:
            above = row.boxes[at]
            row.boxes[at] = (
                Box(f"{above.text} {box.text}", above.left, above.right, None, above.place) if above else box
            )


def _levels(indents: Sequence[float]) -> dict[float, float]:
    levels: dict[float, float] = {}
    level = float("-inf")
    for indent in sorted(set(indents)):
        level = level if indent - level < _SAME_INDENT else indent
        levels[indent] = level
    return levels
