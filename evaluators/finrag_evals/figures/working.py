"""Recomputes the arithmetic that an answer writes out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from math import isclose, log10

from finrag_core.finance.formulas import Expression, Function, Operand, Operation
from finrag_core.finance.quantities import Unit
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import Digits
from finrag_evals.figures.equations import Equation, Link
from finrag_evals.figures.expressions import figure_at, parts, positions, steps
from finrag_evals.figures.rates import Rates
from finrag_evals.figures.results import Results
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

NEAREST = 40
"""How many figures from a claim the working that explains it may stand."""
SLIGHT = 0.001
"""Models divide in their heads: a quotient that is off by no more than this share is a slip, not an invention."""

_THREE_DIGITS = 0.01
_ONE_DIGIT = 0.1
_CONVERSIONS = (100, 10**3, 10**6, 10**9)


class Outcome(Enum):
    """How a claim stands to its working."""

    HOLDS = auto()
    SLIGHTLY_OFF = auto()
    OTHER_SCALE = auto()
    OTHER_DIRECTION = auto()
    FAILS = auto()


@dataclass(frozen=True, slots=True)
class Working:
    """The result of some written arithmetic. A `step` is a part of it that the claim gives without saying so."""

    value: Value
    outcome: Outcome
    step: bool = False

    @property
    def stands(self) -> bool:
        return self.outcome in (Outcome.HOLDS, Outcome.SLIGHTLY_OFF)


class Workings:
    """The equations of an answer, and every step inside them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._results, self._rates = sheet, Results(sheet.stated), Rates(sheet)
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
        if working.outcome is Outcome.HOLDS:
            digits, size = self._sheet.digits[claim.position], abs(working.value.size)
            is_exact = isclose(size * 10.0 ** digits.power_for(size), digits.number) and not working.value.slack
            self._results.exact[claim.position] = is_exact

    def _as_a_result(self, claim: Claim) -> Working | None:
        refuted = None
        for equation in self._by_result.get(claim.position, ()):
            working = self._judged(claim, equation.expression)
            if working and working.stands and (equation.link > Link.POSSIBLE or working.outcome is Outcome.HOLDS):
                return working
            if working and self._can_refute(equation, claim):
                refuted = refuted or working
        return refuted

    def _can_refute(self, equation: Equation, claim: Claim) -> bool:
        if equation.link is not Link.LIKELY:
            return equation.is_sure
        if self._sheet.stated[claim.position].fact or self._step_before(claim):
            return False
        beside = self._sheet.claims[max(claim.position - 2, 0) : claim.position + 3]
        others = (other for other in beside if other is not claim and other.position not in equation.operands)
        return not any(self._holds(other, equation.expression) for other in others)

    def _as_a_step(self, claim: Claim) -> Working | None:
        if self._sheet.stated[claim.position].fact:
            return None
        if working := self._step_before(claim):
            return working
        if claim.operand and (rate := self._rates.behind(claim)):
            return Working(rate, Outcome.HOLDS, step=True)
        if claim.operand:
            return self._as_a_repeat(claim) or self._in_a_broken_chain(claim)
        return self._step_among(claim, range(claim.position + 1, claim.position + NEAREST))

    def _as_a_repeat(self, claim: Claim) -> Working | None:
        """An operand that carries an earlier result forward. If that was wrong, the fault lies there."""
        earlier = self._worked_out.get(abs(claim.quantity.number))
        working = None if earlier is None else self._holds(claim, figure_at(earlier))
        return working and replace(working, step=True)

    def _step_before(self, claim: Claim) -> Working | None:
        return self._step_among(claim, range(claim.position - 1, claim.position - NEAREST, -1))

    def _step_among(self, claim: Claim, near: range) -> Working | None:
        """The nearest calculation that has a claim's value, other than those that the claim is a part of."""
        own = self._by_operand.get(claim.position, ())
        equations = {id(one): one for at in near for one in self._by_operand.get(at, ()) if one not in own}
        for equation in equations.values():
            for step in self._steps(claim, equation):
                if working := self._holds(claim, step):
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
        if not own or not (earlier := own.simplifies) or len(positions(own.expression)) > len(positions(earlier)):
            return None
        claims = self._sheet.claims
        if abs(claim.quantity.number) in {abs(claims[at].quantity.number) for at in positions(earlier)}:
            return None
        before, after = self._results.of(earlier), self._results.of(own.expression)
        if not before or not after or self._holds(claims[own.operands.start], earlier):
            return None  # In "5 + 3 = 8 × 2", the equals sign only means "and then".
        digits = self._sheet.digits[claim.position]
        judged = (working for step in steps(earlier) if (working := self._judged(claim, step)))
        alike = [working for working in judged if working.stands or working.value.size * claim.direction >= 0]
        nearest = min(alike, key=lambda working: digits.distance(working.value), default=None)
        agree = any(_have_the_same_digits(one, other) for one in before for other in after)
        return replace(nearest, step=True) if nearest and (nearest.stands or not agree) else None

    def _holds(self, claim: Claim, expression: Expression) -> Working | None:
        """The working, if it bears out a claim that is not said to be its result."""
        digits = self._sheet.digits[claim.position]
        for value in self._results.of(expression):
            if self._miss(claim, value) == 0:
                is_by_chance = digits.width > _ONE_DIGIT and digits.power_for(value.size) not in (0, digits.natural)
                return None if is_by_chance else Working(value, Outcome.HOLDS)
        return None

    def _judged(self, claim: Claim, expression: Expression) -> Working | None:
        if not (values := self._results.of(expression)):
            return None
        if not (matching := [value for value in values if self._miss(claim, value) == 0]):
            slight = next((value for value in values if self._is_a_slip(claim, expression, value)), None)
            return Working(slight or values[0], Outcome.SLIGHTLY_OFF if slight else Outcome.FAILS)
        if self._has_another_scale(claim, expression, matching[0]):
            return Working(matching[0], Outcome.OTHER_SCALE)
        is_turned = all(_has_another_direction(claim, expression, value) for value in matching)
        return Working(matching[0], Outcome.OTHER_DIRECTION if is_turned else Outcome.HOLDS)

    def _miss(self, claim: Claim, value: Value) -> float | None:
        """How far a value lies outside a claim's digits. None if no change of scale or unit brings it near them."""
        digits = self._sheet.digits[claim.position]
        if not digits.number:
            power = digits.natural if claim.quantity.is_share else 0
        elif not _is_a_conversion(claim, value, power := digits.power_for(value.size)):
            return None
        size, slack = abs(value.size) * 10.0**power, value.slack * 10.0**power
        low, high = _bounds(digits)
        return max(low - slack - size, size - high - slack, 0.0)

    def _is_a_slip(self, claim: Claim, expression: Expression, value: Value) -> bool:
        """Whether a result of three digits or more is off only in the last ones, as 36.7 is for 36.756."""
        digits, miss = self._sheet.digits[claim.position], self._miss(claim, value)
        is_a_sum = all(isinstance(part, Operation) and part.symbol in "+-" for part in parts(expression))
        allowed = max((digits.high - digits.low) / 2, 0 if is_a_sum else digits.number * SLIGHT)
        return miss is not None and digits.width <= _THREE_DIGITS and miss < allowed

    def _has_another_scale(self, claim: Claim, expression: Expression, value: Value) -> bool:
        """Whether amounts in known scales, added up or taken by a rate, are given in another."""
        if not claim.quantity.scale or self._degree(expression) != 1:
            return False
        digits = self._sheet.digits[claim.position]
        values = (one for one in self._results.of(expression) if self._miss(claim, one) == 0)
        return all(digits.power_for(one.size) != digits.natural for one in values) and bool(value.size)

    def _degree(self, expression: Expression) -> int | None:
        """1 for an amount whose scale is known, 0 for a rate or a count, and None for anything else."""
        if isinstance(expression, Operand):
            stated, claim = self._sheet.stated[int(expression.item)], self._sheet.claims[int(expression.item)]
            if claim.quantity.number in _CONVERSIONS and claim.quantity.is_bare:
                return None
            is_quoted = stated.fact and stated.scale and stated.fact.quantity.number == claim.quantity.number
            return 1 if claim.quantity.scale or is_quoted else 0 if claim.quantity.is_share or claim.given else None
        if not isinstance(expression, Operation):
            return None
        left, right = self._degree(expression.left), self._degree(expression.right)
        if left is None or right is None:
            return None
        return {"×": left + right, "/": left - right, "^": None}.get(expression.symbol, left if left == right else None)


def _bounds(digits: Digits) -> tuple[float, float]:
    """Unless it is hedged, a result in full such as 230,000 is good to three digits, and cannot stand for 234,000."""
    if digits.hedged or digits.number < 10**4:
        return digits.low, digits.high
    half = 10.0 ** (int(digits.log) - 2) / 2
    return max(digits.low, digits.number - half), min(digits.high, digits.number + half)


def _is_a_conversion(claim: Claim, value: Value, power: int) -> bool:
    """Whether a power of ten could be a change of scale, or between a fraction and a percentage."""
    said = claim.quantity
    if not power % 3 or power == -(said.scale or 0) or (said.unit is Unit.BASIS_POINTS and power == 4):
        return True
    if power % 3 == 2 and (said.is_share or (power == 2 and said.is_bare)):
        return True
    quantities = [leaf.quantity for leaf in value.inputs if leaf.quantity]
    return power == -2 and any(one.is_share or one.number == 100 for one in quantities)


def _has_another_direction(claim: Claim, expression: Expression, value: Value) -> bool:
    """A fall may be given as a positive size, and arithmetic on sizes alone says nothing about a direction."""
    subtracts = any(isinstance(part, Operation) and part.symbol == "-" for part in parts(expression))
    is_a_size = isinstance(expression, Function) and expression.name == "abs"
    if is_a_size or not (subtracts or value.size < 0) or value.size * claim.direction >= 0:
        return False
    return claim.quantity.number < 0 or claim.direction > 0


def _have_the_same_digits(one: Value, other: Value) -> bool:
    if not one.size or not other.size:
        return abs(one.size - other.size) <= one.slack + other.slack
    factor = 10.0 ** round(log10(abs(one.size / other.size)))
    return abs(abs(one.size) / factor - abs(other.size)) <= one.slack / factor + other.slack + abs(other.size) * SLIGHT
