"""The period that a document reports on, with the fiscal year numbered as its filer numbers it."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

from finrag.filings.metadata.kind import release_in
from finrag.filings.metadata.source import DocumentText
from finrag.filings.model import DocumentType
from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.timing import ends_early
from finrag_core.lexicon import fragment

_YEAR, _MONTH, _DAY = map(fragment, ("year", "month", "day_of_month"))
_DATE = rf"(?P<date>{_MONTH}\s*{_DAY}\s*,?\s*{_YEAR}|{_DAY}\s+{_MONTH},?\s+{_YEAR}|\d\d?[/.]\d\d?[/.]{_YEAR})"
_COVER_PERIOD = re.compile(rf"(?i)(?:year|period|quarter|weeks)\s+end(?:ed|ing)[\s:_]*(?:on\s+)?{_DATE}")
_TRANSITION = re.compile(rf"(?i)transition\s+period\s+from\b.{{5,40}}?\b(?:to|through)[\s_]+{_DATE}")
_EVENT = re.compile(rf"(?i)event\s+reported\)?[\s:)]*{_DATE}")
_ANY_DATE = re.compile(_DATE)
_ENDED = re.compile(rf"(?:nd(?:ed|ing)|NDED|[Aa]s (?:at|of)|anuary(?: 1)? to)\s+{_DATE}")
_YEAR_ENDED = re.compile(rf"(?:ear|EAR|5[23] [Ww]eeks)\s+(?i:ended)\s+{_DATE}")
_YEAR_ENDING = re.compile(rf"(?:ear|EAR|5[23] [Ww]eeks)\s+(?i:end(?:ed|ing)|to)\s+{_DATE}")
_YEAR_TO_DATE = re.compile(
    r"(?i)\b(?:(?P<Q2>six|2[468]|twenty.six)|(?P<Q3>nine|3[69]|40|thirty.nine))[ -](?:month|week)s?\b"
)
_NAMED_YEAR = re.compile(rf"(?:iscal|ISCAL)(?: [Yy]ear)? ({_YEAR})\b")
_TITLE_YEAR = re.compile(rf"(?i)\b({_YEAR})\s+annual\s+report|annual\s+report\D{{0,20}}({_YEAR})\b")
_CALENDAR_QUARTER = re.compile(rf"\b{_MONTH} (?:{_YEAR} )?[Qq]uarter")
"""As in "the June quarter", which does not say which quarter of the fiscal year that is."""
_FULL_YEAR = re.compile(
    r"(?i)(?:twelve months|5[23] weeks) ended|(?:full.year|reports fiscal(?: year)?) (?:\S+ )?(?:results|highlights)"
)
_WEEK = timedelta(days=7)
_FEWEST_NAMED_YEARS = 5
_SAMPLE = 200_000
_TITLE = 300


def find_period(source: DocumentText, document_type: DocumentType) -> Period:
    if document_type is DocumentType.EARNINGS_RELEASE:
        return _announced(release_in(source.text) or source.text)
    if document_type is DocumentType.EARNINGS_CALL:
        return _announced(source.text)
    end = _tagged_end(source) or _cover_end(source.cover)
    if document_type is DocumentType.CURRENT_REPORT:
        return Period(year=end.year if end else None, end=end)
    year = source.facts.get("DocumentFiscalYearFocus", "")
    tagged_year = int(year) if re.fullmatch(_YEAR, year) else None
    period = _quarterly(source, end) if document_type is DocumentType.QUARTERLY_REPORT else _annual(source, end)
    return replace(period, year=tagged_year or period.year)


def _annual(source: DocumentText, end: date | None) -> Period:
    end = end or _year_end(source.text) or _usual_date(_ENDED, source.text)
    if end:
        return Period(year=_year_number(end, source.text), end=end)
    if title := _TITLE_YEAR.search(source.opening):
        return Period(year=int(title[1] or title[2]))
    return replace(_announced(source.text), quarter=None)


def _year_end(text: str) -> date | None:
    """A year "ending" on some day is most often that of a plan, unless the report speaks so of its own year too."""
    mostly_ending = len(_YEAR_ENDING.findall(text)) > 4 * len(_YEAR_ENDED.findall(text))
    return _usual_date(_YEAR_ENDING if mostly_ending else _YEAR_ENDED, text)


def _quarterly(source: DocumentText, end: date | None) -> Period:
    text = source.text[:_SAMPLE]
    if not (end := end or _usual_date(_ENDED, text)):
        return _announced(text)
    tagged = re.fullmatch(r"Q([1-4])", source.facts.get("DocumentFiscalPeriodFocus", ""))
    quarter = int(tagged[1]) if tagged else _quarter(end, text)
    year_end = end + timedelta(days=91 * (4 - quarter))
    return Period(year=_year_number(year_end, text, quarter), quarter=quarter, end=end)


def _quarter(end: date, text: str) -> int:
    """Count from the end of the last fiscal year or else go by the title or the year-to-date columns."""
    year_ends = [day for day in _dates(_YEAR_ENDING, text) if 60 < (end - day).days < 300]
    if year_ends:
        return round((end - Counter(year_ends).most_common(1)[0][0]).days / 91)
    if titled := next((found.period.quarter for found in find_periods(text[:_TITLE]) if found.period.quarter), None):
        return titled
    spans = Counter(match.lastgroup for match in _YEAR_TO_DATE.finditer(text))
    return next((int(span[1]) for span, count in spans.most_common(1) if span and count > 1), 1)


def _year_number(year_end: date, text: str, quarter: int = 4) -> int:
    """Where the year could have either of two numbers, ask the text."""
    *earlier, year = _possible_years(year_end)
    if not earlier:
        return year
    named = Counter(map(int, _NAMED_YEAR.findall(text)))
    if named.total() < _FEWEST_NAMED_YEARS:
        named.update(map(int, re.findall(rf"(?:\bin|during|[Qq]uarter(?: of)?) ({_YEAR})\b", text)))
    # The year reported on is named far more often than the next, of which only the outlook speaks.
    return year - 1 if named[year - 1] > named[year] * (2 if quarter == 4 else 3) else year


def _announced(text: str) -> Period:
    """The first period that a release or call names, with the date on which it ended."""
    opening = re.sub(r"(?<=[a-z])-(?=[A-Za-z])", " ", _CALENDAR_QUARTER.sub("", text[:2500]))
    mentions = [mention.period for mention in find_periods(opening)]
    end = _latest(_dates(_ENDED, text[:4000])[:1]) or _usual_date(_ENDED, text) or _usual_date(_ANY_DATE, text, 3)
    quarter = next((period.quarter for period in mentions if period.months == 3 and period.quarter), None)
    if quarter is None and _FULL_YEAR.search(opening):
        quarter = 4
    years = [period.year for period in mentions if period.year]
    in_headline = mentions and mentions[0].quarter and mentions[0].year
    if in_headline or not end:
        return Period(year=next(iter(years), None), quarter=quarter, end=end)
    # Any other year that is named may be the outlook's, a comparative's or the dateline's.
    year_end = end + timedelta(days=91 * (4 - (quarter or 4)))
    possible = _possible_years(year_end) if quarter else range(end.year - 1, end.year + 2)
    named = (period.year for period in mentions if period.year in possible and not period.end)
    return Period(year=next(named, None) or _year_number(year_end, text), quarter=quarter, end=end)


def _possible_years(year_end: date) -> range:
    """A year that ends in January or February is named after either calendar year."""
    return range(year_end.year - ends_early(year_end), (year_end - _WEEK * 2).year + 1)


def _tagged_end(source: DocumentText) -> date | None:
    text = source.facts.get("DocumentPeriodEndDate", "")
    return _date(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))


def _cover_end(cover: str) -> date | None:
    stated = _COVER_PERIOD.search(cover, 0, 2000) or _TRANSITION.search(cover, 0, 2000) or _EVENT.search(cover)
    match = stated or _ANY_DATE.search(cover, 0, 1500)
    return _date(match["date"]) if match else None


def _usual_date(pattern: re.Pattern[str], text: str, at_least: int = 1) -> date | None:
    """The latest of the dates that occur often. Comparatives are as frequent, but earlier."""
    counts = Counter(_dates(pattern, text))
    most = max(counts.values(), default=0)
    return _latest([day for day, count in counts.items() if count >= max(most / 3, at_least)])


def _latest(days: list[date]) -> date | None:
    return max(days, default=None)


def _dates(pattern: re.Pattern[str], text: str) -> list[date]:
    written = [match["date"] for match in pattern.finditer(text)]
    days = {text: _date(text) for text in set(written)}
    return [day for text in written if (day := days[text])]


def _date(text: str) -> date | None:
    mention = next(find_periods(" ".join(text.split()).replace(" ,", ",")), None)
    return mention.period.end if mention else None
