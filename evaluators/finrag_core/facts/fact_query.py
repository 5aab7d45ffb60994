"""What is looked for among the facts: a mention, with the words and periods that stand around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from finrag_core.finance.allowances import AllowancePart
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import NOTHING, Subject


@dataclass(eq=False, slots=True)
class Query:
    """`words` and `periods` are keyed by where they stand, the nearest first: "own", "sentence", "question" and so on.

    `form` is how the wanted figure is written, and `times` the ways in which its words say when.
    """

    mention: Mention
    words: Mapping[str, Subject]
    periods: Mapping[str, tuple[Period, ...]] = field(default_factory=dict)
    comparative: bool = False
    form: str = "any"
    times: frozenset[str] = frozenset()
    closest: frozenset[str] = frozenset()
    """The terms right beside the figure."""
    end_of_range: str | None = None
    months: frozenset[int] = frozenset()
    """The months that its own words name."""
    taken: tuple[Period, ...] = ()
    """The periods of the other figures in its sentence."""
    stage: AllowancePart | None = None
    unadjusted: bool = False
    """Whether its words rule out an adjusted figure."""
    past: bool = False
    """Whether its verb says that it has happened."""

    @property
    def subject(self) -> Subject:
        """The nearest words that say anything."""
        return next(filter(None, self.words.values()), NOTHING)

    @property
    def stated(self) -> tuple[Period, ...]:
        """The periods that its sentence gives it: in its own words, or shared with another figure."""
        return self.periods.get("own") or self.periods.get("shared", ())

    @property
    def when(self) -> tuple[Period, ...]:
        """The nearest periods that are named."""
        return next(filter(None, self.periods.values()), ())


def form_of(quantity: Quantity) -> str:
    """What a figure looks like, which tells a price from a total and a count from a ratio."""
    if quantity.unit is not Unit.AMOUNT:
        return {Unit.PERCENT: "percent", Unit.TIMES: "times"}.get(quantity.unit, "points")
    size = abs(quantity.number)
    if quantity.scale or size >= 1000:
        return "money" if quantity.currency else "large"
    if quantity.currency:
        return "price"
    return "whole" if size == size.to_integral_value() else "fraction" if size < 1 else "decimal"
