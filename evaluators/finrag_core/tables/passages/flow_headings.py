"""Cuts the loose lines above a table that has lost its grid into lines of headings.

A header has levels: durations, days, years, and other names. However the lines were wrapped, each level keeps its
left-to-right order, so each is collected by itself and becomes one line.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

from finrag_core import lexicon
from finrag_core.finance.periods import parse_period
from finrag_core.finance.units import is_caption
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import PrintedRow, has_year
from finrag_core.tables.passages.flow_lines import FlowLine, is_prose

_PART = lexicon.pattern("part_of_a_heading")
_FILLER = lexicon.pattern("heading_filler")
_HAS_PERIOD = lexicon.pattern("heading_hint")
_LIST = lexicon.pattern("list_of_periods")
_TRAILING_YEARS = lexicon.pattern("trailing_years")
_YEARS_IN_A_RUN = lexicon.pattern("run_of_years")
_NOTE = lexicon.pattern("note_among_headings")
_ENTITY = lexicon.pattern("reporting_entity")
_RANGE_START = lexicon.pattern("start_of_a_range_of_days")
_TRAILING_DAYS = lexicon.pattern("trailing_days")
_DATED = lexicon.pattern("year_heading")
_NAME_END = lexicon.pattern("end_of_a_column_name")
_CAPTION = lexicon.pattern("caption_in_text")
_COMPARED = lexicon.pattern("compared_years")
_UNITS = lexicon.pattern("trailing_units")
_LEVELS = ("duration", "day", "quarter", "year")
_LEAVES = ("year", "change", "share")
_LONGEST_HEADING = 200


def header_span(lines: Sequence[FlowLine]) -> tuple[int, int]:
    """The first line of the headings above a row's label, and the one after the last; (0, 0) if none names a period."""
    found = [at for at, line in enumerate(lines[:-1]) if _period_text(line.label) and not line.ends_prose]
    dated = [at for at in found if any(part.lastgroup not in ("change", "share") for part in _parts(lines[at].label))]
    if not dated:
        return 0, 0
    prose = max((at for at in range(dated[-1]) if at not in found and lines[at].in_prose), default=-1)
    floor = max(prose, _stray_date(lines, dated))
    first = min(at for at in dated if at > floor)
    while first > floor + 1 and (first - 1 in found or _is_upper_line(lines[first - 1].label)):
        first -= 1
    return first, found[-1] + 1


def _stray_date(lines: Sequence[FlowLine], dated: Sequence[int]) -> int:
    """The last line with a year that other lines part from two or more years below, as a letter's date is; or -1."""
    years = 0
    for above, at in reversed(list(pairwise(dated))):
        years += len(years_in(lines[at : at + 1]))
        if years > 1 and at - above > 2 and years_in(lines[above : above + 1]):
            return above
    return -1


def is_subheading(between: Sequence[FlowLine], header: Sequence[FlowLine], before: Sequence[FlowLine]) -> bool:
    """Whether a lone period between two rows heads a section, and leaves the columns the headings that they had."""
    if len(header) > 1 or len(between) > 2 or not before:
        return False
    years, earlier = years_in(header), years_in(before)
    return (not years and bool(earlier)) or (len(years) == 1 and not earlier)


def years_in(header: Sequence[FlowLine]) -> list[str]:
    return [part[0] for line in header for part in _parts(line.label) if part.lastgroup == "year"]


def heads_notes(header: Sequence[FlowLine]) -> bool:
    return any(_NOTE.search(line.label) for line in header)


def columns_named(header: Sequence[FlowLine]) -> int:
    """How many columns a header of nothing but periods and changes names; 0 for any other header."""
    if any(not _period_text(line.label) and not _is_upper_line(line.label) and _is_name(line) for line in header):
        return 0
    return sum(part.lastgroup in _LEAVES for line in header for part in _parts(line.label))


def header_lines(header: Sequence[FlowLine], width: int, before: Sequence[FlowLine]) -> list[PrintedRow]:
    """One line for each level, the widest headings on top. `before` are the lines above the header."""
    parts = [part for line in header for part in _parts(line.label)]
    if len(years_in(header)) < width and _mixes_names_and_years(header):
        return [PrintedRow(None, [Box("", 0, 0)], 0)]
    durations, days, quarters, years = ([part[0] for part in parts if part.lastgroup == level] for level in _LEVELS)
    leaves = _leaves([part for part in parts if part.lastgroup in _LEAVES], width)
    if _RANGE_START.search(text := " ".join(line.label for line in header)):
        durations, days, leaves = [], [], _ranges(text, years)
    for level in (quarters, days):
        if len(level) == len(years) == sum(leaf in years for leaf in leaves) > 1:
            texts = iter(level)
            leaves, level[:] = [f"{next(texts)} {leaf}" if leaf in years else leaf for leaf in leaves], []
            years = [leaf for leaf in leaves if has_year(leaf)]
    names = _names(header, width, leaves)
    if 1 < len(leaves) == len(years) < width and _names_before(header, before) >= width - len(leaves):
        leaves = [*[""] * width, *_column_names(_words_before_the_years(header, before)), *leaves][-width:]
    notes = ["Note"] if heads_notes(header) else []
    levels = [[_ended(text) for text in durations], days, quarters, leaves]
    levels = [level[:1] if len(set(level)) == 1 and level is not leaves else level for level in levels]
    if not any(part.lastgroup == "year" for part in parts) and len(leaves) < width:
        levels = [leaves, *levels[:-1]]
    lines = [notes, *levels, names] if len(names) == width else [notes, names, *levels]
    lines.append(_units_by_column(header, width))
    return [PrintedRow(None, [Box(text, 0, 0) for text in texts], 0) for texts in lines if texts]


def _units_by_column(header: Sequence[FlowLine], width: int) -> list[str]:
    """The units that end the lines of a header, if there is one for each column and they differ: "€bn", "€m", "%"."""
    units = [
        unit for line in header if (run := _UNITS.search(line.label[-_LONGEST_HEADING:])) for unit in run[0].split()
    ]
    units = ["(%)" if unit == "%" else unit for unit in units]
    return units if len(units) == width and len(set(units)) > 1 else []


def _mixes_names_and_years(header: Sequence[FlowLine]) -> bool:
    """Whether dates stand among other headings, so that each heads one column and nothing says which."""
    dated = [at for at, line in enumerate(header) if _DATED.search(line.label)]
    if len(dated) < 2 or _RANGE_START.search(" ".join(line.label for line in header)):
        return False
    between = [line for line in header[dated[0] : dated[-1] + 1] if not _period_text(line.label) and _is_name(line)]
    return len(between) > 1


def _names_before(header: Sequence[FlowLine], before: Sequence[FlowLine]) -> int:
    """How many columns may have other headings before the years, if the years end the header."""
    last = next(line.label for line in reversed(header) if _period_text(line.label) or _is_name(line))
    if not _period_text(last) or any(part.lastgroup in ("change", "share") for part in _parts(last)):
        return 0
    words = _FILLER.sub(" ", _PART.sub(" ", last)).split()
    short = takewhile(lambda line: len(line.label.split()) < 3 and not line.label.isupper(), reversed(before))
    return max(sum(word[0].isupper() for word in words) - 1, 0) if words else len(list(short)) // 2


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
    if (
        (_YEARS_IN_A_RUN.search(label) or _TRAILING_DAYS.search(label))
        and not is_prose(label)
        and label[-1] not in ".:"
    ):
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
    if len(own := [part for part in parts if not _is_compared(part)]) == width:
        parts = own  # "2025 vs. 2024" is the upper line of a column of changes.
    years = [part[0] for part in parts if part.lastgroup == "year"]
    if len(years) > width and set(years[:-width]) <= set(years[-width:]):
        return years[-width:]
    if len(years) == width or (len(parts) != width and all(part.lastgroup != "change" for part in parts)):
        return years
    # One "%" after all the years is a change. One after each year is a share of that year's total.
    shares = sum(part.lastgroup == "share" for part in parts) == len(years) and len(parts) == 2 * len(years)
    if shares and parts[1].lastgroup != "share":
        return years
    return ["% Change" if part.lastgroup == "share" and not shares else part[0] for part in parts]


def _is_compared(part: re.Match[str]) -> bool:
    return any(found.start() < part.end() <= found.end() for found in _COMPARED.finditer(part.string))


def _ranges(text: str, years: Sequence[str]) -> list[str]:
    """Headings such as "July 1 to July 21", each with its year. Ranges that join up share one."""
    days = [(found, _RANGE_START.match(text, found.start())) for found in _PART.finditer(text) if found["day"]]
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


def _is_name(line: FlowLine) -> bool:
    return bool(_FILLER.sub("", line.label)) and not is_caption(line.label)


def wrapped_names(lines: Sequence[FlowLine], width: int) -> list[str]:
    """One name for each column, if the nouns that close names are as many. Line breaks may fall anywhere.

    Where a converter reads across all the headings line by line, only the last line's words are in order.
    """
    texts = [line.label for line in lines if not is_caption(line.label) or _NAME_END.search(line.label)]
    for text in (" ".join(texts[-1:]), " ".join(texts)) if width > 1 else ():
        if len(text) < width * _LONGEST_HEADING and len(names := _column_names(text)) == width:
            return names
    return []


def _column_names(text: str) -> list[str]:
    """Split headings after each noun such as "Amount" or "Price". Empty if the text does not end in one."""
    text = " ".join(_CAPTION.sub(" ", text).split())
    ends = [0, *(found.end() for found in _NAME_END.finditer(text))]
    return [text[start:end].strip() for start, end in pairwise(ends)] if ends[-1] == len(text) else []


def _words_before_the_years(header: Sequence[FlowLine], before: Sequence[FlowLine]) -> str:
    """The short lines just above a header, and the words with which it opens."""
    short = list(takewhile(lambda line: len(line.label.split()) < 4, reversed(before)))
    return " ".join((*(line.label for line in reversed(short)), *_PART.split(header[0].label, maxsplit=1)[:1]))


def _names(header: Sequence[FlowLine], width: int, leaves: Sequence[str]) -> list[str]:
    """The headings that are not periods, such as segments, if there is one a column or one a group of columns."""
    lines = [line for line in header if not _period_text(line.label) and _is_name(line)]
    if lines and width > 1 and (names := lines[-1].names(width)):
        return names
    if names := wrapped_names([line for line in header if not _period_text(line.label)], width):
        return names
    entities = [found[0] for line in header for found in _ENTITY.finditer(line.label)]
    if len(set(entities)) > 1 and len(entities) in (width, len(leaves) // max(len(set(leaves)), 1)):
        return entities
    names = [piece for line in lines for piece in line.pieces]
    return names if 1 < len(names) <= width and not any(line.has_stub for line in lines) else []
