"""What the reader of each file format hands on: paragraphs and grids as printed, with no meaning yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from finrag.filings.model import Paragraph
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity


@dataclass(frozen=True, slots=True)
class Tag:
    """What inline XBRL says of a printed figure."""

    concept: str
    quantity: Quantity
    period: Period


@dataclass(frozen=True, slots=True)
class Box:
    """Text and its horizontal extent: points in a PDF, characters in plain text, grid columns in HTML."""

    text: str
    left: float
    right: float
    tag: Tag | None = None


@dataclass(frozen=True, slots=True)
class GridRow:
    """One printed line or HTML row, left to right, without its empty boxes. `indent` is that of its label."""

    boxes: tuple[Box, ...]
    indent: float = 0


@dataclass(frozen=True, slots=True)
class Grid:
    """A table's rows, header rows included. Columns are not yet lined up, and `$` or `)` may stand alone.

    With `exact_spans` (HTML, Markdown), a heading's box covers all of its columns and a label is never
    wrapped over rows. Without, a box is only as wide as its text.
    """

    page_index: int
    rows: tuple[GridRow, ...]
    exact_spans: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    """A whole file in reading order. `facts` are those that the format states, such as XBRL's cover tags."""

    blocks: tuple[Paragraph | Grid, ...]
    pages: int
    facts: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
