"""Finds the columns of shares in a table whose headings could not be matched to its columns."""

from collections.abc import Sequence
from decimal import Decimal

from finrag_core import lexicon
from finrag_core.finance.periods import without_periods
from finrag_core.tables.row_outline import RawRow, figure_in

_FEWEST_SHARES = Decimal(10**6)
_TIMES_THE_AMOUNTS = 500

_SHARES = lexicon.pattern("shares_in_a_header")


def with_share_columns(headings: Sequence[str], rows: Sequence[RawRow], header: str) -> list[str]:
    """If the header speaks of shares, they are in the unnamed columns that dwarf the last one, which has amounts."""
    if len(headings) < 2 or not _SHARES.search(header) or any(map(without_periods, headings)):
        return list(headings)
    sizes = [_largest(rows, column) for column in range(len(headings))]
    least = max(_FEWEST_SHARES, _TIMES_THE_AMOUNTS * sizes[-1])
    return [
        f"Number of shares {heading}".strip() if sizes[-1] and size >= least else heading
        for heading, size in zip(headings, sizes, strict=True)
    ]


def _largest(rows: Sequence[RawRow], column: int) -> Decimal:
    figures = (figure_in(text) for row in rows for text in row.values[column : column + 1])
    return max((abs(figure.number) for figure in figures if figure), default=Decimal(0))
