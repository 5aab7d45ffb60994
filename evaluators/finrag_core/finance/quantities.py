"""Figures as people print them: digits, sign, scale, currency and unit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from finrag_core.finance.currencies import AFTER_DIGITS, BEFORE_DIGITS, CURRENCY_CODES, CURRENCY_SIGNS, currency_code

__all__ = [
    "CURRENCY_CODES",
    "CURRENCY_SIGNS",
    "SCALES",
    "SCALE_NAMES",
    "Figure",
    "Quantity",
    "Unit",
    "find_figures",
    "parse_cell",
    "uses_decimal_comma",
    "with_decimal_point",
]

SCALES = {
    **dict.fromkeys(("thousand", "thousands", "k"), 3),
    **dict.fromkeys(("lakh", "lakhs"), 5),
    **dict.fromkeys(("million", "millions", "mln", "mil", "mio", "mn", "mm", "m"), 6),
    **dict.fromkeys(("crore", "crores"), 7),
    **dict.fromkeys(("billion", "billions", "bln", "bil", "bn", "b"), 9),
    **dict.fromkeys(("trillion", "trillions", "trn", "tn"), 12),
}
SCALE_NAMES = {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"}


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
    """A quantity and where it stands in a text.

    Brackets around a whole figure may be an aside or a minus sign. "(62)" is read as negative and "($62 million)"
    as positive, but both are marked `bracketed`, so that a caller need not rely on the guess.
    """

    quantity: Quantity
    text: str
    start: int
    end: int
    bracketed: bool = False


_UNITS = {
    Unit.POINTS: r"percentage[\ -]points?|%\ ?points?|ppts?|pp|pts",
    Unit.BASIS_POINTS: r"basis[\ -]points?|bps?",
    Unit.PERCENT: r"per\ ?cent|pct",
    Unit.TIMES: r"times(?!\ [$\d(])",
}
_UNIT_NAMES = {unit: re.compile(pattern, re.IGNORECASE) for unit, pattern in _UNITS.items()}
_SPACE = r"[\ \u00a0\u2009\u202f]"
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_MEASURE = rf"{_SPACE}?(?:%|€|(?i:{_SCALE})\b)"
_DECIMALS = r"\d{1,20}"
_POINT_DIGITS = rf"""
    \d{{1,3}}(?:(?:,\d{{3}}){{1,6}}|(?:,\d\d){{1,4}},\d{{3}}|(?:['’]\d{{3}}){{1,6}})(?:\.{_DECIMALS})?
  | \d{{1,20}}(?:\.{_DECIMALS})? | \.{_DECIMALS}"""
_COMMA_DIGITS = r"[1-9]\d{0,2}(?:(?:\.\d{3}){1,6},\d{1,6}|(?:\.\d{3}){2,6})"
# In running text "4,5" may be a list and "4 812" two numbers, unless a unit or a scale follows.
_PROSE_DIGITS = rf"""
    (?P<comma>{_COMMA_DIGITS}|\d{{1,3}},\d\d?(?={_MEASURE}))
  | (?P<spaced>\d{{1,3}}(?:(?:[\u00a0\u2009\u202f]\d{{3}}){{1,6}}(?:[.,]\d{{1,6}})?
                        |(?:\ \d{{3}}){{1,6}}(?:[.,]\d{{1,6}})?(?=\ (?i:[mb]illion|thousand))))
  | {_POINT_DIGITS}"""
_CELL_DIGITS = rf"""
    (?P<comma>{_COMMA_DIGITS}|\d{{1,6}},(?:\d\d?|\d{{4}})(?![\d,])|0,\d{{3}})
  | (?P<spaced>\d{{1,3}}(?:{_SPACE}\d{{3}}){{1,6}}(?:[.,]\d{{1,6}})?)
  | {_POINT_DIGITS}"""


def _figure_pattern(digits: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?=[-−–+(.\d$€£¥₹₩₪A-Z])(?<![\w.])(?<!\d,)
        (?P<sign>(?<![%)])[-−–+])?(?P<open>\()?
        (?:(?P<currency>{BEFORE_DIGITS}){_SPACE}{{0,3}}\$?)?(?P<inner>[-−–]|\()?
        (?P<digits>{digits})(?!\d)
        (?P<close>(?(open)\ ?\)|(?(inner)\ ?\)|(?!))))?
        (?: {_SPACE}?(?P<unit>(?i:{"|".join(_UNITS.values())})\b|%|(?<=\d)[x×](?!\ ?[\d($]|\w))
          | {_SPACE}?(?P<cents>¢|(?i:cents?|pence)\b)
          | (?:(?:{_SPACE}?|-|\ ?\n(?=[a-z]{{7}}))(?P<scale>(?i:{_SCALE}))(?![\w&]))?
            (?:{_SPACE}?(?P<named>{AFTER_DIGITS})(?!\w|\ ?\d))?
        )
        (?P<late_close>(?(close)(?!)|(?(open)\)|(?(inner)\)|(?!)))))?""",
        re.VERBOSE,
    )


_FIGURE = _figure_pattern(_PROSE_DIGITS)
_CELL = _figure_pattern(_CELL_DIGITS)
_PLAIN_CELL = re.compile(r"(\$ ?)?(\()?([1-9]\d{0,2}(?:,\d{3}){0,6}(?:\.\d{1,6})?|0\.\d{1,6})(?(2)\))")
_NIL = re.compile(rf"(?:{BEFORE_DIGITS})?\s*(?:[-–—−‒―]\s?){{1,3}}\s*%?|[Nn]il")
_FOOTNOTE = re.compile(r"(?<=[\d)%])\s*(?:(?:\((?:\d|[a-z])\)|\[\w\w?\]),?|[*†‡§#¹²³⁴⁵⁶⁷⁸⁹⁽⁾]){1,4}$")
_PADDING = re.compile(r"(?<=[$€£¥(−–+-])\s+|\s+(?=[)%])")
_TRAILING_MINUS = re.compile(r"([\d.,]+)[-−]")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NOT_DIGITS = re.compile(r"[^\d.]")
_DIGIT = re.compile(r"\d")
_RANGE_JOINT = re.compile(r" ?[-–] ?| to | and ")
_SURELY_COMMA = re.compile(r"\d,\d\d?(?![\d,])|\d\.\d{3}[.,]\d")
_SURELY_POINT = re.compile(r"\d\.\d\d?(?![\d.])|\d,\d{3}[.,]\d")
_LONGEST_CELL = 64
_LONGEST_LEAD = 20
"""More than the sign, brackets and currency that can stand before digits."""


def find_figures(text: str, start: int = 0, end: int | None = None) -> Iterator[Figure]:
    """Yield every number in a text, years and list numbers included. Both ends of "$4 to $5 billion" are billions."""
    held: Figure | None = None
    for figure in map(_figure, _matches(text, start, len(text) if end is None else end)):
        if held:
            yield _range_start(held, figure) if _RANGE_JOINT.fullmatch(text, held.end, figure.start) else held
        held = figure
    if held:
        yield held


def _matches(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Skip from digit to digit, which is far quicker than trying the whole pattern on every letter."""
    while digit := _DIGIT.search(text, start, end):
        if not (match := _FIGURE.search(text, max(start, digit.start() - _LONGEST_LEAD), end)):
            return
        yield match
        start = match.end()


def parse_cell(text: str, decimal_comma: bool = False) -> Quantity | None:
    """Read a table cell that holds one figure and nothing else. A dash is nil, and footnote marks are dropped.

    "1.234,5" is read rightly in any case; `decimal_comma` decides what "1.234" and "1,234" mean.
    """
    text = with_decimal_point(text.strip()) if decimal_comma else text.strip()
    if plain := _PLAIN_CELL.fullmatch(text):
        dollar, bracket, digits = plain.groups()
        return Quantity(Decimal(("-" if bracket else "") + digits.replace(",", "")), currency="USD" if dollar else None)
    if len(text) > _LONGEST_CELL:
        return None
    if not _DIGIT.search(text):
        return Quantity(Decimal(0), unit=Unit.PERCENT if "%" in text else Unit.AMOUNT) if _NIL.fullmatch(text) else None
    text = _PADDING.sub("", _FOOTNOTE.sub("", text))
    if trailing := _TRAILING_MINUS.fullmatch(text):
        text = f"-{trailing[1]}"
    match = _CELL.fullmatch(text)
    return _quantity(match, _has_minus(match) or bool(match["close"] or match["late_close"])) if match else None


def with_decimal_point(text: str) -> str:
    """Respell a cell of a table that uses decimal commas: "1.234,5" becomes "1,234.5"."""
    return text if _SURELY_POINT.search(text) else text.translate(_SWAP_MARKS)


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether the cells of a table write 1.234,5 rather than 1,234.5."""
    joined = "|".join(texts)
    commas = len(_SURELY_COMMA.findall(joined))
    return commas > 0 and commas > len(_SURELY_POINT.findall(joined))


def _has_minus(match: re.Match[str]) -> bool:
    return match["sign"] not in (None, "+") or match["inner"] not in (None, "(")


def _figure(match: re.Match[str]) -> Figure:
    start, end = match.span()
    negative, bracketed = _has_minus(match), False
    if match["late_close"] and match["inner"] != "(":
        end, bracketed = end - 1, not negative
    elif match["close"] or match["late_close"]:
        negative, bracketed = True, not negative and match["inner"] != "(" and match.end("close") == end
    if match["open"] and not (match["close"] and match["inner"] != "("):
        start, negative = match.end("open"), negative and match["inner"] is not None
    if match["inner"] == "(" and not (match["close"] or match["late_close"] or match["currency"]):
        start = match.end("inner")
    return Figure(_quantity(match, negative), match.string[start:end], start, end, bracketed)


def _quantity(match: re.Match[str], negative: bool) -> Quantity:
    digits = match["digits"]
    if match["comma"] or (match["spaced"] and "," in digits):
        digits = digits.translate(_SWAP_MARKS)
    number = Decimal(("-" if negative else "") + _NOT_DIGITS.sub("", digits))
    currency = match["named"] or match["currency"]
    if match["cents"]:
        return Quantity(number.scaleb(-2), 0, currency="GBP" if match["cents"].lower() == "pence" else None)
    if word := match["unit"]:
        named = (unit for unit, pattern in _UNIT_NAMES.items() if pattern.fullmatch(word))
        return Quantity(number, unit=Unit.PERCENT if word == "%" else next(named, Unit.TIMES))
    scale = SCALES.get(match["scale"].lower()) if match["scale"] else None
    return Quantity(number, scale, currency=currency_code(currency) if currency else None)


def _range_start(low: Figure, high: Figure) -> Figure:
    """Give the start of a range the scale or unit that only its end spells out."""
    first, last = low.quantity, high.quantity
    bare = first.scale is None and first.unit is Unit.AMOUNT and not (len(low.text) == 4 and low.text.isdigit())
    if bare and first.currency in (None, last.currency) and last.number / 5 <= first.number <= last.number:
        return replace(low, quantity=replace(last, number=first.number))
    return low
