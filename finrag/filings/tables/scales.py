"""The scale of a table that states none, from a line under it or from the same figures in tables that do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from finrag.filings.model import Block, Paragraph
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.units import Units, is_caption, read_units
from finrag_core.tables.table import Table

_FEWEST_DIGITS = 4
_FEWEST_MATCHES = 2


def lacks_scale(table: Table) -> bool:
    """Whether a table holds money, and none of it has a scale."""
    money = [cell.quantity for cell in table.cells if cell.quantity.currency]
    return any(quantity.scale is None for quantity in money) and not any(quantity.scale for quantity in money)


def known_scales(tables: Iterable[Table]) -> dict[Decimal, Quantity]:
    quantities = (cell.quantity for table in tables for row in table.rows for cell in row.cells)
    return {abs(quantity.number): quantity for quantity in quantities if quantity.scale is not None}


def matched_units(table: Table, known: dict[Decimal, Quantity]) -> Units:
    """Money is compared only in figures too long and uneven to recur by chance. Share counts have a scale apart."""
    numbers = {abs(cell.quantity.number) for cell in table.cells}
    telling = [number for number in numbers if len(number.normalize().as_tuple().digits) >= _FEWEST_DIGITS]
    money = [match.scale for number in telling if (match := known.get(number)) and match.currency and match.scale]
    large = (known.get(number) for number in numbers if number >= 10**_FEWEST_DIGITS)
    shares = [match.scale for match in large if match and not match.currency]
    return Units(_agreed(money, max(_FEWEST_MATCHES, len(telling) / 10)), share_scale=_agreed(shares, 1))


def units_below(following: Sequence[Block]) -> Units:
    """A caption under a table is its own, unless another table comes straight after."""
    match following:
        case [Paragraph(text=text)] | [Paragraph(text=text), Paragraph()] if is_caption(text):
            return read_units(text)
    return Units()


def _agreed(scales: Iterable[int | None], fewest: float) -> int | None:
    return next((scale for scale, count in Counter(scales).most_common(1) if count >= fewest), None)
