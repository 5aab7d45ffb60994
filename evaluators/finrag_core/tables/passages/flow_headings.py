"""Rebuilds column headings from the loose lines above a table that has lost its grid.

A header has levels: durations, days, years, and other names. However the lines were wrapped, each level keeps its
left-to-right order, so each is collected by itself and then spread evenly over the columns.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from finrag_core.finance.periods import MONTHS
from finrag_core.tables.passages.flow_lines import Line, is_prose

_MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_COUNT = r"(?:three|six|nine|twelve|thirteen|twenty-six|thirty-nine|fifty-t\w+|\d\d?)"
_PART = re.compile(
    rf"""(?<![a-z])(?P<duration>(?:{_COUNT}[\s-]*(?:months?|weeks?)|(?:fiscal\s*)?years?(?=\s*end)|quarters?(?=\s*end)
                              |year[\s-]to[\s-]date)(?:\s*end(?:ed|ing))?)
      | (?<![a-z])(?P<day>{_MONTH}\s*\d\d?(?!\d),?|(?<!\d)\d\d?\s+{_MONTH}(?![a-z]))
      | (?<!\w)(?P<quarter>(?:Q[1-4]|[1-4]Q|H[12])(?![a-z\d])|(?:first|second|third|fourth)\s+quarter)
      | (?P<year>(?<![\d$])(?<!\d[.,]\d)(?:FY\s?)?(?:19|20)\d\d(?:[/-]\d\d(?:-\d\d)?)?(?!\d)|\bFY\s?\d\d\b
                |\b(?:Q[1-4]|[1-4]Q)'?\d\d\b|\b\d\d?/\d\d?/(?:19|20)\d\d\b)
      | (?<![a-z])(?P<change>(?:(?:[%$]|percent(?:age)?)\s*)?(?:change|variance|increase\s*/?\s*\(decrease\))(?![a-z]))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?i)\([^()]*\)|\b(?:for|the|as|of|at|ended|ending|fiscal|years?|notes?|in|restated|unaudited|usd|eur|gbp|us"
    r"|dollars|amounts|except|per|share|data|thousands|millions|billions|m|bn|000)\b|[\W_]"
)
_HAS_PERIOD = re.compile(r"(?i)\d|month|year|quarter|week|change|varian|increase")
_LIST = re.compile(r"\d,? and |\d{4}, ?\w")
_TRAILING_YEARS = re.compile(r"(?:(?:FY ?)?(?:19|20)\d\d\s+)+(?:FY ?)?(?:19|20)\d\d(?:\s+[%$]? ?[Cc]hange)*$")


def header_span(lines: Sequence[Line]) -> tuple[int, int]:
    """The first line that names columns' periods, and the one after the last; (0, 0) if none does."""
    if len(lines) == 1:
        return 0, 0
    found = [index for index, line in enumerate(lines[:-1]) if _period_text(line.label)]
    dated = [index for index in found if any(part.lastgroup != "change" for part in _parts(lines[index].label))]
    if not dated:
        return 0, 0
    prose = max(
        (index for index in range(dated[-1]) if index not in found and is_prose(lines[index].label)), default=-1
    )
    return min(index for index in dated if index > prose), found[-1] + 1


def name_columns(header: Sequence[Line], width: int) -> list[str]:
    """One heading a column. Where the header cannot be matched to the columns, the headings say less, or nothing."""
    parts = [part for line in header for part in _parts(line.label)]
    durations, days, quarters, years = (
        [part[0] for part in parts if part.lastgroup == level] for level in ("duration", "day", "quarter", "year")
    )
    columns = _spread_years([part for part in parts if part.lastgroup in ("year", "change")], width)
    dated = [index for index, text in enumerate(columns) if text in years]
    day_of = dict(zip(dated, _spread(days, len(dated)), strict=True))
    quarter_of = dict(zip(dated, _spread(quarters, len(dated)), strict=True))
    if not years:
        day_of, quarter_of = dict(enumerate(_spread(days, width))), dict(enumerate(_spread(quarters, width)))
    levels = zip(_spread(durations, width), columns, _names(header, width), strict=True)
    return [
        " ".join(filter(None, (_ended(duration), day_of.get(index), quarter_of.get(index), column, name)))
        for index, (duration, column, name) in enumerate(levels)
    ]


def names_each_column(header: Sequence[Line], width: int) -> bool:
    """Whether the years alone tell all the columns apart, so that lines below them head sections."""
    years = {part[0] for line in header for part in _parts(line.label) if part.lastgroup == "year"}
    return len(years) == width


@lru_cache(maxsize=4096)
def _period_text(label: str) -> str:
    """The part of a line that heads columns: all of it, or a run of years at its end."""
    if not _HAS_PERIOD.search(label):
        return ""
    if years := _TRAILING_YEARS.search(label[-200:]):
        return label if len(label) < 200 else years[0]
    undated, parts = _PART.subn(" ", label)
    return label if parts and len(_FILLER.sub("", undated)) <= (12 if "  " in label else 3) else ""


def _parts(label: str) -> list[re.Match[str]]:
    text = _period_text(label)
    parts = list(_PART.finditer(text))
    if trailing := _TRAILING_YEARS.search(text[-200:]):
        first = len(text) - len(trailing[0])
        return [part for part in parts if part.start() >= first or part.lastgroup != "year" or "  " in text]
    # "Years ended June 30, 2023 and 2022" is a subtitle, which need not follow the order of the columns.
    return [part for part in parts if part.lastgroup == "duration"] if _LIST.search(text) else parts


def _ended(duration: str) -> str:
    return f"{duration} ended" if duration and "end" not in duration.lower() and "date" not in duration else duration


def _spread(texts: Sequence[str], width: int) -> list[str]:
    if len(set(texts)) == 1:
        return [texts[0]] * width
    if not texts or not width or (len(texts) < width and width % len(texts)):
        return [""] * width
    return [text for text in texts[-width:] for _ in range(max(width // len(texts), 1))]


def _spread_years(parts: Sequence[re.Match[str]], width: int) -> list[str]:
    texts = [part[0] for part in parts]
    years = [part[0] for part in parts if part.lastgroup == "year"]
    changes = len(texts) - len(years)
    if len(texts) == width:
        # "Change" above "Amount" and "Percent" comes on an earlier line than the years, but its columns come last.
        return texts if not years or texts[0] == years[0] else years + ["Change"] * changes
    if len(years) == width or not changes:
        extra = years[:-width]
        return _spread(years, width) if set(extra) <= set(years[-width:]) else [""] * width
    if years and 0 < width - len(years) <= 2 * changes and len(set(years)) == len(years):
        return years + ["Change"] * (width - len(years))
    return [""] * width


def _names(header: Sequence[Line], width: int) -> list[str]:
    """The headings that are not periods, such as segments, if there is one a column or one a group of columns."""
    lines = [line for line in header if not _period_text(line.label) and _FILLER.sub("", line.label)]
    if lines and len(lines[-1].pieces) in (width, width + 1) and width > 1:
        return lines[-1].pieces[-width:]
    names = [piece for line in lines for piece in line.pieces]
    return _spread(names, width) if 1 < len(names) <= width else [""] * width
