"""The calculations that words can name, over given values."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.timing import order
from finrag_evals.figures.values import Value
from finrag_evals.finance.formulas import Expression, Operand, Operation, mean, total


def _over(
    build: Callable[..., Expression], values: Sequence[Value], fraction: bool = False, directed: bool = False
) -> Calculation:
    names = [Operand(str(position)) for position in range(len(values))]
    return Calculation(build(*names), dict(zip(names, values, strict=True)), fraction, directed)


def difference(one: Value, other: Value, directed: bool = False) -> Calculation:
    return _over(lambda left, right: Operation("-", left, right), (one, other), directed=directed)


def growth(new: Value, old: Value, directed: bool = False) -> Calculation:
    return _over(lambda now, then: Operation("/", Operation("-", now, then), then), (new, old), True, directed)


def changes(one: Value, other: Value) -> list[Calculation]:
    """From the earlier to the later as an amount and as a share; both ways round if their order is not known."""
    if order(one.period) == order(other.period) or not (one.period and other.period):
        return [difference(one, other), growth(one, other), growth(other, one)]
    old, new = sorted((one, other), key=lambda value: order(value.period))
    return [difference(new, old, directed=True), growth(new, old, directed=True)]


def compound_growth(one: Value, other: Value) -> list[Calculation]:
    old, new = sorted((one, other), key=lambda value: order(value.period))
    years = order(new.period)[0] - order(old.period)[0]

    def yearly(now: Expression, then: Expression) -> Expression:
        return Operation(
            "-", Operation("^", Operation("/", now, then), Operation("/", Decimal(1), Decimal(years))), Decimal(1)
        )

    return [_over(yearly, (new, old), True, True)] if years and old.period else []


def summed(values: Sequence[Value]) -> Calculation:
    return _over(total, values)


def average(values: Sequence[Value]) -> Calculation:
    return _over(mean, values)


def share(parts: Sequence[Value], whole: Value) -> Calculation:
    return _over(lambda base, *terms: Operation("/", total(*terms), base), (whole, *parts), fraction=True)
