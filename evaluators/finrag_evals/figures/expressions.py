"""Parses the tokens of one side of an equation. It is all or nothing: no part of an expression stands for the whole."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from finrag_core.finance.formulas import Expression, Function, Operand, Operation, operands
from finrag_evals.figures.notation import Token, TokenRole

MOST_TOKENS = 240
DEEPEST = 24
LONGEST_STEP = 8
"""How many figures a part of an expression may have, and still be worked out by itself."""

UNKNOWN = Operand("?")
"""A symbol, or whatever could not be read. Every other operand is named by the position of its figure."""


def parse(tokens: Sequence[Token]) -> Expression:
    if len(tokens) > MOST_TOKENS:
        return UNKNOWN
    try:
        return _Parser(tokens).whole()
    except _MalformedError:
        return UNKNOWN


def figure_at(position: int) -> Operand:
    return Operand(str(position))


def positions(expression: Expression) -> list[int]:
    """The figures of an expression, left to right."""
    return [int(operand.item) for operand in operands(expression) if operand != UNKNOWN]


def is_computable(expression: Expression) -> bool:
    return UNKNOWN not in operands(expression)


def is_a_sum(expression: Expression) -> bool:
    """Whether it only adds and subtracts."""
    names = {part.symbol if isinstance(part, Operation) else part.name for part in parts(expression)}
    return bool(names) and names <= {"+", "-", "abs"}


def parts(expression: Expression) -> Iterator[Operation | Function]:
    """A calculation, and every one inside it."""
    if isinstance(expression, Function):
        yield expression
        yield from parts(expression.argument)
    elif isinstance(expression, Operation):
        yield expression
        yield from parts(expression.left)
        yield from parts(expression.right)


def steps(expression: Expression) -> Iterator[Expression]:
    """What could be worked out on the way: the parts, and neighbours such as the a / b of "365 × a / b"."""
    for part in parts(expression):
        if part is expression or len(positions(part)) <= LONGEST_STEP:
            yield part
        match part:
            case Operation("×" | "/" as symbol, Operation("×", _, middle), right):
                yield Operation(symbol, middle, right)
            case Operation("+" | "-" as symbol, Operation("+", _, middle), right):
                yield Operation(symbol, middle, right)
            case Operation("×", left, Operation("/", middle, _)):
                yield Operation("×", left, middle)


def _root(radicand: Expression, degree: Expression) -> Expression:
    return Operation("^", radicand, Operation("/", Decimal(1), degree))


class _MalformedError(Exception):
    """The tokens are no expression."""


class _Parser:
    """Recursive descent, with one method for each level of binding."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = [Token(TokenRole.STOP), *reversed(tokens)]
        self._depth = 0

    def whole(self) -> Expression:
        expression = self._sum()
        self._expect(TokenRole.STOP)
        return expression

    def _sum(self) -> Expression:
        expression = self._product()
        while symbol := self._operator("+-"):
            expression = Operation(symbol, expression, self._product())
        return expression

    def _product(self) -> Expression:
        expression = self._power()
        while symbol := self._operator("×/"):
            expression = Operation(symbol, expression, self._power())
        return expression

    def _power(self) -> Expression:
        self._depth += 1
        if self._depth > DEEPEST:
            raise _MalformedError
        if sign := self._operator("+-"):
            expression = Function("-", self._power()) if sign == "-" else self._power()
        elif self._tokens[-1].role is TokenRole.FUNCTION:
            expression = self._function(self._tokens.pop().text)
        else:
            expression = self._fraction()
        if self._operator("^"):
            expression = Operation("^", expression, self._power())
        self._depth -= 1
        return expression

    def _function(self, name: str) -> Expression:
        opens = self._tokens[-1]
        argument = self._fraction() if opens.role is TokenRole.OPEN else self._power()
        if name.isdigit():
            return _root(argument, Decimal(name))
        if name == "sqrt" and opens.text == "[" and [one.text for one in self._tokens[-2:]] == ["{", "×"]:
            self._tokens.pop()  # LaTeX gives the degree first, in square brackets.
            return _root(self._fraction(), argument)
        return Function(name, argument)

    def _fraction(self) -> Expression:
        expression = self._atom()
        if self._tokens[-1].role is TokenRole.OVER:
            self._tokens.pop()
            return Operation("/", expression, self._atom())
        return expression

    def _atom(self) -> Expression:
        token = self._expect(TokenRole.NUMBER, TokenRole.SYMBOL, TokenRole.OPEN)
        if token.role is TokenRole.OPEN:
            expression = self._sum()
            self._expect(TokenRole.CLOSE)
            return expression
        if token.role is TokenRole.SYMBOL:
            return UNKNOWN
        return Decimal(token.text.replace(",", "")) if token.position is None else figure_at(token.position)

    def _operator(self, symbols: str) -> str | None:
        token = self._tokens[-1]
        return self._tokens.pop().text if token.role is TokenRole.OPERATOR and token.text in symbols else None

    def _expect(self, *roles: TokenRole) -> Token:
        if self._tokens[-1].role not in roles:
            raise _MalformedError
        return self._tokens.pop()
