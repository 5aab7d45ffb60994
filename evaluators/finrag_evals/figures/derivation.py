"""The calculations that a claim could rest on when it writes none out.

Only the operation that its words name is tried, and only on figures that the answer states or rows that it names.
A search for any arithmetic that fits would explain nearly every number.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from finrag_evals.figures import recipes
from finrag_evals.figures.binding import Binder, is_another_issuers, is_undated
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import is_share, significant_digits
from finrag_evals.figures.evidence import CellFact, Line
from finrag_evals.figures.naming import name_cell
from finrag_evals.figures.operations import Kind
from finrag_evals.figures.terms import TOTAL, Subject, subject_of, weight
from finrag_evals.figures.timing import fits, order
from finrag_evals.figures.values import Value

NEAREST_FIGURES = 6
MOST_ROWS = 4


def from_stated(kinds: frozenset[Kind], stated: Sequence[Value]) -> Iterator[Calculation]:
    """Calculations over the figures that the answer states nearest to the claim, given nearest last."""
    stated = stated[-NEAREST_FIGURES:]
    groups = [[value for value in stated if is_share(value.quantity) == shares] for shares in (False, True)]
    if stated and is_share(stated[-1].quantity):
        groups.reverse()
    for group in groups:
        pairs = [(one, other) for other, one in combinations(group[::-1], 2)]
        runs = [group[start:end] for end in range(len(group), 1, -1) for start in range(end - 1)]
        if Kind.COMPOUND_GROWTH in kinds:
            yield from (found for pair in pairs for found in recipes.compound_growth(*pair))
        if Kind.AVERAGE in kinds:
            yield from map(recipes.average, runs)
        if Kind.CHANGE in kinds:
            yield from (found for pair in pairs for found in recipes.changes(*pair))
        if Kind.DIFFERENCE in kinds:
            yield from (found for pair in pairs for found in recipes.gaps(*pair))
        if Kind.RATIO in kinds:
            yield from (recipes.share([part], whole) for pair in pairs for part, whole in (pair, pair[::-1]))
            if len(group) > 2:
                yield from (recipes.share(group[:-1], group[-1]), recipes.share(group[1:], group[0]))
        if Kind.SUM in kinds:
            yield from map(recipes.summed, runs)


def from_rows(claim: Claim, kinds: frozenset[Kind], subject: Subject, binder: Binder) -> Iterator[Calculation]:
    """Calculations along the row that a subject names best, and across the rows that it names in full."""
    ranked = [(line, naming) for line, naming in binder.lines(claim, subject) if naming.explained]
    best = [
        (line, naming)
        for line, naming in ranked[:MOST_ROWS]
        if naming.score >= ranked[0][1].score - 0.3 and weight(naming.unnamed) <= weight(naming.explained)
    ]
    for line, naming in best:
        scores = {cell: name_cell(subject, cell, naming).score for cell in line.cells if not cell.cell.change}
        for series in _series([cell for cell, score in scores.items() if score >= max(scores.values()) - 0.3]):
            yield from _along(claim, kinds, series)
    named = [line for line, naming in ranked if naming.complete and naming.named != {TOTAL}][:MOST_ROWS]
    yield from _across(claim, kinds, list(dict.fromkeys((*named, *(line for line, _ in best[:1])))), binder)


def from_prose(claim: Claim, kinds: frozenset[Kind], binder: Binder) -> Iterator[Calculation]:
    """Calculations over the figures of the sentences that say most of what the claim is about."""
    if not claim.subject or significant_digits(claim.quantity) < 2:
        return
    facts = (fact for fact in binder.evidence.marked_prose if not is_another_issuers(claim, fact))
    scores = {fact: weight(claim.subject.terms & fact.terms) for fact in facts}
    least = max(weight(claim.subject.terms) / 2, max(scores.values(), default=0) - 1)
    best = sorted((fact for fact in scores if scores[fact] >= least), key=lambda fact: -scores[fact])
    chosen = [fact for fact in best[:NEAREST_FIGURES] if fact.phrase and not fact.phrase.direction]
    dated = [fact for fact in chosen if not fact.period or len(claim.span) < 2 or fits(fact.period, claim.span)]
    for one, other in combinations(dated, 2):
        yield from from_stated(kinds, [Value.of(one), Value.of(other)])


def quarter_from_totals(claim: Claim, binder: Binder) -> Iterator[Calculation]:
    """A quarter as one running total less the one before, such as the year less nine months."""
    for period in claim.periods:
        if period.months == 3 and period.quarter and period.quarter > 1:
            ranked = binder.lines(claim, claim.subject)
            cells = [
                cell
                for line, naming in ranked
                if naming.complete and naming.score >= ranked[0][1].score - 0.4
                for cell in line.cells
            ]
            dated = [
                (cell, cell.period) for cell in cells if cell.period and period.year in (None, cell.period.fiscal_year)
            ]
            longer = [cell for cell, own in dated if (own.months or 12) == 3 * period.quarter]
            shorter = [cell for cell, own in dated if own.months == 3 * period.quarter - 3]
            if longer and shorter:
                yield recipes.difference(value_of(longer[0]), value_of(shorter[0]))


def value_of(cell: CellFact) -> Value:
    return Value.of(cell, f"nothing says for which period {cell.cell.text} is" if is_undated(cell) else None)


def _series(cells: Sequence[CellFact]) -> Iterator[list[CellFact]]:
    """A row's cells that differ only in their period."""
    groups: dict[object, list[CellFact]] = {}
    for cell in cells:
        months = cell.period.months if cell.period else None
        heading = cell.line.grid.columns[cell.cell.column] if cell.period else None
        groups.setdefault((is_share(cell.quantity), months, heading), []).append(cell)
    return (sorted(group, key=lambda cell: order(cell.period)) for group in groups.values() if len(group) > 1)


def _along(claim: Claim, kinds: frozenset[Kind], series: list[CellFact]) -> Iterator[Calculation]:
    named = [cell for cell in series if fits(cell.period, claim.span)]
    if claim.span and not named and series[0].period:
        return
    if len(named) == 1:
        last = series.index(named[0])
        named = series[last - 1 : last + 1] if last else []
    values = [value_of(cell) for cell in named or series]
    ends = [(values[0], values[-1])] if named else []
    if Kind.COMPOUND_GROWTH in kinds:
        yield from recipes.compound_growth(values[0], values[-1])
    if Kind.AVERAGE in kinds:
        yield recipes.average(values)
        if named:
            yield recipes.average(
                [value_of(cell) for cell in series[series.index(named[0]) : series.index(named[-1]) + 1]]
            )
    if kinds & {Kind.CHANGE, Kind.DIFFERENCE}:
        steps = [
            (old, new) for old, new in zip(values, values[1:], strict=False) if fits(new.period, claim.phrase.periods)
        ]
        for pair in dict.fromkeys((*ends, *steps) if named else [(values[-2], values[-1])]):
            yield from (
                recipes.changes(*pair)
                if Kind.CHANGE in kinds
                else (recipes.difference(*pair[::-1]), recipes.growth(*pair[::-1]))
            )
    if Kind.SUM in kinds and len(claim.span) > 1:
        yield recipes.summed(values)


def _across(claim: Claim, kinds: frozenset[Kind], lines: Sequence[Line], binder: Binder) -> Iterator[Calculation]:
    if not lines:
        return
    wholes = _wholes(claim, lines[0], binder) if Kind.RATIO in kinds else []
    for first in lines[0].cells:
        if first.cell.change or (claim.periods and first.period and not fits(first.period, claim.periods)):
            continue
        values = [value_of(cell) for line in lines if (cell := _beside(first, line))]
        if Kind.RATIO in kinds:
            yield from (recipes.share([part], whole) for part, whole in permutations(values, 2))
            for whole in (value_of(cell) for line in wholes if (cell := _beside(first, line))):
                yield from (recipes.share(parts, whole) for parts in ([values[0]], values)[: len(values)])
        if Kind.DIFFERENCE in kinds:
            yield from (recipes.difference(*pair) for pair in combinations(values, 2))
        if len(values) > 1 and Kind.SUM in kinds:
            yield recipes.summed(values)
        if len(values) > 1 and Kind.AVERAGE in kinds:
            yield recipes.average(values)


def _wholes(claim: Claim, part: Line, binder: Binder) -> list[Line]:
    """What a share is of when the words do not say: the next total below the row, or revenue for a margin."""
    below = part.grid.lines[part.grid.lines.index(part) + 1 :]
    totals = [line for line in below if TOTAL in line.label][:1]
    margin = "margin" in claim.subject.terms | claim.background.terms
    return totals + [
        line for line, naming in binder.lines(claim, subject_of("total revenue"))[:1] if margin and naming.complete
    ]


def _beside(cell: CellFact, line: Line) -> CellFact | None:
    """A row's cell in the same column or, in another table, for the same period."""
    if line.grid is cell.line.grid:
        return next((other for other in line.cells if other.cell.column == cell.cell.column), None)
    alike = (other for other in line.cells if is_share(other.quantity) == is_share(cell.quantity))
    return next((other for other in alike if cell.period and fits(other.period, [cell.period])), None)
