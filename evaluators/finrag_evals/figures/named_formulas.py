"""The ratios of the vocabulary that a claim names, computed from the rows that their formulas call for."""

from collections.abc import Iterator, Sequence

from finrag_core.facts import FactRow, TableFact
from finrag_core.facts.row_items import item_rank
from finrag_core.finance.formulas import Expression, Operand, operands, prior, substitute
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import best_match, fits, order, years_before
from finrag_core.finance.vocabulary import Item, Measure, vocabulary
from finrag_evals.figures import recipes
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.recipes import Dimension
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value, computed

MOST_ITEMS = 3
MOST_PERIODS = 4
MOST_ROWS = 20


def formula_values(claim: Claim, sheet: Sheet) -> Iterator[Value | None]:
    """Each item with a formula that the claim's words name, and each such input of it, for the likeliest periods."""
    named = [item for subject in claim.query.words.values() for item, _ in subject.items if item.formulas]
    inputs = [
        inner
        for item in named[:1]
        for operand in operands(item.formulas[0])
        if (inner := vocabulary().items[operand.item]).formulas and not inner.labels
    ]
    for item in list({item.key: item for item in (*named, *inputs)}.values())[:MOST_ITEMS]:
        first = next((rows for part in vocabulary().inputs(item) if (rows := _rows_of(part, claim, sheet))), [])
        periods = {cell.period for row in first[:3] for cell in row.facts if cell.period and not cell.cell.change}
        when = claim.query.when
        likeliest = sorted(sorted(periods, key=order, reverse=True), key=lambda period: best_match(period, when))
        for period in likeliest[:MOST_PERIODS]:
            yield from (_filled(item, formula, period, claim, sheet) for formula in item.formulas)


def _rows_of(item: Item, claim: Claim, sheet: Sheet) -> list[FactRow]:
    """The rows of the claim's company that are an item, the best first."""
    if item.key not in sheet.item_rows:
        ranks = {row: rank for row in sheet.ranker.facts.rows if (rank := item_rank(item, row)) is not None}
        sheet.item_rows[item.key] = sorted(ranks, key=ranks.__getitem__)[:MOST_ROWS]
    companies = claim.mention.companies
    return [row for row in sheet.item_rows[item.key] if not (companies and row.company) or row.company in companies]


def _filled(item: Item, formula: Expression, period: Period, claim: Claim, sheet: Sheet) -> Value | None:
    values: dict[Operand, Value] = {}

    def resolve(operand: Operand) -> Expression:
        part = vocabulary().items[operand.item]
        if cell := _cell(_rows_of(part, claim, sheet), years_before(period, operand.years_back)):
            values[operand] = sheet.value(cell).unsigned() if part.outflow else sheet.value(cell)
            return operand
        options = (substitute(prior(own, operand.years_back), resolve) for own in part.formulas)
        return next((option for option in options if all(one in values for one in operands(option))), operand)

    kind = Dimension.AMOUNT if item.measure is Measure.MONEY else Dimension.QUOTIENT
    recipe, inputs = recipes.of_expression("formula", substitute(formula, resolve), kind)
    if not all(operand in values for operand in inputs):
        return None
    if value := computed(recipe, [values[operand] for operand in inputs], period):
        value.item = item
    return value


def _cell(rows: Sequence[FactRow], period: Period) -> TableFact | None:
    for row in rows:
        cells = [cell for cell in row.facts if not cell.quantity.is_share and fits(cell.period, [period])]
        if levels := [cell for cell in cells if not cell.cell.change]:
            return min(levels, key=lambda cell: best_match(cell.period, [period]))
    return None
