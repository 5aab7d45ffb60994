"""Whether a claim shows a value. The tolerance comes from the digits shown, and from nothing else."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import IntEnum, auto
from functools import lru_cache
from math import floor, log10

from finrag_core import lexicon
from finrag_core.finance.quantities import Quantity, Unit
from finrag_evals.figures.claims import Claim

SCALE_SLIPS = (0, 3, -3, 6, -6, 9, -9)

_ROUGHLY = re.compile(rf"(?:\b{lexicon.fragment('roughly')} |~ ?)$")
_MORE = re.compile(r"(?i)\b(?:over|more than|above|exceed\w+|at least|in excess of) $")
_LESS = re.compile(r"(?i)\b(?:under|less than|below|nearly|almost) $")


class Fit(IntEnum):
    """How a claim's digits relate to a figure's."""

    SAME = auto()
    SCALE_UNKNOWN = auto()
    """The claim has a scale, and the figure's is not stated."""
    UNIT_UNKNOWN = auto()
    """One of the two is marked as a percentage, and the other is not."""
    OTHER_SCALE = auto()


@lru_cache(maxsize=256)
def reach(claim: Claim) -> tuple[Decimal, Decimal]:
    """The least and the greatest size that the claim's digits can stand for, before its scale.

    Final zeros count as digits, except after "about" and in a sum written out in full, such as 4,800,000,000.
    """
    size, before = abs(claim.quantity.number), claim.phrase.before[-20:]
    step = Decimal(1).scaleb(int(size.as_tuple().exponent))
    more, less = _MORE.search(before), _LESS.search(before)
    if step == 1 and size and (more or less or _ROUGHLY.search(before) or (size >= 10**6 and not size % 1000)):
        step = Decimal(1).scaleb(min(int(size.normalize().as_tuple().exponent), max(size.adjusted() - 1, 0)))
    return size - (step if less else step / 2), size + (step if more else step / 2)


@lru_cache(maxsize=256)
def rough_reach(claim: Claim) -> tuple[float, float]:
    """A little more than `reach`, in floats, for searching."""
    low, high = reach(claim)
    return float(low) * (1 - 1e-9), float(high) * (1 + 1e-9)


def has_digits_of(claim: Claim, number: Decimal) -> bool:
    """Whether the claim could show a number times any power of ten. It rules most numbers out at little cost."""
    (low, high), size = rough_reach(claim), abs(float(number))
    return low <= 0 or (size > 1e-200 and size * 10 ** floor(log10(high / size)) >= low)


def shows(claim: Claim, number: Decimal) -> bool:
    low, high = reach(claim)
    return low <= abs(number) <= high


def significant_digits(quantity: Quantity) -> int:
    return len(quantity.number.as_tuple().digits)


def fit(claim: Claim, printed: Quantity) -> Fit | None:
    """Compare sizes; signs and currencies are left to the caller. None if the digits differ."""
    if not has_digits_of(claim, printed.number):
        return None
    return next(
        (found for power, found in _readings(claim, printed) if shows(claim, printed.number.scaleb(power))), None
    )


def _readings(claim: Claim, printed: Quantity) -> Iterator[tuple[int, Fit]]:
    """The powers of ten that could turn the printed number into the claim's, and what each would mean."""
    said = claim.quantity
    if said.is_share and printed.is_share:
        yield 2 * ((said.unit is Unit.BASIS_POINTS) - (printed.unit is Unit.BASIS_POINTS)), Fit.SAME
    elif said.is_share:
        yield 0, Fit.UNIT_UNKNOWN
        if not printed.scale and not printed.currency:
            yield 2, Fit.SAME if abs(printed.number) < 1 else Fit.UNIT_UNKNOWN  # A fraction, quoted as a percentage.
    elif printed.is_share:
        if not said.scale and not said.currency:
            yield from ((0, Fit.UNIT_UNKNOWN), (-2, Fit.UNIT_UNKNOWN))
    else:
        own = printed.scale or 0
        yield own - (said.scale or 0), Fit.SAME
        if said.scale is None:
            # A figure copied without its table's scale, or given in the scale that the question asks for.
            yield from ((0, Fit.SAME), (own - (claim.scale_hint or 0), Fit.SAME))
        yield from (
            (power, Fit.SCALE_UNKNOWN if printed.scale is None else Fit.OTHER_SCALE)
            for power in SCALE_SLIPS
            if said.number
        )
