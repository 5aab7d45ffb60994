"""What a question asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from finrag.engine.asked_periods import When
from finrag.engine.questions.events import Event
from finrag_core.finance.formulas import Expression, Operation, operands
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import latest, quarter_before, years_before
from finrag_core.finance.vocabulary import Measure, Statement, vocabulary
from finrag_core.mentions.subjects import Subject, subject_of

MOST_YEARS = 20
YEARS_OF_A_TREND = 3


class Kind(StrEnum):
    """The type of answer that a caller can ask for. Any of them may turn out not to be available."""

    NUMBER = "number"
    NAME = "name"
    NAMES = "names"
    BOOLEAN = "boolean"


class Goal(StrEnum):
    """What is to be done with the metric."""

    VALUE = "value"
    VALUE_AND_CHANGE = "value and change"
    CHANGE = "change"
    GROWTH = "growth"
    CAGR = "compound annual growth"
    TREND = "trend"
    TABLE = "whole table"
    AVERAGE = "average"
    SUM = "sum"
    DIFFERENCE = "difference"
    HIGHEST = "highest"
    LOWEST = "lowest"
    EXPLAIN = "explanation"
    OPINION = "opinion"
    MARKET_DATA = "market data"


@dataclass(frozen=True, slots=True)
class Metric:
    """A figure to look up or compute. Each operand holds a phrase that `subject_of` reads.

    `measure` is None where only the filing can tell, as for a row that the vocabulary does not know.
    """

    name: str
    expression: Expression
    measure: Measure | None = None

    @property
    def is_share(self) -> bool:
        return self.measure is Measure.PERCENT and isinstance(self.expression, Operation)


@dataclass(frozen=True, slots=True)
class Request:
    """A parsed question. `years` is the length of a span such as "3-year"."""

    question: str
    goal: Goal = Goal.VALUE
    subject: str = ""
    """The clause that asks, without its issuers, periods and instructions."""
    metrics: tuple[Metric, ...] = ()
    event: Event | None = None
    """What it asks about, if that is something which happens rather than a figure."""
    premise: Metric | None = None
    """The figure that a "why" takes to have moved as `expects` says."""
    breakdown: str | None = None
    """The kind of part to rank: segment, region or product."""
    issuers: tuple[str, ...] = ()
    across: bool = False
    """Whether it asks about every issuer of the collection."""
    when: When = field(default_factory=When)
    own_times: Mapping[str, When] = field(default_factory=dict)
    """For the issuers to which the question gives a period of their own."""
    guidance: bool = False
    statement: Statement | None = None
    """The primary statement that it asks to see whole."""
    sequential: bool = False
    """Whether a change is from the quarter before, and not from a year earlier."""
    years: int | None = None
    quantitative: bool = False
    """Whether only a figure can answer it."""
    wants_words: bool = False
    """Whether no figure can."""
    yes_no: bool = False
    expects: int = 0
    """The direction or sign that a yes would confirm: 1, -1, or 0 if there is none."""
    least: bool = False
    """Whether a comparison of growth asks for the lowest."""
    claimed: Quantity | None = None
    """The figure that a yes would confirm or, with `expects`, be above or below."""
    kind: Kind | None = None
    scale: int | None = None
    decimals: int | None = None
    currency: str | None = None
    basis_points: bool = False
    skips_missing: bool = False
    """Whether a comparison is to leave out the issuers that lack the figure."""

    @property
    def wants_figures(self) -> bool:
        """Whether it asks for figures. Otherwise a metric is only a guess, as in "what is the main market?"."""
        is_known = all(term.item for term in self.terms) and not self.wants_words
        return bool(self.metrics) and (self.quantitative or is_known)

    @property
    def search(self) -> str:
        """The question, led by the words that filings use for what it asks about."""
        named = {mention.item for mention in vocabulary().find(self.question)}
        words = [term.item.name for term in self.terms if term.item and term.item not in named]
        if self.event:
            words = [self.event.search]
        elif self.breakdown:
            words = [f"{metric.name} by {self.breakdown}" for metric in self.metrics]
        return f"{', '.join(words)}. {self.question}" if words else self.question

    @property
    def terms(self) -> list[Subject]:
        return [subject_of(operand.item) for metric in self.metrics for operand in operands(metric.expression)]

    def time_of(self, issuer: str) -> When:
        return self.own_times.get(issuer, self.when)

    def settled(self, reported: Mapping[str, Sequence[Period]]) -> "Request":
        """The same with "last quarter" and the like worked out for each issuer, given the periods of its filings."""
        named = {issuer: own for issuer, own in reported.items() if self.time_of(issuer) or self.wants_a_balance}
        times = {issuer: When(self.periods_of(issuer, own)) for issuer, own in named.items()}
        return self if self.guidance else replace(self, own_times=times)

    @property
    def wants_a_balance(self) -> bool:
        """Whether all that it needs stands on the balance sheet, so that the latest is the last quarter's."""
        inputs = [one for term in self.terms if term.item for one in vocabulary().inputs(term.item) if one.statement]
        is_plain = not any(term.qualifier for term in self.terms)
        return is_plain and bool(inputs) and all(one.statement is Statement.BALANCE_SHEET for one in inputs)

    def periods_of(self, issuer: str, reported: Sequence[Period]) -> tuple[Period, ...]:
        """The periods named, in full. With none, the last year that the issuer has reported, or the last balance."""
        last = latest(reported, quarter=self.wants_a_balance and self.goal is Goal.VALUE)
        default = (Period(last.year) if self.wants_a_balance and last.quarter == 4 else last,) if last else ()
        return self.time_of(issuer).at(reported) or default

    def needed_periods(self, named: Sequence[Period]) -> list[Period]:
        """The periods to work out, oldest first: "2021 to 2023" averages three years, and a change needs two."""
        first, last = named[0], named[-1]
        if self.goal in (Goal.CHANGE, Goal.GROWTH, Goal.VALUE_AND_CHANGE, Goal.CAGR):
            before = quarter_before(last) if self.sequential else years_before(last, self.years or 1)
            return [first if len(named) > 1 else before, last]
        count = self.years or (YEARS_OF_A_TREND if self.goal is Goal.TREND else 1)
        if (
            (self.when.is_range or self.goal is Goal.TREND)
            and first != last
            and first.year
            and last.year
            and first.quarter == last.quarter
        ):
            count = last.year - first.year + 1
        elif len(named) > 1:
            return list(named)
        return [years_before(last, back) for back in reversed(range(min(count, MOST_YEARS)))]
