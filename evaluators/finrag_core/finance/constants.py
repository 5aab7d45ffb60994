"""The numbers of a calculation that need no source."""

from decimal import Decimal

LARGEST_COUNT = 12
"""A bare whole number up to this counts things, as in "3 segments"."""
DAYS_A_YEAR = (360, 365, 366)
CONSTANTS = frozenset((*range(LARGEST_COUNT + 1), 52, 90, 100, 180, 252, *DAYS_A_YEAR, 10**3, 10**4, 10**6, 10**9))
FRACTIONS = (Decimal("0.5"), Decimal("0.0001"))
"""A half and a basis point."""


def is_a_constant(number: Decimal) -> bool:
    return number in CONSTANTS or number in FRACTIONS
