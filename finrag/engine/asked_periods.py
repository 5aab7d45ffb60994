"""The periods that a question names, and those that "last quarter", "Q1" or "LTM" stand for at one issuer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from finrag.filings.model import DocumentType
from finrag.index import IndexedFiling
from finrag_core import lexicon
from finrag_core.finance import timing
from finrag_core.finance.periods import Period, PeriodMention, named_years
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.questions import dated, periods_asked
from finrag_core.text.places import cut_out

_QUARTER = re.compile(r"(?i)\s*\bquarter(?:ly)?\b")
_YEAR_BEFORE = lexicon.compiled(
    rf"(?i)\b(?:the\s+)?(?:year\s+(?:before|prior\s+to)|(?:going|heading|coming)\s+into|entering)\s+(?:FY\s?|fiscal\s+)?({lexicon.fragment('year')})\b"
)
_SHORTHAND = (
    (re.compile(r"(?i)\b(Q[1-4]|[1-4]Q|H[12]|[12]H)\s(\d\d)\b(?![.,]\d|%|-)"), r"\1'\2"),
    (re.compile(rf"(?i)\b(?:FYE|YE)\s+(?={lexicon.fragment('month')})"), "year ended "),
    (re.compile(r"(?i)\bend-(?=\d{4}|[a-z]+ \d{4})"), "the end of "),
    (re.compile(r"(?i)\b(?:the\s+)?first\s+three\s+quarters"), "nine months"),
    (re.compile(r"(?i)\bmid[\s-](?:year\s+)?(?=20\d\d)"), "June 30, "),
)
_BEFORE_A_DUE_DATE = lexicon.compiled(rf"{lexicon.fragment('falling_due')}(?:\s+(?:in|for|during))?\s+$")
_DUE_DATE = lexicon.compiled(rf"\s+(?:\w+\s+){{0,2}}(?:{lexicon.fragment('falling_due')}|notes|bonds|converts)\b")
_COMPARED_WITH = re.compile(r"(?i)\b(?:vs\.?|versus|than|from|over|against|compared\s+(?:to|with))\s+$")


class Recent(StrEnum):
    """A period that is counted from an issuer's latest filing. Each is named for its pattern in the lexicon."""

    TRAILING_YEAR = "trailing_year"
    YEAR_SO_FAR = "the_year_so_far"
    QUARTER = "the_last_quarter"
    YEAR = "the_last_year"


@dataclass(frozen=True, slots=True)
class When:
    """What a question says of time. With nothing said, the latest figure is meant."""

    periods: tuple[Period, ...] = ()
    """The oldest first. "Q1" has no year."""
    recent: Recent | None = None
    since: bool = False
    """Whether the periods run on to the latest."""
    is_range: bool = False
    """Whether the years between the first period and the last are meant too."""

    def __bool__(self) -> bool:
        return bool(self.periods or self.recent)

    def at(self, reported: Sequence[Period]) -> tuple[Period, ...]:
        """The periods in full, given those of an issuer's filings."""
        known = sorted((one for one in reported if one.year), key=lambda one: (one.year, one.quarter or 4))
        if not known:
            return self.periods
        periods = [_in_its_latest_year(period, known) for period in self.periods]
        if self.recent in (Recent.TRAILING_YEAR, Recent.YEAR_SO_FAR):
            ends = [_last_within(period, known) for period in periods] or known[-1:]
            return tuple(map(_trailing_year if self.recent is Recent.TRAILING_YEAR else _year_so_far, ends))
        if self.recent is Recent.YEAR and not periods:
            return (Period((known[-1].year or 0) - ((known[-1].quarter or 4) < 4)),)
        if self.since or (self.recent and not periods):
            periods += filter(None, [timing.latest(known, quarter=self.recent is Recent.QUARTER)])
        return tuple(dict.fromkeys(periods))


def take_time(clause: str) -> tuple[When, str]:
    """What a clause says of time, and its other words. The year in which something falls due stays among those."""
    clause = _YEAR_BEFORE.sub(lambda match: f"FY{int(match[1]) - 1}", clause)
    for pattern, spelt_out in _SHORTHAND:
        clause = pattern.sub(spelt_out, clause)
    recent = None
    for kind in Recent:
        if found := lexicon.pattern(kind).search(clause):
            is_compared = _COMPARED_WITH.search(clause, 0, found.start()) and kind in (Recent.YEAR, Recent.QUARTER)
            instead = "" if not is_compared else "the prior year" if kind is Recent.YEAR else "the prior quarter"
            recent, clause = recent or (None if is_compared else kind), clause.replace(found[0], instead)
    mentions = period_mentions(clause)
    periods, rest = periods_asked(mentions), cut_out(clause, mentions)
    if any(period.months == 3 for period in periods):
        rest = re.sub(rf"{lexicon.fragment('month')}(?=\s+quarter)", "", rest)
        rest = _QUARTER.sub("", lexicon.pattern("quarter_on_quarter").sub("QoQ", rest))
    since = any(clause[: one.start].lower().endswith("since ") for one in mentions)
    is_range = since or (len(periods) > 1 and len(named_years(clause)) > len(periods))
    return When(periods, recent, since, is_range), re.sub(r"(?i)\bsince\b", "", rest) if since else rest


def period_mentions(clause: str) -> list[PeriodMention]:
    marked = MarkedText(clause)
    undated = (one for one in marked.periods_between(0, len(clause)) if one.period.months in (3, 6, 9))
    return [
        one
        for one in dated(marked) or undated
        if not _BEFORE_A_DUE_DATE.search(clause, 0, one.start)
        and not (one.period == Period(one.period.year) and _DUE_DATE.match(clause, one.end))
    ]


def parts_of(period: Period) -> list[Period]:
    """The periods that reports do print, of which the last is taken from the others to give this one."""
    if period.year and period.months == 12 and (period.quarter or 4) < 4:
        so_far = timing.year_to_date(period)
        return [Period(period.year - 1), so_far, timing.years_before(so_far, 1)]
    return [timing.year_to_date(period, back) for back in (0, 1)] if timing.is_later_quarter(period) else []


def period_name(period: Period) -> str:
    if period.end and period.months == 12 and (period.quarter or 4) < 4:
        return f"the twelve months ended {period.end:%B} {period.end.day}, {period.end.year}"
    if period.end and not period.year and (period.months or 1) == 1:
        return f"{period.end:%B} {period.end.year}"
    if period.year and period.months in (6, 9):
        return f"the first {'six' if period.months == 6 else 'nine'} months of FY{period.year}"
    return str(period)


def reported_in(filings: Iterable[IndexedFiling]) -> list[Period]:
    """The periods of some filings. A current report has none."""
    every = (filing.metadata for filing in filings if filing.metadata.document_type is not DocumentType.CURRENT_REPORT)
    return [Period(one.fiscal_year, one.fiscal_quarter, end=one.period_end) for one in every]


def _in_its_latest_year(period: Period, known: Sequence[Period]) -> Period:
    """ "Q1" is the last first quarter that has ended, whether or not a filing prints it."""
    if period.fiscal_year:
        return period
    last = known[-1]
    quarter = timing.closing_quarter(period) or last.quarter or 4
    return replace(period, year=(last.year or 0) - (quarter > (last.quarter or 4)), quarter=quarter)


def _last_within(period: Period, known: Sequence[Period]) -> Period:
    """The filing that closes a period or, for a year under way, its latest."""
    asked = replace(period, months=None)
    within = (one for one in reversed(known) if not replace(one, quarter=one.quarter or 4).conflicts(asked))
    return next(within, period)


def _year_so_far(end: Period) -> Period:
    return timing.year_to_date(end) if end.year else end


def _trailing_year(end: Period) -> Period:
    return timing.plain(Period(end.year)) if end.year and (end.quarter or 4) == 4 else replace(end, months=12)
