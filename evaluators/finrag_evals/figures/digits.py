"""Whether a claim shows a value. The tolerance comes from the digits shown, and from nothing else."""

from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum, auto
from math import log10

from finrag_core import lexicon
from finrag_core.finance.quantities import Unit
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.recipes import Dimension
from finrag_evals.figures.values import Value, natural_power

_ROUGHLY = lexicon.compiled(rf"(?:\b{lexicon.fragment('roughly')} (?:an? )?|[~≈] ?)$")
_MORE = lexicon.pattern("before_a_lower_bound")
_LESS = lexicon.pattern("before_an_upper_bound")
ROUNDING, LOOSELY = 0.002, 0.05
"""How far, in powers of ten, the rounding of its inputs may move a far calculation and a close one."""
GUESSED_SCALE = 0.3
COARSE, COARSELY_ROUNDED = 0.06, 0.2
"""A value is seldom rounded by more than this share without a word such as "about"."""
PRECISE = 0.011
"""The width of three digits."""
A_SLIP = 0.002
"""How many powers of ten a figure may be off by a slip."""
MOST_SLACK = 0.25
REACH = 0.45
"""How many powers of ten a far-fetched calculation may miss a claim by, and still be considered."""
_FLOAT_ERROR = 1e-12


class ScaleFit(IntEnum):
    """How a claim's scale and unit relate to those of a value with the same digits."""

    SAME = auto()
    SCALE_UNKNOWN = auto()
    """One of the two does not state its scale."""
    UNIT_UNKNOWN = auto()
    """One of the two is marked as a percentage, and the other is not."""
    OTHER_SCALE = auto()


@dataclass(frozen=True, slots=True)
class DigitMatch:
    """`power` of ten turns the value into the claim's number.

    `chance` is 1, unless the match needs the rounding of the value's inputs. Then it is that of just these digits.
    """

    fit: ScaleFit
    power: int
    chance: float = 1.0


class Digits:
    """The sizes that a claim's digits can stand for, from `low` to `high`, before its scale.

    Final zeros count as digits, except after "about" and in a sum written out in full, such as 4,800,000,000.
    """

    def __init__(self, claim: Claim) -> None:
        self._said, self._hint, self._operand = claim.quantity, claim.scale_hint, claim.operand
        size, before = abs(claim.quantity.number), claim.phrase.before[-20:]
        step = Decimal(1).scaleb(int(size.as_tuple().exponent))
        more, less = _MORE.search(before), _LESS.search(before)
        self.hedged = bool(more or less or _ROUGHLY.search(before))
        if step == 1 and size and (self.hedged or (size >= 10**4 and not size % 1000)):
            step = Decimal(1).scaleb(min(int(size.normalize().as_tuple().exponent), max(size.adjusted() - 1, 0)))
        self.number = float(size)
        self.low = float(size - (step if less else step / 2)) * (1 - _FLOAT_ERROR)
        self.high = float(size + (step if more else step / 2)) * (1 + _FLOAT_ERROR)
        self.natural = natural_power(claim.quantity)
        self.width = (self.high - self.low) / (self.number or 1)
        """The share of its size that the digits leave open, and so how easily they are matched by chance."""
        self.log = log10(self.number or 1)
        self._leeway = max(log10(self.high) - self.log, self.log - log10(max(self.low, self.high / 4))) + ROUNDING

    def power_for(self, size: float) -> int:
        """The power of ten that brings a size closest to the claim's number."""
        return round(self.log - log10(abs(size))) if size and self.number else self.natural

    def agreement(self, value: Value) -> DigitMatch | None:
        """Compare sizes; signs and currencies are left to the caller. None if the digits differ."""
        power = self.power_for(value.size)
        factor = 10.0**power
        size = abs(value.size) * factor
        exact = self.low <= size <= self.high or self.low <= abs(value.shown) * factor <= self.high
        slack = min(value.slack * factor, size * MOST_SLACK) if value.inputs or value.claim else 0
        if not exact and not self.low - slack <= size <= self.high + slack:
            return None
        fit = self._fit(value, power)
        if not fit or not (exact or fit is ScaleFit.SAME):
            return None
        chance = 1.0 if exact else (self.high - self.low) / (self.high - self.low + 4 * slack)
        if not self.hedged and abs(size - self.number) > COARSE * size:
            chance *= COARSELY_ROUNDED
        is_a_guess = value.inputs and power != self.natural and power != -(self._hint or 0) and not self._said.is_bare
        return DigitMatch(fit, power, chance * GUESSED_SCALE if is_a_guess else chance)

    def states(self, value: Value) -> bool:
        """Whether the claim gives a value, or one that differs only by a slip or by the rounding of its inputs."""
        return bool(self.agreement(value)) or self.distance(value) < A_SLIP

    def is_near(self, size: float, loosely: bool = False) -> bool:
        """A quick test of whether a size could have the claim's digits, in any scale."""
        if not size or not self.number:
            return abs(size) * 10.0**self.natural <= self.high and not self.number
        return abs((log10(abs(size)) - self.log + 0.5) % 1 - 0.5) < self._leeway + loosely * LOOSELY

    def is_within_reach(self, size: float, *inputs: Value) -> bool:
        """Whether a size is of the claim's order. It may be in any scale if the claim or an input leaves that open."""
        if not size:
            return not self.number
        gap, said = log10(abs(size)) + self.natural - self.log, self._said
        if abs(gap) < REACH:
            return True
        if said.is_share:
            return abs(gap - 2) < REACH and not any(one.currency or one.scale or one.letter == "s" for one in inputs)
        if said.is_bare and abs(gap + 2) < REACH:
            return True
        is_open = gap < 0 and any(one.is_open for one in inputs)
        is_unscaled = gap > 0 and said.scale is None and (self._hint or self.number >= 100 or not said.currency)
        return bool(is_open or is_unscaled) and abs((gap + 1.5) % 3 - 1.5) < REACH

    def distance(self, value: Value) -> float:
        """How far a value is from the claim, in powers of ten, in the scale that brings them closest."""
        if not value.size or not self.number:
            return 3.0
        gap = log10(abs(value.size)) + self.natural - self.log
        is_open = value.scale is None or (self._said.scale is None and not self._said.is_share)
        return abs((gap + 1.5) % 3 - 1.5 if is_open else gap)

    def _fit(self, value: Value, power: int) -> ScaleFit | None:
        said, off = self._said, power - self.natural
        as_printed = power == (natural_power(value.quantity) if value.quantity else -(value.scale or 0))
        is_precise = self.width < 0.011
        if said.is_share:
            if value.kind is Dimension.AMOUNT:
                if value.currency and (value.inputs or not as_printed):
                    return None
                if not off and not value.scale:
                    return ScaleFit.SAME if abs(value.size) < 1 else ScaleFit.UNIT_UNKNOWN
                return ScaleFit.UNIT_UNKNOWN if as_printed or (said.unit is Unit.BASIS_POINTS and power == 2) else None
            if value.scale is None and value.kind is Dimension.QUOTIENT and off and not off % 3:
                return ScaleFit.SCALE_UNKNOWN
            is_miscounted = abs(off) == 1 and (is_precise or said.unit is not Unit.PERCENT)
            return ScaleFit.SAME if not off else ScaleFit.OTHER_SCALE if abs(off) == 2 or is_miscounted else None
        if value.kind is Dimension.SHARE:
            return None if said.scale or said.currency else ScaleFit.SAME if power in (0, 2) or as_printed else None
        is_a_price = said.currency and self.width > 0.011 and value.inputs and not self._hint
        if not off or (said.scale is None and not is_a_price and (as_printed or power == -(self._hint or 0))):
            return ScaleFit.SAME
        if value.kind is Dimension.QUOTIENT and said.is_bare and power == 2:
            return ScaleFit.SAME
        if not off % 3 and abs(off) <= 9 and said.unit is Unit.AMOUNT:
            is_open = (value.scale is None and off > 0) or (said.scale is None and off < 0)
            is_in_full = value.currency and not value.scale and said.currency
            if is_open and said.scale is None and (self.width > (0.1 if self._operand else 0.011) or is_in_full):
                return None  # A figure that is both rounded and left without its scale could be anything.
            return ScaleFit.SCALE_UNKNOWN if is_open else ScaleFit.OTHER_SCALE
        if value.scale is None and said.scale and as_printed:
            return ScaleFit.SCALE_UNKNOWN  # Lakh and crore.
        return ScaleFit.OTHER_SCALE if abs(off) <= 2 and is_precise and not value.inputs else None
