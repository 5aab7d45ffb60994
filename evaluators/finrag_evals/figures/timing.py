"""Whether a printed figure is of the period that a claim names."""

from collections.abc import Sequence
from functools import lru_cache

from finrag_core.finance.periods import Period, find_periods, parse_period
from finrag_core.tables.dating import is_change

LAST_EARLY_MONTH = 2
"""Filers name a year that ends by this month either for the year in which it ends or for the one before."""


def fits(period: Period | None, named: Sequence[Period]) -> bool:
    return period is not None and any(not period.conflicts(one) for one in named)


def may_fit(period: Period | None, named: Sequence[Period]) -> bool:
    """Whether a date could be of a named fiscal year in some filer's calendar, though their years differ."""
    if not period or period.year or not period.end:
        return False
    for one in named:
        if one.year and not one.end and not (one.months and period.months and one.months != period.months):
            ahead = one.year - period.end.year
            part_of_year = one.quarter in (1, 2, 3) or one.months == 3 or period.months in (3, 6, 9)
            if (ahead in (-1, 0) and period.end.month <= LAST_EARLY_MONTH) or (ahead == 1 and part_of_year):
                return True
    return False


def ends_in(period: Period | None, named: Sequence[Period]) -> bool:
    """Whether its last day falls in a named year, as that of a year to January 3 does in the next."""
    return bool(period and period.end and not period.year and Period(period.end.year) in named)


def is_part_of(period: Period | None, named: Sequence[Period]) -> bool:
    """Whether it is a quarter or the like, where only whole years are named."""
    return period is not None and period.months in (3, 6, 9) and all(one == Period(one.year) for one in named)


def order(period: Period | None) -> tuple[int, int, int]:
    """A key that sorts the periods of one table from the earliest to the latest."""
    if period is None:
        return 0, 0, 0
    return period.fiscal_year or 0, period.end.toordinal() if period.end else 0, period.quarter or 4


@lru_cache(maxsize=512)
def change_periods(headings: tuple[str, ...]) -> dict[int, Period]:
    """For each column of changes, the period in which the change came about, where the headings show it.

    That is the later of the two periods that the column names, or stands between, or that are the table's only ones.
    """
    dated = {at: period for at, text in enumerate(headings) if not is_change(text) and (period := parse_period(text))}
    found = {}
    for at in (at for at, text in enumerate(headings) if is_change(text)):
        named = [mention.period for mention in find_periods(headings[at])]
        around = [dated[near] for near in (at - 1, at + 1) if near in dated]
        for pair in (named, around, list(set(dated.values()))):
            if len(pair) == 2 and len({period.fiscal_year for period in pair} - {None}) == 2:
                found[at] = max(pair, key=order)
                break
    return found if len({period.months for period in dated.values()}) < 2 else {}
