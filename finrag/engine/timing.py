"""Which printed period answers the one that a question names."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from finrag_core.finance.periods import SAME_END_DAYS, Period


def plain(period: Period) -> Period:
    """One spelling for each period: "the end of FY2024" is FY2024, and a quarter or a half has both fields."""
    if period.end:
        return period
    if period.months == 12 or (not period.months and period.quarter in (None, 4)):
        return Period(period.year)
    months = period.months or 3
    return Period(period.year, period.quarter or months // 3, months)


def years_before(period: Period, years: int) -> Period:
    if not years:
        return period
    end = period.end and period.end - timedelta(days=round(365.25 * years))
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


def answers(printed: Period, wanted: Period) -> bool:
    """Whether a column is the `plain` period wanted. A balance has no duration, and serves any that ends with it."""
    if printed.months and printed.months != (wanted.months or 12):
        return False
    if wanted.end:
        return bool(printed.end and abs((printed.end - wanted.end).days) <= SAME_END_DAYS)
    quarter = printed.quarter or (printed.months // 3 if printed.months in (6, 9) else None)
    if not quarter and printed.months == 3:
        return False
    return printed.fiscal_year == wanted.year and (quarter or 4) == (wanted.quarter or 4)


def latest(reported: Iterable[Period], *, quarter: bool = False) -> Period | None:
    """The last whole year among the periods of some filings. With none, or if asked, the last quarter."""
    known = [period for period in reported if period.year]
    years = [period for period in known if not period.quarter or period.quarter == 4]
    if years and not quarter:
        return Period(max(period.year or 0 for period in years))
    last = max(known, key=lambda period: (period.year, period.quarter or 4), default=None)
    return last and Period(last.year, last.quarter or 4, 3)
