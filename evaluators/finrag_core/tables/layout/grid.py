"""A table as it was printed, before its columns are lined up or its figures given meaning."""

from dataclasses import dataclass
from enum import Enum, auto

from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity

Span = tuple[int, int]


class BoxFit(Enum):
    """How much the extents of a row's boxes say about their columns."""

    SPANS = auto()
    """A box covers all of its columns, as in HTML."""
    CELLS = auto()
    """A box stands in one of its columns, as a heading does between pipes."""
    PRINT = auto()
    """A box is as wide as its text, and a label may be wrapped over rows."""
    ORDER = auto()
    """Only the order of the boxes is known, since blank cells left no trace."""


@dataclass(frozen=True, slots=True)
class Tag:
    """What inline XBRL says of a printed figure."""

    concept: str
    quantity: Quantity
    period: Period
    members: tuple[str, ...] = ()
    """The members of its dimensions, such as a segment."""


@dataclass(frozen=True, slots=True)
class Box:
    """Text and its horizontal extent: points in a PDF, characters in plain text, grid columns in HTML.

    `place` is where it stands in a passage, if it was cut from one.
    """

    text: str
    left: float
    right: float
    tag: Tag | None = None
    place: Span = (0, 0)

    def reading(self, text: str) -> "Box":
        """The same box with another text."""
        return Box(text, self.left, self.right, self.tag, self.place)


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

    @property
    def fit(self) -> BoxFit:
        return BoxFit.SPANS if self.exact_spans else BoxFit.PRINT
