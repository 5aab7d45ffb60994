"""A filer's fiscal calendar: which date ends a year or quarter, and which year and quarter a date ends."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from finrag_core.finance.period_clues import day_in
from finrag_core.finance.periods import SAME_END_DAYS, Period

# Quarters of 12, 12, 12 and 16 weeks end up to this far from the calendar's.
_QUARTER_END_DAYS = 28


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    """Fiscal year N ends at, or within a week of, the end of `month` in the year N + `lag`.

    `ends` are the period ends that the filer is known to use, best first. They settle the exact dates of
    52/53-week years, which are otherwise worked out from the weekday.
    """

    month: int
    lag: int = 0
    ends: tuple[date, ...] = ()

    @classmethod
    def of(
        cls, period_end: date, fiscal_year: int | None = None, quarter: int | None = None, ends: Iterable[date] = ()
    ) -> "FiscalCalendar":
        """The calendar in which `period_end` closes that quarter (by default the last) of that fiscal year."""
        quarters_left = 4 - (quarter or 4)
        ends = tuple(dict.fromkeys((period_end, *ends)))
        year_end = _nearest_month_end(period_end + timedelta(days=92 * quarters_left))
        if quarters_left and not _is_month_end(period_end):
            # Uneven quarters mislead: the last year's end, where the filing prints it, is the better guide.
            last = (end for end in ends if -10 <= (end - _months_on(year_end, -12)).days <= 35 and end < period_end)
            year_end = next((_months_on(_nearest_month_end(end), 12) for end in last), year_end)
        lag = year_end.year - fiscal_year if fiscal_year else 0
        return cls(year_end.month, lag if abs(lag) <= 1 else 0, ends)

    def end_of(self, year: int, quarter: int = 4) -> date:
        """The last day of a fiscal year, or of one of its quarters."""
        nominal = self._nominal_end(year, quarter)
        if not self._counts_weeks():
            return nominal
        if known := next((end for end in self._weekly_ends() if self.locate(end) == (year, quarter)), None):
            return known
        if quarter < 4:
            return self.end_of(year - 1) + timedelta(weeks=13 * quarter)
        last = nominal - timedelta(days=(nominal.weekday() - self.ends[0].weekday()) % 7)
        spills_over = any(end.day <= 4 and (place := self.locate(end)) and place[1] == 4 for end in self._weekly_ends())
        return last + timedelta(weeks=1) if spills_over and (nominal - last).days > 3 else last

    def locate(self, day: date) -> tuple[int, int] | None:
        """The fiscal year and quarter that end on a day; None if it ends no quarter."""
        weekly = self._counts_weeks() and day.weekday() == self.ends[0].weekday()
        quarters = round((12 * (day.year - self.lag) + day.month - 1 + day.day / 31 - self.month) / 3)
        year, quarter = (quarters + 3) // 4, (quarters + 3) % 4 + 1
        slack = _QUARTER_END_DAYS if weekly and quarter < 4 else SAME_END_DAYS
        return (year, quarter) if abs((day - self._nominal_end(year, quarter)).days) <= slack else None

    def resolve(self, period: Period) -> Period:
        """Add the end date of a named year or quarter, and the fiscal year and quarter of a date."""
        if period.end:
            if not (place := self.locate(period.end)):
                return period
            whole_year = period.months == 12 and place[1] == 4
            return replace(period, year=period.year or place[0], quarter=None if whole_year else place[1])
        if not period.year:
            return period
        quarter = period.quarter or {None: 4, 12: 4, 9: 3, 6: 2}.get(period.months)
        if not quarter:
            return period
        named = period.quarter or (quarter if quarter < 4 else None)
        return replace(period, quarter=named, end=self.end_of(period.year, quarter))

    def start_of(self, period: Period) -> date | None:
        """The day on which a period's opening balance was struck: the last of the period before."""
        if not period.end or not period.months:
            return None
        nominal = _months_on(_nearest_month_end(period.end), -period.months)
        place = self.locate(period.end)
        if not place or period.months % 3:
            return nominal
        year, quarter = divmod(4 * place[0] + place[1] - 1 - period.months // 3, 4)
        return self.end_of(year, quarter + 1)

    def _nominal_end(self, year: int, quarter: int) -> date:
        return _months_on(date(year + self.lag, self.month, 1), 3 * (quarter - 4))

    def _weekly_ends(self) -> list[date]:
        return [end for end in self.ends if end.weekday() == self.ends[0].weekday()]

    def _counts_weeks(self) -> bool:
        """Whether the periods end on a weekday. If the latest also ends a month, the year before decides."""
        if not self.ends or not _is_month_end(latest := self.ends[0]):
            return bool(self.ends)
        year_before = (end for end in self.ends if 357 <= (latest - end).days <= 371)
        return next(((latest - end).days % 7 == 0 for end in year_before), False)


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a table stands: the filer's calendar, and the period that its filing reports on."""

    calendar: FiscalCalendar | None = None
    reported: Period | None = None

    @property
    def closing(self) -> Period | None:
        """The last day of the period reported on."""
        return self.resolve(Period(end=self.reported.end)) if self.reported and self.reported.end else None

    def resolve(self, period: Period) -> Period:
        return self.calendar.resolve(period) if self.calendar else period


def _is_month_end(day: date) -> bool:
    return day == day_in(day.year, day.month)


def _months_on(day: date, months: int) -> date:
    """The end of the month that many months later."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return day_in(year, month + 1)


def _nearest_month_end(day: date) -> date:
    return _months_on(day, -1 if day.day < 15 else 0)
