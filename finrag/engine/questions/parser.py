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
from finrag.engine.questions.phrases import ISSUER, SHARE_OF, mask_items, metric_phrase, respelt, without_issuers
from finrag.engine.questions.request import Goal, Kind, Metric, Request
from finrag.engine.questions.terms import EMPLOYEES, term_of
from finrag.engine.routing import IssuerMention
from finrag_core.finance.periods import Period, PeriodMention, find_periods, named_years
from finrag_core.finance.quantities import Quantity, Unit, find_figures
from finrag_core.finance.timing import order
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.places import cut_out

_FOLLOW_UP = re.compile(
    rf"(?i),?\s+and\s+(?=(?:by\s+)?(?:what|how)\b|as\s+an?\s|its\s+(?:change|growth|share|perc|y)"
    rf"|(?:the\s+)?(?:year-over-year\s+|yoy\s+)?(?:change|growth)\b|{SHARE_OF})|,\s+(?=(?:both\s+)?in\s+dollars\s+and)"
)
_QUANTITY = re.compile(r"(?i)\b(?:how\s+(?:much|many)|(?:value|amount|number|percentage|quantity)\s+of|ratio|rate)\b")
_WHY = re.compile(r"(?i)why\b|what\s+(?:drove|caused)")
_LATEST_QUARTER = re.compile(r"(?i)\b(?:latest|last|most\s+recent)\s+(?:fiscal\s+)?quarter")
_QUARTER = re.compile(r"(?i)\s*\bquarter(?:ly)?\b")
_ONE_MONTH = re.compile(r"(?i)\b(?:in|for|during)\s+(?:the\s+month\s+of\s+)?[a-z]{3,9}\.?,?\s+\d{4}$")
_ISSUERS = re.compile(rf"\b{ISSUER}\b")
_OPERATOR_BEFORE = re.compile(
    rf"(?i)(?:\b(?:minus|less|plus|divided\s+by)|\s[/+]|{SHARE_OF})\s+(?:its\s+|that\s+of\s+)?$"
)
_YEAR_BEFORE = re.compile(r"(?i)\b(?:the\s+)?year\s+(?:before|prior\s+to)\s+(?:FY\s?|fiscal\s+)?(\d{4})\b")


def parse_question(question: str, issuers: Sequence[IssuerMention], kind: Kind | None = None) -> Request:
    """Read a question, given where it names issuers."""
    text = cut_out(question, issuers, ISSUER)
    asking, formula = clauses.split_definition(clauses.asking_clause(text))
    asking = respelt(clauses.without_instructions(asking))
    asking = _YEAR_BEFORE.sub(lambda match: f"FY{int(match[1]) - 1}", asking)
    periods, clause = _take_periods(asking)
    yes_no = kind is Kind.BOOLEAN or goals.is_yes_no(clause)
    claimed, clause = _take_figure(clause) if yes_no else (None, clause)
    request = Request(
        question=question,
        subject=without_issuers(clause),
        issuers=tuple(dict.fromkeys(issuer.name for issuer in issuers)),
        periods=periods or _take_periods(text)[0][-1:],
        latest_quarter=bool(_LATEST_QUARTER.search(clause)),
        sequential=bool(goals.QUARTER_ON_QUARTER.search(asking)),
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
    if _mixes_operands(asking, request):
        request = replace(request, metrics=())
    event = None if quantitative else event_in(clause)
    paired = _paired(asking, request)
    return replace(request, is_range=is_range and not paired, paired=paired, quantitative=quantitative, event=event)


def _mixes_operands(clause: str, request: Request) -> bool:
    """Whether a sum runs across issuers or periods. Each metric is worked out for one of each, so it cannot."""
    starts = [mention.start for mention in find_periods(clause)] if len(request.periods) > 1 else []
    starts += [match.start() for match in _ISSUERS.finditer(clause)] if len(request.issuers) > 1 else []
    return any(_OPERATOR_BEFORE.search(clause, 0, start) for start in starts)


def _paired(clause: str, request: Request) -> tuple[Period, ...]:
    """Each issuer's own period, where the two alternate: "Quill's 2024 revenue against Heron's in 2022"."""
    mentions = [mention for mention in find_periods(clause) if mention.period.fiscal_year]
    places = [(m.start, "P") for m in mentions] + [(m.start(), "I") for m in _ISSUERS.finditer(clause)]
    marks, count = "".join(mark for _, mark in sorted(places)), len(request.issuers)
    alternate = count > 1 and marks in ("IP" * count, "PI" * count)
    return tuple(_with_duration(mention, clause) for mention in mentions) if alternate else ()


def _with_duration(mention: PeriodMention, text: str) -> Period:
    """ "The June 2024 quarter" is three months, and "in June 2024" one, for which only a balance is reported."""
    period = mention.period
    if period.end and _QUARTER.match(text, mention.end):
        return replace(period, months=3)
    return replace(period, months=1) if period.end and _ONE_MONTH.search(text[: mention.end]) else period


def _take_periods(text: str) -> tuple[tuple[Period, ...], str]:
    """The periods named, oldest first, and the other words. In "Q3 and Q4 of 2024", the year holds for both."""
    mentions = list(find_periods(text))
    named = [_with_duration(mention, text) for mention in mentions]
    years = [period.fiscal_year for period in named if period.fiscal_year]
    if years and any(not period.fiscal_year and period.quarter for period in named):
        named = [period for period in named if period.quarter]
    dated = dict.fromkeys(one if one.fiscal_year else replace(one, year=years[0]) for one in named if years)
    rest = cut_out(text, mentions) if years else text
    if any(period.months == 3 for period in dated):
        rest = _QUARTER.sub("", goals.QUARTER_ON_QUARTER.sub("QoQ", rest))
    return tuple(sorted(dated, key=order)), rest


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
    expects = goals.expected_sign(cues) * (-1 if goal is Goal.CHANGE and _looks_back(text) else 1)
    years = goals.years_spanned(cues, goal)
    request = replace(request, goal=goal, years=years, expects=expects, least=goals.wants_least(cues))
    if goal in (Goal.EXPLAIN, Goal.OPINION):
        return replace(request, premise=_premise(cues, items))
    if goal is Goal.VALUE and items and (parts := goals.breakdown_in(cues)):
        kind, goal, cues = parts
        request = replace(request, breakdown=kind, goal=goal)
    phrase = metric_phrase(goals.without_goal(cues, goal, checking=bool(request.claimed)), items)
    defined = {MetricReader.key(name or phrase): meaning for name, meaning in clauses.definitions(text)}
    defined |= {MetricReader.key(phrase): formula} if formula else {}
    year = max((period.fiscal_year or 0 for period in request.periods), default=None)
    reader = MetricReader(defined, year, "" if defined else clauses.inputs_named(text))
    phrases = split_list(phrase)
    if goal is Goal.VALUE and goals.asks_total(cues):
        phrases = [" + ".join(phrases)]
    return replace(request, metrics=_metrics(reader, phrases, follow_ups, percent=percent))


def _looks_back(text: str) -> bool:
    """Whether the earlier period is the subject: "was 2023 higher than 2024?" asks whether the figure fell."""
    subject, than, other = text.partition(" than ")
    ours, theirs = _take_periods(subject)[0], _take_periods(other)[0]
    return bool(than and ours and theirs) and order(ours[-1]) < order(theirs[0])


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
    known = (term.words == EMPLOYEES or any(vocabulary().find(term.name)) for term in request.terms)
    return bool(_QUANTITY.search(clause)) or any(known)
