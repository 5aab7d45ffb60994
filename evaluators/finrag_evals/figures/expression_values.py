"""What a written expression comes to, under each way in which an answer may mean its operands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from finrag_core import lexicon
from finrag_core.finance.formulas import Expression, Operation
from finrag_evals.figures import recipes
from finrag_evals.figures.expressions import is_computable, positions
from finrag_evals.figures.recipes import Dimension
from finrag_evals.figures.values import Value, computed

_SMALLEST, _LARGEST = 1e-30, 1e30
_NEGATIVE = lexicon.pattern("before_a_negative_term")


class Results:
    """Printed and given figures are exact. Any other may have been rounded after the answer computed with it."""

    def __init__(self, stated: Sequence[Value]) -> None:
        self._stated = stated
        self._known: dict[Expression, list[Value]] = {}
        self.exact: dict[int, bool] = {}
        """By position, whether a figure that was worked out lost no digits."""

    def of(self, expression: Expression) -> list[Value]:
        """The most literal result comes first. There are none if the expression holds a symbol or has no value."""
        if (known := self._known.get(expression)) is None:
            meanings = self._meanings(expression) if is_computable(expression) else ()
            known = self._known[expression] = [value for meant in meanings for value in self._computed(meant)]
        return known

    def _meanings(self, expression: Expression) -> Iterator[Expression]:
        """An expression as it is written, and as it is often meant."""
        yield expression
        match expression:
            case Operation("+" | "-" as sign, left, Operation("/", right, divisor)):
                yield Operation("/", Operation(sign, left, right), divisor)  # "8 - 5 / 5" lacks its brackets.
            case Operation("+" | "-" as sign, left, Operation("×", Operation("/", right, divisor), factor)):
                yield Operation("×", Operation("/", Operation(sign, left, right), divisor), factor)
            case Operation("+" | "-" as sign, left, right) if self._is_a_share(right) and not self._is_a_share(left):
                yield Operation("×", left, Operation(sign, Decimal(1), right))  # "$200 less 15%"
            case Operation("+", left, right) if self._is_a_share(left) and not self._is_a_share(right):
                yield Operation("×", right, Operation("+", Decimal(1), left))

    def _is_a_share(self, expression: Expression) -> bool:
        claims = [self._stated[position].claim for position in positions(expression)]
        return bool(claims) and all(claim and claim.quantity.is_share for claim in claims)

    def _computed(self, expression: Expression) -> Iterator[Value]:
        recipe, names = recipes.of_expression("working", expression, Dimension.AMOUNT)
        stated = [self._stated[int(name.item)] for name in names]
        if not stated:
            return
        ways = zip(*map(_sizes, stated), strict=True)
        signs = list(zip(*map(_signs, stated), strict=True))
        for sizes in dict.fromkeys(tuple(map(float.__mul__, way, sign)) for way in ways for sign in signs):
            value = computed(recipe, list(map(self._operand, stated, sizes)))
            if value and (not value.size or _SMALLEST < abs(value.size) < _LARGEST):
                yield value

    def _operand(self, value: Value, size: float) -> Value:
        assert value.claim
        claim, said = value.claim, value.claim.quantity
        looks_rounded = not value.fact and not claim.given and bool(said.scale or said.number.as_tuple().exponent)
        is_exact = self.exact.get(claim.position, not looks_rounded)
        slack = 0.0 if is_exact or not said.number else abs(size) * float(said.step / abs(said.value)) / 2
        quantity = replace(said, number=abs(said.number) * (-1 if size < 0 else 1))
        return replace(
            value, size=size, shown=size, slack=slack, kind=Dimension.AMOUNT, quantity=quantity, _opposite=None
        )


def _sizes(value: Value) -> tuple[float, ...]:
    """In the answer's scale, in none, with percentages as plain numbers, and in the passage's scale and digits."""
    assert value.claim
    said = value.claim.quantity
    number = abs(float(said.number))
    fraction = abs(value.shown) if said.is_share else number
    return fraction * 10.0 ** (said.scale or 0), fraction, number, abs(value.shown), abs(value.size)


def _signs(value: Value) -> tuple[float, float, float]:
    """As it is written, with brackets for a minus, and as its words or the passage have it."""
    assert value.claim
    figure = value.claim.figure
    written = -1.0 if figure.quantity.number < 0 and not figure.bracketed else 1.0
    is_negative = value.size < 0 or value.claim.direction < 0 or _NEGATIVE.search(value.claim.phrase.before[-40:])
    return written, -1.0 if figure.bracketed else written, -1.0 if is_negative else written
