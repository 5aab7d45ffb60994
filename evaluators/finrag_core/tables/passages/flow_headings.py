"""Cuts the loose lines above a table that has lost its grid into lines of headings.

A header has levels: durations, days, years, and other names. However the lines were wrapped, each level keeps its
left-to-right order, so each is collected by itself and becomes one line.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from finrag_core import lexicon
from finrag_core.finance.periods import parse_period
from finrag_core.finance.units import is_caption
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import Printed, has_year
from finrag_core.tables.passages.flow_lines import Line, is_prose

_PART = lexicon.pattern("part_of_a_heading")
_FILLER = lexicon.pattern("heading_filler")
_HAS_PERIOD = lexicon.pattern("heading_hint")
_LIST = lexicon.pattern("list_of_periods")
_TRAILING_YEARS = lexicon.pattern("trailing_years")
_YEARS_IN_A_RUN = lexicon.pattern("run_of_years")
_NOTE = lexicon.pattern("note_among_headings")
_ENTITY = lexicon.pattern("reporting_entity")
_RANGE_START = lexicon.pattern("start_of_a_range_of_days")
_LEVELS = ("duration", "day", "quarter", "year")
_LEAVES = ("year", "change", "share")
_LONGEST_HEADING = 200


def header_span(lines: Sequence[Line]) -> tuple[int, int]:
    """The first line of the headings above a row's label, and the one after the last; (0, 0) if none names a period."""
    found = [at for at, line in enumerate(lines[:-1]) if _period_text(line.label) and not line.ends_prose]
    dated = [at for at in found if any(part.lastgroup not in ("change", "share") for part in _parts(lines[at].label))]
    if not dated:
        return 0, 0
    prose = max((at for at in range(dated[-1]) if at not in found and lines[at].in_prose), default=-1)
    first = min(at for at in dated if at > prose)
    while first > prose + 1 and (first - 1 in found or _is_upper_line(lines[first - 1].label)):
        first -= 1
    return first, found[-1] + 1


def is_subheading(between: Sequence[Line], header: Sequence[Line], before: Sequence[Line]) -> bool:
    """Whether a lone period between two rows heads a section, and leaves the columns the headings that they had."""
    if len(header) > 1 or len(between) > 2 or not before:
        return False
    years, earlier = years_in(header), years_in(before)
    return (not years and bool(earlier)) or (len(years) == 1 and not earlier)


def years_in(header: Sequence[Line]) -> list[str]:
    return [part[0] for line in header for part in _parts(line.label) if part.lastgroup == "year"]


def columns_named(header: Sequence[Line]) -> int:
    """How many columns a header of nothing but periods and changes names; 0 for any other header."""
    if any(not _period_text(line.label) and not _is_upper_line(line.label) and _is_name(line) for line in header):
        return 0
    return sum(part.lastgroup in _LEAVES for line in header for part in _parts(line.label))


def header_lines(header: Sequence[Line], width: int) -> list[Printed]:
    """One line for each level, the widest headings on top."""
    parts = [part for line in header for part in _parts(line.label)]
    durations, days, quarters, years = ([part[0] for part in parts if part.lastgroup == level] for level in _LEVELS)
    leaves = _leaves([part for part in parts if part.lastgroup in _LEAVES], width)
    if any(_RANGE_START.search(line.label) for line in header):
        durations, days, leaves = [], [], _ranges(header, years)
    for level in (quarters, days):
        if len(level) == len(years) == sum(leaf in years for leaf in leaves) > 1:
            texts = iter(level)
            leaves, level[:] = [f"{next(texts)} {leaf}" if leaf in years else leaf for leaf in leaves], []
            years = [leaf for leaf in leaves if has_year(leaf)]
    names = _names(header, width, leaves)
    notes = ["Note"] if any(_NOTE.search(line.label) for line in header) else []
    levels = [[_ended(text) for text in durations], days, quarters, leaves]
    levels = [text[:1] if len(set(text)) == 1 and text is not leaves else text for text in levels]
    if not any(part.lastgroup == "year" for part in parts) and len(leaves) < width:
        levels = [leaves, *levels[:-1]]
    lines = [notes, *levels, names] if len(names) == width else [notes, names, *levels]
    return [Printed(None, [Box(text, 0, 0) for text in texts], 0) for texts in lines if texts]


def _is_upper_line(label: str) -> bool:
    """Whether a line above the periods belongs to the header, as "Notes" and "Group Company" do."""
    return len(label) < 60 and bool(_NOTE.fullmatch(label) or not _ENTITY.sub("", label).strip())


@lru_cache(maxsize=4096)
def _period_text(label: str) -> str:
    """The part of a line that heads columns: all of it, or a run of years at its end."""
    if not _HAS_PERIOD.search(label):
        return ""
    if years := _TRAILING_YEARS.search(label[-_LONGEST_HEADING:]):
        return label if len(label) < _LONGEST_HEADING else years[0]
    if len(label) > 2 * _LONGEST_HEADING:
        return ""
    if _YEARS_IN_A_RUN.search(label) and not is_prose(label) and label[-1] not in ".:":
        return label
    undated, parts = _PART.subn(" ", label)
    return label if parts and len(_FILLER.sub("", undated)) <= (12 if "  " in label else 3) else ""


def _parts(label: str) -> list[re.Match[str]]:
    return _parts_of(text) if (text := _period_text(label)) else []


@lru_cache(maxsize=4096)
def _parts_of(text: str) -> list[re.Match[str]]:
    parts = list(_PART.finditer(text))
    if (period := parse_period(text)) and period.year and period.end and not _YEARS_IN_A_RUN.search(text):
        # "FY2021: Year ended March 31, 2022" names one period twice.
        return [part for part in parts if not (part["year"] and part["year"][0].isalpha())]
    if trailing := _TRAILING_YEARS.search(text[-_LONGEST_HEADING:]):
        first = len(text) - len(trailing[0])
        return [part for part in parts if part.start() >= first or part.lastgroup not in _LEAVES or "  " in text]
    # "Years ended June 30, 2023 and 2022" is a subtitle, which need not follow the order of the columns.
    return [part for part in parts if part.lastgroup == "duration"] if _LIST.search(text) else parts


def _ended(duration: str) -> str:
    return f"{duration} ended" if "end" not in duration.lower() and "date" not in duration.lower() else duration


def _leaves(parts: Sequence[re.Match[str]], width: int) -> list[str]:
    """The years, and the changes and shares among them. Years that a title repeats before them are left out."""
    years = [part[0] for part in parts if part.lastgroup == "year"]
    if len(years) > width and set(years[:-width]) <= set(years[-width:]):
        return years[-width:]
    if len(years) == width or (len(parts) != width and all(part.lastgroup != "change" for part in parts)):
        return years
    # One "%" after all the years is a change. One after each year is a share of that year's total.
    shares = sum(part.lastgroup == "share" for part in parts) == len(years) and len(parts) == 2 * len(years)
    return ["% Change" if part.lastgroup == "share" and not shares else part[0] for part in parts]


def _ranges(header: Sequence[Line], years: Sequence[str]) -> list[str]:
    """Headings such as "July 1 to July 21", each with its year. Ranges that join up share one."""
    days = [
        (found, _RANGE_START.match(line.label, found.start()))
        for line in header
        for found in _PART.finditer(line.label)
        if found["day"]
    ]
    first = next((at for at, (_, opens) in enumerate(days) if opens), len(days))
    starts, ends = (
        [found[0].rstrip(",") for found, opens in days[first:] if bool(opens) is kind] for kind in (True, False)
    )
    if len(starts) != len(ends):
        return []
    owners = list(range(len(starts)))
    if len(years) == 2 * len(starts):
        owners = [2 * at + 1 for at in owners]
    elif len(years) != len(starts):
        gaps = (parse_period(f"{end} to {start}, 2001") for end, start in zip(ends, starts[1:], strict=False))
        owners = list(accumulate((not gap or gap.months != 1 for gap in gaps), initial=0))
        if owners[-1] + 1 != len(years):
            return []
    return [f"{start} to {end}, {years[at]}" for start, end, at in zip(starts, ends, owners, strict=True)]


def _is_name(line: Line) -> bool:
    return bool(_FILLER.sub("", line.label)) and not is_caption(line.label)


def _names(header: Sequence[Line], width: int, leaves: Sequence[str]) -> list[str]:
    """The headings that are not periods, such as segments, if there is one a column or one a group of columns."""
    lines = [line for line in header if not _period_text(line.label) and _is_name(line)]
    if lines and width > 1 and (names := lines[-1].names(width)):
        return names
    entities = [found[0] for line in header for found in _ENTITY.finditer(line.label)]
    if len(set(entities)) > 1 and len(entities) in (width, len(leaves) // max(len(set(leaves)), 1)):
        return entities
    names = [piece for line in lines for piece in line.pieces]
    return names if 1 < len(names) <= width else []
