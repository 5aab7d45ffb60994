"""Arithmetic over line items: the formulas of named ratios, and those that a question spells out."""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce

_OPERATIONS: dict[str, tuple[int, Callable[[Decimal, Decimal], Decimal]]] = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "×": (2, operator.mul),
    "/": (2, operator.truediv),
    "^": (3, operator.pow),
}
_FUNCTIONS: dict[str, Callable[[Decimal], Decimal]] = {
    "-": operator.neg,
    "abs": operator.abs,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log": Decimal.log10,
}
_SYMBOLS: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "×",
    ast.Div: "/",
    ast.Pow: "^",
}


@dataclass(frozen=True, slots=True)
class Operand:
    """A line item, `years_back` years before the period that the formula is computed for."""

    item: str
    years_back: int = 0


@dataclass(frozen=True, slots=True)
class Operation:
    """Two expressions joined by one of + - × / ^."""

    symbol: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True, slots=True)
class Function:
    """One of abs, sqrt, exp, ln and log, or a minus sign, applied to an expression."""

    name: str
    argument: "Expression"


Expression = Decimal | Operand | Operation | Function


def parse_formula(text: str) -> Expression:
    """Read a formula such as `365 * avg(inventory) / cost_of_revenue`.

    `prior(x)` is x a year earlier, `change(x)` the difference, and `avg(x)` the mean of the two.
    """
    try:
        return _convert(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError as error:
        raise ValueError(f"{text!r} is not a formula: {error.msg}") from error


def operands(expression: Expression) -> Iterator[Operand]:
    """Yield the line items of an expression, left to right."""
    if isinstance(expression, Operand):
        yield expression
    elif isinstance(expression, Operation):
        yield from operands(expression.left)
        yield from operands(expression.right)
    elif isinstance(expression, Function):
        yield from operands(expression.argument)


def substitute(expression: Expression, swap: Callable[[Operand], Expression]) -> Expression:
    """Replace every operand."""
    if isinstance(expression, Operation):
        return Operation(expression.symbol, substitute(expression.left, swap), substitute(expression.right, swap))
    if isinstance(expression, Function):
        return Function(expression.name, substitute(expression.argument, swap))
    return swap(expression) if isinstance(expression, Operand) else expression


def prior(expression: Expression, years: int = 1) -> Expression:
    """The same expression, some years earlier."""
    return substitute(expression, lambda operand: replace(operand, years_back=operand.years_back + years))


def total(*terms: Expression) -> Expression:
    return reduce(lambda left, right: Operation("+", left, right), terms)


def mean(*terms: Expression) -> Expression:
    return Operation("/", total(*terms), Decimal(len(terms)))


def compute(expression: Expression, value_of: Callable[[Operand], Decimal]) -> Decimal:
    """Evaluate an expression. Raises ArithmeticError where it has no value, as on division by zero."""
    if isinstance(expression, Operation):
        _, apply = _OPERATIONS[expression.symbol]
        return apply(compute(expression.left, value_of), compute(expression.right, value_of))
    if isinstance(expression, Function):
        return _FUNCTIONS[expression.name](compute(expression.argument, value_of))
    return value_of(expression) if isinstance(expression, Operand) else expression


def render(expression: Expression, show: Callable[[Operand], str], binding: int = 0) -> str:
    """Write an expression out, with only the brackets that it needs."""
    if isinstance(expression, Function):
        text = f"{expression.name}({render(expression.argument, show)})"
        return f"({text})" if binding and text.startswith("-") else text
    if not isinstance(expression, Operation):
        text = show(expression) if isinstance(expression, Operand) else f"{expression:f}"
        return f"({text})" if binding and text.startswith("-") else text
    level, _ = _OPERATIONS[expression.symbol]
    text = f"{render(expression.left, show, level)} {expression.symbol} {render(expression.right, show, level + 1)}"
    return f"({text})" if level < binding else text


def _convert(node: ast.expr) -> Expression:
    match node:
        case ast.Name(id=item):
            return Operand(item)
        case ast.Constant(value=int() | float() as number):
            return Decimal(str(number))
        case ast.BinOp(left, symbol, right) if type(symbol) in _SYMBOLS:
            return Operation(_SYMBOLS[type(symbol)], _convert(left), _convert(right))
        case ast.Call(ast.Name(id="prior"), [argument]):
            return prior(_convert(argument))
        case ast.Call(ast.Name(id="change"), [argument]):
            return Operation("-", _convert(argument), prior(_convert(argument)))
        case ast.Call(ast.Name(id="avg"), [argument]):
            return mean(_convert(argument), prior(_convert(argument)))
    raise ValueError(f"{ast.unparse(node)!r} cannot be used in a formula")
