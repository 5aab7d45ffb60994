"""Reads a question into a Request.

Every word of the asking clause is accounted for: it is an issuer, a period, an instruction, part of the
goal, plain grammar, or part of the metric's name. A word that is not understood therefore narrows the
metric, and the answer is a refusal rather than a figure for some simpler question.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag.engine.questions import clauses, goals
from finrag.engine.questions.events import event_in
from finrag.engine.questions.metrics import MetricReader, UnreadableError, split_list
from finrag.engine.questions.phrases import ISSUER, SHARE_OF, mask_items, metric_phrase, without_issuers
from finrag.engine.questions.request import Goal, Kind, Metric, Request
from finrag.engine.questions.terms import EMPLOYEES, term_of
from finrag.engine.routing import IssuerMention
from finrag.engine.text import cut_out
from finrag_evals.finance.periods import Period, find_periods, named_years
from finrag_evals.finance.quantities import Quantity, Unit, find_figures

_FOLLOW_UP = re.compile(
    rf"(?i),?\s+and\s+(?=(?:by\s+)?(?:what|how)\b|as\s+an?\s|its\s+(?:change|growth|share|perc|y)"
    rf"|(?:the\s+)?(?:year-over-year\s+|yoy\s+)?(?:change|growth)\b|{SHARE_OF})|,\s+(?=(?:both\s+)?in\s+dollars\s+and)"
)
_QUANTITY = re.compile(r"(?i)\b(?:how\s+(?:much|many)|(?:value|amount|number|percentage|quantity)\s+of|ratio|rate)\b")
_WHY = re.compile(r"(?i)why\b|what\s+(?:drove|caused)")
_LATEST_QUARTER = re.compile(r"(?i)\b(?:latest|last|most\s+recent)\s+(?:fiscal\s+)?quarter")
_QUARTER = re.compile(r"(?i)\s*\bquarter(?:ly)?\b")


def parse_question(question: str, issuers: Sequence[IssuerMention], kind: Kind | None = None) -> Request:
    """Read a question, given where it names issuers."""
    text = cut_out(question, issuers, ISSUER)
    asking, formula = clauses.split_definition(clauses.asking_clause(text))
    asking = clauses.without_instructions(asking)
    periods, clause = _take_periods(asking)
    yes_no = kind is Kind.BOOLEAN or goals.is_yes_no(clause)
    claimed, clause = _take_figure(clause) if yes_no else (None, clause)
    request = Request(
        question=question,
        subject=without_issuers(clause),
        issuers=tuple(dict.fromkeys(issuer.name for issuer in issuers)),
        periods=periods or _take_periods(text)[0][-1:],
        latest_quarter=bool(_LATEST_QUARTER.search(clause)),
        yes_no=yes_no,
        claimed=claimed,
        kind=kind,
        scale=clauses.wanted_scale(text),
        decimals=clauses.wanted_decimals(text),
        currency=clauses.wanted_currency(text),
        basis_points=clauses.wants_basis_points(text),
        skips_missing=clauses.skips_missing(text),
    )
    request = _with_goal_and_metrics(request, clause, text, formula)
    is_range = len(named_years(asking)) > len(periods) or (request.goal is Goal.AVERAGE and " between " in clause)
    quantitative = _is_quantitative(request, clause)
    event = None if quantitative else event_in(clause)
    return replace(request, is_range=is_range, quantitative=quantitative, event=event)


def _take_periods(text: str) -> tuple[tuple[Period, ...], str]:
    """The periods named, oldest first, and the other words. In "Q3 and Q4 of 2024", the year holds for both."""
    mentions = list(find_periods(text))
    named = [
        replace(one.period, months=3) if one.period.end and _QUARTER.match(text, one.end) else one.period
        for one in mentions
    ]
    years = [period.fiscal_year for period in named if period.fiscal_year]
    if years and any(not period.fiscal_year and period.quarter for period in named):
        named = [period for period in named if period.quarter]
    dated = dict.fromkeys(one if one.fiscal_year else replace(one, year=years[0]) for one in named if years)
    rest = cut_out(text, mentions) if years else text
    if any(period.months == 3 for period in dated):
        rest = _QUARTER.sub("", rest)
    return tuple(sorted(dated, key=_in_time)), rest


def _in_time(period: Period) -> tuple[int, int, str, int]:
    """By its end. A fourth quarter comes before its year."""
    return period.fiscal_year or 0, period.quarter or 4, str(period.end), period.months or 12


def _take_figure(clause: str) -> tuple[Quantity | None, str]:
    """The figure that a yes-or-no question puts up for checking."""
    figures = [f for f in find_figures(clause) if f.quantity.currency or f.quantity.unit is Unit.PERCENT]
    if len(figures) != 1:
        return None, clause
    return figures[0].quantity, cut_out(clause, figures)


def _with_goal_and_metrics(request: Request, clause: str, text: str, formula: str | None) -> Request:
    first, *follow_ups = _FOLLOW_UP.split(clause)
    cues, items = mask_items(first)
    percent = clauses.wants_percent(text) or bool(request.claimed and request.claimed.unit is Unit.PERCENT)
    goal = goals.goal_of(cues, issuers=len(request.issuers), periods=len(request.periods), percent=percent)
    if goal is Goal.VALUE and any(goals.asks_change(mask_items(more)[0]) for more in follow_ups):
        goal = Goal.VALUE_AND_CHANGE
    request = replace(request, goal=goal, years=goals.years_spanned(cues, goal), expects=goals.expected_sign(cues))
    if goal in (Goal.EXPLAIN, Goal.OPINION):
        return replace(request, premise=_premise(cues, items))
    if goal is Goal.VALUE and items and (parts := goals.breakdown_in(cues)):
        kind, goal, cues = parts
        request = replace(request, breakdown=kind, goal=goal)
    phrase = metric_phrase(goals.without_goal(cues, goal, checking=bool(request.claimed)), items)
    defined = {MetricReader.key(name): meaning for name, meaning in clauses.definitions(text)}
    defined |= {MetricReader.key(phrase): formula} if formula else {}
    reader = MetricReader(defined, max((period.fiscal_year or 0 for period in request.periods), default=None))
    phrases = split_list(phrase)
    if goal is Goal.VALUE and goals.asks_total(cues):
        phrases = [" + ".join(phrases)]
    return replace(request, metrics=_metrics(reader, phrases, follow_ups, percent=percent))


def _metrics(
    reader: MetricReader, phrases: list[str], follow_ups: Sequence[str] = (), *, percent: bool = False
) -> tuple[Metric, ...]:
    for follow_up in follow_ups:
        cues, items = mask_items(follow_up)
        if re.search(SHARE_OF, cues, re.IGNORECASE) and items:
            phrases.append(f"{phrases[0]} as a % of {items[0]}")
        elif not goals.asks_change(cues):
            phrases.append(metric_phrase(cues, items))
    named = (phrase for phrase in phrases if (term := term_of(phrase)).item or term.words)
    try:
        return tuple(reader.metric(phrase, percent=percent) for phrase in named)
    except UnreadableError:
        return ()


def _premise(cues: str, items: Sequence[str]) -> Metric | None:
    """The figure whose rise or fall is taken for granted in "why did revenue fall?"."""
    if not items or not goals.expected_sign(cues):
        return None
    return next(iter(_metrics(MetricReader(), [metric_phrase(goals.without_cause(cues), items)])), None)


def _is_quantitative(request: Request, clause: str) -> bool:
    if request.kind is Kind.NUMBER or request.claimed:
        return True
    if request.yes_no or _WHY.match(clause):
        return False
    return bool(_QUANTITY.search(clause)) or any(term.item or term.words == EMPLOYEES for term in request.terms)
