"""Percentages as arithmetic writes them: 5% as 0.05, as the factor 1.05, or as the remainder 0.95."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from finrag_evals.figures.claims import Claim
from finrag_evals.figures.recipes import SAME, Dimension, Recipe
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value, computed, natural_power

_GROWN = Recipe("working", "many", "1 + {0}", lambda rate: 1 + abs(rate), {"s": Dimension.AMOUNT})
_SHRUNK = Recipe("working", "many", "1 - {0}", lambda rate: 1 - abs(rate), {"s": Dimension.AMOUNT})


class Rates:
    """The percentages that the passages print, the question gives or the answer states."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def behind(self, claim: Claim) -> Value | None:
        """A bare decimal as the percentage that it is exactly, if there is one."""
        number = abs(claim.quantity.number)
        if not claim.quantity.is_bare or not number % 1 or number > 2:
            return None
        for recipe, fraction in ((SAME, number), (_GROWN, number - 1), (_SHRUNK, 1 - number)):
            for rate in self._with(fraction, claim):
                if value := computed(recipe, [rate]):
                    value.slack = 0.0
                    return value
        return None

    def _with(self, fraction: Decimal, claim: Claim) -> Iterator[Value]:
        """Only rates stated before a claim count: a later one may be its result."""
        yield from (
            one for one in self._stated.get(fraction, ()) if not one.claim or one.claim.position < claim.position
        )
        facts, percent = self._sheet.ranker.facts, float(fraction * 100)
        ranges = [(percent * (1 - 1e-9), percent * (1 + 1e-9))]
        for found in (facts.cells_within(ranges), facts.prose_within(ranges)) if fraction > 0 else ():
            yield from (self._sheet.value(fact) for fact in found if fact.quantity.is_share)

    @cached_property
    def _stated(self) -> dict[Decimal, list[Value]]:
        by_fraction: dict[Decimal, list[Value]] = {}
        for value in (*self._sheet.supplied, *self._sheet.stated):
            if (said := value.quantity) and said.is_share:
                by_fraction.setdefault(abs(said.number).scaleb(-natural_power(said)), []).append(value)
        return by_fraction
