"""Gives each figure of a sentence its period: named, shared, or counted from another."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.basis import Basis
from finrag_core.finance.number_words import number_in_words
from finrag_core.finance.periods import Period, PeriodMention
from finrag_core.finance.timing import closing_quarter, completed, order, plain, quarter_before, years_before
from finrag_core.mentions.clauses import LAST_YEARS, Clause, Link
from finrag_core.mentions.in_turn import Span, Turn
from finrag_core.mentions.mention import MARK, MarkedText
from finrag_core.text.words import terms_of

_OTHER_TIME = lexicon.pattern("other_time")
_RELATIVE = lexicon.pattern("relative_period")
_SAME_PERIOD = lexicon.pattern("same_period")
_BASE = lexicon.pattern("before_a_base_period")
_AT_THE_START = lexicon.pattern("before_a_periods_start")
_SUBORDINATE = lexicon.pattern("subordinate_clause")
_FROM = lexicon.pattern("before_a_starting_level")
_NEW_CLAUSE = lexicon.pattern("start_of_another_statement")
_TIME_WORD = lexicon.pattern("time_word")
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
    clauses: Sequence[Clause],
    turns: Mapping[int, Turn],
    bases: Sequence[Basis],
    contexts: Mapping[Basis, Period | None],
) -> list[Dating]:
    """Date each clause of a sentence. `contexts` holds the period that was under discussion on each basis."""
    datings = _named(marked, clauses, turns)
    _share_backward(clauses, bases, datings)
    if len(left_over := _periods(marked, *sentence)) == 1 and not any(dating.periods for dating in datings):
        # In "lent $1 billion to homebuyers in 2023", no figure's words reach the year.
        between = marked.words[clauses[0].end : sentence[1]].partition(MARK)[0]
        datings[0].periods = () if datings[0].comparative or _NEW_CLAUSE.search(between) else left_over
    own = [period for dating in datings if not dating.comparative for period in dating.periods]
    anchor = next((period for period in own if period.fiscal_year), None)
    running: tuple[Period, ...] = ()
    for at, (clause, dating, basis) in enumerate(zip(clauses, datings, bases, strict=True)):
        context = contexts[basis]
        dating.stated = not context or any(period.fiscal_year for period in (anchor, *dating.periods) if period)
        if dating.comparative:
            known = running or own[:1]
            base = completed(max(known, key=order), anchor or context) if known else context
            dating.is_of_another_time = bool(dating.periods or _RELATIVE.search(clause.time_words))
            dating.periods, dating.compared_with = _counted_back(clause, dating.periods, base, bool(known or at)), base
            if not dating.is_of_another_time and base and _is_a_whole_year(base) and _FROM.search(clause.before[-30:]):
                # A year's figure "rose from" the year before's. A quarter's may have risen from either of two.
                dating.periods, dating.stated = (years_before(base, 1),), False
        else:
            running = dating.periods or running
            periods = running or _under_discussion(clause, context)
            dating.periods = _distinct(completed(period, anchor or context) for period in periods)
            dating.stated = dating.stated and (bool(running) or not context)
    return datings


def is_base_period(text: str, found: PeriodMention) -> bool:
    """Whether a period is only what something is compared with, as in "higher than in 2023" and "since 2020"."""
    is_a_figures = text[found.end : found.end + 2] in ("'s", "’s")
    return not is_a_figures and bool(_BASE.search(text, max(found.start - 24, 0), found.start))


@lru_cache(maxsize=4096)
def times_in(text: str) -> frozenset[str]:
    """The ways in which a text says when, such as "last_year" and "to_date"."""
    return frozenset(str(found.lastgroup) for found in _TIME_WORD.finditer(text))


def _is_a_whole_year(period: Period) -> bool:
    return bool(period.fiscal_year) and (period.months == 12 or period == Period(period.year))


def _distinct(periods: Iterable[Period]) -> tuple[Period, ...]:
    return tuple({plain(period): period for period in periods}.values())


def _named(marked: MarkedText, clauses: Sequence[Clause], turns: Mapping[int, Turn]) -> list[Dating]:
    """What each clause's own words say. A figure's restatements, and the members of a list, are dated together."""
    datings: list[Dating] = []
    waiting: tuple[Period, ...] = ()
    for at, clause in enumerate(clauses):
        head, tail = clause.head, clause.tail
        earlier, leading = _periods(marked, head.left, head.pivot), _periods(marked, head.pivot, head.start)
        trailing = _periods(marked, clause.end, clause.right) or _periods(marked, tail.end, tail.right)
        comparative = not clause.direction and (
            head.link is Link.COMPARES or bool(_OTHER_TIME.search(clause.time_words))
        )
        dating = Dating(trailing or leading, comparative)
        if at in turns and turns[at].periods:
            dating = Dating(turns[at].periods)
        elif clause.before == LAST_YEARS:
            # A period after the brackets is that of the figure before them.
            datings[-1].periods, dating.periods = datings[-1].periods or dating.periods, ()
        elif head.link is not Link.COMPARES:
            dating.periods = dating.periods or (() if comparative else waiting)
        elif head is clauses[0]:
            # In "2025 revenue rose from $4 million", the year is that of the figure still to come.
            ordered = sorted(earlier, key=order)
            dating.periods, waiting = dating.periods or tuple(ordered[:-1][:1]), tuple(ordered[-1:])
        elif clause is head:
            datings[-1].periods = datings[-1].periods or earlier
        datings.append(dating)
    return datings


def _share_backward(clauses: Sequence[Clause], bases: Sequence[Basis], datings: Sequence[Dating]) -> None:
    """In "sales rose 8% and profit was $5 million in 2024", the year holds for both. In "$5, and $4 in 2023", not.

    Nor does the year of a plan or a limit hold for a result before it.
    """
    later: tuple[Period, ...] = ()
    is_another_figure = is_reported = False
    for clause, basis, dating in reversed(list(zip(clauses, bases, datings, strict=True))):
        if dating.comparative:
            continue
        if dating.periods:
            later, is_reported = dating.periods, basis.is_reported
            is_another_figure = bool(terms_of(clause.before)) and MARK not in clause.before
        elif (clause.direction or is_another_figure) and basis.is_reported is is_reported:
            dating.periods = later
        later = () if _SUBORDINATE.search(clause.before) else later


def _counted_back(clause: Clause, named: tuple[Period, ...], base: Period | None, compared: bool) -> tuple[Period, ...]:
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
    return named if relative["last"] and not compared else _shifted(relative, named, base)


def _shifted(relative: re.Match[str], named: tuple[Period, ...], base: Period) -> tuple[Period, ...]:
    if not relative["quarter"]:
        count = relative["years"] or "1"
        years = int(count if count.isdigit() else number_in_words(count))
        return tuple(years_before(completed(period, base), years) for period in named or (base,))
    is_a_quarter = base.months == 3 or (not base.months and (base.quarter or base.end))
    return (quarter_before(base),) if is_a_quarter else ()


def _under_discussion(clause: Clause, context: Period | None) -> tuple[Period, ...]:
    """The period of an earlier sentence or, for "the year", the whole of its year."""
    found = _THIS_PERIOD.search(clause.time_words)
    if not context or (found and found["quarter"] and not context.quarter and context.months != 3):
        return ()
    return (Period(context.fiscal_year, months=12),) if found and not found["quarter"] else (context,)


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
