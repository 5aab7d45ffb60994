"""What is known of an answer's figures so far, for judging each in the light of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim, Reading
from finrag_evals.figures.digits import Fit, fit, has_digits_of
from finrag_evals.figures.equations import Equation
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.signs import currency_differs, stated_sign
from finrag_evals.figures.values import Judgement, Value

NEAREST = 30
"""How many of the answer's figures, to either side, a claim may repeat or be computed from."""


class Ledger:
    """The claims of an answer by position, with their verdicts and their values as operands."""

    def __init__(self, reading: Reading) -> None:
        self.claims = reading.claims
        self.judged: dict[int, Judgement] = {}
        self._equations = reading.equations
        self._by_result = {equation.result: equation for equation in reading.equations}
        given = ((at, claim.quantity) for at, claim in enumerate(self.claims) if claim.given)
        self._values = {at: Value(quantity, quantity.value) for at, quantity in given}
        self._supplied = {at for at, value in self._values.items() if not value.quantity.is_bare}

    def record(self, at: int, judgement: Judgement) -> None:
        self.judged[at], self._values[at] = judgement, judgement.value

    def is_result(self, at: int) -> bool:
        return at in self._by_result

    def could_learn(self, at: int, news: set[int]) -> bool:
        """Whether the new verdicts on some claims could change the verdict on an earlier one."""
        claim, later = self.claims[at], news.intersection(range(at + 1, at + NEAREST))
        if at + 1 in later and self.judged[at].verdict is Verdict.UNSUPPORTED:
            return True  # A total often comes just before its parts.
        computed = claim.kinds or claim.asked or not claim.quantity.currency or self.is_result(at)
        return any(computed or has_digits_of(claim, self._values[other].exact) for other in later)

    def working(self, at: int) -> Calculation | None:
        """The arithmetic that the answer gives for a claim, once its operands have been judged."""
        return self._calculation(self._by_result[at]) if at in self._by_result else None

    def workings_near(self, at: int) -> Iterator[Calculation]:
        """The other arithmetic that is written out around a claim. An operand may be any step of it."""
        for equation in self._equations:
            near = abs(equation.operands.start - at) < NEAREST and at not in equation.operands
            usable = near and (equation.operands.start < at or not self.claims[at].operand)
            if usable and (calculation := self._calculation(equation)):
                yield from calculation.steps() if self.claims[at].operand else [calculation]

    def repeated(self, at: int) -> Judgement | None:
        """The verdict on another claim that this one says again, perhaps rounded or in another scale."""
        claim = self.claims[at]
        later = (other for other in self._after(at) if self.judged[other].verdict.sound or self.is_result(other))
        for other in (*self._before(at), *later):
            if _says_again(claim, self.judged[other], self._values[other]):
                return self.judged[other]
        return None

    def stated(self, at: int) -> Iterator[list[Value]]:
        """The groups of figures that a claim could be computed from, each with the nearest last."""
        claim, before = self.claims[at], self._before(at, given=True)
        after = [
            other
            for other in self._after(at, given=True)
            if other not in self.judged or self.judged[other].verdict.sound
        ]
        printed = [other for other in before if other not in self.judged or not self.judged[other].computed]
        # "The average difference" is that of the differences, whatever stands between them.
        same_kind = [other for other in before if self.claims[other].kinds & claim.kinds]
        same_subject = [other for other in before if self.claims[other].subject.terms == claim.subject.terms]
        computed = [other for other in before if other not in printed and not self.claims[other].operand]
        groups = (printed, before, computed, same_kind, same_subject, after, before[:1] + after[:1])
        yield from (self._distinct(group) for group in dict.fromkeys(map(tuple, groups)) if len(group) > 1)
        if len(self._distinct(printed[:3])) < len(printed[:3]):
            yield [self._values[other] for other in printed[::-1]]  # Two parts of a sum can be equal.

    def _before(self, at: int, given: bool = False) -> list[int]:
        return self._usable(at, range(at - 1, max(at - NEAREST, 0) - 1, -1), given)

    def _after(self, at: int, given: bool = False) -> list[int]:
        return self._usable(at, range(at + 1, min(at + NEAREST, len(self.claims))), given)

    def _usable(self, at: int, positions: range, given: bool) -> list[int]:
        """Leave out the results that a claim is an operand of, which would let it vouch for itself."""
        known = (other for other in positions if other in self.judged or (given and other in self._supplied))
        return [other for other in known if other not in self._by_result or at not in self._by_result[other].operands]

    def _distinct(self, positions: Sequence[int]) -> list[Value]:
        distinct: dict[object, Value] = {}
        for value in (self._values[at] for at in positions):
            distinct.setdefault((value.exact, value.period, value.facts[:1]), value)
        return list(distinct.values())[::-1]

    def _calculation(self, equation: Equation) -> Calculation | None:
        if not all(at in self._values for at in equation.operands):
            return None
        values = {str(at): self._values[at] for at in equation.operands}
        return Calculation(equation.expression, values, directed=True, written=True)


def _says_again(claim: Claim, other: Judgement, value: Value) -> bool:
    said = value.quantity
    if not has_digits_of(claim, said.number) and not has_digits_of(claim, value.exact):
        return False
    fits = {fit(claim, said), fit(claim, replace(said, number=value.exact.scaleb(-(said.scale or 0))))}
    same = fits & {Fit.SAME, Fit.UNIT_UNKNOWN} or (Fit.SCALE_UNKNOWN in fits and claim.quantity.number == said.number)
    if not same or currency_differs(claim, said.currency):
        return False
    return claim.operand or stated_sign(claim) * (stated_sign(other.claim) or other.direction) >= 0
