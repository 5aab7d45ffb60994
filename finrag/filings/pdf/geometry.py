"""Text with a place on the page. Positions are in points, with y growing down the page as it is read."""

import math
from dataclasses import dataclass


@dataclass(slots=True)
class TextSpan:
    """Text on one baseline with no wide gap in it: a word, a table cell or a line of a column.

    A page has hundreds, so they are not frozen, which would make each several times as costly to build.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False


@dataclass(frozen=True, slots=True)
class PageText:
    """A page's text by the quarter turns of its direction, and two opposite corners of the page in PDF space."""

    spans: dict[int, list[TextSpan]]
    box: tuple[float, float, float, float]


@dataclass(slots=True)
class Line:
    """Spans side by side, from left to right. The baseline and size are those of its main text."""

    spans: list[TextSpan]
    baseline: float
    size: float
    carried: bool = False
    """Whether it is the start of a row's label, brought over from the page before."""

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right

    @property
    def text(self) -> str:
        return " ".join([span.text for span in self.spans])

    @property
    def bold(self) -> bool:
        return self.spans[0].bold and self.spans[-1].bold


@dataclass(frozen=True, slots=True)
class Leaf:
    """What a reader takes for one page. A PDF page has none if it is blank, and two if it is a spread."""

    page_index: int
    lines: list[Line]


def quarter_turns(x: float, y: float) -> int | None:
    """How far anticlockwise text running in this direction is turned; None if diagonal, as watermarks are."""
    if x > 0 and y == 0:
        return 0
    quarters = math.atan2(y, x) / (math.pi / 2)
    return round(quarters) % 4 if (x or y) and abs(quarters - round(quarters)) < 0.1 else None


def upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point in PDF space, as seen by a reader of text that is turned `turns` quarters anticlockwise."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]
