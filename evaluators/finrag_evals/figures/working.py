"""Finds the written arithmetic that gives each figure of an answer: as its result, or as a step on the way."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from finrag_core.finance.formulas import Expression, Operation
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.equations import Equation, Link
from finrag_evals.figures.expressions import figure_at, is_a_sum, positions, steps
from finrag_evals.figures.percentages import Rates
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.working_verdicts import Judge, Working, WorkingVerdict

__all__ = ["Working", "WorkingVerdict", "Workings"]

NEAREST = 40
"""How many figures from a claim the working that explains it may stand."""


class Workings:
    """The equations of an answer, and every step inside them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._judge, self._rates = sheet, Judge(sheet), Rates(sheet)
        self._settled: dict[int, Working] = {}
        self._worked_out: dict[Decimal, int] = {}
        self._by_result: dict[int | None, list[Equation]] = defaultdict(list)
        self._by_operand: dict[int, list[Equation]] = defaultdict(list)
        for equation in sheet.answer.equations:
            self._by_result[equation.result].append(equation)
            for position in positions(equation.expression):
                self._by_operand[position].append(equation)
        for claim in sheet.claims:  # In order, so that a figure is settled before anything is computed from it.
            if not claim.given:
                self._settle(claim)

    def of(self, claim: Claim) -> Working | None:
        """The working that gives a claim. One that is printed needs none, unless it is said to be a result."""
        return self._settled.get(claim.position)

    def _settle(self, claim: Claim) -> None:
        if not (working := self._as_a_result(claim) or self._as_a_step(claim)):
            return
        self._settled[claim.position] = working
        self._worked_out.setdefault(abs(claim.quantity.number), claim.position)
        if working.outcome is WorkingVerdict.HOLDS:
            self._judge.accept(claim, working.value)

    def _as_a_result(self, claim: Claim) -> Working | None:
        refuted = None
        for equation in self._by_result.get(claim.position, ()):
            working = self._judge.judged(claim, equation.expression)
            if (
                working
                and working.stands
                and (equation.link > Link.POSSIBLE or working.outcome is WorkingVerdict.HOLDS)
            ):
                return working
            if working and self._can_refute(equation, claim) and not self._is_a_printed_total(claim, working):
                refuted = refuted or working
        return refuted

    def _can_refute(self, equation: Equation, claim: Claim) -> bool:
        if claim.quantity.is_share and self._is_a_sum_of_amounts(equation.expression):
            return False  # In "$345 + $100 gives a 12% margin", a division goes unsaid.
        if equation.link is not Link.LIKELY:
            return equation.is_sure
        if self._sheet.stated[claim.position].fact or self._step_before(claim):
            return False
        beside = self._sheet.claims[max(claim.position - 2, 0) : claim.position + 3]
        others = (other for other in beside if other is not claim and other.position not in equation.operands)
        return not any(self._judge.holds(other, equation.expression) for other in others)

    def _is_a_printed_total(self, claim: Claim, working: Working) -> bool:
        """A filing rounds each figure by itself, so its totals may miss the sum of their parts by a unit or two."""
        digits, size = self._sheet.digits[claim.position], abs(working.value.size)
        miss = abs(size * 10.0 ** digits.power_for(size) - digits.number)
        is_close = miss <= (digits.high - digits.low) * (len(working.value.inputs) + 1) / 2
        return is_close and working.outcome is WorkingVerdict.FAILS and bool(self._sheet.stated[claim.position].fact)

    def _is_a_sum_of_amounts(self, expression: Expression) -> bool:
        terms = [self._sheet.claims[at].quantity for at in positions(expression)]
        return is_a_sum(expression) and all(one.currency or one.scale or one.number > 100 for one in terms)

    def _as_a_step(self, claim: Claim) -> Working | None:
        if self._sheet.stated[claim.position].fact:
            return None
        if working := self._step_before(claim):
            return working
        if claim.operand and (rate := self._rates.behind(claim)):
            return Working(rate, WorkingVerdict.HOLDS, step=True)
        if claim.operand:
            return self._as_a_repeat(claim) or self._in_a_broken_chain(claim)
        return self._step_among(claim, range(claim.position + 1, claim.position + NEAREST))

    def _as_a_repeat(self, claim: Claim) -> Working | None:
        """An operand that carries an earlier result forward. If that was wrong, the fault lies there."""
        earlier = self._worked_out.get(abs(claim.quantity.number))
        working = None if earlier is None else self._judge.holds(claim, figure_at(earlier))
        return working and replace(working, step=True)

    def _step_before(self, claim: Claim) -> Working | None:
        return self._step_among(claim, range(claim.position - 1, claim.position - NEAREST, -1))

    def _step_among(self, claim: Claim, near: range) -> Working | None:
        """The nearest calculation that has a claim's value, other than those that the claim is a part of."""
        own = self._by_operand.get(claim.position, ())
        equations = {id(one): one for at in near for one in self._by_operand.get(at, ()) if one not in own}
        for equation in equations.values():
            for step in self._steps(claim, equation):
                if working := self._judge.holds(claim, step):
                    return replace(working, step=True)
        return None

    def _steps(self, claim: Claim, equation: Equation) -> Iterator[Expression]:
        if equation.in_symbols:
            yield from steps(equation.expression)
        elif equation.link > Link.POSSIBLE:
            yield equation.expression
        result = equation.result
        if result in self._settled and claim.quantity.is_share and self._sheet.claims[result].quantity.is_bare:
            yield figure_at(result)
            yield Operation("-", figure_at(result), Decimal(1))  # "= 1.057, a return of 5.7%"

    def _in_a_broken_chain(self, claim: Claim) -> Working | None:
        """In "(80 - 50) / 50 = 40 / 50", the second expression is not the first, and its new figure is to blame."""
        own = next((one for one in self._by_operand.get(claim.position, ()) if one.simplifies), None)
        if not own or not (earlier := own.simplifies):
            return None
        claims = self._sheet.claims
        old, new = ([abs(claims[at].quantity.number) for at in positions(one)] for one in (earlier, own.expression))
        is_simpler = len(new) < len(old) or (len(new) == len(old) and not set(new).isdisjoint(old))
        if not is_simpler or abs(claim.quantity.number) in old:
            return None
        differ = self._judge.differ(earlier, own.expression)
        if differ is None or self._judge.holds(claims[own.operands.start], earlier):
            return None  # In "5 + 3 = 8 × 2", the equals sign only means "and then".
        digits = self._sheet.digits[claim.position]
        judged = (working for step in steps(earlier) if (working := self._judge.judged(claim, step)))
        alike = [working for working in judged if working.stands or working.value.size * claim.direction >= 0]
        nearest = min(alike, key=lambda working: digits.distance(working.value), default=None)
        return replace(nearest, step=True) if nearest and (nearest.stands or differ) else None
