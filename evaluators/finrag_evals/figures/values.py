"""A value that a claim could be, or be computed from: printed, stated in the answer, or the result of a recipe."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import isfinite

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.vocabulary import Item
from finrag_core.mentions.arithmetic import Arithmetic, arithmetic_named
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.recipes import Dimension, Recipe

_MARKS = {
    Arithmetic.AVERAGE: re.compile(r"\+ [^()]*\) / |/ \d\b"),
    Arithmetic.SUM: re.compile(r" \+ "),
    Arithmetic.CHANGE: re.compile(" - "),
    Arithmetic.RATIO: re.compile(" / "),
}
"""How each kind shows in the text of a recipe."""


@dataclass(slots=True, eq=False)
class Value:
    """`size` is in whole units, and a share is a fraction. `shown` is the same as the answer rounded it.

    `slack` is how far the digits that it is known to leave it open. `scale` is that in which it is printed, if known.
    A figure that the answer quotes from a passage has both a `claim` and a `fact`.
    """

    size: float
    shown: float
    slack: float
    kind: Dimension
    scale: int | None = None
    currency: str | None = None
    period: Period | None = None
    quantity: Quantity | None = None
    fact: Fact | None = None
    claim: Claim | None = None
    recipe: Recipe | None = None
    inputs: Sequence["Value"] = ()
    item: Item | None = None
    """The named ratio that it is."""
    _opposite: "Value | None" = None

    @property
    def letter(self) -> str:
        """Its kind as an input of a recipe."""
        return "a" if self.kind is Dimension.AMOUNT else "s"

    @property
    def sort(self) -> str:
        """What it looks like, without regard to its digits."""
        if self.kind is not Dimension.AMOUNT:
            return self.kind
        return f"{'large' if self.scale or abs(self.size) > 5000 else 'small'} {'money' if self.currency else 'number'}"

    @property
    def may_be_converted(self) -> bool:
        """Whether it is an amount times, or over, a bare fraction that could be a rate of exchange."""
        rates = [one for one in self.inputs if not (one.currency or one.scale) and one.kind is Dimension.AMOUNT]
        multiplies = self.recipe is not None and self.recipe.name in ("product", "ratio")
        return multiplies and len(self.inputs) == 2 and len(rates) == 1 and not rates[0].size.is_integer()

    @property
    def is_open(self) -> bool:
        """Whether it is an amount whose scale nothing states."""
        return self.scale is None and self.kind is not Dimension.SHARE

    @property
    def direction(self) -> int:
        """1 or -1 if it is the size of a rise or a fall."""
        return self.claim.mention.direction if self.claim else self.fact.direction if self.fact else 0

    @property
    def comparative(self) -> bool:
        """Whether its words make it what another figure is compared with."""
        if self.claim:
            return self.claim.query.comparative
        return isinstance(self.fact, ProseFact) and self.fact.phrase.dating.comparative

    @property
    def arithmetic(self) -> frozenset[Arithmetic]:
        """The kinds that went into it or, for a printed figure, that its name speaks of."""
        if self.recipe:
            own = (kind for kind, mark in _MARKS.items() if mark.search(self.recipe.text))
            return frozenset(own).union(*(one.arithmetic for one in self.inputs))
        fact = self.fact
        words = fact.sentence if isinstance(fact, ProseFact) else ""
        if isinstance(fact, TableFact):
            words = f"{fact.row.table.printed.title} ; {fact.cell.full_label} ; {fact.cell.heading}"
        return arithmetic_named(words) | ({Arithmetic.RATIO} if self.kind is Dimension.SHARE else set())

    def unsigned(self) -> "Value":
        return self if self.size >= 0 else self._negated()

    def signed(self) -> "Value":
        """With the sign that the answer gives it, in digits or in words."""
        return self._negated() if self.claim and (self.claim.direction or 1) * self.size < 0 else self

    def _negated(self) -> "Value":
        if not self._opposite:
            said = self.quantity
            quantity = said and replace(said, number=said.number.copy_sign(Decimal(-self.size)))
            self._opposite = replace(self, size=-self.size, shown=-self.shown, quantity=quantity, _opposite=self)
        return self._opposite

    def leaves(self) -> Iterator["Value"]:
        """The printed and stated values that it comes down to."""
        if not self.inputs:
            yield self
        for value in self.inputs:
            yield from value.leaves()

    def __str__(self) -> str:
        if not self.recipe:
            return str(replace(self.quantity, currency=None)) if self.quantity else f"{self.size:,g}"
        texts = (f"({one})" if len(one.inputs) > 1 or one.size < 0 else str(one) for one in self.inputs)
        return self.recipe.text.format(*texts)


def natural_power(quantity: Quantity) -> int:
    """The power of ten that turns a size into a quantity's printed number."""
    return 4 if quantity.unit is Unit.BASIS_POINTS else 2 if quantity.is_share else -(quantity.scale or 0)


def value_of(quantity: Quantity, period: Period | None = None) -> Value:
    power = natural_power(quantity)
    size = float(quantity.number.scaleb(-power))
    slack = 0.5 * 10.0 ** (int(quantity.number.as_tuple().exponent) - power)
    kind = Dimension.SHARE if quantity.is_share else Dimension.AMOUNT
    return Value(size, size, slack, kind, quantity.scale, quantity.currency, period, quantity)


def computed(recipe: Recipe, inputs: Sequence[Value], period: Period | None = None) -> Value | None:
    """The result of a recipe. None if it does not take such inputs, or has no value for them."""
    if not (kind := recipe.gives.get("".join([value.letter for value in inputs]))):
        return None
    sizes = [value.size for value in inputs]
    try:
        size, shown = recipe.apply(*sizes), recipe.apply(*[value.shown for value in inputs])
        moved = ([*sizes[:at], sizes[at] + value.slack, *sizes[at + 1 :]] for at, value in enumerate(inputs))
        slack = sum([abs(recipe.apply(*other) - size) for other in moved])
    except ArithmeticError:
        return None
    if not isfinite(size + shown + slack):
        return None
    amounts = [value for value in inputs if value.kind is Dimension.AMOUNT]
    scales = {value.scale for value in amounts}
    if kind is Dimension.AMOUNT:
        scale = max(scales - {None}, default=None)  # type: ignore[type-var]
    else:
        scale = None if None in scales and kind is Dimension.QUOTIENT else 0
    currencies = {value.currency for value in amounts} - {None}
    currency = currencies.pop() if len(currencies) == 1 and kind is not Dimension.SHARE else None
    return Value(size, shown, slack, kind, scale, currency, period or inputs[0].period, recipe=recipe, inputs=inputs)
