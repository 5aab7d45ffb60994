"""Settles what each claim most likely is, given its value. A figure cannot rest on another that rests on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log

from finrag_core import lexicon
from finrag_core.facts import Fact
from finrag_core.weights import Weights
from finrag_evals.figures.candidates import Candidate, Candidates, CandidateSearch, log_sum
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import Digits
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value
from finrag_evals.figures.working import Working, Workings, WorkingVerdict

SPREAD = 3.0
"""A figure that nothing explains is taken to lie anywhere within this many times its size."""
NEVER = -20.0

_PREMISE = lexicon.pattern("before_a_premise")


@dataclass(eq=False)
class Reading:
    """A claim with its candidates and its working.

    `founded` are the candidates that have the claim's value and rest on printed figures, and `match` is the best of
    them. A claim is `grounded` if that match, or its working, is likelier than chance.
    """

    claim: Claim
    digits: Digits
    candidates: Candidates
    working: Working | None
    founded: Sequence[Candidate] = ()
    grounded: bool = False
    repeats: Claim | None = None
    """The earlier claim that quotes the same fact, if this one only uses it again."""

    @property
    def match(self) -> Candidate | None:
        return self.founded[0] if self.founded else None

    @property
    def rival(self) -> Candidate | None:
        """The best candidate that has another value."""
        return self.candidates.rivals[0] if self.candidates.rivals else None

    @cached_property
    def by_chance(self) -> float:
        """The score of the claim being none of its candidates, and having just these digits."""
        return self.candidates.unexplained.score + log(min(self.digits.width / SPREAD, 1) or 1)

    @property
    def source(self) -> Value | None:
        """What the claim is taken to be."""
        if self.working and not (self.working.step and self.match and self.match.value.fact):
            return self.working.value
        return self.match.value if self.match else None

    def chance(self, *candidates: Candidate | None) -> float:
        """The log of the probability, by the words alone, that the claim is one of some candidates."""
        scores = [one.score for one in candidates if one]
        return max(log_sum(scores) - self.candidates.total, NEVER) if scores else NEVER

    @property
    def certainty(self) -> float:
        """The probability that the match is no coincidence."""
        return 1 / (1 + exp(min(self.by_chance - self.match.score, 50))) if self.match else 0.0


def read_figures(sheet: Sheet, weights: Mapping[str, Weights]) -> dict[Claim, Reading]:
    """A reading of each claim that is not given, in order."""
    workings, readings = Workings(sheet), {}
    for claim in (claim for claim in sheet.claims if not claim.given):
        working = workings.of(claim)
        candidates = CandidateSearch(claim, sheet, weights).run(is_worked_out=bool(working))
        if working and working.outcome not in (WorkingVerdict.HOLDS, WorkingVerdict.SLIGHTLY_OFF) and not working.step:
            candidates.matches = [one for one in candidates.matches if one.value.fact]
        readings[claim] = Reading(claim, sheet.digits[claim.position], candidates, working)
    _ground(readings)
    first: dict[Fact, Claim] = {}
    for claim, reading in readings.items():
        if (fact := sheet.stated[claim.position].fact) and first.setdefault(fact, claim) is not claim:
            is_reused = claim.operand or not (claim.phrase.named or claim.query.stated or claim.query.comparative)
            reading.repeats = (
                first[fact]
                if (is_reused and not reading.working and claim.quantity == first[fact].quantity)
                or (claim.operand and not reading.working)
                else None
            )
    return readings


def claims_under(value: Value) -> Iterator[Claim]:
    """The answer's figures that a value is, or is computed from."""
    return (leaf.claim for leaf in value.leaves() if leaf.claim)


def _ground(readings: Mapping[Claim, Reading]) -> None:
    """Settle the surest claims first, so that each is explained by those that are better known than itself."""

    def is_known(value: Value) -> bool:
        unprinted = (leaf.claim for leaf in value.leaves() if leaf.claim and not leaf.fact)
        return all(claim.given or readings[claim].grounded or is_assumed(claim) for claim in unprinted)

    def sureness(reading: Reading) -> float:
        reading.founded = [one for one in reading.candidates.matches if one.agrees and is_known(one.value)]
        working = reading.working
        if (
            working
            and working.outcome in (WorkingVerdict.HOLDS, WorkingVerdict.SLIGHTLY_OFF)
            and is_known(working.value)
        ):
            return 2.0
        return reading.certainty

    waiting = list(readings.values())
    for least in (0.99, 0.8, 0.3):
        settled = True
        while settled:
            settled = False
            for reading in waiting:
                if sureness(reading) >= least:
                    reading.grounded = settled = True
            waiting = [reading for reading in waiting if not reading.grounded]


def is_assumed(claim: Claim) -> bool:
    """Whether a figure is a premise of the answer's own, as in "if margins rose 2 points"."""
    return bool(_PREMISE.search(claim.lead[-80:]))
