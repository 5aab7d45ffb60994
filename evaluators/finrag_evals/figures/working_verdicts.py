"""Judges a figure against one expression: its digits, then its scale, then its direction."""

from dataclasses import dataclass
from enum import Enum, auto
from math import isclose, log10

from finrag_core.finance.formulas import Expression, Function, Operand, Operation
from finrag_core.finance.quantities import Unit
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import Digits
from finrag_evals.figures.expression_values import Results
from finrag_evals.figures.expressions import is_a_sum, parts
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

SLIGHT = 0.001
"""Models divide in their heads: a quotient that is off by no more than this share is a slip, not an invention."""

_THREE_DIGITS = 0.01
_ONE_DIGIT = 0.1
_CONVERSIONS = (100, 10**3, 10**6, 10**9)


class WorkingVerdict(Enum):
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
    outcome: WorkingVerdict
    step: bool = False

    @property
    def stands(self) -> bool:
        return self.outcome in (WorkingVerdict.HOLDS, WorkingVerdict.SLIGHTLY_OFF)


class Judge:
    """Compares the claims of a sheet with expressions over them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._results = sheet, Results(sheet.stated)

    def accept(self, claim: Claim, value: Value) -> None:
        """Note that a claim is a value, so that what follows from it allows for rounding only if there was some."""
        digits, size = self._sheet.digits[claim.position], abs(value.size)
        is_exact = isclose(size * 10.0 ** digits.power_for(size), digits.number) and not value.slack
        self._results.exact[claim.position] = is_exact

    def differ(self, one: Expression, other: Expression) -> bool | None:
        """Whether two expressions have other digits, however they are read. None if either has no value."""
        pairs = [(left, right) for left in self._results.of(one) for right in self._results.of(other)]
        return not any(_have_the_same_digits(*pair) for pair in pairs) if pairs else None

    def holds(self, claim: Claim, expression: Expression) -> Working | None:
        """The working, if it bears out a claim that is not said to be its result."""
        digits = self._sheet.digits[claim.position]
        for value in self._results.of(expression):
            if self._miss(claim, value) == 0:
                is_by_chance = digits.width > _ONE_DIGIT and digits.power_for(value.size) not in (0, digits.natural)
                return None if is_by_chance else Working(value, WorkingVerdict.HOLDS)
        return None

    def judged(self, claim: Claim, expression: Expression) -> Working | None:
        """How a claim stands to an expression that is said to give it. None if that has no value."""
        if not (values := self._results.of(expression)):
            return None
        if not (matching := [value for value in values if self._miss(claim, value) == 0]):
            slight = next((value for value in values if self._is_a_slip(claim, expression, value)), None)
            return Working(slight or values[0], WorkingVerdict.SLIGHTLY_OFF if slight else WorkingVerdict.FAILS)
        if self._has_another_scale(claim, expression):
            return Working(matching[0], WorkingVerdict.OTHER_SCALE)
        is_turned = all(_has_another_direction(claim, expression, value) for value in matching)
        return Working(matching[0], WorkingVerdict.OTHER_DIRECTION if is_turned else WorkingVerdict.HOLDS)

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
        allowed = max((digits.high - digits.low) / 2, 0 if is_a_sum(expression) else digits.number * SLIGHT)
        return miss is not None and digits.width <= _THREE_DIGITS and miss < allowed

    def _has_another_scale(self, claim: Claim, expression: Expression) -> bool:
        """Whether amounts in known scales give an amount in another, or a fraction that is called a percentage."""
        match expression:
            case Operation("/", left, right) if claim.quantity.is_share:
                is_known = self._degree(left) == self._degree(right) == 1
            case _:
                is_known = bool(claim.quantity.scale) and self._degree(expression) == 1
        digits = self._sheet.digits[claim.position]
        values = (one for one in self._results.of(expression) if self._miss(claim, one) == 0)
        return is_known and all(digits.power_for(one.size) != digits.natural for one in values)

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
    terms = [leaf.quantity for leaf in value.inputs if leaf.quantity]
    if power == -2 and any(term.is_share or term.number == 100 for term in terms):
        return True
    if not said.is_share:
        return not power % 3 or power == -(said.scale or 0) or (power == 2 and said.is_bare)
    if power in (0, 2) or (power == 4 and said.unit is Unit.BASIS_POINTS):
        return True
    scales = {term.scale for term in terms if not term.is_share and term.number != 100}
    return power % 3 != 1 and None in scales and len(scales) > 1  # One amount leaves its scale open.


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
