"""Answers written from the gold programs of FinQA and TAT-QA, whose questions were asked by people.

A twin takes an operand from the next row or column, or does another calculation. Its own arithmetic holds.
"""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from finrag.training.labelled_pairs import LabelledAnswer, read_rows
from finrag_core.facts import Facts, TableFact
from finrag_core.finance.formulas import (
    Expression,
    Operand,
    Operation,
    compute,
    operands,
    parse_formula,
    render,
    substitute,
)
from finrag_core.finance.periods import without_periods
from finrag_core.finance.quantities import Quantity
from finrag_evals import Passage

MOST_OPERANDS = 6
_STEP = re.compile(r"(\w+)\(([^(),]+), ([^(),]+)\)")
_SYMBOLS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_NUMBER = re.compile(r"(?<![\w.])(?:(?<=\()-|^-)?\d*\.?\d+%?")
_ASKS_FOR_A_SHARE = re.compile(r"(?i)percent|%|portion|growth|return")
_STYLES = ("result", "result", "operands", "operands", "working", "both", "both")


def read_programs(path: Path) -> Iterator[LabelledAnswer]:
    """Yield an answer, and mostly a faulty twin, for each question whose program computes with a table's cells."""
    for row in read_rows(path):
        chance = random.Random(row["id"])
        if writer := _writer_for(row, chance):
            sound = LabelledAnswer(row["id"], row["question"], writer.answer(), tuple(row["contexts"]), "program")
            yield sound
            if (twin := writer.astray()) and twin.result() != writer.result():
                fault = "math" if writer.style == "result" else "asked"
                yield replace(sound, id=f"{sound.id}/{fault}", answer=twin.answer(), fault=fault)
            if writer.style != "result" and (made_up := writer.made_up()):
                answer, figure = made_up
                wrong = tuple(found.span() for found in re.finditer(re.escape(figure), answer))[:1]
                yield replace(sound, id=f"{sound.id}/invented", answer=answer, fault="invented", wrong=wrong)


class _Writer:
    """Writes out one calculation. Each operand of its expression is a key of `cells`."""

    def __init__(self, expression: Expression, cells: Mapping[str, TableFact], as_share: bool, seed: float) -> None:
        self._expression, self._cells, self._as_share, self._seed = expression, cells, as_share, seed
        chance = random.Random(seed)
        self.style, self._places = chance.choice(_STYLES), chance.choice((1, 2))
        self._listed, self._scaled, self._ending = chance.random() < 0.4, chance.random() < 0.6, chance.randrange(3)

    def answer(self) -> str:
        result = self.result()
        lines = list(map(self._statement, self._cells)) if self.style in ("operands", "both") else []
        if self.style in ("working", "both"):
            working = render(self._expression, lambda operand: f"{self._number(operand):,}")
            lines.append(f"{working}{' × 100' * self._as_share} = {result}")
        endings = f"The answer is {result}.", f"Answer: {result}", f"That comes to {result}.\nAnswer: {result}"
        return "\n".join((*lines, endings[self._ending]))

    def result(self) -> str | None:
        try:
            number = compute(self._expression, self._number)
        except ArithmeticError:
            return None
        first = next(iter(self._cells.values())).quantity
        if self._as_share:
            return f"{number:.{self._places}%}"
        if _divides_amounts(self._expression):
            return f"{number:,.2f}"
        return self._amount(replace(first, number=Decimal(f"{number:.2f}".rstrip("0").rstrip("."))))

    def astray(self) -> "_Writer | None":
        chance, expression, cells = random.Random(-self._seed), self._expression, dict(self._cells)
        if chance.random() < 0.4:
            new, old, *_ = map(Operand, cells)
            change, total = Operation("-", new, old), Operation("+", new, old)
            amounts = change, total, Operation("/", total, Decimal(2)), new
            quotients = Operation("/", change, new), Operation("/", old, new), Operation("/", new, old)
            expression = chance.choice(quotients if _divides_amounts(expression) else amounts)
        else:
            key, cell = chance.choice(list(cells.items()))
            column = (one for row in cell.row.table.rows for one in row.facts if one.cell.column == cell.cell.column)
            taken = {0, *(abs(one.quantity.number) for one in cells.values())}
            beside = cell.siblings if chance.random() < 0.6 else column
            if not (others := [one for one in beside if abs(one.quantity.number) not in taken]):
                return None
            cells[key] = chance.choice(others)
        twin = _Writer(expression, cells, self._as_share, self._seed)
        return twin if twin.result() else None

    def made_up(self) -> tuple[str, str] | None:
        """The answer with one operand that is nowhere, and that operand's digits."""
        chance = random.Random(2 * self._seed)
        key, cell = chance.choice(list(self._cells.items()))
        printed = abs(cell.quantity.number)
        number = (
            printed * Decimal(f"{chance.choice((0.6, 0.85, 1.1, 1.5)) * chance.uniform(0.95, 1.05):.4f}")
        ).quantize(printed)
        cells = {**self._cells, key: replace(cell, quantity=replace(cell.quantity, number=number))}
        twin = _Writer(self._expression, cells, self._as_share, self._seed)
        return (twin.answer(), f"{number:,}") if number != printed and twin.result() else None

    def _number(self, operand: Operand) -> Decimal:
        number = abs(self._cells[operand.item].quantity.number)
        return -number if operand.item.startswith("-") else number

    def _statement(self, key: str) -> str:
        cell = self._cells[key]
        name = f"{cell.cell.label} {without_periods(cell.cell.heading).strip(' ,')}".strip().capitalize()
        year = cell.period and cell.period.fiscal_year
        when = f" in {year}" if year and str(year) not in name else ""
        amount = self._amount(replace(cell.quantity, number=self._number(Operand(key))))
        return f"- {name}{when}: {amount}" if self._listed else f"{name}{when} is {amount}."

    def _amount(self, quantity: Quantity) -> str:
        return str(quantity if self._scaled else replace(quantity, scale=None))


def _writer_for(row: Mapping[str, Any], chance: random.Random) -> _Writer | None:
    if not (expression := _expression(row)):
        return None
    facts = [fact for one in Facts([Passage(text) for text in row["contexts"]]).rows for fact in one.facts]
    cells: dict[str, TableFact] = {}
    for operand in operands(expression):
        printed = [fact for fact in facts if abs(fact.quantity.number) == abs(Decimal(operand.item))]
        if len(printed) != 1:
            return None
        cells[operand.item] = printed[0]
    as_share = _divides_amounts(expression) and bool(_ASKS_FOR_A_SHARE.search(row["question"]))
    writer = _Writer(expression, cells, as_share, chance.random())
    return writer if 1 < len(cells) <= MOST_OPERANDS and writer.result() else None


def _expression(row: Mapping[str, Any]) -> Expression | None:
    """The program without its final "× 100". Each figure is an operand, named by its digits."""
    text = row["program"]
    if steps := _STEP.findall(text):
        done: dict[str, str] = {}
        for name, *sides in steps:
            left, right = (done.get(side, f"({side.removeprefix('const_')})") for side in sides)
            text = done[f"#{len(done)}"] = f"({left} {_SYMBOLS.get(name, '?')} {right})"
    figures: list[str] = []

    def named(found: re.Match[str]) -> str:
        if found[0] in ("1", "2", "3", "4", "5", "100"):
            return found[0]
        figures.append(found[0].removesuffix("%"))
        return f"x{len(figures) - 1}"

    try:
        expression = parse_formula(_NUMBER.sub(named, text))
        expression = substitute(expression, lambda operand: Operand(figures[int(operand.item[1:])]))
    except ValueError:
        return None
    is_in_percent = isinstance(expression, Operation) and (expression.symbol, expression.right) == ("×", Decimal(100))
    return expression.left if isinstance(expression, Operation) and is_in_percent else expression


def _divides_amounts(expression: Expression) -> bool:
    if not isinstance(expression, Operation):
        return False
    if expression.symbol == "/" and any(operands(expression.right)):
        return True
    return _divides_amounts(expression.left)
