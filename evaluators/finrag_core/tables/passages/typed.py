"""Cuts out the tables of a passage whose figures really stand under one another."""

import re
from collections.abc import Iterator, Sequence

from finrag_core.tables.aligned import typed_grids
from finrag_core.tables.layout.boxes import is_amount, is_year
from finrag_core.tables.layout.grid import BoxFit, Grid, GridRow
from finrag_core.tables.layout.panels import find_panels, names_period
from finrag_core.tables.passages.cuts import Cut

_WIDE_GAP = re.compile(r"\S(?: {3}|\.{4}) *+[-$€£(]* *+\d")
_SLACK = 3


def typed_cuts(text: str, start: int, end: int) -> Iterator[Cut]:
    """A table whose headings were not found over its figures is left to the reader of flowing text."""
    if not _WIDE_GAP.search(text, start, end):
        return
    for _, _, rows in typed_grids(text[start:end].split("\n"), start):
        panels = find_panels(Grid(0, rows)) if _lines_up(rows) else []
        if panels and any(names_period(box.text) for row in panels[0].header for box in row.boxes):
            for panel in panels:
                first, last = (panel.header or panel.body)[0].all_boxes[0], panel.body[-1].all_boxes[-1]
                yield Cut(first.place[0], last.place[1], panel, BoxFit.PRINT, BoxFit.PRINT)


def _lines_up(rows: Sequence[GridRow]) -> bool:
    """Whether the fullest rows start or end each of their figures at the same place, and have all theirs cut apart."""
    figures = [[box for box in row.boxes[1:] if is_amount(box.text)] for row in rows]
    fullest = max(map(len, figures))
    full = [boxes for boxes in figures if len(boxes) == fullest]
    years = max(sum(is_year(word) for word in box.text.split()) for row in rows[:3] for box in row.boxes[-1:])
    return (
        len(full) > 1
        and years < 2
        and all(
            _agree([box.right for box in column]) or _agree([box.left for box in column])
            for column in zip(*full, strict=True)
        )
    )


def _agree(edges: Sequence[float]) -> bool:
    return max(edges) - min(edges) <= _SLACK
