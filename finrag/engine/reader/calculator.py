"""Works out a metric for one issuer and period, and keeps the printed figures that it rests on."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import cast

from finrag.engine.questions import Metric, Term, term_of
from finrag.engine.reader.facts import AmbiguousError, Fact, MissingError
from finrag.engine.reader.ledger import Ledger
from finrag.engine.reader.rows import Standing
from finrag_core.finance import timing
from finrag_core.finance.formulas import Expression, Operand, Operation, compute, operands, substitute
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Item, Measure, Statement, vocabulary

_LONGEST_NAME = 5


@dataclass(frozen=True, slots=True)
class Printed(Operand):
    """An operand that has been found."""

    fact: Fact = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Result:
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
    def facts(self) -> list[Fact]:
        return facts_of(self.expression)

    @property
    def printed(self) -> Fact | None:
        """The figure itself, if it was looked up rather than computed."""
        return fact_of(self.expression) if isinstance(self.expression, Operand) else None


def fact_of(operand: Operand) -> Fact:
    return cast("Printed", operand).fact


def facts_of(*expressions: Expression) -> list[Fact]:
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


def require_one_currency(facts: Iterable[Fact], wanted: str | None = None) -> None:
    """Filings give no exchange rates to convert with."""
    by_currency = {fact.quantity.currency: fact for fact in facts if fact.quantity.currency}
    for currency, fact in by_currency.items():
        if currency != (other := wanted or next(iter(by_currency))):
            raise MissingError(f"{fact.issuer} reports {fact.name} in {currency}, not in {other}")


class Calculator:
    """Prefers a primary statement's own row, then a formula over such rows, then other tables, then prose."""

    def __init__(self, ledger: Ledger, anchor: int | None) -> None:
        self._ledger = ledger
        self._anchor = anchor

    def result(self, metric: Metric, period: Period) -> Result:
        expression = self._resolve(metric.expression, period, anywhere=True)
        expression = self._as_the_filer_has_it(metric, period, expression)
        facts = facts_of(expression)
        require_one_currency(facts)
        return Result(metric.name, self._ledger.issuer, period, metric.measure or _measure_of(facts[0]), expression)

    def _as_the_filer_has_it(self, metric: Metric, period: Period, computed: Expression) -> Expression:
        """A percentage that the filer prints wins over ours, if the two differ by a fine point of definition."""
        if metric.measure is Measure.PERCENT and isinstance(metric.expression, Operand):
            with suppress(MissingError):
                fact = self._ledger.printed(term_of(metric.expression.item), period, Standing.TABLE, self._anchor)
                ours = value_of(computed) * 100
                if fact and not fact.quantity.shows(ours) and abs(fact.quantity.value - ours) < 1:
                    return Printed(fact.name, fact=fact)
        return computed

    def _resolve(
        self, expression: Expression, period: Period, *, anywhere: bool, part: Term | None = None
    ) -> Expression:
        def find(operand: Operand) -> Expression:
            term = part.with_item(operand.item) if part else term_of(operand.item)
            return self._find(term, timing.years_before(period, operand.years_back), anywhere=anywhere)

        return substitute(expression, find)

    def _find(self, term: Term, period: Period, *, anywhere: bool) -> Expression:
        ledger, anchor = self._ledger, self._anchor
        found = (
            _operand(ledger.printed(term, period, Standing.STATEMENT, anchor))
            or self._computed(term, period, anywhere=False)
            or self._by_difference(term, period, anywhere=False)
        )
        if anywhere:
            found = (
                found
                or _operand(ledger.printed(term, period, Standing.TABLE, anchor))
                or self._computed(term, period, anywhere=True)
                or self._by_difference(term, period, anywhere=True)
                or _operand(ledger.stated(term, period, anchor))
            )
        if found is None:
            raise MissingError(_why_not(term, ledger.issuer, period))
        return found

    def _computed(self, term: Term, period: Period, *, anywhere: bool) -> Expression | None:
        # A segment's margin follows from its profit and revenue, but "adjusted EBITDA" is whatever the filer says.
        if not term.item or (term.qualifier and not term.is_part):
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

    def _by_difference(self, term: Term, period: Period, *, anywhere: bool) -> Expression | None:
        """A quarter as the year so far less the year until the quarter before. Only flows of money add up so."""
        item = term.item
        flow = item and item.measure is Measure.MONEY and item.is_flow
        if not flow or not timing.is_later_quarter(period):
            return None
        with suppress(MissingError):
            through, before = (self._find(term, timing.year_to_date(period, n), anywhere=anywhere) for n in (0, 1))
            return Operation("-", through, before)
        return None


def as_result(fact: Fact, period: Period) -> Result:
    return Result(fact.name, fact.issuer, period, _measure_of(fact), Printed(fact.name, fact=fact))


def _why_not(term: Term, issuer: str, period: Period) -> str:
    name = term.name if len(term.words) <= _LONGEST_NAME else "measure that the question describes"
    if period.months == 1:
        return f"filings do not report the {name} of a single month"
    if term.item and _needs_a_year(term.item, period):
        return f"the {name} is a yearly measure, and {period} is less than a year"
    return f"I found no figure for the {name} of {issuer} in {period}"


def _needs_a_year(item: Item, period: Period) -> bool:
    """Whether a ratio sets a flow against a balance. On a quarter's flow, it would be out by a factor of four."""
    inputs = vocabulary().inputs(item) if (period.months or 12) < 12 else []
    return any(one.is_flow for one in inputs) and any(one.statement is Statement.BALANCE_SHEET for one in inputs)


def _operand(fact: Fact | None) -> Printed | None:
    return Printed(fact.name, fact=fact) if fact else None


def _measure_of(fact: Fact) -> Measure:
    if fact.quantity.unit is Unit.PERCENT:
        return Measure.PERCENT
    return Measure.MONEY if fact.quantity.currency else Measure.COUNT
