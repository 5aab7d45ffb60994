"""Puts a table together again where a page break or a subheading has cut its rows off from their headings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag.filings.layout import Box, Grid, GridRow
from finrag.filings.model import Paragraph
from finrag_core.tables.layout.boxes import is_amount
from finrag_core.tables.layout.panels import names_period

_MOST_HEADING_LINES = 6
_LONGEST_SUBHEADING = 100
_OPENS_SECTION = re.compile(r"\bstatements?\b|\bbalance sheets?$|^(?:note|item|part)\b|^\W?\d|\.$", re.IGNORECASE)


def join_grids(blocks: Sequence[Paragraph | Grid]) -> list[Paragraph | Grid]:
    joined: list[Paragraph | Grid] = []
    for block in blocks:
        match [*joined[-2:], block]:
            case [*_, Grid() as head, Grid() as body] if _is_only_headings(head):
                joined[-1] = replace(body, rows=head.rows + body.rows)
            case [Grid() as head, Paragraph(text=text), Grid() as body] if _goes_on(head, text, body):
                left = min(row.boxes[0].left for row in body.rows)
                subheading = GridRow((Box(text, left, left + 1),))
                joined[-2:] = [replace(body, rows=(*head.rows, subheading, *body.rows))]
            case _:
                joined.append(block)
    return joined


def _amounts(row: GridRow) -> list[Box]:
    return [box for box in row.boxes[1:] if is_amount(box.text)]


def _is_only_headings(grid: Grid) -> bool:
    texts = [box.text for row in grid.rows for box in row.boxes] if len(grid.rows) <= _MOST_HEADING_LINES else []
    return not any(map(is_amount, texts)) and any(map(names_period, texts))


def _goes_on(head: Grid, subheading: str, body: Grid) -> bool:
    """Whether the rows under a subheading have no headings of their own, and stand in the columns above."""
    if head.page_index != body.page_index or len(subheading) > _LONGEST_SUBHEADING or _OPENS_SECTION.search(subheading):
        return False
    if not (figures := next((_amounts(row) for row in body.rows if len(row.boxes) > 1), [])):
        return False
    if _is_only_headings(head):
        return True
    above = [box for row in head.rows[-3:] for box in _amounts(row)]
    lined_up = all(any(box.left < other.right and other.left < box.right for other in above) for box in figures)
    return lined_up and len(figures) > 1 and not body.exact_spans
