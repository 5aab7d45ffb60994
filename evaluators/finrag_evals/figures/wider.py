"""A wider search for a claim that no candidate explains. What it finds proves nothing, but it forbids an accusation."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log10

from finrag_core.weights import Features
from finrag_evals.figures.digits import Digits
from finrag_evals.figures.operands import Operands
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.sheet import Sheet

MOST_NEAR = 8
MOST_FAR = 40
FEWEST_DIGITS = 0.012
WINDOW = 0.05
"""Results within this share of the claim show how easily one could hit it by chance."""


def reach_of(reading: Reading, sheet: Sheet) -> Features:
    """Whether any one step on many values, or two steps on a few, gives a claim, and how unlikely that is by chance."""
    digits = reading.digits
    if digits.width > FEWEST_DIGITS or not digits.number:
        return {}
    operands = Operands(reading.claim, sheet)
    stated = [abs(value.size) for value in operands.stated]
    printed = [abs(value.size) for line in operands.lines for value in line]
    ranked = [abs(sheet.value(one.fact).size) for one in sheet.rankings[reading.claim.position].best]
    near = list(filter(None, dict.fromkeys((*stated[:5], *ranked[:4], *stated))))[:MOST_NEAR]
    far = list(filter(None, dict.fromkeys((*stated, *printed, *ranked))))[:MOST_FAR]
    one_step = [size for pair in combinations(far, 2) for size in _steps(*pair)]
    two_steps = [
        size
        for pair in combinations(near, 2)
        for first in _steps(*pair)
        for third in near
        for size in _steps(first, third)
    ]
    return {"one step away": _surprise(one_step, digits), "two steps away": _surprise(two_steps, digits)}


def _steps(one: float, other: float) -> Iterator[float]:
    if one != other:
        gap = abs(one - other)
        yield from (one + other, gap, one * other, one / other, other / one, gap / one, gap / other)


def _surprise(sizes: Sequence[float], digits: Digits) -> float:
    """0 if no size has the claim's digits, and else the more, the less likely that was."""
    ordered = sorted(sizes)
    powers = (0, 3, 6, 9, -3, -6) if digits.natural <= 0 else (0,)
    factors = [10.0 ** (-digits.natural - power) for power in powers]

    def count(low: float, high: float) -> int:
        return sum(bisect_right(ordered, high * one) - bisect_left(ordered, low * one) for one in factors)

    if not count(digits.low, digits.high):
        return 0.0
    expected = count(digits.number * (1 - WINDOW), digits.number * (1 + WINDOW)) * digits.width / (2 * WINDOW)
    return max(1 - log10(expected), 0.1)
