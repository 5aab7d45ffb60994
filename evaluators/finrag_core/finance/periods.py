"""Reporting periods as questions, answers and column headings name them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.period_clues import MONTH_NAMES, MONTHS, Clues, day_in, find_clues

__all__ = [
    "MONTHS",
    "Period",
    "PeriodMention",
    "find_periods",
    "named_years",
    "parse_period",
    "period_of",
    "read_clues",
    "without_periods",
]

# A year of 52 or 53 weeks ends up to a week from the month's end by which people name it.
SAME_END_DAYS = 7
DAYS_A_MONTH = 30.4
_LONGEST_RANGE_YEARS = 20


@dataclass(frozen=True, slots=True)
class Period:
    """What is known of a period. Whatever the text did not say is None.

    `year` is a year that was named as such ("FY24", "2024"), never the year of a date. `months` is the
    duration, None for a balance. `quarter` is the fiscal quarter in which the period ends.
    """

    year: int | None = None
    quarter: int | None = None
    months: int | None = None
    end: date | None = None

    @property
    def fiscal_year(self) -> int | None:
        """The named year or, failing that, the year in which the period ends (its first week counts as the last's)."""
        if self.year or not self.end:
            return self.year
        return self.end.year - (self.end.month == 1 and self.end.day <= SAME_END_DAYS)

    def conflicts(self, other: "Period") -> bool:
        """Whether the two are known to differ. What only one of them says is no conflict."""
        if self.months and other.months and self.months != other.months:
            return True
        if self.end and other.end:
            return abs((self.end - other.end).days) > SAME_END_DAYS
        if self.quarter and other.quarter and self.quarter != other.quarter:
            return True
        return bool(self.fiscal_year and other.fiscal_year and self.fiscal_year != other.fiscal_year)

    def heading(self) -> str:
        """Words for a column, such as "Year ended June 30, 2024 (FY2024)", that `parse_period` reads back."""
        count = (
            lexicon.words("number_word")[self.months].capitalize() if self.months and self.months <= 12 else self.months
        )
        duration = "Year" if self.months == 12 else f"{count} months" if self.months else ""
        if not self.end:
            return ", ".join(filter(None, (duration.replace("Year", "Full year"), self.fiscal_name())))
        day = f"{MONTH_NAMES[self.end.month - 1]} {self.end.day}, {self.end.year}"
        words = f"{duration} ended {day}" if duration else day
        return f"{words} ({name})" if (name := self.fiscal_name()) else words

    def fiscal_name(self) -> str:
        """The place in the fiscal calendar: "FY2024", "Q3 FY2025", "through Q3 FY2025" or "end of FY2024"."""
        year = f"FY{self.year}" if self.year else ""
        if not self.quarter:
            return year
        if not self.months and self.quarter == 4 and year:
            return f"end of {year}"
        lead = "" if self.months == 3 else "through " if self.months else "end of "
        return f"{lead}Q{self.quarter} {year}".strip()

    def __str__(self) -> str:
        year = f"FY{self.year}" if self.year else self.end.isoformat() if self.end else ""
        if self.quarter and (self.months == 3 or (not self.months and self.quarter < 4)):
            return f"Q{self.quarter} {year}".strip()
        if self.months and self.months != 12:
            return f"{self.months} months {'of' if self.year else 'to'} {year}" if year else f"{self.months} months"
        return year


@dataclass(frozen=True, slots=True)
class PeriodMention:
    """A period and where a text names it."""

    period: Period
    start: int
    end: int


@dataclass(slots=True)
class _Run:
    clues: Clues
    start: int
    end: int


_JOINER = lexicon.pattern("period_joiner")
_DATE_JOINER = lexicon.pattern("year_to_its_end")
_LIST = lexicon.pattern("period_list_joint")
_RANGE = lexicon.pattern("period_range_joint")
_PERIOD_WORDS = lexicon.pattern("words_around_a_period")
_LEFTOVERS = lexicon.pattern("period_leftovers")


def find_periods(text: str) -> Iterator[PeriodMention]:
    """Yield each period that a text names, joining parts such as "Q3" and "of fiscal 2025".

    The members of a list share what only one of them says: "three months ended June 30, 2023 and 2022"
    names two quarters. A range yields its two ends.
    """
    runs = _runs(text)
    lists = [(one, next_) for one, next_ in pairwise(runs) if _LIST.fullmatch(text, one.end, next_.start)]
    for one, next_ in reversed(lists):
        one.clues = _completed_by_later(one.clues, next_.clues)
    for one, next_ in lists:
        next_.clues = _completed_by_earlier(next_.clues, one.clues)
    for run in runs:
        if period := period_of(run.clues):
            yield PeriodMention(period, run.start, run.end)


def named_years(text: str) -> list[int]:
    """The fiscal years that a text names, in order, with those inside a range such as "FY2019 to FY2022"."""
    mentions = list(find_periods(text))
    years = {year for mention in mentions if (year := mention.period.fiscal_year)}
    for one, next_ in pairwise(mentions):
        first, last = one.period.fiscal_year, next_.period.fiscal_year
        if first and last and last - first <= _LONGEST_RANGE_YEARS and _RANGE.fullmatch(text, one.end, next_.start):
            years.update(range(first, last))
    return sorted(years)


@lru_cache(maxsize=4096)
def parse_period(heading: str) -> Period | None:
    """Read the one period that a column heading names; None if it names none, or several."""
    clues = read_clues(heading)
    return period_of(clues) if clues else None


@lru_cache(maxsize=4096)
def read_clues(heading: str) -> Clues | None:
    """All that a heading says of its period, wherever the words stand; None if they contradict each other."""
    found = list(find_clues(heading))
    for (first, _, gap_start), (last, gap_end, _) in pairwise(found):
        if (first.day or first.end) and (last.day or last.end) and _RANGE.fullmatch(heading, gap_start, gap_end):
            return _from_to(first, last, [clues for clues, _, _ in found])
    known: Clues | None = Clues()
    for clues, _, _ in found:
        known = known and known.joined(clues)
    return known


@lru_cache(maxsize=4096)
def without_periods(text: str) -> str:
    """A heading's other words: "Americas" for "Year ended June 30, 2024 Americas"."""
    for _, start, end in reversed(list(find_clues(text))):
        text = f"{text[:start]}\0{text[end:]}"
    return " ".join(_LEFTOVERS.sub("", _PERIOD_WORDS.sub(" ", text)).split()).strip(" ,:-–—")


def period_of(clues: Clues) -> Period | None:
    """The period that clues add up to, if any."""
    year, end, quarter = clues.year, clues.end, clues.quarter
    if clues.day and year and not end and not clues.fiscal:
        end = day_in(year, *clues.day)
        year = None
    months = clues.months
    if not months and clues.to_date:
        months = 3 * quarter if quarter else None
    elif not months and not clues.closing:
        months = clues.implied
    if clues.closing and year and not months:
        quarter = quarter or 4
    return Period(year, quarter, months, end) if year or quarter or months or end else None


def _from_to(first: Clues, last: Clues, every: list[Clues]) -> Clues | None:
    """ "July 22 to September 30" is more exact than any other words of its heading, which may still give the year."""
    year = next((clues.end.year if clues.end else clues.year for clues in every if clues.end or clues.year), None)
    end = last.end or (day_in(year, *last.day) if year and last.day else None)
    start = first.end or (day_in(end.year, *first.day) if end and first.day else None)
    if not end or not start:
        return None
    days = (end - start).days if first.end else (end - start).days % 366
    named = next((clues.year for clues in every if clues.fiscal), None)
    return Clues(year=named, months=max(1, round(days / DAYS_A_MONTH)), end=end) if 0 < days < 560 else None


def _runs(text: str) -> list[_Run]:
    runs: list[_Run] = []
    for clues, start, end in find_clues(text):
        last = runs[-1] if runs else None
        if last and _belong_together(last.clues, text[last.end : start], clues) and (both := last.clues.joined(clues)):
            last.clues, last.end = both, end
        else:
            runs.append(_Run(clues, start, end))
    return runs


def _belong_together(first: Clues, gap: str, second: Clues) -> bool:
    if (first.year and second.year) or (first.quarter and second.quarter):
        return False
    year, end = first.year or second.year, first.end or second.end
    if year and end and not (first.year and first.end):
        # "FY2023, which ended on July 1, 2023" is one period; "on July 1, 2023, 2022 notes" is not.
        named = first.fiscal or second.fiscal or first.year
        near = abs(year - end.year) <= 1
        return bool(named and near and (_DATE_JOINER.fullmatch(gap) or (first.closing and gap.isspace())))
    if first.months and (second.end or second.day) and gap.strip() == "to":
        return True
    return bool(_JOINER.fullmatch(gap))


def _completed_by_later(clues: Clues, later: Clues) -> Clues:
    """ "Q1 and Q2 2023", "three and six months ended June 30, 2023", "March 31 and June 30, 2023"."""
    if clues.year or clues.end:
        return clues
    if clues.day and later.end:
        return replace(clues, year=later.end.year)
    if clues.quarter and later.quarter:
        return replace(clues, year=later.year)
    if clues.months and later.months:
        return replace(later, months=clues.months)
    return clues


def _completed_by_earlier(clues: Clues, earlier: Clues) -> Clues:
    """ "Second quarter of 2023 and 2022", "years ended June 30, 2023 and July 1, 2022"."""
    if clues == Clues(year=clues.year) and clues.year:
        if earlier.end:
            return Clues(months=earlier.months, end=day_in(clues.year, earlier.end.month, earlier.end.day))
        return replace(earlier, year=clues.year) if earlier.year else clues
    if clues == Clues(end=clues.end) and earlier.end:
        return replace(clues, months=earlier.months)
    return clues
