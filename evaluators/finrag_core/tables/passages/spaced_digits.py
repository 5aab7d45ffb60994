"""Joins figures whose thousands are parted by spaces, as in "Net sales 12 418 11 902"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log10

from finrag_core.tables.layout.grid import Box
from finrag_core.tables.passages.flow_headings import columns_named
from finrag_core.tables.passages.flow_lines import FlowLine

_MOST_PARTS = 24
_CLEAR_MARGIN = 1.0
"""By how many powers of ten a row's figures must be more alike in one reading than in any other."""
_FIRST = re.compile(r"[-−–+(]?[$€£]? ?[1-9]\d{0,2}")
_MIDDLE = re.compile(r"\d{3}")
_LAST = re.compile(r"\d{3}(?:[.,]\d\d?)?\)?")
_GROUPED = re.compile(r"\d[,.]\d{3}|\d{4}")


def with_spaced_digits(rows: Sequence[list[Box]], header: Sequence[FlowLine]) -> Sequence[list[Box]]:
    """Join parts until each row has as many figures as the header has columns.

    A row that can be read in two ways keeps its parts, which are too many to be given a period.
    Nothing is joined unless most of the rows that are too long can be, and no figure groups its digits otherwise.
    """
    if any(_GROUPED.search(box.text) for row in rows for box in row) or not (width := columns_named(header)):
        return rows
    long = {at: _best(row, width) for at, row in enumerate(rows) if len(row) > width}
    joined = {at: row for at, row in long.items() if row}
    if not joined or 4 * len(joined) < 3 * len(long):
        return rows
    return [joined.get(at, row) for at, row in enumerate(rows)]


def _best(row: Sequence[Box], width: int) -> list[Box]:
    """The reading whose figures are most alike in size. A note's number may stand before them."""
    if len(row) > _MOST_PARTS:
        return []
    noted = [[row[0], *rest] for rest in _readings(row[1:], width)] if len(row[0].text) < 3 else []
    readings = [
        *((_spread(one), one) for one in _readings(row, width)),
        *((_spread(one[1:]) + _CLEAR_MARGIN, one) for one in noted),
    ]
    readings.sort(key=lambda pair: pair[0])
    clear = len(readings) == 1 or (len(readings) > 1 and readings[1][0] - readings[0][0] >= _CLEAR_MARGIN)
    return readings[0][1] if clear else []


def _readings(parts: Sequence[Box], width: int) -> Iterator[list[Box]]:
    if not parts or not width or not width <= len(parts) <= 4 * width:
        yield from [] if parts or width else [[]]
        return
    for count in range(1, min(len(parts), 4) + 1):
        if _is_one(parts[:count]):
            figure = Box(
                " ".join(part.text for part in parts[:count]),
                0,
                0,
                None,
                (parts[0].place[0], parts[count - 1].place[1]),
            )
            yield from ([figure, *rest] for rest in _readings(parts[count:], width - 1))


def _is_one(parts: Sequence[Box]) -> bool:
    first, *rest = parts
    if not rest:
        return not (first.text[0] == "0" and first.text[1:2].isdigit()) and first.text.count("(") == first.text.count(
            ")"
        )
    close = all(right.place[0] - left.place[1] == 1 for left, right in pairwise(parts))
    middle = all(_MIDDLE.fullmatch(part.text) for part in rest[:-1])
    return bool(close and middle and _FIRST.fullmatch(first.text) and _LAST.fullmatch(rest[-1].text))


def _spread(figures: Sequence[Box]) -> float:
    """The sum of the steps in size from each amount to the next."""
    wholes = (re.sub(r"\D", "", re.split(r"[.,]", box.text)[0]) for box in figures if "%" not in box.text)
    sizes = [log10(int(digits) + 1) for digits in wholes if digits]
    return sum(abs(one - other) for one, other in pairwise(sizes))
