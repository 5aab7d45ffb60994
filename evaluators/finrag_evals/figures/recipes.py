"""The calculations that words can name, over given values."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from finrag_core.finance.formulas import Expression, Operand, Operation, mean, parse_formula, total
from finrag_core.finance.timing import order
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.values import Value

_DIFFERENCE = parse_formula("one - other")
_GROWTH = parse_formula("(new - old) / old")


def difference(one: Value, other: Value, directed: bool = False) -> Calculation:
    return Calculation(_DIFFERENCE, {"one": one, "other": other}, directed=directed, evident=directed)


def growth(new: Value, old: Value, directed: bool = False) -> Calculation:
    return Calculation(_GROWTH, {"new": new, "old": old}, fraction=True, directed=directed, evident=directed)


def gaps(one: Value, other: Value) -> list[Calculation]:
    """How far two values lie apart: as an amount, and as a share of either."""
    return [difference(one, other), growth(one, other), growth(other, one)]


def changes(one: Value, other: Value) -> list[Calculation]:
    """From the earlier to the later, as an amount and as a share."""
    if not (one.period and other.period) or order(one.period) == order(other.period):
        return gaps(one, other)
    old, new = sorted((one, other), key=lambda value: order(value.period))
    return [difference(new, old, directed=True), growth(new, old, directed=True)]


def compound_growth(one: Value, other: Value) -> list[Calculation]:
    old, new = sorted((one, other), key=lambda value: order(value.period))
    if not old.period or not (years := order(new.period)[0] - order(old.period)[0]):
        return []
    factor = Operation("^", parse_formula("new / old"), Operation("/", Decimal(1), Decimal(years)))
    yearly = Operation("-", factor, Decimal(1))
    return [Calculation(yearly, {"new": new, "old": old}, fraction=True, directed=True, evident=True)]


def summed(values: Sequence[Value]) -> Calculation:
    return Calculation(_total(len(values)), _numbered(values))


def average(values: Sequence[Value]) -> Calculation:
    return Calculation(mean(*_operands(len(values))), _numbered(values))


def share(parts: Sequence[Value], whole: Value) -> Calculation:
    expression = Operation("/", _total(len(parts)), Operand("whole"))
    return Calculation(expression, {**_numbered(parts), "whole": whole}, fraction=True)


def _numbered(values: Sequence[Value]) -> dict[str, Value]:
    return {str(position): value for position, value in enumerate(values)}


def _operands(count: int) -> list[Operand]:
    return [Operand(str(position)) for position in range(count)]


@cache
def _total(count: int) -> Expression:
    return total(*_operands(count))
