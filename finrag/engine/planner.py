"""Cuts a question into hops, each of which one statement of one filing can answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from finrag.engine.asked_periods import When, parts_of, period_name
from finrag.engine.questions import Goal, Metric, Request
from finrag.engine.reader.answer_text import listed, possessive
from finrag_core.finance import timing
from finrag_core.finance.formulas import Expression, Operand, operands
from finrag_core.finance.periods import Period
from finrag_core.finance.vocabulary import Statement, vocabulary
from finrag_core.mentions.subjects import Subject, subject_of

MOST_HOPS = 24
_IN_ONE_HOP = (Goal.OPINION, Goal.MARKET_DATA, Goal.TABLE)
_YEARS_PRINTED: dict[Statement | None, int] = {Statement.INCOME: 3, Statement.CASH_FLOW: 3}
_YEARS_PRINTED_ELSEWHERE = 2


@dataclass(frozen=True, slots=True)
class _Need:
    """One figure that the answer needs, and the statement that should hold it."""

    phrase: str
    period: Period
    statement: Statement | None

    @property
    def is_flow(self) -> bool:
        item = subject_of(self.phrase).item
        return self.statement in (Statement.INCOME, Statement.CASH_FLOW) or bool(item and item.is_flow)


def plan_hops(request: Request, reported: Mapping[str, Sequence[Period]]) -> list[Request]:
    """The hops' own requests, or the request alone. `reported` holds the periods of each issuer's filings."""
    if request.goal in _IN_ONE_HOP or request.breakdown or request.guidance or not request.issuers:
        return [request]
    if request.wants_figures:
        hops = [hop for issuer in request.issuers for hop in _figure_hops(request, issuer, reported.get(issuer, ()))]
    else:
        hops = [_narrative_hop(request, issuer) for issuer in request.issuers]
    return hops if 1 < len(hops) <= MOST_HOPS else [request]


def _narrative_hop(request: Request, issuer: str) -> Request:
    about = ", ".join([issuer, *map(period_name, request.time_of(issuer).periods)])
    return replace(request, question=f"{about}: {request.subject}", issuers=(issuer,), metrics=())


def _figure_hops(request: Request, issuer: str, reported: Sequence[Period]) -> Iterator[Request]:
    named = [timing.plain(period) for period in request.periods_of(issuer, reported)]
    if not named:
        yield _narrative_hop(request, issuer)
        return
    by_statement: dict[Statement | None, list[_Need]] = {}
    for period in request.needed_periods(named):
        for metric in request.metrics:
            for need in _needs(metric.expression, period):
                by_statement.setdefault(need.statement, []).extend(_as_reported(need, reported))
    apart = len(by_statement) == 1 and len(named) > 1
    for statement, needs in by_statement.items():
        years = 1 if apart else _YEARS_PRINTED.get(statement, _YEARS_PRINTED_ELSEWHERE)
        for periods in _windows([need.period for need in needs], years):
            yield _hop(request, issuer, [need.phrase for need in needs if need.period in periods], periods)


def _needs(expression: Expression, period: Period, part: Subject | None = None) -> Iterator[_Need]:
    """A ratio stays whole if one statement holds all of its inputs."""
    for operand in operands(expression):
        term = part.with_item(operand.item) if part else subject_of(operand.item)
        when = timing.years_before(period, operand.years_back)
        homes = {item.statement for item in vocabulary().inputs(term.item) if item.statement} if term.item else set()
        if term.qualifier or not term.item:
            yield _Need(term.name, when, None)
        elif len(homes) > 1 and term.item.formulas and not term.item.statement:
            yield from _needs(term.item.formulas[0], when, term)
        else:
            yield _Need(term.name, when, term.item.statement or next(iter(homes), None))


def _as_reported(need: _Need, reported: Sequence[Period]) -> list[_Need]:
    """No report covers a fourth quarter or the last twelve months, and interim cash flows are for the year so far."""
    period = need.period
    if not (parts := parts_of(period)) or not need.is_flow:
        return [need]
    filed = {(one.year, one.quarter) for one in reported}
    has_own = any((year, period.quarter) in filed for year in (period.year, (period.year or 0) + 1))
    if has_own and period.months == 3 and need.statement is not Statement.CASH_FLOW:
        return [need]
    years = {part: {(part.year, part.quarter), ((part.year or 0) + 1, part.quarter)} for part in parts}
    return [replace(need, period=part) for part in parts] if all(filed & years[part] for part in parts) else [need]


def _windows(periods: Sequence[Period], years: int) -> list[list[Period]]:
    """Group the periods that one filing prints side by side."""
    windows: list[list[Period]] = []
    for period in sorted(dict.fromkeys(periods), key=lambda period: period.fiscal_year or 0, reverse=True):
        alike = (w for w in windows if (w[0].quarter, w[0].months) == (period.quarter, period.months))
        reach = min(years, _YEARS_PRINTED_ELSEWHERE) if period.months else years
        if window := next((w for w in alike if (w[0].fiscal_year or 0) - (period.fiscal_year or 0) < reach), None):
            window.append(period)
        else:
            windows.append([period])
    return [window[::-1] for window in windows]


def _hop(request: Request, issuer: str, phrases: Sequence[str], periods: Sequence[Period]) -> Request:
    terms = [subject_of(phrase) for phrase in dict.fromkeys(phrases)]
    names, when = listed(term.name for term in terms), listed(map(period_name, periods))
    return Request(
        question=f"What {'was' if len(terms) == 1 else 'were'} {issuer}{possessive(issuer)} {names} in {when}?",
        subject=names,
        metrics=tuple(
            Metric(term.name, Operand(term.name), term.item.measure if term.item else None) for term in terms
        ),
        issuers=(issuer,),
        when=When(tuple(periods)),
        quantitative=True,
        currency=request.currency,
    )
