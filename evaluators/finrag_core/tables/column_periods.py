"""Periods of a table's columns and rows, and the words that make each one say its period in full."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.period_clues import Clues, day_in, find_clues
from finrag_core.finance.periods import Period, find_periods, parse_period, read_clues, without_periods
from finrag_core.finance.units import is_caption
from finrag_core.tables.period_kinds import (
    lists_balances,
    looks_ahead,
    with_vintages,
)
from finrag_core.tables.roll_forwards import period_after, period_before, period_between
from finrag_core.tables.row_outline import OutlineRow, is_total
from finrag_core.tables.undated_columns import all_dated, date_other_columns, is_change

__all__ = ["cell_period", "date_table", "is_change", "is_closing_balance", "is_opening_balance", "names_day"]

_BALANCE = lexicon.pattern("balance_label")
_DATED_EVENT = lexicon.pattern("dated_event")
_AS_OF = lexicon.pattern("as_of_a_day")
_OVER_TIME = lexicon.pattern("flow_statement_title")
_FOOTNOTE = lexicon.pattern("aside_to_a_period")
_BALANCE_SHEET = lexicon.pattern("balance_sheet_title")
_OPENING = lexicon.pattern("opening_balance")
_CLOSING = lexicon.pattern("closing_balance")
_FLOW_FROM_BALANCE = lexicon.pattern("flow_from_a_balance")
_ENTITY = lexicon.pattern("reporting_entity")
_VALUE_AT = lexicon.pattern("value_at_a_day")
_SLASHED_DATE = re.compile(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
_LETTER = re.compile(r"[a-z]")
_CAPTION = re.compile(r"\(.*\)")
_LEADING_YEAR = lexicon.pattern("leading_year")
_DURING = lexicon.pattern("during_a_year")
_IN_TURN = lexicon.pattern("column_by_column")
_DIGIT = re.compile(r"\d")


def is_opening_balance(label: str) -> bool:
    """Whether a row gives the balance with which its column's period began."""
    return bool(_OPENING.search(label)) and not _FLOW_FROM_BALANCE.search(label) and not _label_period(label)


def is_closing_balance(label: str) -> bool:
    return bool(_CLOSING.search(label)) and not _FLOW_FROM_BALANCE.search(label)


def names_day(text: str) -> bool:
    return any(clues.day or clues.end for clues, _, _ in find_clues(text))


def cell_period(heading: str, label: str, parents: Sequence[str]) -> Period | None:
    """A dated balance has its own period. Otherwise the column's counts, or the row's where the column has none."""
    column = parse_period(heading)
    own = _label_period(label)
    if own and own.end and not own.months and _BALANCE.match(label):
        return own
    if column and column.fiscal_year:
        return column
    texts = [text for text in (label, *reversed(parents)) if _label_period(text)]
    for count in range(1, len(texts) + 1):
        period = parse_period(" ".join((heading, *texts[:count]))) or parse_period(texts[count - 1])
        if period and period.fiscal_year:
            return period
    return column or own


def date_table(
    headings: Sequence[str], lines: Sequence[OutlineRow], context: str, setting: Setting
) -> tuple[list[str], list[OutlineRow]]:
    """Reword headings and labels so that each cell's period can be read from its own row and column alone.

    `context` is the text above the table, which may give the day and duration that bare years lack.
    """
    headings = _in_one_order(headings)
    marked = with_vintages(headings)
    hints = _hints(context) if marked == list(headings) else Clues(closing=True)
    headings = _with_year(marked, context, setting)
    if any(is_opening_balance(line.label) for line in lines):
        last = read_clues(lines[-1].label) if is_closing_balance(lines[-1].label) else None
        hints = replace(hints, implied=12, closing=False, day=hints.day or (last.day if last else None))
    elif not hints.months and not hints.implied and lists_balances(context.partition("\n")[0], lines):
        hints = replace(hints, closing=True)
    clues = [read_clues(heading) for heading in headings]
    if any(clue and (clue.year or clue.end) for clue in clues):
        dated = [text if is_change(text) else _in_full(text, hints, setting) for text in headings]
        return date_other_columns(dated, _stated_day(context, setting), setting), list(lines)
    if _is_schedule(lines, setting, hints):
        return all_dated(headings, _stated_period(context, setting) or setting.closing), list(lines)
    if not setting.reported and (day := _day_before_years(lines, context)):
        undated = (replace(line, parents=(day.heading(), *line.parents)) for line in lines)
        return list(headings), [line if _has_year(line) else other for line, other in zip(lines, undated, strict=True)]
    if any(clue != Clues() for clue in clues) and any(map(_has_year, lines)):
        return list(headings), list(lines)
    if day := _day_of_bridge(lines):
        return all_dated(headings, setting.resolve(day)), list(lines)
    if any(map(_has_year, lines)):
        return list(headings), _date_movements([_line_in_full(line, hints, setting) for line in lines], setting)
    period = _stated_period(context, setting, hints.closing)
    if not period and not names_day(context) and looks_ahead(context, headings, lines):
        period = setting.closing
    return all_dated(headings, period), list(lines)


def _in_one_order(headings: Sequence[str]) -> Sequence[str]:
    """If one date shows that the day comes first, write them all with points, which are always read so."""
    if any(int(found[1]) > 12 for heading in headings for found in _SLASHED_DATE.finditer(heading)):
        return [_SLASHED_DATE.sub(r"\1.\2.\3", heading) for heading in headings]
    return headings


@lru_cache(maxsize=8192)
def _label_period(label: str) -> Period | None:
    """The period of a label that is one ("2023"), or ends in one ("Balance at June 30, 2023")."""
    if not (period := parse_period(label)):
        return None
    rest = _FOOTNOTE.sub("", without_periods(label)).strip()
    if not rest or is_caption(rest):
        return period
    return period if period.end and not _DIGIT.search(rest) and not _DATED_EVENT.search(rest) else None


def _has_year(line: OutlineRow) -> bool:
    return any((period := _label_period(text)) and period.fiscal_year for text in (line.label, *line.parents))


def _hints(context: str) -> Clues:
    """The duration and the day of the year on which the text above a table agrees."""
    found = [clues for clues, _, _ in find_clues(context)]
    durations = {months for clues in found if (months := clues.months or clues.implied)}
    days = {(clues.end.month, clues.end.day) if clues.end else clues.day for clues in found} - {None}
    quarters = {clues.quarter for clues in found} - {None}
    if _BALANCE_SHEET.fullmatch(context.partition("\n")[0]):
        return Clues(day=days.pop() if len(days) == 1 else None, closing=True)
    over_time = bool(_OVER_TIME.search(context))
    only_day = names_day(context) and not _LETTER.search(_CAPTION.sub("", without_periods(context)))
    return Clues(
        months=min(durations) if len(durations) == 1 else None,
        day=days.pop() if len(days) == 1 else None,
        quarter=quarters.pop() if len(quarters) == 1 and len(durations) == 1 else None,
        closing=not durations and (only_day or bool(_AS_OF.search(context))),
        implied=12 if not durations and over_time else None,
    )


def _in_full(text: str, hints: Clues, setting: Setting) -> str:
    clues, printed = read_clues(text), parse_period(text)
    if not clues or not printed or not printed.fiscal_year:
        return text
    period = _completed(
        printed, clues, Clues(closing=True) if printed.end and _VALUE_AT.search(text) else hints, setting
    )
    if period == printed:
        return text
    extended = f"{text} ({period.fiscal_name()})"
    if (period.end, period.months) == (printed.end, printed.months) and parse_period(extended) == period:
        return extended
    return " ".join(filter(None, (period.heading(), without_periods(text))))


def _completed(period: Period, clues: Clues, hints: Clues, setting: Setting) -> Period:
    reported = setting.reported
    annual = bool(reported and reported.months == 12)
    bare = bool(period.year and not period.end and not period.quarter)
    if not period.months and not clues.closing and not hints.closing:
        months = hints.months or (12 if annual and (bare or hints.implied) else None)
        period = replace(period, months=months)
    if not bare or not period.year:
        return setting.resolve(period)
    day = day_in(period.year, *hints.day) if hints.day and not clues.fiscal else None
    place = setting.calendar.locate(day) if setting.calendar and day else None
    if day and not (annual or (place and place[1] == 4 and period.months in (12, None))):
        return setting.resolve(replace(period, year=None, end=day))
    if period.months in (3, 6, 9):
        own = reported.quarter if reported and period.months == 3 else None
        return setting.resolve(replace(period, quarter=hints.quarter or own))
    if not setting.calendar or not (annual or period.months or place):
        return period
    return setting.resolve(period if period.months else replace(period, quarter=4))


def _stated_period(context: str, setting: Setting, closing: bool = False) -> Period | None:
    """The one period that the text above a table names. A line that says little else beats the sentences."""
    own = [line for line in context.split("\n") if _is_period_line(line, setting)]
    periods = {mention.period for mention in find_periods("\n".join(own) or context) if mention.period.fiscal_year}
    dated = {period for period in periods if period.end} or periods
    if len(dated) > 1 and len(ends := {period.end for period in dated}) == 1 and (end := ends.pop()):
        dated = {Period(end=end)}
    if len(dated) != 1:
        return None
    period = dated.pop()
    if own and period.end and not period.months:
        period = replace(period, months=_hints(context).months)
    if not own and _IN_TURN.search(context):
        return None
    reported = setting.reported.year == period.year if setting.reported else _DURING.search(context)
    if not period.end and not own and not reported:
        return None
    return _completed(period, Clues(), Clues(closing=closing or bool(period.end)), setting)


def _stated_day(context: str, setting: Setting) -> Period | None:
    """The day of a stub that names one. Such a stub is all of a table's context."""
    return parse_period(context) if "\n" not in context and _is_period_line(context, setting) else None


def _with_year(headings: Sequence[str], context: str, setting: Setting) -> list[str]:
    """Give "First Quarter" the year that stands in the stub."""
    stub = context.rpartition("\n")[2]
    year = period.year if _is_period_line(stub, setting) and (period := parse_period(stub)) else None
    lacking = [bool(year and (clues := read_clues(text)) and clues.quarter and not clues.year) for text in headings]
    return [f"{text} {year}" if lacks else text for text, lacks in zip(headings, lacking, strict=True)]


def _is_period_line(line: str, setting: Setting) -> bool:
    """As "December 31, 2023", "Consolidated - 2022" and "2022 €m" are, unlike "2019 Plan" and "Notes due 2022"."""
    period = parse_period(line) if len(line) < 80 else None
    if not period or not period.fiscal_year or not setting.reported:
        return False
    rest = _ENTITY.sub("", _FOOTNOTE.sub("", without_periods(line))).strip(" -–%")
    return period.fiscal_year <= (setting.reported.fiscal_year or 0) + 1 and (not rest or is_caption(rest))


def _is_schedule(lines: Sequence[OutlineRow], setting: Setting, hints: Clues) -> bool:
    """Whether the rows are years to come, as in a table of maturities, which reports on one day."""
    now = setting.reported.fiscal_year if setting.reported else None
    years = [int(match["year"]) for line in lines if (match := _LEADING_YEAR.match(line.label))]
    return bool(now and sum(year > now for year in years) >= (1 if hints.closing else 2))


def _day_before_years(lines: Sequence[OutlineRow], context: str) -> Period | None:
    """The day on which the text says a schedule stood, if its rows are years that come after it."""
    years = [int(match["year"]) for line in lines if (match := _LEADING_YEAR.match(line.label))]
    days = {end for mention in find_periods(context) if (end := mention.period.end)} if len(years) > 1 else set()
    if len(days) != 1 or min(years) < (day := days.pop()).year or max(years) <= day.year:
        return None
    return Period(end=day)


def _day_of_bridge(lines: Sequence[OutlineRow]) -> Period | None:
    """A dated balance that is adjusted into a total, with no later date, is all as of that one day."""
    if len(lines) < 3 or not is_total(lines[-1].label) or any(map(_has_year, lines[1:])):
        return None
    first = _label_period(lines[0].label)
    return first if first and first.end and not first.months else None


def _line_in_full(line: OutlineRow, hints: Clues, setting: Setting) -> OutlineRow:
    def reword(text: str, hints: Clues) -> str:
        return _in_full(text, hints, setting) if _label_period(text) else text

    own = _label_period(line.label)
    label = reword(line.label, Clues(closing=True) if own and own.end else hints)
    if any(map(_names_part_of_year, (line.label, *line.parents))):
        return replace(line, label=label)
    return replace(line, label=label, parents=tuple(reword(parent, hints) for parent in line.parents))


def _names_part_of_year(text: str) -> bool:
    return bool((period := _label_period(text)) and not period.fiscal_year)


def _date_movements(lines: list[OutlineRow], setting: Setting) -> list[OutlineRow]:
    """Head the rows between two dated balances with the period that runs from one to the other."""
    balances = [
        (at, period.end)
        for at, line in enumerate(lines)
        if (period := _label_period(line.label)) and period.end and not period.months
    ]
    if not balances:
        return lines
    runs = [
        (range(first, last), period_between(opening, closing, setting))
        for (first, opening), (last, closing) in pairwise(balances)
    ]
    (first, earliest), (last, latest) = balances[0], balances[-1]
    runs.append((range(first), period_before(earliest, lines[:first], setting)))
    runs.append((range(last, len(lines)), period_after(latest, lines[last + 1 :], len(balances), setting)))
    for rows, period in runs:
        for row in rows:
            if period and not _has_year(lines[row]):
                lines[row] = replace(lines[row], parents=(period.heading(), *lines[row].parents))
    return lines
