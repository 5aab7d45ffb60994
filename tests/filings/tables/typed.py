"""Tables typed in columns, read as if they were printed: a character is five points wide."""

import re
from datetime import date
from textwrap import dedent

from finrag.filings.layout import Box, Grid, GridRow
from finrag.filings.model import DocumentType, Metadata, PageTable, Paragraph
from finrag.filings.tables import read_grids

ANNUAL = Metadata(
    document_type=DocumentType.ANNUAL_REPORT, fiscal_year=2025, period_end=date(2025, 6, 30), currency="USD"
)


def grid(text, page=0):
    rows = []
    for line in dedent(text).strip("\n").split("\n"):
        boxes = tuple(Box(match[0], 5 * match.start(), 5 * match.end()) for match in re.finditer(r"\S+(?: \S+)*", line))
        rows.append(GridRow(boxes, boxes[0].left))
    return Grid(page, tuple(rows))


def tables(*blocks, metadata=ANNUAL):
    """A string is a paragraph on the first page."""
    blocks = [Paragraph(0, block) if isinstance(block, str) else block for block in blocks]
    return [block.table for block in read_grids(blocks, metadata) if isinstance(block, PageTable)]


def cells(*found):
    """Each figure as text, by its full label and its period."""
    return {(cell.full_label, str(cell.period)): str(cell.quantity) for table in found for cell in table.cells}
