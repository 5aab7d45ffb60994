"""An answer set beside its passages: how each claim ranks the facts, and which fact it seems to quote."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from finrag_core.facts import Fact, FactRow
from finrag_core.facts.ranking import Ranker
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import SCALES
from finrag_evals.figures.answer_parser import ParsedAnswer
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import DigitMatch, Digits, ScaleFit
from finrag_evals.figures.values import Value, value_of

MOST_MATCHES = 60
_POWERS = sorted({*range(-4, 5), *(sign * scale for scale in SCALES.values() for sign in (1, -1))}, key=abs)
_FIT_PENALTY = {ScaleFit.SAME: 0.0, ScaleFit.SCALE_UNKNOWN: 1.0, ScaleFit.UNIT_UNKNOWN: 2.0}
_FEW_DIGITS = 0.02
_WEAK_NAME = 4.0
"""A figure of few digits is taken to quote a fact only if that ranks within this of the best."""


class Sheet:
    """The lists are by a claim's position. `stated` holds each claim as a value that others can be computed from."""

    def __init__(self, answer: ParsedAnswer, ranker: Ranker) -> None:
        self.answer, self.claims, self.ranker = answer, answer.claims, ranker
        self._values: dict[Fact, Value] = {}
        self.item_rows: dict[str, list[FactRow]] = {}
        self.digits = [Digits(claim) for claim in self.claims]
        self.rankings = [ranker.rank(claim.query) for claim in self.claims]
        self.printed = [{} if claim.given else dict(self._matches(claim)) for claim in self.claims]
        """The facts that have each claim's digits."""
        self.stated = [self._stated(claim) for claim in self.claims]
        self.supplied = [value_of(quantity) for quantity in answer.question.quantities]

    @cached_property
    def terms(self) -> frozenset[str]:
        """All the words that the answer gives to its figures, as the passages spell them."""
        subjects = (subject for claim in self.claims for subject in claim.query.words.values())
        return frozenset(map(self.ranker.lexis.spelling, {term for one in subjects for term in one.terms}))

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        """All the periods that the answer itself gives to its figures."""
        named = ((*claim.span, *claim.query.stated) for claim in self.claims)
        return tuple(dict.fromkeys(period for some in named for period in some))

    def value(self, fact: Fact) -> Value:
        if (value := self._values.get(fact)) is None:
            value = self._values[fact] = value_of(fact.quantity, fact.period)
            value.fact = fact
        return value

    def _matches(self, claim: Claim) -> Iterator[tuple[Fact, DigitMatch]]:
        digits, facts = self.digits[claim.position], self.ranker.facts
        ranges = [(digits.low * 10**power, digits.high * 10**power) for power in (_POWERS if digits.number else [0])]
        for found in (facts.cells_within(ranges), facts.prose_within(ranges)):
            agreeing = ((fact, digits.agreement(self.value(fact))) for fact in found)
            yield from islice(((fact, agreement) for fact, agreement in agreeing if agreement), MOST_MATCHES)

    def _stated(self, claim: Claim) -> Value:
        """A quoted figure has the size of its fact, which may have more digits and a scale that it leaves out."""
        periods = claim.mention.periods
        value = value_of(claim.quantity, periods[0] if len(periods) == 1 else None)
        value.claim = claim
        ranking, digits = self.rankings[claim.position], self.digits[claim.position]
        scores = {
            fact: ranking.of(fact).score - _FIT_PENALTY[agreement.fit]
            for fact, agreement in self.printed[claim.position].items()
            if agreement.fit in _FIT_PENALTY
        }
        fact = max(scores, key=scores.__getitem__, default=None)
        if fact and (
            digits.width < _FEW_DIGITS or all(scores[fact] > one.score - _WEAK_NAME for one in ranking.best[:1])
        ):
            printed, agreement = self.value(fact), self.printed[claim.position][fact]
            keeps_its_own = claim.quantity.scale is not None or claim.quantity.is_share
            factor = 10.0 ** (agreement.power - digits.natural)
            sign = -1 if claim.quantity.number < 0 and not claim.figure.bracketed else 1
            sign = -1 if printed.size < 0 else sign
            value.fact, value.period = fact, fact.period or value.period
            if keeps_its_own:
                value.size, value.slack = sign * abs(printed.size) * factor, printed.slack * factor
                value.shown = sign * abs(value.shown)
            else:
                value.size, value.shown = sign * abs(printed.size), sign * abs(value.shown) / factor
                value.slack, value.kind, value.scale = printed.slack, printed.kind, printed.scale
        elif claim.quantity.scale is None and claim.scale_hint and claim.column and not claim.quantity.is_share:
            factor, value.scale = 10.0**claim.scale_hint, claim.scale_hint
            value.size, value.shown, value.slack = value.size * factor, value.shown * factor, value.slack * factor
        return value
