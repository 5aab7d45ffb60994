"""A filing's cells, each standing by itself, as `finrag tables` prints them and the evaluator scores them."""

import re
from collections.abc import Iterator
from datetime import timedelta

from finrag.filings.model import Filing, PageTable
from finrag.filings.tables.context import setting_of
from finrag_evals.extraction import FlatCell
from finrag_evals.finance.dating import is_closing_balance, is_opening_balance
from finrag_evals.finance.fiscal import FiscalCalendar
from finrag_evals.finance.periods import Period
from finrag_evals.finance.quantities import Quantity, Unit
from finrag_evals.finance.tables import Cell

_FISCAL_NAME = re.compile(r" \((?:end of |through )?(?:Q\d )?FY\d{4}\)")


def flat_cells(filing: Filing) -> Iterator[tuple[PageTable, Cell, FlatCell]]:
    """Yield each cell with its table, and as it stands by itself."""
    calendar = setting_of(filing.metadata, (text for part in filing.tables for text in part.table.headings)).calendar
    for part in filing.tables:
        for cell in part.table.cells:
            period, row = _exact_period(cell, calendar), _FISCAL_NAME.sub("", cell.full_label)
            quantity = cell.quantity
            yield (
                part,
                cell,
                FlatCell(quantity.value, row, period.end, period.months, unit_name(quantity), part.page_index),
            )


def _exact_period(cell: Cell, calendar: FiscalCalendar | None) -> Period:
    """Balances stand in the column of a whole period, but were struck on one day: its last, or the one before it."""
    period = cell.period or Period()
    if is_closing_balance(cell.label) or is_closing_balance(cell.heading):
        return Period(end=period.end)
    if not calendar or not period.end:
        return period
    if is_opening_balance(cell.label) or is_opening_balance(cell.heading):
        return Period(end=calendar.start_of(period) or period.end)
    eve = period.end - timedelta(days=1)
    opens_period = period.year and not period.months and calendar.end_of(period.year, period.quarter or 4) == eve
    return Period(end=eve) if opens_period else period


def unit_name(quantity: Quantity) -> str:
    return (quantity.currency or "number") if quantity.unit is Unit.AMOUNT else quantity.unit.value
