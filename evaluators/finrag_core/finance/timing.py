"""Periods side by side: whether a printed one is the one that was named, and which come before it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from enum import IntEnum, auto

from finrag_core.finance.period_clues import day_in
from finrag_core.finance.periods import SAME_END_DAYS, Period

_PARTS_OF_A_YEAR = (3, 6, 9)


class PeriodMatch(IntEnum):
    """How a printed period stands to a named one, the closest first."""

    SAME = auto()
    POSSIBLE = auto()
    """Nothing tells them apart, but one leaves out what the other says."""
    PART = auto()
    """It is a quarter or the like of the year that is named."""
    RENUMBERED = auto()
    """Their years differ, but would be the same in some filer's calendar."""
    OTHER = auto()


def match(printed: Period, named: Period) -> PeriodMatch:
    """Compare two periods. A balance has no duration, and is the same as any period that ends with it."""
    if printed.conflicts(named):
        return PeriodMatch.RENUMBERED if _may_be_renumbered(printed, named) else PeriodMatch.OTHER
    if printed.months in _PARTS_OF_A_YEAR and named == Period(named.year):
        return PeriodMatch.PART
    named = plain(named)
    if printed.months and printed.months != (named.months or 12):
        return PeriodMatch.POSSIBLE
    if named.end:
        return PeriodMatch.SAME if printed.end else PeriodMatch.POSSIBLE
    same = printed.fiscal_year == named.year and closing_quarter(printed) == closing_quarter(named)
    return PeriodMatch.SAME if same else PeriodMatch.POSSIBLE


def best_match(printed: Period | None, named: Sequence[Period]) -> PeriodMatch:
    """The closest match with any of the named periods. An unknown period matches none."""
    return min([match(printed, one) for one in named], default=PeriodMatch.OTHER) if printed else PeriodMatch.OTHER


def is_same(printed: Period, named: Period) -> bool:
    """Whether a printed period is surely the named one."""
    return match(printed, named) is PeriodMatch.SAME


def fits(printed: Period | None, named: Sequence[Period]) -> bool:
    """Whether a printed period could be one of those named, or a part of one."""
    return best_match(printed, named) <= PeriodMatch.PART


def closing_quarter(period: Period) -> int | None:
    """The quarter with which a period ends. Three months that are known only by their last day could be any."""
    return period.quarter or {3: None, 6: 2, 9: 3}.get(period.months or 12, 4)


def ends_early(year_end: date) -> bool:
    """Whether a year ends by February, so that filers name it either for that calendar year or for the one before."""
    return year_end.month <= 2 or (year_end.month == 3 and year_end.day <= SAME_END_DAYS)


def ends_in(period: Period | None, named: Sequence[Period]) -> bool:
    """Whether a period's last day falls in a named year, as that of a year to January 3 does in the next."""
    return bool(period and period.end and Period(period.end.year) in named)


def _may_be_renumbered(printed: Period, named: Period) -> bool:
    if printed.year or not printed.end or not named.year or named.end:
        return False
    if named.months and printed.months and named.months != printed.months:
        return False
    ahead = named.year - printed.end.year
    part_of_year = named.quarter in (1, 2, 3) or named.months == 3 or printed.months in _PARTS_OF_A_YEAR
    return (ahead in (-1, 0) and ends_early(printed.end)) or (ahead == 1 and part_of_year)


def order(period: Period | None) -> tuple[int, int, int, int]:
    """A key that sorts periods by their end. A fourth quarter comes before its year, and unknown periods first."""
    if period is None:
        return 0, 0, 0, 0
    return (
        period.fiscal_year or 0,
        period.end.toordinal() if period.end else 0,
        period.quarter or 4,
        period.months or 12,
    )


def plain(period: Period) -> Period:
    """One spelling for each period: "the end of FY2024" is FY2024, and a quarter or a half has both fields."""
    if period.end:
        return period
    if period.months == 12 or (not period.months and period.quarter in (None, 4)):
        return Period(period.year)
    months = period.months or 3
    return Period(period.year, period.quarter or months // 3, months)


def completed(period: Period, context: Period | None) -> Period:
    """Give "the third quarter" or "the full year" the year of the period under discussion."""
    if period.fiscal_year or not context:
        return period
    if not period.quarter and context.end and period.months != 12:
        return replace(context, months=period.months)
    return replace(period, year=context.fiscal_year)


def years_before(period: Period, years: int) -> Period:
    if not years:
        return period
    end = period.end and day_in(period.end.year - years, period.end.month, period.end.day)
    return replace(period, year=period.year and period.year - years, end=end)


def quarter_before(period: Period) -> Period:
    if period.end:
        return replace(period, end=period.end - timedelta(weeks=13))
    quarter = period.quarter or 4
    return Period(period.year, quarter - 1, 3) if quarter > 1 else Period(period.year and period.year - 1, 4, 3)


def year_to_date(period: Period, quarters_back: int = 0) -> Period:
    """The months from the start of the fiscal year to the end of this quarter, or of an earlier one."""
    quarter = (period.quarter or 4) - quarters_back
    return plain(Period(period.year, quarter, 3 * quarter))


def is_later_quarter(period: Period) -> bool:
    """Whether it is a quarter that two year-to-date figures give as their difference."""
    return bool(period.year and period.months == 3 and (period.quarter or 0) > 1)


def latest(reported: Iterable[Period], *, quarter: bool = False) -> Period | None:
    """The last whole year among the periods of some filings. With none, or if asked, the last quarter."""
    known = [period for period in reported if period.year]
    years = [period for period in known if not period.quarter or period.quarter == 4]
    if years and not quarter:
        return Period(max(period.year or 0 for period in years))
    last = max(known, key=lambda period: (period.year, period.quarter or 4), default=None)
    return last and Period(last.year, last.quarter or 4, 3)


def time_between(new: Period | None, old: Period | None) -> str:
    """How one period stands to another, in words."""
    if not new or not old or not new.fiscal_year or not old.fiscal_year:
        return "undated"
    if new == Period(old.fiscal_year) and old.months == 9:
        return "a longer period"
    if not new.conflicts(old):
        return "same period"
    if new.months and old.months and new.months != old.months:
        return "a longer period" if new.months > old.months else "a shorter period"
    if order(new) < order(old):
        return "before"
    if new.end and old.end:
        quarters = round((new.end - old.end).days / 91.3)
    else:
        quarters = 4 * (new.fiscal_year - old.fiscal_year) + (new.quarter or 4) - (old.quarter or 4)
    return {1: "after a quarter", 4: "after a year"}.get(quarters, "after years" if quarters > 4 else "after months")
