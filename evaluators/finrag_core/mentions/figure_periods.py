"""Gives each figure of a sentence its period: named, shared, or counted from another."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.basis import Basis
from finrag_core.finance.number_words import number_in_words
from finrag_core.finance.periods import MONTHS, Period, PeriodMention
from finrag_core.finance.timing import (
    closing_quarter,
    completed,
    order,
    plain,
    quarter_before,
    year_to_date,
    years_before,
)
from finrag_core.mentions.figure_clauses import LAST_YEARS, ClauseLink, FigureClause
from finrag_core.mentions.in_turn import ListShare, Span
from finrag_core.mentions.mention import MARK, MarkedText
from finrag_core.text.words import terms_of

_OTHER_TIME = lexicon.pattern("other_time")
_BASE_IN_WORDS = lexicon.pattern("base_in_words")
_IN_BRACKETS = lexicon.pattern("earlier_in_brackets")
_RELATIVE = lexicon.pattern("relative_period")
_SAME_PERIOD = lexicon.pattern("same_period")
_BASE = lexicon.pattern("before_a_base_period")
_EVENT = lexicon.pattern("before_the_day_of_an_event")
_MONTH_OF_AN_EVENT = lexicon.pattern("month_of_an_event")
_SHORT_YEAR = lexicon.pattern("short_year")
_THIS_YEAR = lexicon.pattern("this_year")
_DATELINE = lexicon.pattern("dateline")
_YEAR = lexicon.pattern("year")
_DESCRIBES = lexicon.pattern("year_that_describes")
_AT_THE_START = lexicon.pattern("before_a_periods_start")
_SUBORDINATE = lexicon.pattern("subordinate_clause")
_FROM = lexicon.pattern("before_a_starting_level")
_IN_THE_PAST = lexicon.pattern("opening_in_the_past")
_PRESENT = lexicon.pattern("back_to_the_present")
_NEW_CLAUSE = lexicon.pattern("start_of_another_statement")
_MONTH = lexicon.compiled(rf"\b{lexicon.fragment('month')}\b")
_TIME_WORD = lexicon.pattern("time_word")
_OF_THAT = lexicon.pattern("part_of_the_last_figure")
_THIS_PERIOD = lexicon.pattern("this_period")


@dataclass(slots=True)
class Dating:
    """The periods of one figure. A `comparative` figure is one that another is compared with."""

    periods: tuple[Period, ...] = ()
    comparative: bool = False
    stated: bool = True
    """False if the year comes from an earlier sentence, which makes it less sure."""
    compared_with: Period | None = None
    """The period of that other figure."""
    is_of_another_time: bool = False
    """Whether words give it another period, as "in 2023" and "a year earlier" do and a bare "from" does not."""


def date_clauses(
    marked: MarkedText,
    sentence: Span,
    clauses: Sequence[FigureClause],
    turns: Mapping[int, ListShare],
    bases: Sequence[Basis],
    contexts: Mapping[Basis, Period | None],
) -> list[Dating]:
    """Date each clause of a sentence. `contexts` holds the period that was under discussion on each basis."""
    datings = _named(marked, clauses, turns)
    _share_backward(marked.words, clauses, bases, datings)
    if len(left_over := _periods(marked, *sentence)) == 1 and not any(dating.periods for dating in datings):
        # In "lent $1 billion to homebuyers in 2023", no figure's words reach the year.
        between = marked.words[clauses[0].end : sentence[1]].partition(MARK)[0]
        datings[0].periods = () if datings[0].comparative or _NEW_CLAUSE.search(between) else left_over
    own = [period for dating in datings if not dating.comparative for period in dating.periods]
    compared = [period for dating in datings if dating.comparative for period in dating.periods]
    anchors = {ahead: _anchor(datings, bases, ahead) for ahead in {basis.looks_ahead for basis in bases}}
    running: tuple[Period, ...] = ()
    part: str | None = None
    for at, (clause, dating, basis) in enumerate(zip(clauses, datings, bases, strict=True)):
        context, anchor = contexts[basis], anchors[basis.looks_ahead]
        if basis.is_reported and context and not own and plain(context) in map(plain, compared):
            context = None  # A figure is not of the period that it is compared with.
        dating.stated = not context or any(period.fiscal_year for period in (anchor, *dating.periods) if period)
        if dating.comparative:
            known = running or (datings[0].periods if at and part else own[:1])
            base = completed(max(known, key=order), anchor or context) if known else context
            dating.is_of_another_time = bool(dating.periods or _RELATIVE.search(clause.time_words))
            dating.periods, dating.compared_with = _counted_back(clause, dating.periods, base, bool(known or at)), base
            if not dating.is_of_another_time and base and _is_a_whole_year(base) and _FROM.search(clause.before[-30:]):
                # A year's figure "rose from" the year before's. A quarter's may have risen from either of two.
                dating.periods, dating.stated = (years_before(base, 1),), False
        elif not dating.periods and at and _stays_in_the_past(marked, clauses[0], datings[0], clause):
            datings[at] = replace(datings[0])
        else:
            running = dating.periods or running
            part = None if dating.periods else clause.part_of_the_year or part
            if part:
                periods = _part_of(part, completed(running[0], context) if running else context)
            else:
                periods = running or ((context,) if context else ())
            dating.periods = _distinct(completed(period, anchor or context) for period in _narrowed(periods))
            dating.stated = dating.stated and (bool(running) or not context)
    return datings


def is_base_period(text: str, found: PeriodMention) -> bool:
    """Whether a period is only what something is compared with, as in "higher than in 2023" and "since 2020"."""
    is_a_figures = text[found.end : found.end + 2] in ("'s", "’s")
    return not is_a_figures and bool(_BASE.search(text, max(found.start - 24, 0), found.start))


def is_in_passing(sentence: MarkedText, found: PeriodMention, has_figures: bool) -> bool:
    """Whether a period is that of a comparison, an event or a dateline, and so not what the text goes on about."""
    text, period = sentence.text, found.period
    is_prose, before = text.endswith("."), text[max(found.start - 60, 0) : found.start]
    if is_base_period(text, found) or _EVENT.search(before) or period.months == 1 or (period.months or 0) > 12:
        return True
    if is_prose and _YEAR.fullmatch(text, found.start, found.end):
        return not has_figures and bool(_DESCRIBES.search(text, max(found.start - 20, 0), found.end + 12))
    if _SHORT_YEAR.fullmatch(text, found.start, found.end):
        return True
    if is_prose and _MONTH_OF_AN_EVENT.fullmatch(text, found.start, found.end):
        return not before.endswith("In ")
    dateline = _DATELINE.match(sentence.words) if period.end else None
    return bool(dateline and found.end <= dateline.end())


@lru_cache(maxsize=4096)
def times_in(text: str) -> frozenset[str]:
    """The ways in which a text says when, such as "last_year" and "to_date"."""
    return frozenset(str(found.lastgroup) for found in _TIME_WORD.finditer(text))


def _stays_in_the_past(marked: MarkedText, first: FigureClause, dating: Dating, clause: FigureClause) -> bool:
    """As the second figure of "Last year, we borrowed $5 million and repaid $2 million" does."""
    return bool(
        dating.comparative
        and first.link is ClauseLink.NONE
        and _IN_THE_PAST.match(first.before.rpartition(",")[0])
        and not _PRESENT.search(marked.words, first.end, clause.right)
    )


def _anchor(datings: Sequence[Dating], bases: Sequence[Basis], looks_ahead: bool) -> Period | None:
    """The first period of a sentence that has a year. That of a target does not complete a result's."""
    told = (one for one, basis in zip(datings, bases, strict=True) if looks_ahead or not basis.looks_ahead)
    return next((period for one in told if not one.comparative for period in one.periods if period.fiscal_year), None)


def months_in(text: str) -> frozenset[int]:
    """The months that a text names, with or without a year."""
    return frozenset(MONTHS.index(found[0][:3].lower()) + 1 for found in _MONTH.finditer(text) if found[0][0].isupper())


def _is_a_whole_year(period: Period) -> bool:
    return bool(period.fiscal_year) and (period.months == 12 or period == Period(period.year))


def _narrowed(periods: tuple[Period, ...]) -> tuple[Period, ...]:
    """In "Q3 revenue in FY2025", the year only says which third quarter."""
    parts = [period for period in periods if period.months == 3 and not period.fiscal_year]
    years = [period for period in periods if _is_a_whole_year(period)]
    return (completed(parts[0], years[0]),) if len(periods) == 2 and parts and years else periods


def _distinct(periods: Iterable[Period]) -> tuple[Period, ...]:
    return tuple({plain(period): period for period in periods}.values())


def _named(marked: MarkedText, clauses: Sequence[FigureClause], turns: Mapping[int, ListShare]) -> list[Dating]:
    """What each clause's own words say. A figure's restatements, and the members of a list, are dated together."""
    datings: list[Dating] = []
    waiting: tuple[Period, ...] = ()
    for at, clause in enumerate(clauses):
        head, tail = clause.head, clause.tail
        earlier, leading = _periods(marked, head.left, head.pivot), _periods(marked, head.pivot, head.start)
        last = clause if clause is tail or _THIS_PERIOD.search(clause.after) or _RELATIVE.search(clause.after) else tail
        trailing = _periods(marked, clause.end, clause.right) or _periods(marked, last.end, last.right)
        is_past = _IN_THE_PAST.match(head.before) if clause.direction else _is_of_another_time(clause.time_words)
        comparative = clause.is_compared or bool(is_past)
        dating = Dating(trailing or leading, comparative)
        if at in turns and turns[at].periods:
            dating = Dating(turns[at].periods, turns[at].comparative)
        elif at and (clause.before == LAST_YEARS or (leading and _IN_BRACKETS.search(clause.before))):
            # A period after the brackets is that of the figure before them.
            datings[-1].periods, dating.periods = datings[-1].periods or trailing, leading
        elif head.link is not ClauseLink.COMPARES:
            dating.periods = dating.periods or (() if comparative else waiting)
        elif head is clauses[0]:
            # In "2025 revenue rose from $4 million", the year is that of the figure still to come.
            ordered = sorted(earlier, key=order)
            dating.periods, waiting = dating.periods or tuple(ordered[:-1][:1]), tuple(ordered[-1:])
        elif clause is head:
            datings[-1].periods = datings[-1].periods or earlier
        datings.append(dating)
    return datings


def _is_of_another_time(words: str) -> bool:
    """ "A year ago it was $4" is, and "$5, softer than a year ago" is not."""
    return bool(_OTHER_TIME.search(words) and _OTHER_TIME.search(_BASE_IN_WORDS.sub("", words)))


def _share_backward(
    words: str, clauses: Sequence[FigureClause], bases: Sequence[Basis], datings: Sequence[Dating]
) -> None:
    """In "sales rose 8% and profit was $5 million in 2024", the year holds for both. In "$5, and $4 in 2023", not.

    Nor does the year of a plan or a limit hold for a result before it.
    """
    later: tuple[Period, ...] = ()
    is_another_figure = is_reported = False
    for at in reversed(range(len(clauses))):
        clause, basis, dating = clauses[at], bases[at], datings[at]
        is_of_the_last = (
            at and datings[at - 1].periods and not datings[at - 1].comparative and not terms_of(clause.before)
        )
        if dating.comparative or (is_of_the_last and not dating.periods):
            continue
        if dating.periods:
            later, is_reported = () if _OF_THAT.match(clause.after) else dating.periods, basis.is_reported
            is_another_figure = _names_another(clause) and MARK not in clause.before
        elif clause.part_of_the_year or _THIS_YEAR.search(clause.time_words):
            later = ()
        elif (clause.direction or is_another_figure) and basis.is_reported is is_reported:
            dating.periods = later
        later = () if at and _SUBORDINATE.search(words, clauses[at - 1].end, clause.start) else later


def _names_another(clause: FigureClause) -> bool:
    """As "and profit was $5" and "and $5 for equipment" do."""
    return bool(terms_of(clause.before) or (clause.before.lstrip().startswith("and ") and terms_of(clause.after)))


def _counted_back(
    clause: FigureClause, named: tuple[Period, ...], base: Period | None, compared: bool
) -> tuple[Period, ...]:
    """The period of a figure that another, of the period `base`, is compared with."""
    if not base or not (year := base.fiscal_year):
        return named
    if len(named) == 1 and named[0].year and _SAME_PERIOD.search(clause.time_words):
        return (years_before(base, year - named[0].year),)
    if any(period.fiscal_year for period in named):
        return named
    if not (relative := _RELATIVE.search(clause.time_words)):
        # "Against the fourth quarter" means the last one.
        later = (closing_quarter(base) or 4) < (named[0].quarter or 0) if named else False
        return tuple(years_before(completed(period, base), later) for period in named)
    # On a call about the year just ended, "last year" may be that one.
    return named if relative["last"] and not compared else shifted(relative, named, base)


def shifted(relative: re.Match[str], named: tuple[Period, ...], base: Period) -> tuple[Period, ...]:
    """The periods that words such as "a year earlier" mean, seen from `base`."""
    if not relative["quarter"]:
        count = relative["years"] or "1"
        years = int(count if count.isdigit() else number_in_words(count))
        return tuple(years_before(completed(period, base), years) for period in named or (base,))
    is_a_quarter = base.months == 3 or (not base.months and (base.quarter or base.end))
    return (quarter_before(base),) if is_a_quarter else ()


def _part_of(part: str, period: Period | None) -> tuple[Period, ...]:
    """What "the quarter", "the half", "the year" or "year to date" means while a period is under discussion."""
    if not period:
        return (Period(months=12),) if part == "year" else ()
    if part == "year":
        return (period if period.months == 12 else Period(period.fiscal_year, months=12),)
    if period.months in {"quarter": (3,), "half": (6,), "to_date": (6, 9)}[part]:
        return (period,)
    if not period.quarter or (part == "half" and period.quarter != 2):
        return ()
    return (Period(period.year, period.quarter, 3) if part == "quarter" else year_to_date(period),)


def _periods(marked: MarkedText, start: int, end: int) -> tuple[Period, ...]:
    return tuple(period for found in marked.periods_between(start, end) for period in _dated_by(marked.text, found))


def _dated_by(text: str, found: PeriodMention) -> tuple[Period, ...]:
    """The periods that a mention gives a figure: none for "than in 2023", and two for "at the start of 2023"."""
    period = found.period
    if is_base_period(text, found):
        return ()
    if period.year and not period.quarter and _AT_THE_START.search(text, max(found.start - 24, 0), found.start):
        return period, Period(period.year - 1)
    return (period,)
