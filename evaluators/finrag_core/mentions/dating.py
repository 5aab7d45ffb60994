"""Gives each figure of a sentence its period: named, shared, or counted back from another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.periods import Period, PeriodMention
from finrag_core.finance.timing import closing_quarter, order, quarter_before, years_before
from finrag_core.mentions.clauses import Clause
from finrag_core.mentions.in_turn import Turn
from finrag_core.mentions.mention import MarkedText
from finrag_core.text.words import terms_of

_COMPARED = lexicon.pattern("before_a_compared_figure")
_OTHER_TIME = lexicon.pattern("other_time")
_RELATIVE = lexicon.pattern("relative_period")
_BASE = lexicon.pattern("before_a_base_period")
_AT_THE_START = lexicon.pattern("before_a_periods_start")
_THIS_PERIOD = lexicon.pattern("this_period")


@dataclass(slots=True)
class Dating:
    """The periods of one figure. A `comparative` figure is one that another is compared with.

    `stated` is false where they come from an earlier sentence. `compared_with` is the period of that other figure.
    """

    periods: tuple[Period, ...] = ()
    comparative: bool = False
    stated: bool = True
    compared_with: Period | None = None
    is_of_another_time: bool = False
    """Whether its own words give it another period, as "in 2023" and "a year earlier" do and a bare "from" does not."""


def date_clauses(
    marked: MarkedText,
    clauses: Sequence[Clause],
    turns: Mapping[int, Turn],
    changes: Sequence[bool],
    contexts: Sequence[Period | None],
) -> list[Dating]:
    """Date each clause. `changes` marks the sizes of changes, and `contexts` are the periods under discussion."""
    datings = _named(marked, clauses, turns, changes)
    _share_backward(clauses, datings, changes)
    anchor = next((one.periods for one in datings if one.periods and not one.comparative), ())
    running: tuple[Period, ...] = ()
    for clause, dating, change, context in zip(clauses, datings, changes, contexts, strict=True):
        if dating.comparative:
            known = running or anchor
            dating.is_of_another_time = bool(
                dating.periods or _RELATIVE.search(f"{clause.before[-60:]} {clause.after}")
            )
            base = completed(max(known, key=order), context) if known else context
            dating.periods = _counted_back(
                clause, dating.periods, base, compared=bool(known) or clause is not clauses[0]
            )
            dating.compared_with, dating.stated = (
                base,
                bool(known and known[-1].fiscal_year) or not context or _has_year(marked, clause),
            )
            continue
        running = dating.periods or running
        context = next((period for period in anchor if period.fiscal_year), context)
        periods = running or _under_discussion(clause, context if not anchor or change else contexts[0])
        dating.stated = not context or any(period.fiscal_year for period in (*running, *anchor))
        dating.periods = tuple(completed(period, context) for period in periods)
    return datings


def completed(period: Period, context: Period | None) -> Period:
    """Give "the third quarter" or "the full year" the year under discussion."""
    if period.fiscal_year or not context:
        return period
    if not period.quarter and context.end and period.months != 12:
        return replace(context, months=period.months)
    return replace(period, year=context.fiscal_year)


def _named(
    marked: MarkedText, clauses: Sequence[Clause], turns: Mapping[int, Turn], changes: Sequence[bool]
) -> list[Dating]:
    """What each clause's own words say."""
    datings: list[Dating] = []
    waiting: tuple[Period, ...] = ()
    for at, clause in enumerate(clauses):
        leading = _periods(marked, clause.left, clause.start)
        trailing = _periods(marked, clause.end, clause.right)
        may_compare = (at or leading or clause.before.endswith("from ")) and not clause.restates
        compared = (
            _COMPARED.search(marked.words, max(clause.left, clause.start - 80), clause.start) if may_compare else None
        )
        if compared and at:
            # The periods before "compared with" are still the last figure's.
            datings[-1].periods = datings[-1].periods or _periods(marked, clause.left, compared.start())
            leading = _periods(marked, compared.start(), clause.start)
        other_time = bool(_OTHER_TIME.search(f"{clause.before[-60:]} {clause.after}")) and not changes[at]
        dating = Dating(trailing or leading, bool(compared and not changes[at]) or other_time)
        if (turn := turns.get(at)) and turn.periods:
            dating = Dating(turn.periods)
        elif turn and at - 1 in turns:
            dating = replace(datings[-1], periods=trailing or datings[-1].periods)
        elif clause.restates:
            dating = Dating(trailing or datings[-1].periods, datings[-1].comparative or other_time)
        elif compared and not at and not trailing:
            # In "2025 revenue rose from $4 million", the year is that of the figure still to come.
            ordered = sorted(leading, key=order)
            dating.periods, waiting = tuple(ordered[:-1][:1]), tuple(ordered[-1:])
        elif not dating.comparative:
            dating.periods, waiting = dating.periods or waiting, ()
        if clause.restates and not datings[-1].periods and trailing:
            datings[-1].periods = trailing
        if clause.restates and other_time:
            datings[-1].comparative, clauses[at - 1].after = (
                True,
                f"{clauses[at - 1].after} ; {_relative_words(clause)}",
            )
        datings.append(dating)
    return datings


def _relative_words(clause: Clause) -> str:
    found = _RELATIVE.search(clause.after)
    return found[0] if found else ""


def _share_backward(clauses: Sequence[Clause], datings: Sequence[Dating], changes: Sequence[bool]) -> None:
    """In "sales rose 8% and profit was $5 million in 2024", the year holds for both. In "$5, and $4 in 2023", not."""
    later: Dating | None = None
    is_another_figure = False
    for clause, dating, change in reversed(list(zip(clauses, datings, changes, strict=True))):
        if dating.comparative:
            continue
        if dating.periods:
            later, is_another_figure = dating, bool(terms_of(clause.before)) and "\0" not in clause.before
        elif later and (change or is_another_figure):
            dating.periods = later.periods


def _counted_back(clause: Clause, named: tuple[Period, ...], base: Period | None, compared: bool) -> tuple[Period, ...]:
    """The period of a figure that another, of the period `base`, is compared with."""
    if not base or not base.fiscal_year or any(period.fiscal_year for period in named):
        return named
    relative = _RELATIVE.search(clause.after) or _RELATIVE.search(clause.before[-60:])
    if relative and relative["last"] and not compared:
        return named  # On a call about the year just ended, "last year" may be that one.
    if relative and relative["quarter"]:
        is_a_quarter = base.months == 3 or (not base.months and (base.quarter or base.end))
        return (quarter_before(base),) if is_a_quarter else ()
    years = (2 if relative["two"] else 1) if relative else 0
    if not named:
        return (years_before(base, years),) if years else ()
    if not years and named[0].quarter:
        years = int(named[0].quarter > (closing_quarter(base) or 4))
    return tuple(years_before(completed(period, base), years) for period in named)


def _under_discussion(clause: Clause, context: Period | None) -> tuple[Period, ...]:
    """The period of an earlier sentence or, for "the year", the whole of its year."""
    if not context:
        return ()
    found = _THIS_PERIOD.search(f"{clause.before} {clause.after}")
    if found and found["quarter"] and not context.quarter and context.months != 3:
        return ()
    return (Period(context.fiscal_year, months=12),) if found and found["year"] else (context,)


def _has_year(marked: MarkedText, clause: Clause) -> bool:
    return any(period.fiscal_year for period in _periods(marked, clause.left, clause.right))


def _periods(marked: MarkedText, start: int, end: int) -> tuple[Period, ...]:
    return tuple(period for found in marked.periods_between(start, end) for period in _dated_by(marked.text, found))


def _dated_by(text: str, found: PeriodMention) -> tuple[Period, ...]:
    """None in "higher than in 2023". The start of a year is the end of the last."""
    period, before = found.period, text[max(found.start - 24, 0) : found.start]
    if is_base_period(text, found):
        return ()
    if period.year and not period.quarter and _AT_THE_START.search(before):
        return period, Period(period.year - 1)
    return (period,)


def is_base_period(text: str, found: PeriodMention) -> bool:
    """Whether a period is only what something is compared with, as in "higher than in 2023" and "since 2020"."""
    is_a_figures = text[found.end : found.end + 2] in ("'s", "’s")
    return not is_a_figures and bool(_BASE.search(text, max(found.start - 24, 0), found.start))
