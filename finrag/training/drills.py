"""Questions and sound answers written by program, on the tables of any passage.

They are plainer than a model's, and show the checker what is certain when a row and its period are named outright.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from finrag.training.corpus import Example
from finrag_core.facts import FactRow, Facts, TableFact
from finrag_core.finance.periods import Period, without_periods
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import order
from finrag_core.mentions.subjects import TOTAL
from finrag_evals import Passage

LONGEST_LABEL = 7

Drill = tuple[str, str]
"""A question and its answer."""


@dataclass(frozen=True, slots=True)
class _Series:
    """A row's name, and its amounts for periods of one length, the latest first."""

    name: str
    cells: Sequence[TableFact]


def drills_on(passage: str, name: str, count: int) -> Iterator[Example]:
    """Yield up to `count` sound examples. Some have a twin that answers for other periods than were asked about."""
    chance, rows = random.Random(name), Facts([Passage(passage)]).rows
    every = [series for row in rows if _is_unique(row, rows) and (series := _series(row))]
    for at, series in enumerate(chance.sample(every, min(count, len(every)))):
        writer = _Writer(series, chance)
        question, answer = writer.drill()
        example = Example(f"{name}/{at}", question, answer, (passage,), "drill", source="drills")
        yield example
        if chance.random() < 0.5 and (other := writer.beside_the_question()):
            yield replace(example, id=f"{example.id}/asked", question=other[0], answer=other[1], fault="asked")


class _Writer:
    def __init__(self, series: _Series, chance: random.Random) -> None:
        self._name, self._cells, self._chance = series.name, series.cells, chance
        self._style = chance.choice(("printed", "printed", "bare", "whole", "rounded"))
        self._fiscal = chance.choice(("", "", "FY", "fiscal "))

    def drill(self) -> Drill:
        at = self._chance.randrange(len(self._cells) - 1)
        new, old = self._cells[at : at + 2]
        kinds = [self._level(self._chance.choice(self._cells)), self._level(new), self._change(new, old)]
        kinds += [self._growth(new, old), self._trend(), self._average(self._cells[:3])]
        return self._chance.choice(list(filter(None, (*kinds, self._share(new)))))

    def beside_the_question(self) -> Drill | None:
        """Right figures and sound arithmetic, for periods that were not asked about."""
        cells = self._cells
        twins = [(self._level(cells[0]), self._level(cells[1], dated=True))]
        if len(cells) > 2:
            other = self._chance.choice(((cells[0], cells[2]), (cells[1], cells[2])))
            twins += [
                (self._change(*cells[:2]), self._change(*other)),
                (self._growth(*cells[:2]), self._growth(*other)),
            ]
            twins.append((self._average(cells[:3]), self._average(cells[:2], dated=False)))
        asked, answered = self._chance.choice(twins)
        return asked[0], answered[1]

    def _level(self, cell: TableFact, dated: bool = False) -> Drill:
        name, when, value = self._name, self._when(cell), self._amount(cell)
        answers = [f"{name} in {when} was {value}.", f"In {when}, the company reported {name.lower()} of {value}."]
        if not dated:
            answers += [
                value,
                f"It was {value}.",
                f"{name} was {value}.",
                f"{name} for {when} is {value}.\nAnswer: {value}",
            ]
        return f"What was {name.lower()} in {when}?", self._chance.choice(answers)

    def _change(self, new: TableFact, old: TableFact) -> Drill:
        name, gap = self._name, abs(new.quantity.number) - abs(old.quantity.number)
        size, (later, earlier) = self._amount(new, abs(gap)), map(self._when, (new, old))
        levels = self._levels(new, old)
        answers = (
            f"{levels} The change is {'-' * (gap < 0)}{size}.\nAnswer: {'-' * (gap < 0)}{size}",
            f"{levels} {abs(new.quantity.number):,} - {abs(old.quantity.number):,} = {gap:,}. It {_verb(gap)} by {size}.",
            f"{name} {_verb(gap)} by {size}, from {self._amount(old)} in {earlier} to {self._amount(new)} in {later}.",
            f"{name} was {self._amount(new)} in {later}, {size} {'more' if gap > 0 else 'less'} than in {earlier}.",
        )
        return f"What was the change in {name.lower()} from {earlier} to {later}?", self._chance.choice(answers)

    def _growth(self, new: TableFact, old: TableFact) -> Drill:
        name, (later, earlier), rate = self._name, map(self._when, (new, old)), _rate(new, old)
        size, one, other = self._percent(abs(rate)), abs(new.quantity.number), abs(old.quantity.number)
        answers = (
            f"{name} {_verb(rate)} {size} to {self._amount(new)} in {later}, from {self._amount(old)} in {earlier}.",
            f"{self._levels(new, old)} The percentage change is {self._percent(rate)}.\nAnswer: {self._percent(rate)}",
            f"{self._levels(new, old)}\nGrowth = ({one:,} - {other:,}) / {other:,} = {self._percent(rate)}",
            f"{name} {_verb(rate)} {size} between {earlier} and {later}.",
        )
        return f"By what percentage did {name.lower()} change from {earlier} to {later}?", self._chance.choice(answers)

    def _trend(self) -> Drill:
        name, (new, old, *older) = self._name, self._cells
        rate = _rate(new, old)
        answers = [
            f"{name} {_verb(rate)} to {self._amount(new)} from {self._amount(old)}.",
            f"{name} {_verb(rate)} {self._percent(abs(rate))} in {self._when(new)}.",
            f"{self._when(new)} {name.lower()}: {self._amount(new)} ({self._when(old)}: {self._amount(old)}).",
        ]
        if older and (before := _rate(old, older[0])) * rate > 0:
            noun, last = "growth" if rate > 0 else "decline", f"{self._percent(abs(before))}"
            answers += [f"{answers[1].removesuffix('.')}, after a {last} {noun} in {self._when(old)}."] * 2
        return f"How did the company do in {self._when(new)}?", self._chance.choice(answers)

    def _average(self, cells: Sequence[TableFact], dated: bool = True) -> Drill:
        numbers = [abs(cell.quantity.number) for cell in cells]
        mean = round(sum(numbers) / Decimal(len(numbers)), 1)
        size, terms = self._amount(cells[0], mean), " + ".join(f"{number:,}" for number in numbers)
        answers = [f"({terms}) / {len(numbers)} = {mean:,}. The average was {size}."]
        answers += [
            f"{self._levels(*cells)} The average is {size}.",
            f"The average {self._name.lower()} is {size}.",
        ] * dated
        span = f"{self._when(cells[-1])} to {self._when(cells[0])}"
        return f"What was the average {self._name.lower()} from {span}?", self._chance.choice(answers)

    def _share(self, cell: TableFact) -> Drill | None:
        totals = (
            row for row in cell.row.table.rows[cell.row.position + 1 :] if TOTAL in row.label and row.label - {TOTAL}
        )
        whole = next((one for row in totals for one in row.facts if one.cell.column == cell.cell.column), None)
        if not whole or abs(whole.quantity.value) <= abs(cell.quantity.value):
            return None
        name, of, when = self._name, whole.cell.label.lower(), self._when(cell)
        share = self._percent(abs(cell.quantity.value / whole.quantity.value))
        inputs = f"{name}: {self._amount(cell)}\n{whole.cell.label}: {self._amount(whole)}"
        answers = (
            f"{name} was {share} of {of} in {when}.",
            f"{inputs}\nRatio = {self._amount(cell)} / {self._amount(whole)} = {share}\nSo the {when} share is {share}.",
            f"{name} was {self._amount(cell)} and {of} was {self._amount(whole)}. The share is {share}.",
        )
        return f"What was {name.lower()} as a percentage of {of} in {when}?", self._chance.choice(answers)

    def _levels(self, *cells: TableFact) -> str:
        return f"{self._name} was {' and '.join(f'{self._amount(cell)} in {self._when(cell)}' for cell in cells)}."

    def _when(self, cell: TableFact) -> str:
        period = cell.period or Period()
        if (
            (period.months or 12) == 12
            and (period.quarter or 4) == 4
            and len({one.period and one.period.fiscal_year for one in self._cells}) == len(self._cells)
        ):
            return f"{self._fiscal}{period.fiscal_year}"
        return (
            period.fiscal_name()
            if period.months == 3 and period.quarter and period.year
            else f"the {period.heading().lower()}"
        )

    def _amount(self, cell: TableFact, number: Decimal | None = None) -> str:
        quantity = replace(cell.quantity, number=abs(cell.quantity.number) if number is None else number)
        if self._style == "bare":
            return str(replace(quantity, scale=None))
        if self._style == "whole":
            return str(Quantity(Decimal(f"{quantity.value:f}"), currency=quantity.currency))
        if self._style == "rounded" and quantity.scale in (3, 6) and quantity.number >= 1000:
            return str(replace(quantity, number=round(quantity.number / 1000, 2), scale=quantity.scale + 3))
        return str(quantity)

    def _percent(self, fraction: Decimal) -> str:
        return f"{fraction:.{2 if self._style == 'bare' else 1}%}"


def _is_unique(row: FactRow, rows: Sequence[FactRow]) -> bool:
    return sum(other.label == row.label for other in rows) == 1 and row.label != {TOTAL}


def _series(row: FactRow) -> _Series | None:
    label = row.printed.label.strip(" :.")
    is_plain = len(label.split()) <= LONGEST_LABEL and label[:1].isupper() and not set(label) & set("()0123456789")
    dated = [one for one in row.facts if one.period and one.period.fiscal_year and not one.quantity.is_share]
    cells = [one for one in dated if one.period and dated[0].period and one.period.months == dated[0].period.months]
    cells = [one for one in cells if one.quantity.number and not one.cell.change]
    is_one_series = len({one.period for one in cells}) == len(cells) == len({abs(one.quantity.number) for one in cells})
    has_one_sign = len({one.quantity.number < 0 for one in cells}) == 1
    if is_plain and label == without_periods(label) and len(cells) > 1 and is_one_series and has_one_sign:
        return _Series(label, sorted(cells, key=lambda one: order(one.period), reverse=True))
    return None


def _rate(new: TableFact, old: TableFact) -> Decimal:
    return abs(new.quantity.value / old.quantity.value) - 1


def _verb(change: Decimal) -> str:
    return "rose" if change > 0 else "fell"
