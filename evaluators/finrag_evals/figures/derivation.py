"""The calculations that a claim could rest on when it writes none out.

Only the operation that its words name is tried, and only on figures that the answer states or rows that it names.
A search for any arithmetic that fits would explain nearly every number.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations

from finrag_core.finance.quantities import Unit
from finrag_core.finance.timing import ends_in, fits, order
from finrag_core.text.words import weight
from finrag_evals.figures import recipes
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import is_share, significant_digits
from finrag_evals.figures.evidence import CellFact, Line
from finrag_evals.figures.faults import is_another_issuers, is_undated
from finrag_evals.figures.naming import name_cell
from finrag_evals.figures.operations import NEVER_A_LEVEL, Kind
from finrag_evals.figures.terms import TOTAL, Subject, subject_of
from finrag_evals.figures.values import Value

NEAREST_FIGURES = 6
MOST_ROWS = 4
NEAR_TIE = 0.35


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
        if naming.score >= ranked[0][1].score - NEAR_TIE
        and (naming.complete or (not ranked[0][1].complete and weight(naming.unnamed) <= weight(naming.explained)))
    ]
    alike: dict[tuple[frozenset[str], frozenset[str]], list[list[CellFact]]] = {}
    for line, naming in best:
        scores = {cell: name_cell(subject, cell, naming).score for cell in line.cells if not cell.cell.change}
        top = max(scores.values(), default=0)
        alike.setdefault((line.label, line.extra), []).append(
            [cell for cell in scores if scores[cell] >= top - NEAR_TIE]
        )
        yield from _between_columns(claim, kinds, [cell for cell in scores if scores[cell] > naming.score], line)
    for rows in alike.values():
        # One item can take several rows: a row a year, or a table a filing.
        for cells in ([cell for row in rows for cell in row], *(rows if len(rows) > 1 else ())):
            for series in _series(cells):
                yield from (replace(calculation, evident=True) for calculation in _along(claim, kinds, series))
    named = [line for line, naming in ranked if naming.complete and naming.named != {TOTAL}][:MOST_ROWS]
    yield from _across(claim, kinds, list(dict.fromkeys((*named, *(line for line, _ in best[:1])))), binder)


def from_prose(claim: Claim, kinds: frozenset[Kind], binder: Binder) -> Iterator[Calculation]:
    """Calculations over the figures of the sentences that say most of what the claim is about."""
    points = claim.quantity.unit in (Unit.POINTS, Unit.BASIS_POINTS)
    if not claim.subject or (significant_digits(claim.quantity) < 2 and not points):
        return
    facts = (fact for fact in binder.evidence.marked_prose if not is_another_issuers(claim, fact))
    scores = {fact: weight(claim.subject.terms & fact.terms) for fact in facts}
    least = max(weight(claim.subject.terms) / 2, max(scores.values(), default=0) - 1)
    best = sorted((fact for fact in scores if scores[fact] >= least), key=lambda fact: -scores[fact])
    chosen = [fact for fact in best[:NEAREST_FIGURES] if fact.phrase and (points or not fact.phrase.direction)]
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
                if naming.complete and naming.score >= ranked[0][1].score - NEAR_TIE
                for cell in line.cells
            ]
            dated = [
                (cell, cell.period)
                for cell in cells
                if cell.period and not cell.cell.change and period.year in (None, cell.period.fiscal_year)
            ]
            longer = [cell for cell, own in dated if (own.months or 12) == 3 * period.quarter]
            shorter = [cell for cell, own in dated if own.months == 3 * period.quarter - 3]
            if longer and shorter:
                yield recipes.difference(value_of(longer[0]), value_of(shorter[0]))


def value_of(cell: CellFact) -> Value:
    return Value.of(cell, f"nothing says for which period {cell.cell.text} is" if is_undated(cell) else None)


def _series(cells: Sequence[CellFact]) -> Iterator[list[CellFact]]:
    """A row's cells that differ only in their period."""
    groups: dict[object, dict[object, CellFact]] = {}
    # Headings part the cells only if the periods do not: "2018 (restated)" belongs with "2019".
    repeats = len({(cell.period, cell.quantity.unit) for cell in cells}) < len(cells)
    for cell in cells:
        months = cell.period.months if cell.period else None
        words = cell.line.grid.columns[cell.cell.column] if repeats else None
        heading = words if cell.period else cell.line
        when = order(cell.period) if cell.period else cell
        groups.setdefault((is_share(cell.quantity), months, heading), {}).setdefault(when, cell)
    return (sorted(group.values(), key=lambda cell: order(cell.period)) for group in groups.values() if len(group) > 1)


def _between_columns(claim: Claim, kinds: frozenset[Kind], named: list[CellFact], line: Line) -> Iterator[Calculation]:
    """Calculations over the columns of a row that the claim names, such as two segments, or one and the total."""
    totals = [cell for cell in line.cells if TOTAL in line.grid.columns[cell.cell.column]]
    cells = [cell for cell in dict.fromkeys((*named, *totals)) if _is_timely(cell, claim)][:MOST_ROWS]
    if named:
        yield from from_stated(kinds - NEVER_A_LEVEL, [value_of(cell) for cell in cells])


def _is_timely(cell: CellFact, claim: Claim) -> bool:
    return not cell.cell.change and (not claim.periods or not cell.period or fits(cell.period, claim.periods))


def _along(claim: Claim, kinds: frozenset[Kind], series: list[CellFact]) -> Iterator[Calculation]:
    named = [cell for cell in series if fits(cell.period, claim.span)]
    if len(named) < len(claim.span):
        named = [cell for cell in series if fits(cell.period, claim.span) or ends_in(cell.period, claim.span)]
    if claim.span and not named and series[0].period:
        return
    if len(named) == 1:
        last = series.index(named[0])
        is_base = not fits(named[0].period, claim.periods)  # As in "higher than in 2023".
        named = series[last : last + 2] if is_base else series[max(last - 1, 0) : last + 1]
        if len(named) < 2:
            return
    values = [value_of(cell) for cell in named or series]
    ends = [(values[0], values[-1])] if named else []
    if Kind.COMPOUND_GROWTH in kinds:
        yield from recipes.compound_growth(values[0], values[-1])
    if Kind.AVERAGE in kinds:
        yield from (recipes.average(list(map(value_of, cells))) for cells in _averaged(claim, named, series))
    if kinds & {Kind.CHANGE, Kind.DIFFERENCE}:
        steps = [(old, new) for old, new in pairwise(values) if fits(new.period, claim.phrase.periods)]
        for pair in dict.fromkeys((*ends, *steps) if named else [(values[-2], values[-1])]):
            yield from (
                recipes.changes(*pair)
                if Kind.CHANGE in kinds
                else (recipes.difference(*pair[::-1]), recipes.growth(*pair[::-1]))
            )
    if Kind.SUM in kinds and len(claim.span) != 1:
        yield recipes.summed(values)


def _averaged(claim: Claim, named: list[CellFact], series: list[CellFact]) -> Iterator[list[CellFact]]:
    """The cells that an average could be of. "The 2025 average" is that of the year's opening and closing figures."""
    own = [cell for cell in named if fits(cell.period, claim.phrase.periods)]
    if len(own) > 1:
        yield own
    yield named or series
    if named:
        yield series[series.index(named[0]) : series.index(named[-1]) + 1]
    if len(own) == 1 and (last := series.index(own[0])):
        yield series[last - 1 : last + 1]


def _across(claim: Claim, kinds: frozenset[Kind], lines: Sequence[Line], binder: Binder) -> Iterator[Calculation]:
    if not lines:
        return
    wholes = _wholes(claim, lines[0], binder) if Kind.RATIO in kinds else []
    for first in (cell for cell in lines[0].cells if _is_timely(cell, claim)):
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
    totals = [line for line in binder.evidence.lines_below(part) if TOTAL in line.label][:1]
    margin = "margin" in claim.subject.terms | claim.background.terms
    return totals + [
        line for line, naming in binder.lines(claim, subject_of("total revenue"))[:1] if margin and naming.complete
    ]


def _beside(cell: CellFact, line: Line) -> CellFact | None:
    """A row's cell in the same column or, in another table, for the same period."""
    if line.grid is cell.line.grid:
        return next((other for other in line.cells if other.cell.column == cell.cell.column), None)
    alike = (other for other in line.cells if not other.cell.change and other.quantity.unit is cell.quantity.unit)
    return next((other for other in alike if cell.period and fits(other.period, [cell.period])), None)
