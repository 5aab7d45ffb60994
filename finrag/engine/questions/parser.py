"""Reads a question into a Request.

Each word of the asking clause is an issuer, a period, an instruction, part of the goal, one of the lexicon's harmless
words, or part of the figure's name. The reader must find every word of that name beside a figure, or refuse.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag.engine.asked_periods import When, period_mentions, take_time
from finrag.engine.questions import asking_clause, goals
from finrag.engine.questions.events import event_in
from finrag.engine.questions.figure_names import ISSUER, SHARE_OF, mask_items, metric_phrase, respelt, without_issuers
from finrag.engine.questions.metric_phrases import MetricReader, UnreadableError, split_list
from finrag.engine.questions.request import Goal, Kind, Metric, Request
from finrag.engine.routing import IssuerMention
from finrag_core import lexicon
from finrag_core.finance.directions import without_judgements
from finrag_core.finance.formulas import Operand
from finrag_core.finance.periods import find_periods
from finrag_core.finance.quantities import Quantity, Unit, find_figures
from finrag_core.finance.timing import order
from finrag_core.finance.vocabulary import Measure, Statement, vocabulary
from finrag_core.mentions.questions import read_question
from finrag_core.mentions.subjects import subject_of
from finrag_core.text.places import cut_out

_FOLLOW_UP = lexicon.compiled(
    rf"(?i),?\s+and\s+(?=(?:by\s+)?(?:what|how)\b|as\s+an?\s|its\s+(?:change|growth|share|perc|y)"
    rf"|(?:the\s+)?(?:year-over-year\s+|yoy\s+)?(?:change|growth)\b|{SHARE_OF})|,\s+(?=(?:both\s+)?in\s+dollars\s+and)"
)
_STATEMENTS = {
    "income|operations|earnings|P&L": "income",
    "balance|position|condition": "balance_sheet",
    "cash": "cash_flow",
}
_SIZE = re.compile(r"(?i)(\b(?:big|bigger|biggest|large|larger|largest|size)\b.{1,30}?)\bbalance sheet\b")
_WHOLE_STATEMENT = lexicon.compiled(rf"{lexicon.fragment('statement_name')}|\bP&L\b")
_ISSUERS = lexicon.compiled(rf"\b{ISSUER}\b")
_OPERATOR_BEFORE = lexicon.compiled(
    rf"(?i)(?:\b(?:minus|less|plus|divided\s+by)|\s[/+]|{SHARE_OF})\s+(?:its\s+|that\s+of\s+)?$"
)


def parse_question(question: str, issuers: Sequence[IssuerMention], kind: Kind | None = None) -> Request:
    """Read a question, given where it names issuers."""
    if lexicon.pattern("asks_across_the_library").search(question) and not any(one.filings for one in issuers):
        issuers = [one for one in issuers if len(issuers) > 1]  # "Which companies are audited by Reed?"
    text = _SIZE.sub(r"\1total assets", cut_out(question, issuers, ISSUER))
    whole, formula = asking_clause.split_definition(asking_clause.asking_clause(text))
    across = not issuers and bool(lexicon.pattern("asks_across_the_library").search(text))
    asking = lexicon.pattern("asks_across_the_library").sub(ISSUER, whole) if across or len(issuers) > 1 else whole
    asking = respelt(asking_clause.without_instructions(lexicon.pattern("small_talk").sub("", asking)))
    when, clause = take_time(asking)
    yes_no = kind is Kind.BOOLEAN or goals.is_yes_no(clause)
    claimed, clause = _take_figure(clause) if yes_no else (None, clause)
    request = Request(
        question=question,
        subject=without_issuers(clause),
        issuers=tuple(dict.fromkeys(issuer.name for issuer in issuers)),
        across=across,
        when=when or When(take_time(text)[0].periods[-1:]),
        sequential=bool(lexicon.pattern("quarter_on_quarter").search(clause)),
        yes_no=yes_no,
        claimed=claimed,
        kind=kind,
        scale=read_question(text).scale,
        decimals=asking_clause.wanted_decimals(text),
        currency=asking_clause.wanted_currency(text),
        basis_points=asking_clause.wants_basis_points(text),
        skips_missing=across or asking_clause.skips_missing(text),
    )
    request = _with_goal_and_metrics(request, clause, text, formula)
    if request.goal is Goal.VALUE and not request.metrics and (statement := _statement_in(whole)):
        return replace(request, goal=Goal.TABLE, statement=statement, subject=statement.replace("_", " "))
    if own_times := _own_times(asking, request):
        request = replace(request, own_times=own_times, when=When(request.when.periods))
    elif request.goal is Goal.AVERAGE and " between " in clause:
        request = replace(request, when=replace(request.when, is_range=True))
    request = _with_kind_of_answer(request, clause)
    return replace(request, metrics=()) if _mixes_operands(asking, request) else request


def _mixes_operands(clause: str, request: Request) -> bool:
    """Whether a sum runs across issuers or periods. Each metric is worked out for one of each, so it cannot."""
    starts = [mention.start for mention in find_periods(clause)] if len(request.when.periods) > 1 else []
    starts += [match.start() for match in _ISSUERS.finditer(clause)] if len(request.issuers) > 1 else []
    return any(_OPERATOR_BEFORE.search(clause, 0, start) for start in starts)


def _own_times(clause: str, request: Request) -> dict[str, When]:
    """Each issuer's own period, where the two alternate: "Quill's 2024 revenue against Heron's in 2022"."""
    mentions = period_mentions(clause)
    places = [(m.start, "P") for m in mentions] + [(m.start(), "I") for m in _ISSUERS.finditer(clause)]
    marks, count = "".join(mark for _, mark in sorted(places)), len(request.issuers)
    if count < 2 or marks not in ("IP" * count, "PI" * count):
        return {}
    return {issuer: When((mention.period,)) for issuer, mention in zip(request.issuers, mentions, strict=True)}


def _statement_in(clause: str) -> Statement | None:
    found = _WHOLE_STATEMENT.search(clause)
    kinds = (kind for cue, kind in _STATEMENTS.items() if found and re.search(cue, found[0], re.IGNORECASE))
    return next(map(Statement, kinds), None)


def _take_figure(clause: str) -> tuple[Quantity | None, str]:
    """The figure that a yes-or-no question puts up for checking."""
    figures = [f for f in find_figures(clause) if f.quantity.currency or f.quantity.unit is Unit.PERCENT]
    if len(figures) != 1:
        return None, clause
    return figures[0].quantity, cut_out(clause, figures)


def _with_goal_and_metrics(request: Request, clause: str, text: str, formula: str | None) -> Request:
    first, *follow_ups = _FOLLOW_UP.split(clause)
    cues, items = mask_items(first)
    percent = asking_clause.wants_percent(text) or bool(request.claimed and request.claimed.unit is Unit.PERCENT)
    guidance = lexicon.pattern("asks_for_guidance")
    when, compared = request.when, 2 if request.across else len(request.issuers)
    periods = len(when.periods) + when.since
    goal = goals.goal_of(cues, issuers=compared, periods=periods, is_range=when.is_range, percent=percent)
    if lexicon.pattern("market_data").search(first):
        return replace(request, goal=Goal.MARKET_DATA)
    if guidance.search(cues):
        request, cues = replace(request, guidance=True), guidance.sub(" ", cues)
    if goal is Goal.VALUE and any(goals.asks_change(mask_items(more)[0]) for more in follow_ups):
        goal = Goal.VALUE_AND_CHANGE
    expects = goals.expected_sign(without_judgements(cues, " ".join(items))) * (
        -1 if goal is Goal.CHANGE and _looks_back(text) else 1
    )
    years = goals.years_spanned(cues, goal)
    request = replace(request, goal=goal, years=years, expects=expects, least=goals.wants_least(cues))
    if goal in (Goal.EXPLAIN, Goal.OPINION):
        return replace(request, premise=_premise(cues, items))
    if goal is Goal.VALUE and items and (parts := goals.breakdown_in(cues)):
        kind, goal, cues = parts
        request = replace(request, breakdown=kind, goal=goal)
    phrase = metric_phrase(goals.without_goal(cues, goal, checking=bool(request.claimed)), items)
    if (
        goal is Goal.VALUE
        and lexicon.pattern("asks_for_a_table").search(cues)
        and not re.search(r"\d|(?i:how much)", cues)
        and len(split_list(phrase)) == 1
    ):
        request = replace(request, goal=Goal.TABLE)
    defined = {MetricReader.key(name or phrase): meaning for name, meaning in asking_clause.definitions(text)}
    defined |= {MetricReader.key(phrase): formula} if formula else {}
    year = max((period.fiscal_year or 0 for period in when.periods), default=None)
    reader = MetricReader(defined, year, "" if defined else asking_clause.inputs_named(text))
    phrases = split_list(phrase)
    if (
        percent
        and goal is Goal.VALUE
        and (term := subject_of(phrase)).is_part
        and term.item
        and term.item.measure is Measure.MONEY
        and "%" not in phrase
    ):
        phrases = [f"{phrase} as a % of {term.item.name}"]
    if goal is Goal.VALUE and goals.asks_total(cues):
        phrases = [" + ".join(phrases)]
    return replace(request, metrics=_metrics(reader, phrases, follow_ups, percent=percent))


def _looks_back(text: str) -> bool:
    """Whether the earlier period is the subject: "was 2023 higher than 2024?" asks whether the figure fell."""
    subject, than, other = text.partition(" than ")
    ours, theirs = take_time(subject)[0].periods, take_time(other)[0].periods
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
    named = (phrase for phrase in phrases if (term := subject_of(phrase)).item or term.words)
    try:
        return tuple(reader.metric(phrase, percent=percent) for phrase in named)
    except UnreadableError:
        is_defined = reader.definitions or reader.using or len(phrases) > 1
        return () if is_defined else (Metric(phrases[0], Operand(phrases[0])),)


def _premise(cues: str, items: Sequence[str]) -> Metric | None:
    """The figure whose rise or fall is taken for granted in "why did revenue fall?"."""
    if not items or not goals.expected_sign(cues):
        return None
    return next(iter(_metrics(MetricReader(), [metric_phrase(goals.without_cause(cues), items)])), None)


def _with_kind_of_answer(request: Request, clause: str) -> Request:
    """Settle whether only a figure can answer, or only words. Where neither is sure, a figure is tried first."""
    compares = request.breakdown or (request.goal is not Goal.VALUE and any(term.item for term in request.terms))
    in_words = request.goal is Goal.EXPLAIN or (not compares and lexicon.pattern("asks_for_no_amount").search(clause))
    is_known = any(any(vocabulary().find(term.name)) or term.text.startswith("number of") for term in request.terms)
    is_put_up = request.claimed and all(term.item and not term.qualifier for term in request.terms) and request.terms
    if request.kind is Kind.NUMBER or is_put_up or re.search(r"(?i)\bhow\s+(?:much|many)\b", clause):
        return replace(request, quantitative=request.goal is not Goal.EXPLAIN)
    if not in_words and not request.yes_no and (is_known or lexicon.pattern("asks_for_a_figure").search(clause)):
        return replace(request, quantitative=True)
    is_plain = bool(request.terms) and all(term.item and not term.qualifier for term in request.terms)
    wants_words = bool(in_words or (request.yes_no and not compares)) and not is_plain
    may_be_an_event = (in_words or request.yes_no or request.kind or re.match(r"(?i)what\b", clause)) and not compares
    is_an_event = may_be_an_event and not lexicon.pattern("asks_for_a_cause").search(clause)
    return replace(request, wants_words=wants_words, event=event_in(clause) if is_an_event else None)
