"""The dates of events, each as exact as it is written: a day, a month, a quarter, a half or a year."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import merge

from finrag_core import lexicon
from finrag_core.finance.period_clues import MONTHS, Clues, find_clues

_MONTH_ALONE = lexicon.pattern("month_alone")
_MONTH_AND_YEAR = lexicon.pattern("month_and_year")
_JOINER = re.compile(r",? (?:of |in )?(?:the )?(?:calendar )?")


@dataclass(frozen=True, slots=True)
class Date:
    """What is not said is None. `quarters` holds one for a quarter and two for a half, which may be fiscal."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    quarters: frozenset[int] = frozenset()
    fiscal: bool = False

    @property
    def grain(self) -> str:
        return "day" if self.day else "month" if self.month else "quarter" if self.quarters else "year"

    def conflicts(self, other: "Date") -> bool:
        """Whether the two are known to differ. A fiscal year or quarter may hold any month, of two calendar years."""
        if self.year and other.year and abs(self.year - other.year) > (self._is_fiscal_beside(other)):
            return True
        if self.quarters and other.quarters:
            return self.quarters.isdisjoint(other.quarters)
        return any(
            mine and theirs and mine != theirs for mine, theirs in ((self.month, other.month), (self.day, other.day))
        )

    def gives(self, other: "Date") -> bool:
        """Whether this says all that the other does, though it may leave the year to be understood."""
        if self.conflicts(other) or (other.day and not self.day) or (other.month and not self.month):
            return False
        if other.quarters:
            return bool(self._quarters) and self._quarters <= other.quarters
        return bool(other.month or self.year)

    @property
    def _quarters(self) -> frozenset[int]:
        return self.quarters or frozenset([(self.month + 2) // 3] if self.month else [])

    def _is_fiscal_beside(self, other: "Date") -> bool:
        return bool((self.fiscal and other.month) or (other.fiscal and self.month))


@dataclass(frozen=True, slots=True)
class DateMention:
    """A date and where a text gives it."""

    date: Date
    text: str
    start: int
    end: int


def find_dates(text: str) -> Iterator[DateMention]:
    """Yield each date of a text, joining parts such as "the third quarter" and "of 2025"."""
    last: DateMention | None = None
    for found in merge(_from_clues(text), _months_alone(text), key=lambda one: one.start):
        if last and found.start < last.end:
            continue
        if (
            last
            and not last.date.year
            and found.date.grain == "year"
            and _JOINER.fullmatch(text, last.end, found.start)
        ):
            date = replace(last.date, year=found.date.year, fiscal=found.date.fiscal)
            last = DateMention(date, text[last.start : found.end], last.start, found.end)
            continue
        if last:
            yield last
        last = found
    if last:
        yield last


def _from_clues(text: str) -> Iterator[DateMention]:
    for clues, start, end in find_clues(text):
        if (date := _date_of(clues, text[start:end])) != Date():
            yield DateMention(date, text[start:end], start, end)


def _date_of(clues: Clues, written: str) -> Date:
    if clues.end:
        return Date(clues.end.year, clues.end.month, None if _MONTH_AND_YEAR.fullmatch(written) else clues.end.day)
    if clues.day:
        return Date(None, *clues.day)
    last = clues.quarter if clues.implied else None
    quarters = frozenset(range(last + 1 - (clues.implied or 0) // 3, last + 1) if last else ())
    return Date(clues.year, quarters=quarters, fiscal=clues.fiscal and not (last and "F" not in written.upper()))


def _months_alone(text: str) -> Iterator[DateMention]:
    for found in _MONTH_ALONE.finditer(text):
        yield DateMention(Date(month=MONTHS.index(found[0][:3].lower()) + 1), found[0], *found.span())
