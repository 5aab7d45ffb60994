"""Reads a question into a Request.

Every word of the asking clause is accounted for: it is an issuer, a period, an instruction, part of the
goal, plain grammar, or part of the metric's name. A word that is not understood therefore narrows the
metric, and the answer is a refusal rather than a figure for some simpler question.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from finrag.engine.questions import clauses, goals
from finrag.engine.questions.events import event_in
from finrag.engine.questions.metrics import SHARE_OF, MetricReader, UnreadableError, split_list
from finrag.engine.questions.request import Goal, Kind, Metric, Request
from finrag.engine.questions.terms import term_of
from finrag.engine.routing import IssuerMention
from finrag_evals.finance.periods import Period, find_periods, named_years
from finrag_evals.finance.vocabulary import vocabulary

_ISSUER = "Issuer"
_MASKED_ISSUER = re.compile(rf"[\"“]?\b{_ISSUER}\b[\"”]?(?:['’]s?(?!\w))?")
_GRAMMAR = re.compile(
    rf"""(?ix)\b(?:what(?:['’]s)?|how\s+(?:much|many)|how|which\s+(?:fiscal\s+)?(?:year|quarter|one)|which|who
    |{clauses.AUXILIARY}|been|be|will|would|can\s+you|could\s+you|please|calculate|compute|give|tell|show|list|me
    |it|its|their|they|there|that|this|company|companies|firm|report(?:ed)?|generate[ds]?|record(?:ed)?|post(?:ed)?
    |make|made|hold|held|incur(?:red)?|spen[dt]|pa(?:y|id)\s+out|pay|bring\s+in|carry|own|owe|achieve[ds]?
    |represent(?:ed)?|account(?:ed)?\s+for|c[ao]mes?|went|profile|data|based\s+on|as\s+(?:of|at)|during|between|each|both
    |(?:the\s+)?(?:end|close)\s+of|year[\s-]end|(?:the\s+)?(?:reporting\s+|last\s+|latest\s+)?period|whole
    |(?:latest|most\s+recent|last|current)\s+(?:fiscal\s+)?(?:year|quarter)|latest|most\s+recent|currently|exactly
    |approximately|respectively|declared?|return(?:ed)?\s+to\s+\w+holders\s+(?:through|via|in|as)|quantity\s+of
    |(?:directly|explicitly|clearly)(?:\s+(?:outlined|shown|stated))?)\b"""
)
_LINK = r"(?:the|an?|of|for|in|on|at|to|from|by|and|or|over|with|as|value|amount|fiscal|years?|[-–,:;?.!])"
_EDGES = re.compile(rf"(?i)^(?:{_LINK}(?:\s+|$))+|(?:(?:^|\s+){_LINK})+$")
_FOLLOW_UP = re.compile(
    rf"(?i),?\s+and\s+(?=(?:by\s+)?(?:what|how)\b|as\s+an?\s|its\s+(?:change|growth|share|perc|y)"
    rf"|(?:the\s+)?(?:year-over-year\s+|yoy\s+)?(?:change|growth)\b|{SHARE_OF})|,\s+(?=(?:both\s+)?in\s+dollars\s+and)"
)
_WHAT_SHARE = re.compile(
    rf"(?i)\b(?:what|how\s+(?:large|big)\s+a)\s+{SHARE_OF}\s+(?P<whole>.+?)\s+"
    rf"(?:{clauses.AUXILIARY}|c[ao]mes?|went|goes)\b(?P<part>.*)"
)
_QUANTITY = re.compile(r"(?i)\b(?:how\s+(?:much|many)|(?:value|amount|number|percentage|quantity)\s+of|ratio|rate)\b")
_EARN = re.compile(r"(?i)\bearn(?:ed|s)?\b|\bprofitable\b")
_LATEST_QUARTER = re.compile(r"(?i)\b(?:latest|last|most\s+recent)\s+(?:fiscal\s+)?quarter")


def parse_question(question: str, issuers: Sequence[IssuerMention], kind: Kind | None = None) -> Request:
    """Read a question, given where it names issuers."""
    text = _cut_out(question, ((issuer.start, issuer.end) for issuer in issuers), _ISSUER)
    clause, formula = clauses.split_definition(clauses.asking_clause(text))
    clause = clauses.without_instructions(clause)
    periods = _periods(clause) or _periods(text)[-1:]
    is_range = len(named_years(clause)) > len(periods)
    clause = _cut_out(clause, ((mention.start, mention.end) for mention in find_periods(clause)), " ")
    first, *follow_ups = _FOLLOW_UP.split(clause)
    names = tuple(dict.fromkeys(issuer.name for issuer in issuers))
    percent = clauses.wants_percent(text)

    cues, items = _mask_items(first)
    goal = goals.goal_of(cues, issuers=len(names), periods=len(periods), percent=percent)
    if goal is Goal.VALUE and any(goals.asks_change(_mask_items(more)[0]) for more in follow_ups):
        goal = Goal.VALUE_AND_CHANGE
    breakdown = None
    if goal is Goal.VALUE and items and (parts := goals.breakdown_in(cues)):
        breakdown, goal, cues = parts
    metrics: tuple[Metric, ...] = ()
    if goal not in (Goal.EXPLAIN, Goal.OPINION):
        phrase = _metric_phrase(goals.without_goal(cues, goal), items)
        defined = {MetricReader.key(name): text for name, text in clauses.definitions(text)}
        defined |= {MetricReader.key(phrase): formula} if formula else {}
        reader = MetricReader(defined, max((period.fiscal_year or 0 for period in periods), default=None))
        metrics = _metrics(reader, phrase, follow_ups, percent=percent)

    premise = _premise(cues, items) if goal is Goal.EXPLAIN else None
    yes_no = kind is Kind.BOOLEAN or goals.is_yes_no(clause)
    quantitative = kind is Kind.NUMBER or (
        not yes_no and bool(_QUANTITY.search(clause) or any(term_of(m.name).item or items for m in metrics))
    )
    return Request(
        question=question,
        goal=goal,
        subject=" ".join(_MASKED_ISSUER.sub(" ", clause).split()),
        metrics=metrics,
        event=None if quantitative else event_in(first),
        premise=premise,
        breakdown=breakdown,
        issuers=names,
        periods=periods,
        is_range=is_range or (goal is Goal.AVERAGE and " between " in clause),
        years=goals.years_spanned(cues, goal),
        latest_quarter=bool(_LATEST_QUARTER.search(clause)),
        quantitative=quantitative,
        yes_no=yes_no,
        expects=goals.expected_sign(cues),
        kind=kind,
        scale=clauses.wanted_scale(text),
        decimals=clauses.wanted_decimals(text),
        currency=clauses.wanted_currency(text),
        skips_missing=clauses.skips_missing(text),
    )


def _cut_out(text: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + filler + text[end:]
    return text


def _periods(text: str) -> tuple[Period, ...]:
    """The periods named, oldest first. In "Q3 and Q4 of 2024", the year holds for both."""
    named = [mention.period for mention in find_periods(text)]
    years = [period.fiscal_year for period in named if period.fiscal_year]
    if years and any(not period.fiscal_year and period.quarter for period in named):
        named = [period for period in named if period.quarter]
    dated = {period if period.fiscal_year else replace(period, year=years[0]) for period in named if years}
    return tuple(sorted(dated, key=lambda period: (period.fiscal_year, period.quarter or 4, str(period.end))))


def _mask_items(clause: str) -> tuple[str, list[str]]:
    """Replace each line item with a placeholder, so that its words are not taken for grammar."""
    mentions = list(vocabulary().find(clause))
    items = [clause[mention.start : mention.end] for mention in mentions]
    return _cut_out(clause, ((mention.start, mention.end) for mention in mentions), "§"), items


def _metric_phrase(clause: str, items: Sequence[str]) -> str:
    for position in range(len(items)):
        clause = clause.replace("§", f"<{position}>", 1)
    if share := _WHAT_SHARE.search(clause):
        clause = f"{_bare(share['part'])} as a % of {_bare(share['whole'])}"
    clause = _bare(clause)
    clause = _EARN.sub("" if items else "net income", clause).strip()
    return re.sub(r"<(\d+)>", lambda match: items[int(match[1])] if int(match[1]) < len(items) else "", clause)


def _bare(clause: str) -> str:
    words = _GRAMMAR.sub(" ", _MASKED_ISSUER.sub(" ", clause))
    return _EDGES.sub("", " ".join(re.sub(r"[?!]|[,:;.](?=\s*$|\s+[,:;.])", " ", words).split()))


def _metrics(reader: MetricReader, phrase: str, follow_ups: Sequence[str], *, percent: bool) -> tuple[Metric, ...]:
    phrases = split_list(phrase)
    for follow_up in follow_ups:
        cues, items = _mask_items(follow_up)
        if re.search(SHARE_OF, cues, re.IGNORECASE) and items:
            phrases.append(f"{phrases[0]} as a % of {items[0]}")
        elif not goals.asks_change(cues):
            phrases.append(_metric_phrase(cues, items))
    try:
        return tuple(reader.metric(text, percent=percent) for text in phrases if _names_something(text))
    except UnreadableError:
        return ()


def _premise(cues: str, items: Sequence[str]) -> Metric | None:
    """The figure whose rise or fall is taken for granted in "why did revenue fall?"."""
    if not items or not goals.expected_sign(cues):
        return None
    metrics = _metrics(MetricReader(), _metric_phrase(goals.without_cause(cues), items), (), percent=False)
    return metrics[0] if len(metrics) == 1 else None


def _names_something(phrase: str) -> bool:
    term = term_of(phrase)
    return bool(term.item or term.words)
