"""Tells a minus sign that is set apart from its digits, as in "– 24.7", from the dash of an empty cell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from finrag_core.tables.layout.grid import Box

_DASHES = ("–", "−", "-")


def with_spaced_signs(rows: Sequence[list[Box]]) -> list[list[Box]]:
    """Join the dashes to the figures after them in each row that is too long by just their number.

    The rows with no such dash give the width. A table that puts negatives in brackets has no minus signs.
    """
    signs = list(map(_signs, rows))
    widths = Counter(len(row) for row, own in zip(rows, signs, strict=True) if not own)
    if not widths or not any(signs) or any("(" in box.text for row in rows for box in row):
        return list(rows)
    width = max(widths, key=lambda width: (widths[width], width))
    longest = max(widths)
    return [
        _joined(row, own) if len(row) - len(own) == width == longest > 1 else row
        for row, own in zip(rows, signs, strict=True)
    ]


def _signs(row: Sequence[Box]) -> set[int]:
    """The positions of the dashes that stand one space before digits."""
    return {
        at
        for at, (one, other) in enumerate(pairwise(row))
        if one.text in _DASHES and other.text[:1].isdigit() and other.place[0] - one.place[1] == 1
    }


def _joined(row: Sequence[Box], signs: set[int]) -> list[Box]:
    return [
        replace(box, text=f"-{box.text}", place=(row[at - 1].place[0], box.place[1])) if at - 1 in signs else box
        for at, box in enumerate(row)
        if at not in signs
    ]
