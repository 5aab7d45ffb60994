"""What the words around some records say of them: a title, a comment, or the query that fetched them."""

import re
from dataclasses import replace

from finrag_core import lexicon
from finrag_core.finance.period_clues import Clues
from finrag_core.finance.periods import find_periods
from finrag_core.finance.units import Units
from finrag_core.records.fields import names_a_period, read_key
from finrag_core.records.record_scope import RecordScope

_MADE_ON = lexicon.pattern("before_a_timestamp")
_FILTER = lexicon.pattern("filter_in_a_query")
_SOURCE = re.compile(r"(?i)\bfrom +(?:\w+\.)*(?P<name>[^\W_]+_\w+)")
_CHOICE = re.compile(r"(?i)\b(?:or|join|union)\b")
_TAGS_AND_FENCES = re.compile(r"<[^<>]*>|```\w*|[-+=─-╿]{3,}")
_COMMENTS = re.compile(r"(?:\s*+^(?:#|--|//|Notes?:|Units?:|Source:) .*+)+", re.MULTILINE)


def title_of(above: str) -> str:
    """The last lines above some records, which may say what they are."""
    lines = [line.strip(" #*:\r") for line in _TAGS_AND_FENCES.sub("\n", above).split("\n")]
    return "\n".join([line for line in lines if line][-3:])


def under_title(scope: RecordScope, title: str) -> RecordScope:
    """A title gives its units and, if it names just one, its period. A query gives the period that it asks for."""
    if not scope.period:
        scope = _filtered(scope, title) if "select " in title.lower() else _dated(scope, title.replace("\n", " "))
    return replace(scope, units=_units_of_source(title).over(scope.units)).with_note(title)


def above_comments(scope: RecordScope, below: str) -> RecordScope:
    """Comments that end a passage may give the units that nothing above the records did."""
    return scope.with_note(below) if scope.units.scale is None and _COMMENTS.fullmatch(below.rstrip()) else scope


def _dated(scope: RecordScope, title: str) -> RecordScope:
    periods = {found.period for found in find_periods(title) if not _MADE_ON.search(title, 0, found.start)}
    if len(periods) == 1 and (period := periods.pop()).fiscal_year:
        return scope.with_clues(Clues(period.year, period.quarter, period.months, period.end))
    return scope


def _filtered(scope: RecordScope, query: str) -> RecordScope:
    """`WHERE fiscal_year = 2025` holds for every row, unless the query brings in others as well."""
    for found in () if _CHOICE.search(query) else _FILTER.finditer(query):
        if names_a_period(found["field"]):
            scope = scope.with_field(read_key(found["field"]), found["value"])
    return scope


def _units_of_source(text: str) -> Units:
    """Those in the name of the table that a query reads, as in `FROM sales_usd_thousands`."""
    units = read_key(source["name"]).units if (source := _SOURCE.search(text)) else Units()
    return units if units.currency else Units()
