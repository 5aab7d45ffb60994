"""The calculations that are tried for a claim. Close ones all count; a far one only if it has the claim's digits."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import combinations, product
from typing import NamedTuple

from finrag_core import lexicon
from finrag_core.facts import TableFact
from finrag_core.facts.ranking import line_of
from finrag_core.finance.quantities import Unit
from finrag_core.finance.timing import order, time_between
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_evals.figures import recipes
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.operands import Operands, is_beside
from finrag_evals.figures.outright import cells_of_a_row
from finrag_evals.figures.recipes import Dimension, Recipe
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

MOST_CROSSED = 6
"""How many of the best facts are tried against each stated figure."""
MOST_STEPS = 14
MOST_COMPARED = 6
"""Totals of more parts than this are not set against each other."""
MOST_APART = 2000
"""Amounts that differ by more times than this are neither added nor compared."""

_DAYS = lexicon.pattern("days")

Pair = tuple[Value, Value]


class Calculation(NamedTuple):
    """A recipe and its inputs, or else one value as it is. `operands` are the inputs with their own signs."""

    recipe: Recipe | None
    inputs: Sequence[Value]
    operands: Sequence[Value]
    size: float


class Calculations:
    """Lists the calculations for one claim."""

    def __init__(self, claim: Claim, sheet: Sheet) -> None:
        self._claim, self._digits = claim, sheet.digits[claim.position]
        self._operands, ranking = Operands(claim, sheet), sheet.rankings[claim.position]
        ranked = {value: ranking.of(value.fact) for line in self._operands.lines for value in line if value.fact}
        self._fit = {value: one.name + one.time for value, one in ranked.items()}
        self._best = nlargest(MOST_CROSSED, self._fit, key=self._fit.__getitem__)
        self._rows = [line for line in self._operands.lines if isinstance(line[0].fact, TableFact)]
        self._sentences = self._operands.lines[len(self._rows) :]
        self._usable: dict[object, list[Recipe]] = {}
        self._results_at = {equation.result for equation in sheet.answer.equations}
        self._seen: set[Pair] = set()
        words = f"{claim.lead} {claim.phrase.words} {sheet.answer.question.text}"
        self._counts_days = claim.quantity.is_bare and bool(_DAYS.search(words))
        asked = frozenset() if claim.phrase.named else sheet.answer.question.mention.arithmetic
        is_an_average = Arithmetic.AVERAGE in claim.mention.arithmetic | asked and not claim.operand
        self._averages = list(filter(self._is_an_average, self._operands.combined)) if is_an_average else []

    def close(self) -> Iterator[Calculation]:
        """Those of the claim's size on its nearest figures, and the changes and ratios that its words point to."""
        reaches = self._digits.is_within_reach
        for value in self._operands.named:
            if self._could_be(value.kind, value.currency):
                yield Calculation(None, (value,), (value,), value.size)
        for value in self._operands.others:
            if not value.fact and self._digits.is_near(value.size, loosely=True) and self._could_repeat(value):
                yield Calculation(None, (value,), (value,), value.size)
        for value in self._averages:
            yield Calculation(None, (value,), (value,), value.size)
        for pair in self._fresh(self._close_pairs()):
            is_a_series = _are_a_series(*pair)
            for one in self._results(pair):
                assert one.recipe
                if (is_a_series and one.recipe.directed) or reaches(one.size, *pair):
                    yield one

    def far(self, stride: int = 0) -> Iterator[Calculation]:
        """Those that have the claim's digits. With a `stride`, instead every so manieth of those of its size."""
        is_near, reaches = self._digits.is_near, self._digits.is_within_reach
        rest = (one for one in self._operands.combined if one not in self._averages)
        singles = [one for one in rest if self._could_be(one.kind, one.currency)]
        plain = [Calculation(None, (value,), (value,), value.size) for value in singles]
        for value in dict.fromkeys((*self._operands.stated[:5], *self._best[:3])):
            usable = (one for one in recipes.OF_ONE if value.letter in one.gives)
            usable = (one for one in usable if self._could_be(one.gives[value.letter], value.currency))
            plain += [Calculation(recipe, (value,), (value,), recipe.apply(value.size)) for recipe in usable]
        pairs = list(self._fresh(self._far_pairs(), remember=False))
        if stride:
            yield from (one for one in plain[::stride] if reaches(one.size, *one.inputs))
            yield from (one for pair in pairs[::stride] for one in self._results(pair) if reaches(one.size, *pair))
        else:
            yield from (one for one in plain if is_near(one.size))
            yield from (one for pair in pairs for one in self._results(pair, only_near=True))

    def _is_an_average(self, value: Value) -> bool:
        """Whether a value is the average of one row's periods."""
        is_of_a_row = value.recipe and value.recipe.name == "average" and cells_of_a_row(value)
        return bool(is_of_a_row) and self._could_be(value.kind, value.currency)

    def _close_pairs(self) -> Iterator[Pair]:
        yield from combinations(self._operands.stated[:4], 2)
        likeliest = [nlargest(3, line, key=self._fit.__getitem__) for line in self._rows]
        for line in (*likeliest[:2], *(nlargest(4, line, key=self._fit.__getitem__) for line in self._sentences[:1])):
            yield from combinations(line, 2)
        for value in self._operands.stated[:2]:
            line = next((line for line in self._rows if value in line), [])
            yield from ((value, other) for other in line)
        for upper in (line[0] for line in likeliest[:2]):
            yield from ((upper, lower) for line in self._rows for lower in line if is_beside(upper, lower))
        yield from product((*self._operands.stated[:2], *self._best[:1]), self._operands.wholes)
        yield from (pair for pair in combinations(self._operands.named, 2) if _follow(*pair))

    def _far_pairs(self) -> Iterator[Pair]:
        stated, best, combined = self._operands.stated, self._best, self._operands.combined
        yield from (*combinations(stated, 2), *product(stated[:6], best), *combinations(best, 2))
        for line in self._operands.lines:
            yield from combinations(line, 2)
        for upper, lower in combinations(self._rows, 2):
            if upper is self._rows[0] or upper is self._rows[1] or any(value.claim for value in upper):
                yield from (pair for pair in product(upper, lower) if is_beside(*pair))
        prose = [value for line in self._sentences for value in line]
        yield from (*product(stated[:3], prose), *product(prose[:6], prose), *product(stated, self._operands.wholes))
        alike: dict[tuple[object, tuple[object, ...]], list[Value]] = {}
        totals = (one for one in combined if one.recipe and one.recipe.name != "average")
        for value in (one for one in totals if len(one.inputs) <= MOST_COMPARED):
            is_a_midpoint = value.recipe is recipes.MEAN
            alike.setdefault((value.recipe, () if is_a_midpoint else _lines_of(value)), []).append(value)
        for (_, lines), values in alike.items():
            if None not in lines:
                yield from combinations(values[:4], 2)
        steps = (*self._operands.named[:4], *self._operands.steps[:MOST_STEPS])
        yield from product(steps, (*stated[:5], *best[:2], *self._operands.wholes[:2]))

    def _fresh(self, pairs: Iterable[Pair], remember: bool = True) -> Iterator[Pair]:
        seen = self._seen if remember else set(self._seen)
        for one, other in pairs:
            if (one, other) not in seen and one.size and other.size and not _overlap(one, other):
                seen.update(((one, other), (other, one)))
                yield one, other

    def _results(self, pair: Pair, only_near: bool = False) -> Iterator[Calculation]:
        one, other = pair
        currency, is_near = one.currency or other.currency, self._digits.is_near
        proportion = abs(one.size / other.size)
        is_alike = one.letter != other.letter or 1 / MOST_APART < proportion < MOST_APART
        is_signed = one.size < 0 or other.size < 0
        for first, second in (pair, (other, one)):
            tried = self._recipes(first.letter + second.letter, currency, first is one, is_alike)
            if (
                first.period
                and second.period
                and self._claim.quantity.is_share
                and first.letter == second.letter == "a"
            ):
                years = order(first.period)[0] - order(second.period)[0]
                tried = [*tried, recipes.compound_growth(years)] if years > 1 and _are_a_series(*pair) else tried
            for recipe in tried:
                a, b = _as_taken(recipe, first, second) if is_signed else (first, second)
                try:
                    size = recipe.apply(a.size, b.size)
                except ArithmeticError:
                    continue
                if not only_near or is_near(size):
                    yield Calculation(recipe, (a, b), (first, second), size)

    def _recipes(self, letters: str, currency: str | None, is_first: bool, is_alike: bool) -> list[Recipe]:
        key = letters, bool(currency), is_first, is_alike
        if key not in self._usable:
            self._usable[key] = [
                recipe
                for recipe in recipes.OF_TWO
                if (kind := recipe.gives.get(letters)) and self._could_be(kind, currency)
                if (recipe.ordered or is_first) and (is_alike or kind is Dimension.QUOTIENT)
                if self._suits(recipe, letters, kind)
            ]
        return self._usable[key]

    def _suits(self, recipe: Recipe, letters: str, kind: Dimension) -> bool:
        """Days must be spoken of. Amounts give a percentage by division, or by adding up where their unit is unsaid."""
        if recipe is recipes.DAYS:
            return self._counts_days
        if self._claim.quantity.is_share and "a" in letters:
            return letters == "aa" if kind is Dimension.AMOUNT else recipe.name != "product"
        return True

    def _could_repeat(self, value: Value) -> bool:
        """A conclusion may come before its working, but two bare statements of a figure do not explain each other."""
        assert value.claim
        return value.claim.position < self._claim.position or value.claim.position in self._results_at

    def _could_be(self, kind: Dimension, currency: str | None) -> bool:
        """Whether a claim of this form could state a result of some kind."""
        said = self._claim.quantity
        if said.is_share or said.unit is Unit.TIMES:
            return kind is not Dimension.AMOUNT or not currency
        return kind is not Dimension.SHARE or said.is_bare


def _as_taken(recipe: Recipe, first: Value, second: Value) -> Pair:
    """Costs are printed with either sign, so signs count only between the periods of one item and in a total."""
    if recipe is recipes.SUM or recipe is recipes.MEAN:
        is_stated = first.claim and second.claim and not _are_of_one_row(first, second)
        return (first.signed(), second.signed()) if is_stated else (first, second)
    if recipe.family == "change" and (
        first.letter == "s" or time_between(first.period, second.period) != "same period"
    ):
        return first, second
    return first.unsigned(), second.unsigned()


def _lines_of(value: Value) -> tuple[object, ...]:
    return tuple(leaf.fact and line_of(leaf.fact) for leaf in value.leaves())


def _follow(one: Value, other: Value) -> bool:
    """Whether two results are of the same rows in different columns."""
    return _lines_of(one) == _lines_of(other)


def _are_of_one_row(first: Value, second: Value) -> bool:
    return bool(first.fact and second.fact and line_of(first.fact) == line_of(second.fact))


def _are_a_series(first: Value, second: Value) -> bool:
    """Whether two values could be one item at two times."""
    if _are_of_one_row(first, second):
        return True
    if first.claim and second.claim:
        return first.claim.sentence == second.claim.sentence or first.claim.query.subject == second.claim.query.subject
    return bool(first.recipe and second.recipe)


def _overlap(one: Value, other: Value) -> bool:
    """Whether one value is among the other's inputs, so that a calculation on them could cancel itself."""
    if not one.inputs and not other.inputs:
        return one is other or (one.fact is other.fact and one.fact is not None)
    own, theirs = ({leaf.fact or leaf.claim for leaf in value.leaves()} for value in (one, other))
    return own <= theirs or theirs <= own
