"""What the cutters of a passage hand on."""

import re
from dataclasses import dataclass

from finrag_core.tables.layout.grid import Box, BoxFit
from finrag_core.tables.layout.panels import TablePanel

MOST_CELLS = 200
"""The cells of a row beyond these are not read."""
LINE = re.compile(r"[^\r\n]+")
PARAGRAPH = re.compile(r"(?:[^\r\n]+(?:\r?\n)?)+")


@dataclass(frozen=True, slots=True)
class CellRows:
    """Rows of cells between two offsets, blank cells included. With `spanned`, a cell covers all of its columns."""

    start: int
    end: int
    rows: list[list[Box]]
    spanned: bool = False


@dataclass(frozen=True, slots=True)
class Cut:
    """One table between two offsets, ready to be laid out. `lines` are the loose lines that its header was made of."""

    start: int
    end: int
    panel: TablePanel
    body: BoxFit
    header: BoxFit
    lines: tuple[str, ...] = ()


def cell(column: int, text: str, start: int, end: int) -> Box:
    return Box(text, column, column + 1, None, (start, end))
