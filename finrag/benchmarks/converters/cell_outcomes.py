"""Judges the cells read from a passage against the tags of the figures printed in it."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum

from finrag.benchmarks.converters.tagged_pages import TaggedFiling, TrueCell
from finrag.benchmarks.converters.texts import ConvertedPage
from finrag_core.finance.periods import SAME_END_DAYS, Period, parse_period
from finrag_core.finance.quantities import Unit
from finrag_core.tables.column_periods import is_opening_balance
from finrag_core.tables.passages import find_tables
from finrag_core.tables.table import Cell


class CellOutcome(StrEnum):
    """What became of a true cell, from best to worst. A wrong period counts as such whatever the value."""

    RIGHT = "right"
    WRONG_VALUE = "wrong_value"
    NO_PERIOD = "no_period"
    WRONG_PERIOD = "wrong_period"
    NOT_FOUND = "not_found"


def judge(passage: ConvertedPage, truth: TaggedFiling) -> list[tuple[TrueCell, CellOutcome, Cell | None]]:
    """Pair each true cell with at most one cell that was read with the same digits, the best pairs first."""
    unpaired: dict[Decimal, list[Cell]] = defaultdict(list)
    before, page, cells = passage
    for placed in find_tables(before + page):
        for cell in placed.table.cells:
            if placed.spans[cell.row, cell.column][0] >= len(before):
                unpaired[abs(cell.quantity.number)].append(cell)
    paired: dict[int, tuple[CellOutcome, Cell | None]] = {}
    for outcome in CellOutcome:
        for at, true in enumerate(cells):
            same = [] if at in paired else unpaired[abs(true.quantity.number)]
            if found := next((cell for cell in same if _outcome(cell, true, truth) is outcome), None):
                same.remove(found)
                paired[at] = outcome, found
    return [(true, *paired.get(at, (CellOutcome.NOT_FOUND, None))) for at, true in enumerate(cells)]


def _outcome(cell: Cell, true: TrueCell, truth: TaggedFiling) -> CellOutcome:
    dated = _is_its_period(cell, true.period, truth)
    if not dated:
        return CellOutcome.NO_PERIOD if dated is None else CellOutcome.WRONG_PERIOD
    value = abs(true.quantity.value) * (-1 if true.negative else 1)
    same_unit = (cell.quantity.unit is Unit.PERCENT) == (true.quantity.unit is Unit.PERCENT)
    return CellOutcome.RIGHT if cell.quantity.value == value and same_unit else CellOutcome.WRONG_VALUE


def _is_its_period(cell: Cell, true: Period, truth: TaggedFiling) -> bool | None:
    """None where nothing is said, or too little to tell the true period from another of the same year."""
    read = cell.period
    if not read or not read.fiscal_year or not true.end:
        return None
    end = read.end or truth.calendar.end_of(read.fiscal_year, read.quarter or 4)
    by_row = end > truth.today and not parse_period(cell.heading) and parse_period(cell.label) == read
    to_come = by_row or (read.fiscal_year > truth.year and not read.end)
    if to_come and not true.months and true.end == truth.today:
        return True  # An amount that falls due in a year to come is tagged with the filing's own last day.
    if not true.months and (is_opening_balance(cell.label) or is_opening_balance(cell.heading)):
        return _opens(true.end, end, read.months)
    if read.months and true.months and read.months != true.months:
        return False
    if abs((end - true.end).days) <= SAME_END_DAYS:
        return True if read.months or true.months in (None, 12) else None
    return None if not read.end and not read.quarter and end - timedelta(days=358) < true.end < end else False


def _opens(day: date, end: date, months: int | None) -> bool | None:
    """An opening balance stands in the column of the period that it opens."""
    gap = round((end - day).days / 30.4)
    return gap == (months or 12) or (None if not months and 0 <= gap < 12 else False)
