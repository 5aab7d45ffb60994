"""The grammar of calculations that a figure may rest on without saying so."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cache

from finrag_core.finance.formulas import Expression, Operand, compute, operands, render


class Dimension(StrEnum):
    """What a value measures. A quotient may be stated as a percentage, a multiple or an amount per unit."""

    AMOUNT = "amount"
    SHARE = "share"
    QUOTIENT = "quotient"


@dataclass(frozen=True, slots=True, eq=False)
class Recipe:
    """A calculation. `text` has a `{}` field for each input, and shares are fractions.

    `gives` is the kind of the result for the kinds of the inputs, one letter each. Recipes of one `family` choose their
    inputs alike. The sign of a `directed` result says which way something moved.
    """

    name: str
    family: str
    text: str
    apply: Callable[..., float]
    gives: Mapping[str, Dimension]
    directed: bool = False
    ordered: bool = True


_A, _S, _Q = Dimension.AMOUNT, Dimension.SHARE, Dimension.QUOTIENT
_ALIKE = {"aa": _A, "ss": _S}

DIFFERENCE = Recipe("difference", "change", "{0} - {1}", lambda a, b: a - b, _ALIKE, directed=True)
GROWTH = Recipe("growth", "change", "({0} - {1}) / {1}", lambda a, b: (a - b) / abs(b), {"aa": _S, "ss": _S}, True)
RATIO = Recipe("ratio", "ratio", "{0} / {1}", lambda a, b: a / b, {"aa": _Q, "ss": _Q})
SUM = Recipe("sum", "sum", "{0} + {1}", lambda a, b: a + b, _ALIKE, ordered=False)
MEAN = Recipe("mean", "sum", "({0} + {1}) / 2", lambda a, b: (a + b) / 2, _ALIKE, ordered=False)
DAYS = Recipe("days", "ratio", "365 × {0} / {1}", lambda a, b: 365 * a / b, {"aa": _Q})

OF_TWO = (
    *(DIFFERENCE, GROWTH, RATIO, SUM, MEAN, DAYS),
    Recipe("share of the sum", "ratio", "{0} / ({0} + {1})", lambda a, b: a / (a + b), {"aa": _S}),
    Recipe("growth by a rise", "step", "{1} / ({0} - {1})", lambda a, b: b / (a - b), {"aa": _S}),
    Recipe("growth by a fall", "step", "{1} / ({0} + {1})", lambda a, b: b / (a + b), {"aa": _S}),
    Recipe("product", "product", "{0} × {1}", lambda a, b: a * b, {"as": _A, "aa": _Q, "ss": _S}),
    Recipe("whole", "product", "{0} / {1}", lambda a, b: a / b, {"as": _A}),
    Recipe("grown", "step", "{0} × (1 + {1})", lambda a, b: a * (1 + b), {"as": _A}),
    Recipe("shrunk", "step", "{0} × (1 - {1})", lambda a, b: a * (1 - b), {"as": _A}),
    Recipe("size of a rise", "step", "{0} × {1} / (1 + {1})", lambda a, b: a * b / (1 + b), {"as": _A}),
    Recipe("size of a fall", "step", "{0} × {1} / (1 - {1})", lambda a, b: a * b / (1 - b), {"as": _A}),
    Recipe("compounded", "sum", "(1 + {0}) × (1 + {1}) - 1", lambda a, b: a + b + a * b, {"ss": _S}, ordered=False),
    Recipe("before a rise", "step", "{0} / (1 + {1})", lambda a, b: a / (1 + b), {"as": _A}),
    Recipe("before a fall", "step", "{0} / (1 - {1})", lambda a, b: a / (1 - b), {"as": _A}),
)

SAME = Recipe("same", "same", "{0}", lambda a: a, {"a": _A, "s": _S})
REMAINDER = Recipe("remainder", "many", "{0} - {1} - {2}", lambda a, b, c: a - b - c, {"aaa": _A, "sss": _S})
NET = Recipe("net", "many", "{0} + {1} - {2}", lambda a, b, c: a + b - c, {"aaa": _A, "sss": _S})

OF_ONE = (
    Recipe("rest", "scaled", "100% - {0}", lambda a: 1 - a, {"s": _S}),
    Recipe("four quarters", "scaled", "4 × {0}", lambda a: 4 * a, {"a": _A, "s": _S}),
    Recipe("two halves", "scaled", "2 × {0}", lambda a: 2 * a, {"a": _A}),
    Recipe("twelve months", "scaled", "12 × {0}", lambda a: 12 * a, {"a": _A}),
    Recipe("a quarter", "scaled", "{0} / 4", lambda a: a / 4, {"a": _A}),
    Recipe("a half", "scaled", "{0} / 2", lambda a: a / 2, {"a": _A}),
    Recipe("a third", "scaled", "{0} / 3", lambda a: a / 3, {"a": _A}),
    Recipe("a month", "scaled", "{0} / 12", lambda a: a / 12, {"a": _A}),
)


@cache
def compound_growth(years: int) -> Recipe:
    text = f"({{0}} / {{1}}) ^ (1 / {years}) - 1"
    return Recipe("compound growth", "change", text, lambda a, b: abs(a / b) ** (1 / years) - 1, {"aa": _S}, True)


@cache
def total(count: int) -> Recipe:
    text = " + ".join(f"{{{at}}}" for at in range(count))
    return Recipe("total", "many", text, lambda *parts: sum(parts), {"a" * count: _A, "s" * count: _S})


@cache
def average(count: int) -> Recipe:
    summed = total(count)
    return Recipe("average", "many", f"({summed.text}) / {count}", lambda *parts: sum(parts) / count, summed.gives)


def of_expression(name: str, expression: Expression, kind: Dimension) -> tuple[Recipe, Sequence[Operand]]:
    """A formula as a recipe, and the operands that are its inputs."""
    inputs = list(dict.fromkeys(operands(expression)))

    def apply(*sizes: float) -> float:
        return float(compute(expression, lambda operand: Decimal(repr(sizes[inputs.index(operand)]))))

    text = render(expression, lambda operand: f"{{{inputs.index(operand)}}}")
    return Recipe(name, "many", text, apply, {"a" * len(inputs): kind}), inputs
