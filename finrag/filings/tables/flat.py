"""A filing's cells, each standing by itself, as `finrag tables` prints them and the evaluator scores them."""

from collections.abc import Iterator

from finrag.filings.model import Filing, PageTable
from finrag.filings.tables.context import setting_of
from finrag_evals.extraction import FlatCell
from finrag_evals.finance.dating import is_opening_balance
from finrag_evals.finance.periods import Period
from finrag_evals.finance.quantities import Quantity, Unit
from finrag_evals.finance.tables import Cell


def flat_cells(filing: Filing) -> Iterator[tuple[PageTable, Cell, FlatCell]]:
    """An opening balance stands in a period's column, but is dated here to the end of the period before."""
    calendar = setting_of(filing.metadata, (text for part in filing.tables for text in part.table.headings)).calendar
    for part in filing.tables:
        for cell in part.table.cells:
            period = cell.period or Period()
            if calendar and is_opening_balance(cell.label) and (start := calendar.start_of(period)):
                period = Period(end=start)
            quantity = cell.quantity
            yield (
                part,
                cell,
                FlatCell(
                    quantity.value, cell.full_label, period.end, period.months, unit_name(quantity), part.page_index
                ),
            )


def unit_name(quantity: Quantity) -> str:
    return (quantity.currency or "number") if quantity.unit is Unit.AMOUNT else quantity.unit.value
