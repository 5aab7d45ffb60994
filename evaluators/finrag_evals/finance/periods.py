"""Reporting periods as questions, answers and column headings name them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}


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
        """The named year or, failing that, the year in which the period ends."""
        return self.year or (self.end.year if self.end else None)

    def conflicts(self, other: "Period") -> bool:
        """Whether the two are known to differ. What only one of them says is no conflict."""
        if self.months and other.months and self.months != other.months:
            return True
        if self.end and other.end:
            return abs((self.end - other.end).days) > 7
        if self.quarter and other.quarter and self.quarter != other.quarter:
            return True
        return bool(self.fiscal_year and other.fiscal_year and self.fiscal_year != other.fiscal_year)

    def __str__(self) -> str:
        year = f"FY{self.year}" if self.year else self.end.isoformat() if self.end else ""
        if self.quarter and self.months in (3, None):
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


_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?:19|20)\d\d"
_PART = re.compile(
    rf"""(?<![\w$.,])(?:
      (?P<date>{_MONTH}\s*\d{{1,2}}(?:st|nd|rd|th)?,?\s*{_YEAR}|\d{{1,2}}(?:st|nd|rd|th)?\s+{_MONTH},?\s+{_YEAR})
    | (?P<iso>{_YEAR}-\d\d-\d\d)
    | (?P<count>three|six|nine|twelve|3|6|9|12)[\s-]+months?
    | (?P<span>years?|quarters?)\s+end(?:ed|ing)
    | (?P<ordinal>{"|".join(_ORDINALS)})[\s-]+(?:fiscal\s+)?quarter
    | (?:(?:FY\s?)?(?P<before>{_YEAR}))?Q(?P<quarter>[1-4])(?:'?(?P<after>{_YEAR}|\d\d))?
    | (?:FY|fiscal(?:\s+year)?)\s?'?(?P<fiscal>{_YEAR}|\d\d)
    | (?P<year>{_YEAR})(?![.,]\d|\s?%)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_JOINER = re.compile(r"[\s,(']*(?:(?:ended|ending|of|in|on|to|the)\s+){0,3}", re.IGNORECASE)


def find_periods(text: str) -> Iterator[PeriodMention]:
    """Yield each period that a text names, joining parts such as "Q3" and "of fiscal 2025"."""
    known: dict[str, int | date] = {}
    start = end = 0
    for match in _PART.finditer(text):
        part = _read_part(match)
        if known and (_clash(known, part) or not _JOINER.fullmatch(text, end, match.start())):
            yield PeriodMention(_period(known), start, end)
            known = {}
        if not known:
            start = match.start()
        known, end = part | known, match.end()
    if known:
        yield PeriodMention(_period(known), start, end)


def parse_period(heading: str) -> Period | None:
    """Read the one period that a column heading names; None if it names none, or several."""
    known: dict[str, int | date] = {}
    for part in map(_read_part, _PART.finditer(heading)):
        if any(known.get(key, value) != value for key, value in part.items() if key != "months"):
            return None
        known = part | known
    return _period(known) if known else None


def _clash(known: dict[str, int | date], part: dict[str, int | date]) -> bool:
    return bool(known.keys() & part.keys() - {"months"})


def _period(known: dict[str, int | date]) -> Period:
    return Period(**known)  # type: ignore[arg-type]


def _read_part(match: re.Match[str]) -> dict[str, int | date]:
    if text := match["date"] or match["iso"]:
        return {"end": day} if (day := _read_date(text)) else {}
    if count := match["count"]:
        return {"months": _COUNTS.get(count.lower()) or int(count)}
    if span := match["span"]:
        return {"months": 12 if span[0] in "yY" else 3}
    part: dict[str, int | date] = {}
    if match["ordinal"] or match["quarter"]:
        part = {"quarter": int(match["quarter"] or _ORDINALS[match["ordinal"].lower()]), "months": 3}
    if year := match["before"] or match["after"] or match["fiscal"] or match["year"]:
        part["year"] = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)
    return part


def _read_date(text: str) -> date | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    try:
        if month := re.search(_MONTH, text.lower()):
            return date(numbers[1], MONTHS.index(month[0][:3]) + 1, numbers[0])
        return date(*numbers)
    except ValueError:
        return None
