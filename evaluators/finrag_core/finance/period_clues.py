"""The words from which periods are put together: dates, durations, quarters and years."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from finrag_core import lexicon
from finrag_core.finance.number_words import number_in_words

MONTH_NAMES = lexicon.words("month_name")
MONTHS = tuple(name[:3].lower() for name in MONTH_NAMES)
_ORDINALS = lexicon.meanings("ordinal")
# Retailers' quarters last 12 to 17 weeks.
_MONTHS_OF_WEEKS = {
    **dict.fromkeys((12, 13, 14, 16, 17), 3),
    **dict.fromkeys((24, 25, 26, 27, 28), 6),
    **dict.fromkeys((36, 37, 39, 40), 9),
    **dict.fromkeys((52, 53), 12),
}

_CLUE = lexicon.pattern("period_clue")
_MAY_HOLD_CLUES = lexicon.pattern("period_hint")
_MONTH_WORD = re.compile("|".join(MONTHS), re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Clues:
    """What some words say of a period.

    `day` is a month and day that still lack their year. `implied` is the duration that "Q3" or "H1" suggests
    unless other words give one. `fiscal` marks a year that was called fiscal, so that it is no date's year.
    """

    year: int | None = None
    quarter: int | None = None
    months: int | None = None
    end: date | None = None
    day: tuple[int, int] | None = None
    implied: int | None = None
    fiscal: bool = False
    closing: bool = False
    to_date: bool = False

    def joined(self, other: "Clues") -> "Clues | None":
        """Both together, or None if they contradict each other."""
        pairs = (
            (self.year, other.year),
            (self.quarter, other.quarter),
            (self.months, other.months),
            (self.end, other.end),
            (self.day, other.day),
        )
        if any(mine and theirs and mine != theirs for mine, theirs in pairs):
            return None
        return Clues(
            self.year or other.year,
            self.quarter or other.quarter,
            self.months or other.months,
            self.end or other.end,
            self.day or other.day,
            self.implied or other.implied,
            self.fiscal or other.fiscal,
            self.closing or other.closing,
            self.to_date or other.to_date,
        )


def find_clues(text: str) -> Iterator[tuple[Clues, int, int]]:
    """Yield each clue with its start and end."""
    if _MAY_HOLD_CLUES.search(text):
        for match in _CLUE.finditer(text):
            if clues := _read_date(match) or _read_duration(match) or _read_year(match):
                yield clues, *match.span()


def day_in(year: int, month: int, day: int = 31) -> date:
    """That day of the month, or its last if the month is shorter."""
    return date(year, month, min(day, monthrange(year, month)[1]))


def _read_date(match: re.Match[str]) -> Clues | None:
    if text := match["iso"] or match["numeric"]:
        return _numeric_date(text)
    if text := match["short"]:
        day, month = map(int, _DIGITS.findall(text))
        return Clues(day=(month, day)) if 1 <= month <= 12 and day else None
    text = match["day_first"] or match["month_first"] or match["month_year"]
    if not text or not (name := _MONTH_WORD.search(text)) or name[0] == "may":
        return None
    month, numbers = MONTHS.index(name[0].lower()) + 1, [int(digits) for digits in _DIGITS.findall(text)]
    if match["month_year"]:
        return Clues(end=day_in(_full_year(numbers[0]), month))
    if len(numbers) == 1:
        return Clues(day=(month, numbers[0]))
    return Clues(end=day_in(_full_year(numbers[1]), month, numbers[0]))


def _numeric_date(text: str) -> Clues | None:
    """Slashes put the month first and dots the day, unless that gives no date."""
    first, second, third = map(int, _DIGITS.findall(text)[:3])
    try:
        if first > 31:
            return Clues(end=date(first, second, third))
        day_first = first > 12 or ("." in text and second <= 12)
        return Clues(end=date(_full_year(third), *((second, first) if day_first else (first, second))))
    except ValueError:
        return None


def _read_duration(match: re.Match[str]) -> Clues | None:
    if count := match["count"]:
        number = int(count if count.isdigit() else number_in_words(count))
        months = _MONTHS_OF_WEEKS.get(number) if (match["of"] or "").lower() == "week" else number
        return Clues(months=months) if months and months <= 18 else None
    if match["ordinal"]:
        return _part_of_year(f"{match['nth'][0]}{_ORDINALS[match['ordinal'].lower()]}")
    if match["bare_ordinal"]:  # Only a quarter can be meant by "$4 million in the third."
        return _part_of_year(f"Q{_ORDINALS[match['bare_ordinal'].lower()]}")
    for group, months in (("half", 6), ("annual", 12), ("quarterly", 3)):
        if match[group]:
            return Clues(months=months)
    if match["to_date"] or match["closing"]:
        return Clues(to_date=bool(match["to_date"]), closing=bool(match["closing"]))
    return None


def _read_year(match: re.Match[str]) -> Clues | None:
    part = match["part"] or match["late_part"] or match["fiscal_part"]
    clues = _part_of_year(part) if part else Clues()
    year = match["year"] or match["short_year"]
    text = year or match["split_year"] or match["year_first"] or match["part_year"] or match["fiscal"]
    if clues is None or not text:
        return clues if part else None
    first, *later = (_full_year(int(digits)) for digits in _DIGITS.findall(text))
    if later and later[0] != first + 1:
        return None  # "2021-24" is a span of several years.
    return clues.joined(Clues(year=later[0] if later else first, fiscal=not year))


def _part_of_year(text: str) -> Clues | None:
    """Read "Q3", "3Q", "H1" or "9M"."""
    if text == "9m":  # Nine million.
        return None
    number, text = int(text.strip("QqHhM")), text.upper()
    if "M" in text:
        return Clues(quarter=3, months=9)
    if "H" in text:
        return Clues(quarter=2 * number, implied=6) if number <= 2 else None
    return Clues(quarter=number, implied=3)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)
