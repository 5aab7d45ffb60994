"""Questions and sound answers written by program, on the tables of any passage.

They are plainer than a model's, and show the checker what is certain when a row and its period are named outright.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from finrag.training.labelled_pairs import LabelledAnswer, changed_spans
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


def drills_on(passage: str, name: str, count: int) -> Iterator[LabelledAnswer]:
    """Yield up to `count` sound examples, with twins that answer for other periods or give another row's figures."""
    chance, rows = random.Random(name), Facts([Passage(passage)]).rows
    every = [series for row in rows if _is_unique(row, rows) and (series := _series(row))]
    for at, series in enumerate(chance.sample(every, min(count, len(every)))):
        others = [one for one in every if one is not series and _are_in_line(one, series)]
        other, seed = chance.choice(others) if others else None, chance.random()
        question, answer = _Writer(series, other, seed).drill()
        example = LabelledAnswer(f"{name}/{at}", question, answer, (passage,), "drill", source="drills")
        yield example
        if chance.random() < 0.5 and (asked := _Writer(series, other, seed).beside_the_question()):
            yield replace(example, id=f"{example.id}/asked", question=asked[0], answer=asked[1], fault="asked")
        fault, misread = _misread(series, others, chance)
        twin = _Writer(misread, other, seed).drill()
        if twin[0] == question and twin[1] != answer:
            wrong = changed_spans(answer, twin[1])
            yield replace(example, id=f"{example.id}/misread", answer=twin[1], fault=fault, wrong=wrong)


def _misread(series: _Series, others: Sequence[_Series], chance: random.Random) -> tuple[str, _Series]:
    """A row with its own name and periods, and the figures of another row or of the next columns."""
    is_another_row = others and chance.random() < 0.55
    source = chance.choice(others).cells if is_another_row else (*series.cells[1:], series.cells[0])
    cells = [replace(cell, quantity=one.quantity) for cell, one in zip(series.cells, source, strict=True)]
    return "item" if is_another_row else "period", _Series(series.name, cells)


def _are_in_line(one: _Series, other: _Series) -> bool:
    """Whether two rows of a table have like amounts for the same periods, and names that are told apart."""
    first, second = one.cells[0], other.cells[0]
    is_alike = first.row.table is second.row.table and first.quantity.scale == second.quantity.scale
    has_the_periods = [cell.period for cell in one.cells] == [cell.period for cell in other.cells]
    return is_alike and has_the_periods and first.row.label - {TOTAL} != second.row.label - {TOTAL}


class _Writer:
    """Writes about one row, and at times an `other`. The same seed gives the same words."""

    def __init__(self, series: _Series, other: _Series | None, seed: float) -> None:
        chance = random.Random(seed)
        self._name, self._cells, self._other, self._chance = series.name, series.cells, other, chance
        self._style = chance.choice(("printed", "printed", "bare", "whole", "rounded"))
        self._fiscal = chance.choice(("", "", "FY", "fiscal "))

    def drill(self) -> Drill:
        at = self._chance.randrange(len(self._cells) - 1)
        new, old = self._cells[at : at + 2]
        kinds = [self._level(self._chance.choice(self._cells)), self._level(new), self._change(new, old)]
        kinds += [self._growth(new, old), self._trend(), self._average(self._cells[:3])]
        kinds += [self._over_the_years(), self._chance.choice(kinds[:5])]
        return self._chance.choice(list(filter(None, (*kinds, self._share(new), self._with_the_other(at)))))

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
        working = f"{abs(new.quantity.number):,} - {abs(old.quantity.number):,} = {gap:,}"
        answers = (
            f"{levels} The change is {'-' * (gap < 0)}{size}.\nAnswer: {'-' * (gap < 0)}{size}",
            f"{levels} {working}. It {_verb(gap)} by {size}.",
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
        now, before = (f"{self._amount(cell)} in {self._when(cell)}" for cell in (new, old))
        answers = [
            f"{name} {_verb(rate)} to {self._amount(new)} from {self._amount(old)}.",
            f"{name} {_verb(rate)} to {now} from {before}.",
            f"{name} {_verb(rate)} {self._percent(abs(rate))} in {self._when(new)}.",
            f"{self._when(new)} {name.lower()}: {self._amount(new)} ({self._when(old)}: {self._amount(old)}).",
        ]
        if older and (earlier := _rate(old, older[0])) * rate > 0:
            noun, last = "growth" if rate > 0 else "decline", self._percent(abs(earlier))
            answers += [f"{answers[1].removesuffix('.')}, after a {last} {noun} in {self._when(old)}."] * 2
        questions = f"How did the company do in {self._when(new)}?", f"How is {name.lower()} doing?", ""
        return self._chance.choice(questions), self._chance.choice(answers)

    def _average(self, cells: Sequence[TableFact], dated: bool = True) -> Drill:
        numbers = [abs(cell.quantity.number) for cell in cells]
        mean = round(sum(numbers) / Decimal(len(numbers)), 1)
        size, terms = self._amount(cells[0], mean), " + ".join(f"{number:,}" for number in numbers)
        answers = [f"({terms}) / {len(numbers)} = {mean:,}. The average was {size}."]
        answers += [
            f"{self._levels(*cells)} The average is {size}.",
            f"The average {self._name.lower()} is {size}.",
            f"{self._name} averaged {size} from {self._when(cells[-1])} to {self._when(cells[0])}.",
        ] * dated
        span = f"{self._when(cells[-1])} to {self._when(cells[0])}"
        return f"What was the average {self._name.lower()} from {span}?", self._chance.choice(answers)

    def _over_the_years(self) -> Drill:
        name, (new, old, *older) = self._name, self._cells
        later, earlier = map(self._when, (new, old))
        years = order(new.period)[0] - order(older[0].period)[0] if older else 0
        if years > 1 and self._chance.random() < 0.5:
            rate, span = (
                (1 + _rate(new, older[0])) ** (1 / Decimal(years)) - 1,
                f"from {self._when(older[0])} to {later}",
            )
            size = self._percent(abs(rate))
            answers = (
                f"{name} {_verb(rate)} at a CAGR of {size} {span}.",
                f"{name} {_verb(rate)} {size} annually {span}.",
            )
            return f"How fast did {name.lower()} compound?", self._chance.choice(answers)
        size = self._amount(new, abs(new.quantity.number) + abs(old.quantity.number))
        answers = (
            f"{name} for {earlier} and {later} combined was {size}.",
            f"{self._levels(new, old)} The total is {size}.",
        )
        return f"What was the sum of {name.lower()} in {earlier} and {later}?", self._chance.choice(answers)

    def _with_the_other(self, at: int) -> Drill | None:
        if not self._other:
            return None
        one, other, name, second = self._cells[at], self._other.cells[at], self._name, self._other.name.lower()
        sizes, when = [abs(cell.quantity.number) for cell in (one, other)], self._when(one)
        total, gap = self._amount(one, sum(sizes, Decimal())), self._amount(one, abs(sizes[0] - sizes[1]))
        answers = (
            f"In {when}, {name.lower()} was {self._amount(one)} and {second} was {self._amount(other)}.",
            f"{name} plus {second} came to {total} in {when}.",
            f"{name} and {second} together were {total}.",
            f"{name} was {gap} {'more' if sizes[0] > sizes[1] else 'less'} than {second} in {when}.",
            f"{name} and {second} in {when}: {self._amount(one)} + {self._amount(other)} = {total}.",
        )
        return f"Tell me about {name.lower()} and {second} in {when}.", self._chance.choice(answers)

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
        working = f"{self._amount(cell)} / {self._amount(whole)} = {share}"
        answers = (
            f"{name} was {share} of {of} in {when}.",
            f"{inputs}\nRatio = {working}\nSo the {when} share is {share}.",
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
