"""What the reader of each file format hands on: paragraphs and grids as printed, with no meaning yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from finrag.filings.model import Paragraph
from finrag_core.tables.layout.grid import Box, Grid, GridRow, Tag

__all__ = ["Box", "Grid", "GridRow", "Layout", "Tag"]


@dataclass(frozen=True, slots=True)
class Layout:
    """A whole file in reading order. `facts` are those that the format states, such as XBRL's cover tags."""

    blocks: tuple[Paragraph | Grid, ...]
    pages: int
    facts: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
