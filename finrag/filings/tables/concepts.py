"""Gives each row of a table the XBRL concept and dimensions of its figures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from finrag.filings.layout import Grid, Tag
from finrag.filings.model import Block, PageTable, Paragraph
from finrag_core.tables.table import Row

_Printed = dict[tuple[int, Decimal], list[Tag]]


def with_concepts(read: Iterable[Block], layout: Sequence[Paragraph | Grid]) -> list[Block]:
    """A cell is known by its page and its digits. A row gets only what holds for every tag that could be its own."""
    printed: _Printed = defaultdict(list)
    for grid in (block for block in layout if isinstance(block, Grid)):
        for tag in (box.tag for row in grid.rows for box in row.boxes if box.tag):
            printed[grid.page_index, abs(tag.quantity.number)].append(tag)
    return [_tagged(block, printed) if printed and isinstance(block, PageTable) else block for block in read]


def _tagged(block: PageTable, printed: _Printed) -> PageTable:
    rows = ((row.cells[0].full_label, _shared(row, block.page_index, printed)) for row in block.table.rows if row.cells)
    return replace(block, tags={label: names for label, names in rows if names})


def _shared(row: Row, page_index: int, printed: _Printed) -> tuple[str, ...]:
    tags = [
        tag
        for cell in row.cells
        if cell.quantity.number
        for tag in printed.get((page_index, abs(cell.quantity.number)), ())
    ]
    if len({tag.concept for tag in tags}) != 1:
        return ()
    members = (member for member in tags[0].members if all(member in tag.members for tag in tags))
    return tuple(name.rpartition(":")[2] for name in (tags[0].concept, *members))
