"""Which releases, prompts or models differ in their hallucinated rate by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import exp, lgamma

from finrag_evals.rates import Rate

LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class GroupDifference:
    """`chance` is the p-value, corrected for all the comparisons that were made with it."""

    earlier: str
    before: Rate
    later: str
    after: Rate
    chance: float

    @property
    def differs(self) -> bool:
        return self.chance < LEVEL


def compare(rates: Mapping[str, Rate]) -> list[GroupDifference]:
    """Compare each with the one before it, and the latest with every other. Give them oldest first.

    Holm's correction keeps the chance of any false finding under LEVEL. The clearest difference comes first.
    """
    names = [name for name, rate in rates.items() if rate.total]
    pairs = {*pairwise(names), *((name, names[-1]) for name in names[:-2])}
    tested = sorted((fisher(rates[earlier], rates[later]), earlier, later) for earlier, later in pairs)
    comparisons, chance = [], 0.0
    for rank, (p, earlier, later) in enumerate(tested):
        chance = max(chance, min(1.0, p * (len(tested) - rank)))
        comparisons.append(GroupDifference(earlier, rates[earlier], later, rates[later], chance))
    return comparisons


def fisher(one: Rate, other: Rate) -> float:
    """The two-sided p-value of Fisher's exact test, which holds for few answers and rare faults too."""
    hits = one.hits + other.hits
    ways = _log_choose(one.total + other.total, hits)

    def likelihood(here: int) -> float:
        return exp(_log_choose(one.total, here) + _log_choose(other.total, hits - here) - ways)

    seen = likelihood(one.hits) * (1 + 1e-7)
    possible = range(max(0, hits - other.total), min(hits, one.total) + 1)
    return min(1.0, sum(p for p in map(likelihood, possible) if p <= seen))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
