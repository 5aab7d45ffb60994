"""Counts of answers: in all, by name and over time. None grows with the number of answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from finrag.reports.traffic.judged_answers import JudgedAnswer
from finrag.reports.traffic.significance import GroupDifference, compare
from finrag_evals.rates import Rate
from finrag_evals.tally import decided, rate_of

MOST_NAMES = 200
MOST_PERIODS = 48
UNNAMED, OTHERS = "Not recorded", "All others"
_UNLABELLED = ("not_annotated", "edited")
_MONDAY = datetime(1, 1, 1, tzinfo=UTC)
# Each is a multiple of the one before, so periods merge without a recount.
_STEPS = {
    "minute": timedelta(minutes=1),
    "10 minutes": timedelta(minutes=10),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "4 weeks": timedelta(weeks=4),
    "52 weeks": timedelta(weeks=52),
    "century": timedelta(weeks=5200),
}


@dataclass(slots=True)
class Tally:
    """An answer that could not be judged is in no rate's denominator, so it cannot make one look better.

    A person's decision overrides finrag's label.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    refusals: Counter[bool | None] = field(default_factory=Counter)

    @classmethod
    def of(cls, answer: JudgedAnswer) -> "Tally":
        return cls(Counter([decided(answer.outcome, answer.decision)]), Counter([answer.refused]))

    def add(self, other: "Tally") -> None:
        self.outcomes.update(other.outcomes)
        self.refusals.update(other.refusals)

    @property
    def answers(self) -> int:
        return self.outcomes.total()

    @property
    def checked(self) -> int:
        return self.hallucinated.total

    @property
    def hallucinated(self) -> Rate:
        return self._rate("hallucinated")

    @property
    def unverified(self) -> Rate:
        return self._rate("unverified")

    @property
    def refused(self) -> Rate:
        return Rate(self.refusals[True], self.refusals[True] + self.refusals[False])

    @property
    def not_evaluated(self) -> Rate:
        return Rate(self.answers - self.checked - self.outcomes["no_figures"], self.answers)

    @property
    def groups(self) -> list[str]:
        """The counts, other than those of labels, that hold any of these answers."""
        return [name for name in ("refused", "not_evaluated") if getattr(self, name).hits]

    def _rate(self, label: str) -> Rate:
        return rate_of(label, Counter({one: count for one, count in self.outcomes.items() if one not in _UNLABELLED}))


class Split:
    """A tally for each of the first MOST_NAMES names, and one for all later ones.

    With `any_case`, names that differ only in case are one, spelt as it was first met.
    """

    def __init__(self, *, any_case: bool = False) -> None:
        self._any_case = any_case
        self._spellings: dict[str, str] = {}
        self._tallies: dict[str, Tally] = defaultdict(Tally)

    def add(self, names: Iterable[str], tally: Tally) -> list[str]:
        """Return the rows that it was counted in."""
        rows = sorted({*map(self._row, names)}) or [UNNAMED]
        for row in rows:
            self._tallies[row].add(tally)
        return rows

    def _row(self, name: str) -> str:
        key = name.casefold() if self._any_case else name
        if len(self._spellings) < MOST_NAMES:
            self._spellings.setdefault(key, name)
        return self._spellings.get(key, OTHERS)

    @property
    def is_recorded(self) -> bool:
        return bool(self._spellings)

    @property
    def comparisons(self) -> list[GroupDifference]:
        """Of the hallucinated rates, with the names in the order that they were first met."""
        return compare({name: self._tallies[name].hallucinated for name in self._spellings.values()})

    @property
    def rows(self) -> list[tuple[str, Tally]]:
        """Those with the most hallucinated answers first, since a high rate of two answers says little."""
        return sorted(self._tallies.items(), key=lambda row: (-row[1].hallucinated.hits, -row[1].answers, row[0]))


class Timeline:
    """A tally for each period in UTC. Periods lengthen as the history does; `unit` names their length."""

    def __init__(self) -> None:
        self._coarser = iter(_STEPS)
        self.unit = next(self._coarser)
        self._tallies: dict[datetime, Tally] = defaultdict(Tally)

    @property
    def step(self) -> timedelta:
        return _STEPS[self.unit]

    def add(self, when: datetime, tally: Tally) -> None:
        self._tallies[self.start_of(when)].add(tally)
        while self._length() > MOST_PERIODS and (unit := next(self._coarser, None)):
            finer, self._tallies, self.unit = self._tallies, defaultdict(Tally), unit
            for start, counted in finer.items():
                self._tallies[self.start_of(start)].add(counted)

    @property
    def periods(self) -> list[tuple[datetime, Tally]]:
        """Every period from the first answer to the last, also those without any."""
        starts = (min(self._tallies) + self.step * number for number in range(self._length()))
        return [(start, self._tallies.get(start, Tally())) for start in starts]

    def start_of(self, when: datetime) -> datetime:
        return _MONDAY + (when - _MONDAY) // self.step * self.step

    def _length(self) -> int:
        return (max(self._tallies) - min(self._tallies)) // self.step + 1 if self._tallies else 0
