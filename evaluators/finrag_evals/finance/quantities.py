"""Figures as people print them: digits, sign, scale, currency and unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

SCALES = {
    **dict.fromkeys(("thousand", "thousands", "k"), 3),
    **dict.fromkeys(("million", "millions", "mn", "mm", "m"), 6),
    **dict.fromkeys(("billion", "billions", "bn", "b"), 9),
    **dict.fromkeys(("trillion", "trillions", "tn"), 12),
}
SCALE_NAMES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
CURRENCY_SIGNS = {"US$": "USD", "A$": "AUD", "C$": "CAD", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
CURRENCY_CODES = ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "INR", "SEK", "NOK")


class Unit(StrEnum):
    """What a figure counts. Money is an amount with a currency."""

    AMOUNT = "amount"
    PERCENT = "percent"
    POINTS = "percentage points"
    BASIS_POINTS = "basis points"
    TIMES = "times"


@dataclass(frozen=True, slots=True)
class Quantity:
    """A figure with the precision that it was shown with.

    `number` is as printed (4.8 for "$4.8 billion") and `scale` its power of ten, or None if nothing says.
    """

    number: Decimal
    scale: int | None = None
    unit: Unit = Unit.AMOUNT
    currency: str | None = None

    @property
    def value(self) -> Decimal:
        """The figure in whole units; a percentage stays 46.2."""
        return self.number.scaleb(self.scale or 0)

    @property
    def step(self) -> Decimal:
        """What the last digit shown is worth, in whole units."""
        return Decimal(1).scaleb(int(self.number.as_tuple().exponent) + (self.scale or 0))

    def shows(self, value: Decimal) -> bool:
        """Whether this is `value` rounded to the digits shown."""
        return abs(self.value - value) <= self.step / 2

    def __str__(self) -> str:
        digits, sign = f"{abs(self.number):,f}", "-" if self.number < 0 else ""
        if self.unit is not Unit.AMOUNT:
            return sign + digits + {Unit.PERCENT: "%", Unit.TIMES: "x"}.get(self.unit, f" {self.unit}")
        money = "$" if self.currency == "USD" else f"{self.currency} " if self.currency else ""
        return f"{sign}{money}{digits} {SCALE_NAMES.get(self.scale or 0, '')}".rstrip()


@dataclass(frozen=True, slots=True)
class Figure:
    """A quantity and where it stands in a text."""

    quantity: Quantity
    text: str
    start: int
    end: int


_CURRENCY = "|".join([*map(re.escape, CURRENCY_SIGNS), *CURRENCY_CODES])
_FIGURE = re.compile(
    rf"""(?<![\w.,])
    (?P<minus>[-−])?(?P<open>\()?(?:(?P<currency>{_CURRENCY})\s?)?(?P<inner>[-−(])?
    (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,6}}(?:\.\d{{1,12}})?|\d{{1,20}}(?:\.\d{{1,12}})?|\.\d{{1,12}})(?!\d)
    (?P<close>\s?\))?
    (?:\s?(?P<unit>%|(?i:percentage\ points?|per\ ?cent|basis\ points?|bps|x|times)\b)
      |\s?(?P<scale>(?i:{"|".join(SCALES)}))\b)?
    (?P<late_close>\))?""",
    re.VERBOSE,
)
_UNITS = {"percentage": Unit.POINTS, "%": Unit.PERCENT, "per": Unit.PERCENT, "b": Unit.BASIS_POINTS}
_NIL = re.compile(r"[$€£¥]?\s*[-–—−]+\s*%?")
_FOOTNOTE = re.compile(r"(?<=[\d)%])\s*(?:\(\w\)|[*†‡]+)$")


def find_figures(text: str) -> Iterator[Figure]:
    """Yield every number in a text, years and list numbers included."""
    for match in _FIGURE.finditer(text):
        yield Figure(_quantity(match), match[0], *match.span())


def parse_cell(text: str) -> Quantity | None:
    """Read a table cell that holds one figure and nothing else. A dash is nil."""
    if _NIL.fullmatch(text := text.strip()):
        return Quantity(Decimal(0), unit=Unit.PERCENT if "%" in text else Unit.AMOUNT)
    match = _FIGURE.fullmatch(re.sub(r"(?<=[$€£¥(])\s+|\s+(?=[)%])", "", _FOOTNOTE.sub("", text)))
    return _quantity(match) if match else None


def _quantity(match: re.Match[str]) -> Quantity:
    bracketed = (match["open"] or match["inner"] == "(") and (match["close"] or match["late_close"])
    negative = bracketed or match["minus"] or match["inner"] in ("-", "−")
    number = Decimal(match["digits"].replace(",", ""))
    unit = Unit.AMOUNT
    if word := (match["unit"] or "").lower():
        unit = next((unit for start, unit in _UNITS.items() if word.startswith(start)), Unit.TIMES)
    return Quantity(
        -number if negative else number,
        SCALES.get((match["scale"] or "").lower()),
        unit,
        CURRENCY_SIGNS.get(match["currency"], match["currency"]),
    )
