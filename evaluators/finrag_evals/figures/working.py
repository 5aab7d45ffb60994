"""Recomputes the arithmetic that an answer writes out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import log10

from finrag_core.finance.formulas import Expression, Operation
from finrag_evals.figures import recipes
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.equations import Equation
from finrag_evals.figures.recipes import Kind
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value, computed

NEAREST = 30
"""How many figures before a claim the working that explains it may start."""
SLIGHT = 0.001
"""Models divide in their heads: a quotient that is off by no more than this share is a slip, not an invention."""

_CONVERSIONS = (1e3, 1e6, 1e9)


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


class Workings:
    """The equations of an answer, and every step inside them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._equations = sheet.answer.equations
        self._by_result = {equation.result: equation for equation in self._equations}
        self._results: dict[Expression, list[Value]] = {}

    def of(self, claim: Claim) -> Working | None:
        """The working that gives a claim. One that is printed needs none, unless the answer says that it is a result."""
        if equation := self._by_result.get(claim.position):
            if working := self._judged(claim, equation.expression):
                return working
        if self._sheet.stated[claim.position].fact:
            return None
        near = [
            equation
            for equation in self._equations
            if abs(equation.operands.start - claim.position) < NEAREST and claim.position not in equation.operands
            if equation.operands.start < claim.position or not claim.operand
        ]
        for equation in reversed(near):
            for step in _steps(equation.expression):
                if (working := self._judged(claim, step)) and working.outcome is Outcome.HOLDS:
                    return replace(working, step=True)
        return self._broken_chain(claim, near)

    def _broken_chain(self, claim: Claim, near: Sequence[Equation]) -> Working | None:
        """In "(8 - 5) / 5 = 4 / 5", the second expression is not the first, and its new figure is to blame."""
        own = next((one for one in self._equations if claim.position in one.operands), None)
        last = next((one for one in near if own and own.continues and one.operands.stop == own.operands.start), None)
        if not own or not last:
            return None
        before, after = self._values(last.expression), self._values(own.expression)
        if any(_have_the_same_digits(one.size, other.size, other.slack) for one in before for other in after):
            return None
        steps = (working for step in _steps(last.expression) if (working := self._judged(claim, step)))
        digits = self._sheet.digits[claim.position]
        nearest = min(steps, key=lambda working: digits.distance(working.value), default=None)
        return nearest and replace(nearest, step=True)

    def _judged(self, claim: Claim, expression: Expression) -> Working | None:
        digits, slight = self._sheet.digits[claim.position], None
        if not (values := self._values(expression)):
            return None
        matching = []
        for value in values:
            power = digits.power_for(value.size)
            if (power - digits.natural) % 3 and abs(power) not in (0, 2, 4) and (power + 2) % 3 and (power - 2) % 3:
                continue
            factor = 10.0**power
            size, slack = abs(value.size) * factor, value.slack * factor
            if digits.low - slack <= size <= digits.high + slack:
                matching.append(value)
            elif self._is_a_slip(claim, expression, size):
                slight = slight or value
        if not matching:
            return Working(slight or values[0], Outcome.SLIGHTLY_OFF if slight else Outcome.FAILS)
        if self._has_another_scale(claim, values[0]):
            return Working(values[0], Outcome.OTHER_SCALE)
        is_turned = claim.direction and not claim.operand and all(one.size * claim.direction < 0 for one in matching)
        if is_turned and (claim.quantity.number < 0 or claim.direction > 0):
            return Working(matching[0], Outcome.OTHER_DIRECTION)
        return Working(matching[0], Outcome.HOLDS)

    def _is_a_slip(self, claim: Claim, expression: Expression, size: float) -> bool:
        """Whether a result of three digits or more is off only in the last ones, as 36.7 is for 36.756."""
        digits = self._sheet.digits[claim.position]
        is_exact = all(step.symbol in "+-" for step in _steps(expression))
        allowed = max(digits.high - digits.low, 0 if is_exact else size * SLIGHT)
        return digits.width <= 0.01 and abs(size - digits.number) < allowed

    def _has_another_scale(self, claim: Claim, value: Value) -> bool:
        """Whether a sum of amounts with known scales is given in another."""
        digits, leaves = self._sheet.digits[claim.position], list(value.leaves())
        if not claim.quantity.scale or not value.recipe or any(symbol in value.recipe.text for symbol in "/×^"):
            return False
        known = all(leaf.scale for leaf in leaves) and not any(leaf.size in _CONVERSIONS for leaf in leaves)
        return known and digits.power_for(value.size) != digits.natural

    def _values(self, expression: Expression) -> list[Value]:
        """The result in whole units, from the numbers as they are written, and without their signs."""
        if expression not in self._results:
            recipe, names = recipes.of_expression("working", expression, Kind.AMOUNT)
            stated = [self._sheet.stated[int(name.item)] for name in names]
            ways = [[_as_operand(value, way) for value in stated] for way in ("whole", "written", "fraction", "exact")]
            ways += [[value.unsigned() for value in way] for way in ways if any(value.size < 0 for value in way)]
            distinct = {tuple(value.size for value in way): way for way in reversed(ways)}
            results = (computed(recipe, way) for way in ways if any(way is one for one in distinct.values()))
            self._results[expression] = [value for value in results if value]
        return self._results[expression]


def _as_operand(value: Value, way: str) -> Value:
    """Printed and given figures are exact. Any other may have been rounded after the answer computed with it."""
    assert value.claim
    said = value.claim.quantity
    number = float(said.number)
    size = {
        "whole": abs(value.shown),
        "exact": abs(value.size),
        "written": abs(number),
        "fraction": abs(value.shown if said.is_share else number),
    }[way] * (-1 if number < 0 and not value.claim.figure.bracketed else 1)
    if value.claim.figure.bracketed and way in ("whole", "exact"):
        size = -size
    is_rounded = not value.fact and not value.claim.given and value.shown and (said.scale or number % 1)
    slack = value.slack * abs(size / value.shown) if is_rounded else 0.0
    return replace(value, size=size, shown=size, slack=slack, kind=Kind.AMOUNT, _opposite=None)


def _steps(expression: Expression) -> Iterator[Operation]:
    """An expression and every one inside it."""
    if isinstance(expression, Operation):
        yield expression
        left, right = expression.left, expression.right
        yield from _steps(left)
        yield from _steps(right)
        if expression.symbol == "/" and isinstance(left, Operation) and left.symbol == "×":
            yield Operation("/", left.right, right)  # "365 × a / b" is often worked as 365 × (a / b).


def _have_the_same_digits(one: float, other: float, slack: float) -> bool:
    if not one or not other:
        return one == other
    power = round(log10(abs(one / other)))
    return abs(abs(one) / 10.0**power - abs(other)) <= slack + abs(other) * SLIGHT
