"""Works out a metric for one issuer and period, and keeps the printed figures that it rests on."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import cast

from finrag.engine.asked_periods import parts_of, period_name
from finrag.engine.questions import Metric
from finrag.engine.reader.found import AmbiguousError, FoundFigure, MissingError
from finrag.engine.reader.ledger import Ledger
from finrag_core.finance import timing
from finrag_core.finance.formulas import Expression, Operand, Operation, compute, operands, substitute, total
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Item, Measure, Statement, vocabulary
from finrag_core.mentions.subjects import Subject, subject_of

_ALL_OF_IT = Decimal("0.002")
_NEAR = Decimal("0.12")
"""How far a measure that the filer prints may lie from ours, and still be the same by another definition."""


@dataclass(frozen=True, slots=True)
class FoundOperand(Operand):
    """An operand that has been found."""

    fact: FoundFigure = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Calculated:
    """A figure, as an expression over printed ones. A percentage's `value` is a fraction."""

    name: str
    issuer: str
    period: Period
    measure: Measure
    expression: Expression

    @property
    def value(self) -> Decimal:
        return value_of(self.expression)

    @property
    def facts(self) -> list[FoundFigure]:
        return facts_of(self.expression)

    @property
    def printed(self) -> FoundFigure | None:
        """The figure itself, if it was looked up rather than computed."""
        return fact_of(self.expression) if isinstance(self.expression, Operand) else None


def fact_of(operand: Operand) -> FoundFigure:
    return cast("FoundOperand", operand).fact


def facts_of(*expressions: Expression) -> list[FoundFigure]:
    """Each printed figure once, in the order of use."""
    facts = (fact_of(operand) for expression in expressions for operand in operands(expression))
    return list({(fact.issuer, fact.name, fact.period): fact for fact in facts}.values())


def value_of(expression: Expression) -> Decimal:
    def worth(operand: Operand) -> Decimal:
        quantity = fact_of(operand).quantity
        return quantity.value / 100 if quantity.unit is Unit.PERCENT else quantity.value

    try:
        return compute(expression, worth)
    except ArithmeticError:
        raise MissingError("the formula has no value for these figures, as when its divisor is zero") from None


def require_one_currency(facts: Iterable[FoundFigure], wanted: str | None = None) -> None:
    """Filings give no exchange rates to convert with."""
    by_currency = {fact.quantity.currency: fact for fact in facts if fact.quantity.currency}
    for currency, fact in by_currency.items():
        if currency != (other := wanted or next(iter(by_currency))):
            raise MissingError(f"{fact.issuer} reports {fact.name} in {currency}, not in {other}")


class Calculator:
    """Prefers a primary statement's own row, then a formula over such rows, then other tables and prose."""

    def __init__(self, ledger: Ledger, anchor: int | None) -> None:
        self._ledger = ledger
        self._anchor = anchor

    def result(self, metric: Metric, period: Period, *, or_latest: bool = False) -> Calculated:
        """With `or_latest`, no period was named, and a figure outside the statements may be of any."""
        ledger, term = self._ledger, term_of(metric)
        is_elsewhere = term and (term.qualifier or not term.item or not (term.item.statement or term.item.formulas))
        if term and or_latest and is_elsewhere and (found := ledger.looked_up(term, None, self._anchor)):
            return replace(as_result(found, timing.plain(found.period)), name=metric.name)
        try:
            expression = self._as_the_filer_has_it(
                term, period, self._resolve(metric.expression, period, anywhere=True)
            )
            _require_amounts(metric, expression)
        except MissingError:
            if term or not (found := ledger.looked_up(subject_of(metric.name), period, self._anchor)):
                raise
            expression = FoundOperand(found.name, fact=found)
        facts = facts_of(expression)
        require_one_currency(facts)
        measure = _measure_of(facts[0]) if isinstance(expression, Operand) else metric.measure
        return Calculated(metric.name, ledger.issuer, period, measure or _measure_of(facts[0]), expression)

    def _as_the_filer_has_it(self, term: Subject | None, period: Period, computed: Expression) -> Expression:
        """A measure that the filer prints wins over ours, if the two differ by a point of definition."""
        if term and term.item and not term.item.statement and isinstance(computed, Operation):
            ours = value_of(computed)
            for candidate in self._ledger.candidates(term, period, self._anchor):
                fact = self._ledger.chosen(term, candidate)
                evidence = candidate.evidence
                is_plain = evidence.get("item in label") and (
                    evidence.get("label is all said") or evidence.get("clause is all said")
                )
                if is_plain and abs(value_of(printed := FoundOperand(fact.name, fact=fact)) - ours) < abs(ours) * _NEAR:
                    return computed if fact.quantity.shows(ours * 100 if fact.quantity.is_share else ours) else printed
        return computed

    def _resolve(
        self, expression: Expression, period: Period, *, anywhere: bool, part: Subject | None = None
    ) -> Expression:
        def find(operand: Operand) -> Expression:
            term = part.with_item(operand.item) if part else subject_of(operand.item)
            return self._find(term, timing.years_before(period, operand.years_back), anywhere=anywhere)

        return substitute(expression, find)

    def _find(self, term: Subject, period: Period, *, anywhere: bool) -> Expression:
        ledger, anchor = self._ledger, self._anchor
        found = (
            _operand(ledger.printed(term, period, anchor))
            or self._computed(term, period, anywhere=False)
            or self._by_difference(term, period, anywhere=False)
        )
        if anywhere:
            found = (
                found
                or _operand(ledger.looked_up(term, period, anchor))
                or self._computed(term, period, anywhere=True)
                or self._by_difference(term, period, anywhere=True)
            )
        if found is None:
            raise MissingError(_why_not(term, ledger.issuer, period))
        return found

    def _computed(self, term: Subject, period: Period, *, anywhere: bool) -> Expression | None:
        # A segment's margin follows from its profit and revenue, but "adjusted EBITDA" is whatever the filer says.
        if not term.item or (term.qualifier and (not term.is_part or term.item.measure is not Measure.PERCENT)):
            return None
        if _needs_a_year(term.item, period):
            return None
        for formula in term.item.formulas:
            try:
                return self._resolve(formula, period, anywhere=anywhere, part=term)
            except MissingError as error:
                if isinstance(error, AmbiguousError) and not anywhere:
                    raise
        return None

    def _by_difference(self, term: Subject, period: Period, *, anywhere: bool) -> Expression | None:
        """A quarter, or the last twelve months, from figures for the year so far. Only flows of money add up so."""
        item = term.item
        if not (item and item.measure is Measure.MONEY and item.is_flow) or not (parts := parts_of(period)):
            return None
        with suppress(MissingError):
            *added, taken = (self._find(term, part, anywhere=anywhere) for part in parts)
            return Operation("-", total(*added), taken)
        return None


def _require_amounts(metric: Metric, expression: Expression) -> None:
    """A share is of two different figures of one kind."""
    facts = facts_of(expression)
    is_mixed = len({(fact.quantity.is_share, bool(fact.quantity.currency)) for fact in facts}) > 1
    if metric.is_share and (is_mixed or abs(value_of(expression) - 1) < _ALL_OF_IT):
        raise MissingError(f"I found no amounts from which to work out {metric.name}")


def term_of(metric: Metric) -> Subject | None:
    """What a metric is called, unless it is a formula."""
    is_named = isinstance(metric.expression, Operand) and not metric.expression.years_back
    return subject_of(next(operands(metric.expression)).item) if is_named else None


def as_result(fact: FoundFigure, period: Period) -> Calculated:
    return Calculated(fact.name, fact.issuer, period, _measure_of(fact), FoundOperand(fact.name, fact=fact))


def _why_not(term: Subject, issuer: str, period: Period) -> str:
    name = term.name if term.item and not term.qualifier else f'"{term.name}"'
    if period.months == 1 and term.item and term.item.is_flow and not term.qualifier:
        return f"filings do not report the {name} of a single month"
    if term.item and _needs_a_year(term.item, period):
        return f"the {name} is a yearly measure, and {period} is less than a year"
    return f"I found no figure for the {name} of {issuer} in {period_name(period)}"


def _needs_a_year(item: Item, period: Period) -> bool:
    """Whether a ratio sets a flow against a balance. On a quarter's flow, it would be out by a factor of four."""
    inputs = vocabulary().inputs(item) if (period.months or 12) < 12 else []
    return any(one.is_flow for one in inputs) and any(one.statement is Statement.BALANCE_SHEET for one in inputs)


def _operand(fact: FoundFigure | None) -> FoundOperand | None:
    return FoundOperand(fact.name, fact=fact) if fact else None


def _measure_of(fact: FoundFigure) -> Measure:
    if fact.quantity.unit is Unit.PERCENT:
        return Measure.PERCENT
    if fact.quantity.unit is Unit.TIMES:
        return Measure.RATIO
    if fact.quantity.currency and not fact.quantity.scale and fact.quantity.step < 1:
        return Measure.PER_SHARE
    return Measure.MONEY if fact.quantity.currency else Measure.COUNT
