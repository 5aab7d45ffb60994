"""The scale of a table that states none, from the same figures in tables that do."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from finrag_evals.finance.quantities import Quantity
from finrag_evals.finance.tables import Table
from finrag_evals.finance.units import Units

_FEWEST_DIGITS = 4
_FEWEST_MATCHES = 2


def lacks_scale(table: Table) -> bool:
    """Whether a table holds money, and none of it has a scale."""
    money = [cell.quantity for cell in table.cells if cell.quantity.currency]
    return any(quantity.scale is None for quantity in money) and not any(quantity.scale for quantity in money)


def known_scales(tables: Iterable[Table]) -> dict[Decimal, Quantity]:
    quantities = (cell.quantity for table in tables for row in table.rows for cell in row.cells)
    return {abs(quantity.number): quantity for quantity in quantities if quantity.scale is not None}


def matched_units(table: Table, known: dict[Decimal, Quantity]) -> Units | None:
    """Money is compared only in figures too long and uneven to recur by chance. Share counts have a scale apart."""
    numbers = {abs(cell.quantity.number) for cell in table.cells}
    telling = [number for number in numbers if len(number.normalize().as_tuple().digits) >= _FEWEST_DIGITS]
    money = Counter(
        match.scale for number in telling if (match := known.get(number)) and match.currency and match.scale
    )
    scale, count = money.most_common(1)[0] if money else (0, 0)
    if count < max(_FEWEST_MATCHES, len(telling) / 10):
        return None
    counts = (known.get(number) for number in numbers if number >= 10**_FEWEST_DIGITS)
    shares = {match.scale for match in counts if match and not match.currency}
    return Units(scale, share_scale=shares.pop() if len(shares) == 1 else None)
