"""Answers a question that asks for figures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Goal, Metric, Request
from finrag.engine.reader import answer_text
from finrag.engine.reader.breakdown import answer_with_breakdown
from finrag.engine.reader.calculator import Calculated, Calculator, facts_of, require_one_currency
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.goal_answers import GoalAnswer, conclude
from finrag.engine.reader.ledger import Ledger
from finrag.engine.reader.needs import PassageWords, terms_said
from finrag.engine.reader.printed_rows import answer_with_table
from finrag.engine.reader.stated import stated
from finrag_core.finance.vocabulary import Measure
from finrag_core.mentions.subjects import subject_of
from finrag_evals import Passage

_LEAST_SPLIT = Decimal("1.45")


def answer_with_figures(request: Request, passages: Sequence[Passage]) -> Draft:
    """Raises MissingError unless every figure that the answer needs is there."""
    ledgers = ledgers_for(request, passages)
    if request.breakdown:
        return answer_with_breakdown(request, request.breakdown, ledgers[0])
    if request.goal is Goal.TABLE:
        return answer_with_table(request, ledgers[0])
    if request.guidance:
        return stated(request, ledgers[0])
    try:
        return _computed(request, ledgers)
    except MissingError:
        if request.goal not in (Goal.GROWTH, Goal.CHANGE) or len(ledgers) > 1 or len(request.metrics) > 1:
            raise
        with suppress(MissingError):
            return stated(request, ledgers[0])
        raise


def _computed(request: Request, ledgers: Sequence[Ledger]) -> Draft:
    conclusions, results = [], []
    for metric in request.metrics:
        series = _series(request, metric, ledgers)
        # "R&D and its change" compares; a share of revenue that is asked beside it is only stated.
        aside = metric is not request.metrics[0] and request.goal is Goal.VALUE_AND_CHANGE and metric.is_share
        if aside:
            series = [one[-1:] for one in series]
        conclusions.append(conclude(replace(request, goal=Goal.VALUE) if aside else request, series))
        results += [result for one in series for result in one]
    return _draft(request, conclusions, results)


def ledgers_for(request: Request, passages: Sequence[Passage]) -> list[Ledger]:
    found: dict[str, list[Passage]] = {}
    for passage in passages:
        found.setdefault(passage.metadata.get("issuer") or passage.metadata["document"], []).append(passage)
    if not request.issuers and len(found) > 1:
        # A brand or a segment tells whose figure is meant, if only one issuer's passages name it.
        names = [need for need in PassageWords(passages).needs(request.subject) if need.kind == "name"]
        owners = [
            name
            for name, own in found.items()
            if any(all(need.met_by(terms_said(p.text)) for need in names) for p in own)
        ]
        if len(owners) != 1:
            raise MissingError(f"the question names no issuer, and it could mean {' or '.join(list(found)[:3])}")
        found = {owners[0]: found[owners[0]]}
    return [Ledger(issuer, found.get(issuer, []), request) for issuer in request.issuers or found]


def _series(request: Request, metric: Metric, ledgers: Sequence[Ledger]) -> list[list[Calculated]]:
    series, failures = [], []
    for ledger in ledgers:
        try:
            series.append(_results(request, metric, ledger))
        except MissingError as error:
            failures.append(error)
    if failures and not (series and request.skips_missing):
        raise failures[0]
    return series


def _results(request: Request, metric: Metric, ledger: Ledger) -> list[Calculated]:
    periods = ledger.periods_for(request)
    calculator = Calculator(ledger, periods[-1].fiscal_year)
    or_latest = len(periods) == 1 and not request.time_of(ledger.issuer)
    results: list[Calculated] = []
    for period in reversed(periods):
        try:
            results.insert(0, calculator.result(metric, period, or_latest=or_latest))
        except MissingError:
            if request.goal is not Goal.TREND or request.when or request.years or period in periods[-2:]:
                raise
    is_a_rate = metric.measure is Measure.PERCENT or any(
        term.is_rate or "margin" in term.words for term in request.terms
    )
    if request.goal is Goal.GROWTH and results[-1].measure is Measure.PERCENT and not is_a_rate:
        raise MissingError(f"I found no amounts from which to work out the growth of {metric.name}")
    _require_a_scale(request, results)
    _require_the_same_shares(ledger, results)
    currency = request.currency or (request.claimed.currency if request.claimed else None)
    require_one_currency(facts_of(*(result.expression for result in results)), currency)
    return results


def _require_a_scale(request: Request, results: Sequence[Calculated]) -> None:
    """A ratio or a growth rate needs none, if all of its figures lack one alike."""
    facts = facts_of(*(result.expression for result in results))
    is_relative = request.goal in (Goal.GROWTH, Goal.CAGR) or results[-1].measure is not Measure.MONEY
    if (bare := next((one for one in facts if one.lacks_scale), None)) and not (
        is_relative and all(one.lacks_scale for one in facts)
    ):
        raise MissingError(
            f"the table {cite(bare.passage)} does not say whether its figures are in thousands or millions"
        )


def _require_the_same_shares(ledger: Ledger, results: Sequence[Calculated]) -> None:
    """Two filings may lie on either side of a split. Profit over EPS shows the number of shares behind each."""
    documents = {fact.passage.metadata["document"] for result in results for fact in result.facts}
    if results[0].measure is not Measure.PER_SHARE or len(documents) < 2:
        return
    counts = []
    for result in results:
        anchor = result.facts[0].passage.metadata.get("fiscal_year")
        profit, each = (ledger.printed(subject_of(key), result.period, anchor) for key in ("net_income", "diluted_eps"))
        counts += [abs(profit.quantity.value / each.quantity.value)] if profit and each else []
    if counts and max(counts) > min(counts) * _LEAST_SPLIT:
        raise MissingError(
            "the number of shares differs so much between these filings that a split may lie between them"
        )


def _draft(request: Request, conclusions: Sequence[GoalAnswer], results: Sequence[Calculated]) -> Draft:
    first = conclusions[0]
    sentences = [sentence for conclusion in conclusions for sentence in conclusion.sentences]
    holds = _holds(request, first)
    if holds is not None:
        sentences.insert(0, "Yes." if holds else "No.")
    workings = [(r.expression, answer_text.shown(r.expression, r.measure, request)) for r in results if not r.printed]
    workings += [working for conclusion in conclusions for working in conclusion.workings]
    details = [*answer_text.sources(results), *(answer_text.working(*working) for working in workings)]
    latest_first = sorted(results, key=lambda result: -(result.period.fiscal_year or 0))
    cited = {id(fact.passage): fact.passage for result in latest_first for fact in result.facts}
    return Draft(
        text="\n".join([" ".join(sentences), *details]),
        cited=tuple(cited.values()),
        value=first.main.value,
        holds=holds,
        names=(first.name,) if first.name else (),
        table=tuple(answer_text.table_row(result, request) for result in results),
    )


def _holds(request: Request, conclusion: GoalAnswer) -> bool | None:
    """Yes or no, where the question states a direction or a sign to confirm. A judgement is left to the user."""
    if claimed := request.claimed:
        value = conclusion.main.value
        if request.goal in (Goal.CHANGE, Goal.GROWTH):
            return claimed.shows(abs(value)) and request.expects in (0, conclusion.sign)
        return (value - claimed.value) * request.expects > 0 if request.expects else claimed.shows(value)
    return conclusion.sign == request.expects if request.yes_no and request.expects else None
