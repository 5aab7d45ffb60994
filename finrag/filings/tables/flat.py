"""A filing's cells, each standing by itself, as `finrag tables` prints them and the evaluator scores them."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from finrag.filings.model import DocumentType, Filing, Metadata, PageTable
from finrag.filings.tables.quoted import quoted_cells
from finrag.filings.tables.surroundings import setting_of
from finrag_core.finance.fiscal import FiscalCalendar
from finrag_core.finance.periods import Period, read_clues
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.tables.column_periods import is_closing_balance, is_opening_balance
from finrag_core.tables.layout.boxes import RANGE
from finrag_core.tables.row_outline import OutlineRow
from finrag_core.tables.table import Cell, Table, assemble_table
from finrag_evals.extraction import FlatCell

_FISCAL_NAME = re.compile(r" \((?:end of |through )?(?:Q\d )?FY\d{4}\)")


def flat_cells(filing: Filing) -> Iterator[tuple[PageTable, Cell, FlatCell]]:
    """Yield each cell with its table, and as it stands by itself."""
    calendar = setting_of(filing.metadata, (text for part in filing.tables for text in part.table.headings)).calendar
    for part in filing.tables:
        reported = _day_of_schedule(part.table, filing.metadata)
        for cell in (*part.table.cells, *_range_ends(part.table), *quoted_cells(part.table)):
            period, row = _exact_period(cell, calendar), _FISCAL_NAME.sub("", cell.full_label)
            if reported and (not period.end or period.end > reported):
                period = Period(end=reported)
            quantity = cell.quantity
            yield (
                part,
                cell,
                FlatCell(quantity.value, row, period.end, period.months, unit_name(quantity), part.page_index),
            )


def _range_ends(table: Table) -> Iterator[Cell]:
    """A range such as "3.9% - 5.5%" is no cell of its table, since neither end answers for its row. Here it is two."""
    lines = []
    for row in table.rows:
        ranges = [RANGE.fullmatch(text) for text in row.values]
        for end in ("low", "high") if any(ranges) else ():
            values = tuple(f"{match[end]}{match['percent']}" if match else "" for match in ranges)
            lines.append(OutlineRow(f"{row.label} ({end})", row.parents, values))
    return assemble_table(table.title, table.caption, table.headings, lines).cells if lines else iter(())


def _day_of_schedule(table: Table, metadata: Metadata) -> date | None:
    """Amounts that fall due in years to come are reported as they stood at the end of the filing's own period."""
    today = metadata.period_end
    if not today or metadata.document_type not in (DocumentType.ANNUAL_REPORT, DocumentType.QUARTERLY_REPORT):
        return None
    ahead = any(
        cell.period and cell.period.end and cell.period.end > today and cell.period.year for cell in table.cells
    )
    return today if ahead else None


def _exact_period(cell: Cell, calendar: FiscalCalendar | None) -> Period:
    """Balances stand in the column of a whole period, but were struck on one day: its last, or the one before it."""
    period = cell.period or Period()
    opening = is_opening_balance(cell.label) or _names_earlier_day(cell.label, period)
    if not opening and (is_closing_balance(cell.label) or is_closing_balance(cell.heading)):
        return Period(end=period.end)
    if not calendar or not period.end:
        return period
    if opening or is_opening_balance(cell.heading):
        year_start = calendar.end_of(period.year - 1) if period.year and opening else None
        return Period(end=calendar.start_of(period) or year_start or period.end)
    eve = period.end - timedelta(days=1)
    opens_period = period.year and not period.months and calendar.end_of(period.year, period.quarter or 4) == eve
    return Period(end=eve) if opens_period else period


def _names_earlier_day(label: str, period: Period) -> bool:
    """Whether a row such as "Balance at March 31" stands in the column of a period that ends later."""
    clues = read_clues(label) if period.end and period.months and is_closing_balance(label) else None
    return bool(clues and clues.day and period.end and (period.end.month - clues.day[0]) % 12 == period.months)


def unit_name(quantity: Quantity) -> str:
    return (quantity.currency or "number") if quantity.unit is Unit.AMOUNT else quantity.unit.value
