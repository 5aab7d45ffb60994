"""Named ratios, recomputed from the rows that their formulas call for."""

from collections.abc import Iterator, Sequence

from finrag_core.finance.formulas import Expression, Operand, Operation, mean, operands, prior, substitute
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import Match, best_match, fits, order
from finrag_core.finance.vocabulary import Item, Measure, vocabulary
from finrag_core.text.words import terms_of
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.derivation import value_of
from finrag_evals.figures.digits import is_share
from finrag_evals.figures.evidence import CellFact, Line
from finrag_evals.figures.operations import Kind
from finrag_evals.figures.terms import QUALIFIERS, Subject
from finrag_evals.figures.topics import Topic
from finrag_evals.figures.values import Value

_NOT_A_PART = terms_of("margin ratio total net average")


def computed_items(claim: Claim, subject: Subject) -> list[Item]:
    """The items with a formula that a subject names, or that it spells out from others."""
    items = [item for item, _ in subject.items]
    a_share = is_share(claim.quantity) and Kind.CHANGE not in claim.kinds
    own = [item for item in items if item.formulas and not (a_share and item.measure is Measure.MONEY)]
    if any(item.measure is not Measure.MONEY for item in items):
        return [item for item in own if item.measure is Measure.MONEY or not claim.quantity.scale]
    if len(items) == 1 and "margin" in subject.terms - subject.items[0][1]:
        return [_combined(f"{items[0].name} margin", items[0].key, "/", "revenue")]
    if len(items) == 2 and a_share:
        return [_combined("share", items[0].key, "/", items[1].key)]
    if len(items) == 2 and Kind.DIFFERENCE in claim.kinds:
        return [_combined("difference", items[0].key, "-", items[1].key), *own]
    return own


def _combined(name: str, left: str, symbol: str, right: str) -> Item:
    measure = Measure.PERCENT if symbol == "/" else Measure.MONEY
    return Item(name, name, measure=measure, formulas=(Operation(symbol, Operand(left), Operand(right)),))


def from_formulas(claim: Claim, item: Item, kinds: frozenset[Kind], binder: Binder) -> Iterator[Calculation]:
    """An item by each of its formulas, or its change or average if the claim is about that."""
    fraction = item.measure in (Measure.PERCENT, Measure.RATIO)
    years = sorted({period.fiscal_year for period in claim.span if period.fiscal_year})
    for formula in item.formulas:
        if Kind.CHANGE in kinds:
            before = prior(formula, years[-1] - years[0] if len(years) > 1 else 1)
            change = Operation("-", formula, before)
            for expression, share in ((change, fraction), (Operation("/", change, before), True)):
                yield from _filled(claim, expression, _latest(claim.span), binder, share, directed=True)
        if Kind.AVERAGE in kinds and len(years) > 1:
            every = mean(*(prior(formula, back) for back in range(years[-1] - years[0] + 1)[:10]))
            yield from _filled(claim, every, _latest(claim.span), binder, fraction)
        for period in claim.periods or claim.span or (None,):
            yield from _filled(claim, formula, period, binder, fraction)
            if claim.phrase.comparative and not claim.periods:
                yield from _filled(claim, prior(formula), period, binder, fraction)


def is_narrowed(subject: Subject, binder: Binder) -> bool:
    """Whether a subject is about a part of the business, as "Services gross margin" is, which no formula covers."""
    others = subject.terms.difference(*(terms for _, terms in subject.items), _NOT_A_PART)
    return bool(others) and any(line.label <= others for line in binder.evidence.lines)


def by_definition(claim: Claim, question: Topic, binder: Binder) -> tuple[Item, Calculation] | None:
    """The ratio that a claim names, if it has just one formula, which neither the claim nor the question changes."""
    items = computed_items(claim, claim.subject)
    if len(claim.subject.items) != 1 or not items or claim.kinds - {Kind.RATIO} or len(claim.periods) != 1:
        return None
    item = items[0]
    if len(item.formulas) != 1 or item.measure not in (Measure.PERCENT, Measure.RATIO):
        return None
    if claim.subject.terms & QUALIFIERS or is_narrowed(claim.subject, binder):
        return None
    defined = {mention.item.key for mention in vocabulary().find(question.definition)} - {item.key}
    if question.definition and defined != {operand.item for operand in operands(item.formulas[0])}:
        return None
    return next(((item, found) for found in _filled(claim, item.formulas[0], claim.periods[0], binder, True)), None)


def _latest(periods: tuple[Period, ...]) -> Period | None:
    return max(periods, key=order, default=None)


def _filled(
    claim: Claim, formula: Expression, period: Period | None, binder: Binder, fraction: bool, directed: bool = False
) -> Iterator[Calculation]:
    values: dict[str, Value] = {}

    def resolve(operand: Operand) -> Expression:
        item = vocabulary().items[operand.item]
        if cell := _cell(binder.rows_of(claim, item), period, operand.years_back):
            values[name := f"{item.key} {operand.years_back}"] = (
                value_of(cell).unsigned() if item.outflow else value_of(cell)
            )
            return Operand(name)
        options = (substitute(prior(own, operand.years_back), resolve) for own in item.formulas)
        return next((option for option in options if all(part.item in values for part in operands(option))), operand)

    expression = substitute(formula, resolve)
    names = [operand.item for operand in operands(expression)]
    if names and all(name in values for name in names):
        yield Calculation(expression, {name: values[name] for name in names}, fraction, directed, evident=True)


def _cell(rows: Sequence[Line], period: Period | None, years_back: int) -> CellFact | None:
    for line in rows:
        cells = [cell for cell in line.cells if cell.period and not cell.cell.change and not is_share(cell.quantity)]
        wanted = period or _latest(tuple(cell.period for cell in cells if cell.period))
        if wanted and years_back and wanted.fiscal_year:
            wanted = Period(wanted.fiscal_year - years_back, wanted.quarter, wanted.months)
        if wanted and (found := [cell for cell in cells if fits(cell.period, [wanted])]):
            return min(found, key=lambda cell: best_match(cell.period, [wanted]) is Match.PART)
    return None
