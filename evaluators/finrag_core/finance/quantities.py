"""Figures as people print them: digits, sign, scale, currency and unit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from heapq import merge

from finrag_core import lexicon
from finrag_core.finance.currencies import currency_code
from finrag_core.finance.number_words import number_in_words

SCALES = lexicon.meanings("scale_word")
SCALE_NAMES = {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 8: "hundred million", 9: "billion", 12: "trillion"}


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

    @property
    def is_bare(self) -> bool:
        """Whether digits are all there is to it."""
        return self.unit is Unit.AMOUNT and self.scale is None and self.currency is None

    @property
    def is_share(self) -> bool:
        """Whether it is a percentage, or a difference between two."""
        return self.unit in (Unit.PERCENT, Unit.POINTS, Unit.BASIS_POINTS)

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


_UNIT_NAMES = {
    Unit.POINTS: lexicon.pattern("percentage_points"),
    Unit.BASIS_POINTS: lexicon.pattern("basis_points"),
    Unit.PERCENT: lexicon.pattern("percent"),
}
_PREFIXED_SCALES = {"k": 3, "T": 3, "M": 6, "B": 9}
_FIGURE = lexicon.pattern("figure_in_prose")
_CELL = lexicon.pattern("figure_in_cell")
_IN_WORDS = lexicon.pattern("number_in_words")
_MAY_SPELL_A_NUMBER = lexicon.pattern("measure_after_a_word")
_MEASURE = lexicon.pattern("measure")
_SCALE_ASIDE = lexicon.pattern("scale_aside")
_PLAIN_CELL = re.compile(r"(\$ ?)?(\()?([1-9]\d{0,2}(?:,\d{3}){0,6}(?:\.\d{1,6})?|0\.\d{1,6})(?(2)\))")
_NIL = lexicon.pattern("nil_cell")
_FOOTNOTE = re.compile(r"(?<=[\d)%])\s*(?:(?:\((?:\d|[a-z])\)|\[\w\w?\]),?|[*†‡§#¹²³⁴⁵⁶⁷⁸⁹⁽⁾]){1,4}$")
_PADDING = re.compile(r"(?<=[$€£¥(−–+-])\s+|\s+(?=[)%])")
_TRAILING_MINUS = re.compile(r"([\d.,]+)[-−]")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NOT_DIGITS = re.compile(r"[^\d.eE+-]")
_DIGIT = re.compile(r"\d")
RANGE_JOINT = lexicon.pattern("range_joint")
_SURELY_COMMA = re.compile(r"\d,\d\d?(?![\d,])|\d\.\d{3}[.,]\d")
_SURELY_POINT = re.compile(r"\d\.\d\d?(?![\d.])|\d,\d{3}[.,]\d")
_LONGEST_CELL = 64
_LONGEST_IN_WORDS = 80
_LONGEST_LEAD = 20
"""More than the sign, brackets and currency that can stand before digits."""


def find_figures(text: str, start: int = 0, end: int | None = None) -> Iterator[Figure]:
    """Yield every number in a text, years and list numbers included. Both ends of "$4 to $5 billion" are billions.

    A number in words counts if a scale, a unit or a currency follows it, or if it ends in "and a half".
    """
    end = len(text) if end is None else end
    held: Figure | None = None
    for figure in merge(_in_digits(text, start, end), _in_words(text, start, end), key=lambda found: found.start):
        if held and RANGE_JOINT.fullmatch(text, held.end, figure.start):
            held, figure = _as_a_range(held, figure)
        if held:
            yield held
        held = figure
    if held:
        yield held


def _in_digits(text: str, start: int, end: int) -> Iterator[Figure]:
    """Skip from digit to digit, which is far quicker than trying the whole pattern on every letter."""
    while digit := _DIGIT.search(text, start, end):
        if not (match := _FIGURE.search(text, max(start, digit.start() - _LONGEST_LEAD), end)):
            return
        yield _with_stated_scale(text, _figure(match))
        start = match.end()


def _in_words(text: str, start: int, end: int) -> Iterator[Figure]:
    for hint in _MAY_SPELL_A_NUMBER.finditer(text, start, end):
        # Both ends of "five to seven percent" take the one measure.
        for words in _IN_WORDS.finditer(text, max(start, hint.start() - _LONGEST_IN_WORDS), min(hint.end() + 24, end)):
            if words.start() >= hint.start():
                continue
            if not words["gap"]:
                start = words.end()
                yield Figure(Quantity(number_in_words(words[0])), words[0], *words.span())
            elif measure := _MEASURE.match(text, words.end("gap"), end):
                start = measure.end() if words.end() == words.start("gap") else words.end()
                quantity = _measured(number_in_words(words[0]), measure, measure["named"])
                yield Figure(quantity, text[words.start() : start], words.start(), start)


def _with_stated_scale(text: str, figure: Figure) -> Figure:
    """Read "$577,464 (in thousands)". In "$577,464,000 (in thousands)" the aside only describes the source."""
    quantity = figure.quantity
    aside = _SCALE_ASIDE.match(text, figure.end)
    if not aside or quantity.scale is not None or quantity.unit is not Unit.AMOUNT or figure.text.endswith(",000"):
        return figure
    return replace(figure, quantity=replace(quantity, scale=SCALES[aside["scale"].lower()]))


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
    return _measured(number, match, match["named"] or match["currency"])


def _measured(number: Decimal, match: re.Match[str], currency: str | None) -> Quantity:
    """Give a number the unit, scale and currency that a match of the lexicon's `measure` holds."""
    if match["cents"]:
        return Quantity(number.scaleb(-2), 0, currency={"p": "GBP", "e": "EUR"}.get(match["cents"][0].lower()))
    if word := match["unit"]:
        named = (unit for unit, pattern in _UNIT_NAMES.items() if pattern.fullmatch(word))
        return Quantity(number, unit=Unit.PERCENT if word == "%" else next(named, Unit.TIMES))
    scale = SCALES.get(" ".join(match["scale"].lower().split())) if match["scale"] else None
    if not currency:
        return Quantity(number, scale)
    code = currency_code(currency)
    scale = SCALES["trillion"] if match["scale"] == "T" else scale  # Without a currency, it may be tonnes.
    return Quantity(number, scale or _PREFIXED_SCALES.get(currency.removesuffix(code)), currency=code)


def _as_a_range(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """Give both ends of a range the currency that only its start has, and the scale or unit that only its end has."""
    first, last = low.quantity, high.quantity
    bare = first.scale is None and first.unit is Unit.AMOUNT and not (len(low.text) == 4 and low.text.isdigit())
    if first.currency and not last.currency and last.scale and bare:
        last = replace(last, currency=first.currency)
    if bare and first.currency in (None, last.currency) and last.number / 5 <= first.number <= last.number:
        return replace(low, quantity=replace(last, number=first.number)), replace(high, quantity=last)
    return low, high
