"""The true share of faulty answers and finrag's error rates, estimated from decisions on answers drawn at random.

The share is prediction-powered: the sample's own, corrected for having drawn more or fewer flagged answers than the
traffic holds. Its interval is Wilson's, for a sample made larger by as much as the flags explain of the decisions.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import product
from math import prod
from typing import Any, Protocol

from finrag_evals.rates import wilson
from finrag_evals.tally import Decision

CONTINUITY = 0.3
"""Answers taken off the count for the lower limit, since Wilson's is too high when only a few are faulty."""


class DrawCounts(Protocol):
    def chance(self, started: datetime) -> float:
        """The chance that it took an answer of that time which no earlier draw had taken."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A share with its 95% interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Estimates:
    """Of the `covered` answers, those that a draw could have taken. A rate that has no cases is None."""

    covered: int
    drawn: int
    decided: int
    faulty: Estimate | None = None
    catch: Estimate | None = None
    false_alarms: Estimate | None = None


class Sample:
    """Counts answers in constant memory. Set `draws` first: an answer that none could have taken is left out.

    A drawn answer weighs the inverse of its chance, so draws may differ in size and period. A decision on any other
    answer is ignored, since people pick those.
    """

    def __init__(self, draws: Sequence[DrawCounts] = ()) -> None:
        self.draws = draws
        self._counts: Counter[str] = Counter()
        self._sums = dict.fromkeys(("chances", "inverses", "weights", "squares"), 0.0)
        self._weights = dict.fromkeys(product((True, False), ("correct", "incorrect", None), (True, False)), 0.0)

    def add(
        self,
        started: datetime,
        flagged: bool,
        drawn: bool,
        decision: Decision | None,
        decided_before: bool = False,
        count: int = 1,
    ) -> None:
        """Add `count` like answers. `decided_before` says that they had a decision when they were drawn."""
        if not (chance := 1 - prod(1 - draw.chance(started) for draw in self.draws)):
            return
        self._counts["covered"] += count
        self._counts["flagged"] += count * flagged
        self._sums["chances"] += count * chance
        self._sums["inverses"] += count / chance
        if drawn:
            self._counts["drawn"] += count
            self._counts["decided"] += count * (decision is not None)
            self._sums["weights"] += count / chance
            self._sums["squares"] += count / chance**2
            self._weights[flagged, decision, decided_before] += count / chance

    @property
    def estimates(self) -> Estimates:
        """People may skip the hard answers, so each interval allows for any decision on drawn ones that have none."""
        covered, drawn, decided = (self._counts[name] for name in ("covered", "drawn", "decided"))
        if not decided:
            return Estimates(covered, drawn, decided)
        likely = self._rates(self._faulty_share(True), self._faulty_share(False))
        if decided == drawn:
            return Estimates(covered, drawn, decided, *likely)
        extremes = zip(*(self._rates(*shares) for shares in product((0, 1), repeat=2)), strict=True)
        return Estimates(covered, drawn, decided, *map(_widened, likely, extremes))

    def as_json(self) -> dict[str, Any]:
        """Empty if no answer was drawn."""
        return {"estimates": asdict(self.estimates)} if self._counts["drawn"] else {}

    def _weight(self, flagged: bool, decision: str | None) -> float:
        return self._weights[flagged, decision, True] + self._weights[flagged, decision, False]

    def _faulty_share(self, flagged: bool) -> float:
        """What to expect of undecided answers: as of those decided after their draw or, lacking any, as finrag says."""
        faulty, sound = (self._weights[flagged, decision, False] for decision in ("incorrect", "correct"))
        return faulty / (faulty + sound) if faulty + sound else float(flagged)

    def _rates(self, if_flagged: float, if_not: float) -> tuple[Estimate | None, ...]:
        """The true share, catch rate and false-alarm rate, if these shares of the undecided answers are faulty."""
        sums, covered, drawn = self._sums, self._counts["covered"], self._counts["drawn"]
        # Unequal weights make a sample worth less: by those that were drawn, or by those that might have been.
        size = min(sums["weights"] ** 2 / sums["squares"], drawn * covered**2 / (sums["chances"] * sums["inverses"]))
        caught, alarms, missed, passed = (
            (self._weight(flagged, decision) + part * self._weight(flagged, None)) * size / sums["weights"]
            for flagged, share in ((True, if_flagged), (False, if_not))
            for decision, part in (("incorrect", share), ("correct", 1 - share))
        )
        undrawn = 1 - min(drawn / covered, covered / sums["inverses"])
        flagged = self._counts["flagged"] / covered
        # One more answer of each kind keeps a small sample from making the flags look better than they are.
        among_flagged, among_rest = (caught + 1) / (caught + alarms + 2), (missed + 1) / (missed + passed + 2)
        slope, mean = among_flagged - among_rest, flagged * among_flagged + (1 - flagged) * among_rest
        unexplained = 1 - flagged * (1 - flagged) * slope**2 / (mean * (1 - mean))
        share = (caught + missed) / size + max(slope, 0) * (flagged - (caught + alarms) / size)
        return (
            _estimate(min(max(share, 0), 1) * size, size, undrawn, unexplained),
            _estimate(caught, caught + missed, undrawn),
            _estimate(alarms, alarms + passed, undrawn),
        )


def _estimate(hits: float, total: float, undrawn: float, unexplained: float = 1) -> Estimate | None:
    """The variance shrinks with the share of the traffic that is `undrawn`, and is nil once all is drawn."""
    if not total:
        return None
    if undrawn <= 0:
        return Estimate(*[hits / total] * 3)
    gain = 1 / (undrawn * unexplained)
    low, _ = wilson(max(hits - CONTINUITY, 0) * gain, total * gain)
    return Estimate(hits / total, min(hits / total, low), max(hits / total, wilson(hits * gain, total * gain)[1]))


def _widened(likely: Estimate | None, extremes: Sequence[Estimate | None]) -> Estimate | None:
    if likely is None:
        return None
    known = [likely, *filter(None, extremes)]
    return Estimate(likely.share, min(one.low for one in known), max(one.high for one in known))
