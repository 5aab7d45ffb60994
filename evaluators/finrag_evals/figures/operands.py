"""The values that a claim could be computed from: the answer's figures near it, and the facts that its words point to.

The search stays anchored. Among all the cells of a table, some pair would explain nearly any figure.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice

from finrag_core.facts import Fact, FactRow, ProseFact, TableFact
from finrag_core.facts.ranking import line_of, neighbours
from finrag_core.facts.row_items import item_rank
from finrag_core.finance.timing import order
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.subjects import TOTAL, subject_of
from finrag_core.text.words import terms_of
from finrag_evals.figures import recipes
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.named_formulas import formula_values
from finrag_evals.figures.recipes import Dimension
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value, computed

MOST_STATED = 10
MOST_NAMED_ROWS = 4
MOST_ROWS = 10
MOST_SENTENCES = 4
MOST_IN_A_ROW = 6
MOST_PARTS = 12
_SHARES = ("percent", "fraction", "decimal", "times")
NEAREST = 40
"""How many of the answer's figures, to either side, a claim may repeat or be computed from."""


class Operands:
    """`stated` are the answer's figures, the nearest first, and `lines` the values of each chosen row or sentence.

    `named` holds the ratios of the vocabulary that the claim names.
    """

    def __init__(self, claim: Claim, sheet: Sheet) -> None:
        self._claim, self._sheet, self._ranking = claim, sheet, sheet.rankings[claim.position]
        self.others = self._others()
        own = abs(claim.quantity.number)
        others = (one for one in self.others if one.claim and abs(one.claim.quantity.number) != own)
        self.stated = _distinct(others)[:MOST_STATED] + sheet.supplied[:4]
        self._quoted = {value.fact: value for value in reversed(self.stated) if value.fact}
        self._named = self._best_rows()
        self.lines = [self._values_of(facts) for facts in self._lines()]
        self.named = list(filter(None, formula_values(claim, sheet)))

        self.wholes = list(dict.fromkeys(filter(None, self._whole_values()))) if claim.query.form in _SHARES else []

    @cached_property
    def combined(self) -> list[Value]:
        """Totals, averages and other values that take a step to reach."""
        return list(filter(None, self._combined()))

    @cached_property
    def steps(self) -> list[Value]:
        """The results that a further step could build on: of two named rows, of the nearest figures, and midpoints."""
        of_two = [one for one in self.combined if len(one.inputs) == 2 and one.kind is not Dimension.QUOTIENT]
        near = [one for one in self.stated if one.claim][:4]
        for pair in combinations(near, 2):
            ordered = sorted(_unsigned(pair), key=lambda value: -value.size)
            of_two += filter(None, (computed(recipes.SUM, ordered), computed(recipes.DIFFERENCE, ordered)))
        return of_two[:4] + of_two[4:][::-1]

    def _whole_values(self) -> Iterator[Value | None]:
        """What a share could be of: what the words after it name, and the total of the column of its nearest figure."""
        if words := terms_of(self._claim.phrase.after):
            query = replace(
                self._claim.query, words={"own": subject_of(self._claim.phrase.after)}, form="money", closest=words
            )
            ranked = (one.fact for one in self._sheet.ranker.rank(query).best if not one.fact.quantity.is_share)
            yield from self._values_of(islice(ranked, 2))
        near = [one.fact for one in self.stated[:2] if isinstance(one.fact, TableFact) and one.letter == "a"]
        named = (one.fact for one in self._ranking.best[:6] if isinstance(one.fact, TableFact))
        for fact in (*near, *islice((one for one in named if not one.quantity.is_share), 1)):
            cells = (one for row in self._wholes(fact.row) for one in row.facts)
            yield from (one for one in self._values_of(cells) if is_beside(self._sheet.value(fact), one))
            if not any(TOTAL in row.label for row in fact.row.table.rows):
                yield from islice(self._down(fact), 1)

    def _others(self) -> list[Value]:
        claim, sheet = self._claim, self._sheet
        results = {one.result for one in sheet.answer.equations if claim.position in one.operands}
        near = sheet.claims[max(claim.position - NEAREST, 0) : claim.position + NEAREST]
        usable = (one for one in near if one is not claim and one.position not in results)
        usable = (
            one
            for one in usable
            if not (one.given and one.quantity.is_bare and (one.operand or one.quantity.number == 1))
        )
        return [sheet.stated[one.position] for one in sorted(usable, key=self._distance)]

    def _distance(self, other: Claim) -> float:
        """Near is what shares a sentence, a column or a name, and then what comes shortly before."""
        claim = self._claim
        apart = other.position - claim.position
        steps = apart * 1.5 if apart > 0 else -apart
        if other.sentence == claim.sentence:
            return steps / 4
        shares_a_name = len(other.query.subject.terms & claim.query.subject.terms) > 0
        return 1 + steps / (3 if shares_a_name or (claim.column and other.column == claim.column) else 1)

    def _best_rows(self) -> list[FactRow]:
        by_name = sorted(self._ranking.best, key=lambda one: -one.name)
        rows = dict.fromkeys(one.fact.row for one in by_name if isinstance(one.fact, TableFact))
        return list(rows)[:MOST_NAMED_ROWS]

    def _lines(self) -> Iterator[list[Fact]]:
        quoted = list(self._quoted)[::-1][:4]
        wholes = (whole for row in self._named[:2] for whole in self._wholes(row))
        rows = (*self._named, *(fact.row for fact in quoted if isinstance(fact, TableFact)), *wholes)
        for row in islice(dict.fromkeys(rows), MOST_ROWS):
            facts = neighbours(row.facts[0])
            likely = sorted(facts, key=lambda fact: -self._ranking.of(fact).name - self._ranking.of(fact).time)
            yield sorted(likely[:MOST_IN_A_ROW], key=facts.index)
        by_name = (one.fact for one in sorted(self._ranking.best, key=lambda one: -one.name))
        prose = [fact for fact in by_name if isinstance(fact, ProseFact)]
        sentences = {line_of(fact): fact for fact in (*prose[:1], *quoted, *prose) if isinstance(fact, ProseFact)}
        chosen = list(islice(sentences.values(), MOST_SENTENCES))
        yield from (neighbours(fact)[:8] for fact in chosen)
        for fact in chosen[:1]:
            around = (
                at for at in (fact.position + 1, fact.position - 1) if 0 <= at < len(fact.origin.contents.sentences)
            )
            unread = (at for at in around if (fact.origin, at) not in map(line_of, chosen))
            yield from filter(None, (list(fact.origin.in_sentence(at).values())[:6] for at in unread))

    def _wholes(self, row: FactRow) -> Iterator[FactRow]:
        """What a row could be a share of: the next total below it, the last, and revenue."""
        totals = [one for one in row.table.rows[row.position + 1 :][:60] if TOTAL in one.label and one.printed.cells]
        yield from totals[:1] + totals[-1:]
        revenue = vocabulary().items["revenue"]
        for rows in (row.table.rows[:60], self._sheet.ranker.facts.rows[:200]):
            ranks = {one: rank for one in rows if one.printed.cells and (rank := item_rank(revenue, one)) is not None}
            if ranks:
                yield min(ranks, key=ranks.__getitem__)
                return

    def _values_of(self, facts: Iterable[Fact]) -> list[Value]:
        """A fact that the answer quotes is one value, unless the two differ in scale."""
        values = []
        for fact in facts:
            printed, quoted = self._sheet.value(fact), self._quoted.get(fact)
            values.append(quoted if quoted and quoted.size == printed.size else printed)
        return values

    def _combined(self) -> Iterator[Value | None]:
        yield from self._stated_totals()
        letter = "s" if self._claim.quantity.is_share else "a"
        rows = [line for line in self.lines if isinstance(line[0].fact, TableFact)]
        for line in rows[:2]:
            yield from self._along(line)
        yield from self._across(rows)
        for line in (self.stated, *self.lines[len(rows) :]):
            for low, high in combinations(line, 2):
                if _are_a_range(low, high):
                    yield computed(recipes.MEAN, (low, high))
        for line in self.lines[len(rows) :][:2]:
            yield from _totals([value for value in line if not value.comparative and value.letter == letter][:5])

    def _stated_totals(self) -> Iterator[Value | None]:
        claim = self._claim
        alike = [one for one in self.others if one.claim and one.claim.quantity.is_share == claim.quantity.is_share]
        if claim.column:
            above = [one for one in alike if one.claim and one.claim.column == claim.column]
            beside = [one for one in alike if one.claim and one.claim.sentence == claim.sentence]
            yield from (value for group in (above, beside) for value in _runs(group))
            yield from _totals(beside[:4])
            return
        levels = _distinct(one for one in alike if one.comparative == claim.query.comparative)
        earlier = [one for one in alike if one.claim and one.claim.position < claim.position]
        if len(earlier) > len(_distinct(earlier)):
            yield from _runs(earlier)  # A list may hold one amount twice.
        yield from _totals(levels[:6])
        yield from (value for value in _runs(levels[:MOST_PARTS]) if value and len(value.inputs) > 4)
        for column in dict.fromkeys(one.claim.column for one in alike if one.claim and one.claim.column):
            yield from _runs([one for one in alike if one.claim and one.claim.column == column], whole=True)

    def _along(self, line: Sequence[Value]) -> Iterator[Value | None]:
        """Totals and averages of a row's periods."""
        fact = line[0].fact
        assert isinstance(fact, TableFact)
        cells = [one for one in fact.row.facts[:MOST_PARTS] if not one.cell.change and TOTAL not in one.column_terms]
        for months in dict.fromkeys(one.period and one.period.months for one in cells):
            alike = [one for one in cells if (one.period and one.period.months) == months]
            values = self._values_of(sorted(alike, key=lambda one: order(one.period), reverse=True))
            for count in dict.fromkeys(count for count in (3, 4, len(values)) if 2 < count <= len(values)):
                for some in dict.fromkeys((tuple(values[:count]), tuple(values[-count:]))):
                    yield from (computed(recipes.total(count), some), computed(recipes.average(count), some))

    def _across(self, rows: Sequence[Sequence[Value]]) -> Iterator[Value | None]:
        """Down each column: the total of the rows that are named, and the first as a share of each other."""
        for first in rows[0][:4] if rows else ():
            fact = first.fact
            assert isinstance(fact, TableFact)
            beside = [next((value for value in row if is_beside(first, value)), None) for row in rows[1:]]
            named = [value for value in beside[: len(self._named) - 1] if value]
            for count in range(1, len(named) + 1):
                yield computed(recipes.total(count + 1) if count > 1 else recipes.SUM, (first, *named[:count]))
            if named:
                yield computed(recipes.DIFFERENCE, _unsigned((first, named[0])))
            if self._claim.quantity.is_share:
                yield from (computed(recipes.RATIO, (first, value)) for value in beside if value)
            yield from self._down(fact)

    def _down(self, fact: TableFact) -> Iterator[Value | None]:
        """The total of a column, or of those of its rows that share the label or the heading above."""
        rows = fact.row.table.rows
        if len(rows) > 40:
            return
        cells = [one for row in rows for one in row.facts if one.cell.column == fact.cell.column]
        cells = [one for one in cells if TOTAL not in one.row.label]
        groups = (
            cells,
            [one for one in cells if one.row.label == fact.row.label],
            [one for one in cells if one.cell.parents == fact.cell.parents],
        )
        for group in dict.fromkeys(tuple(group) for group in groups if len(group) > 1):
            values = self._values_of(group)
            yield from (computed(recipes.total(len(values)), values), computed(recipes.average(len(values)), values))


def is_beside(one: Value, other: Value) -> bool:
    """Whether two cells are in one column or, in different tables, for one period."""
    first, second = one.fact, other.fact
    if isinstance(first, TableFact) and isinstance(second, TableFact) and first.row.table is second.row.table:
        return first.cell.column == second.cell.column
    return not (one.period and other.period and one.period.conflicts(other.period))


def _are_a_range(low: Value, high: Value) -> bool:
    phrases = [
        one.claim.phrase if one.claim else one.fact.phrase if isinstance(one.fact, ProseFact) else None
        for one in (low, high)
    ]
    return bool(phrases[0] and phrases[1] and phrases[0].bounds and phrases[0].bounds == phrases[1].bounds)


def _distinct(values: Iterable[Value]) -> list[Value]:
    distinct: dict[object, Value] = {}
    for value in values:
        distinct.setdefault((value.size, value.fact), value)
    return list(distinct.values())


def _unsigned(values: Sequence[Value]) -> list[Value]:
    return [value.unsigned() for value in values]


def _totals(values: Sequence[Value]) -> Iterator[Value | None]:
    for count in (3, 4):
        for some in combinations(values, count):
            yield computed(recipes.total(count), _unsigned(some))
            if some == tuple(values[:count]):
                yield computed(recipes.average(count), some)
    for some in combinations(values[:5], 3):
        a, b, c = sorted(_unsigned(some), key=lambda value: -value.size)
        yield from (
            computed(recipes.REMAINDER, (a, b, c)),
            computed(recipes.NET, (a, b, c)),
            computed(recipes.NET, (a, c, b)),
        )


def _runs(values: Sequence[Value], whole: bool = False) -> Iterator[Value | None]:
    """The totals of figures that follow each other in the answer, from the first or up to the last."""
    ordered = sorted(values, key=lambda value: value.claim.position if value.claim else 0)[-MOST_PARTS:]
    counts = [len(ordered)] if whole else range(3, len(ordered) + 1)
    for some in dict.fromkeys(
        tuple(run) for count in counts if count > 2 for run in (ordered[:count], ordered[-count:])
    ):
        yield computed(recipes.total(len(some)), [value.signed() for value in some])
    if len(ordered) > 2:
        yield computed(recipes.average(len(ordered)), ordered)
