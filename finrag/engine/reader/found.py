"""A figure that the reader has chosen, or why it could choose none."""

from dataclasses import dataclass

from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity
from finrag_evals import Passage


class MissingError(Exception):
    """The passages do not settle the question. The message completes "I cannot answer: ..."."""


class AmbiguousError(MissingError):
    """The figure is there, but so is another of its name. A formula that does without it would be incomplete."""


@dataclass(frozen=True, slots=True, eq=False)
class FoundFigure:
    """`period` is the printed one. `quote` is the sentence of a figure in prose, and `label` the row of any other."""

    name: str
    issuer: str
    period: Period
    quantity: Quantity
    passage: Passage
    quote: str | None = None
    label: str | None = None
    bounds: tuple[Quantity, ...] = ()
    """The ends of the range whose middle it is."""
    printed_name: str = ""
    is_named: bool = True
    """Whether the filing calls it all that the question did. If not, answers keep to the filing's words."""
    lacks_scale: bool = False
