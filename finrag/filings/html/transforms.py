"""The number that a tagged text stands for, by the inline XBRL format that its tag names."""

import re
from decimal import Decimal

from finrag_core.finance.quantities import SCALES, parse_cell
from finrag_core.lexicon import meanings

_ZERO = re.compile(r"fixed-?zero|zerodash|numdash")
_DECIMAL_COMMA = re.compile(r"comma-?decimal|comma$")
_GROUP_MARKS = re.compile(r"[\s'’`´′]")
_PLAIN = re.compile(r"(?=.*\d)[\d,]{0,30}(?:\.\d{0,20})?")
_UNITS_AND_HUNDREDTHS = re.compile(r"(\d[\d.,\s'’]{0,30}?)\s*[^\d\s.,'’]\D*(\d\d?)\D*")
_WORDS = {**meanings("number_word"), **dict.fromkeys(("no", "none", "nil", "and"), 0)}


def read_number(text: str, format_name: str) -> Decimal | None:
    """The unsigned, unscaled number; None if the text holds none. Text that belies its format is read as printed."""
    if _ZERO.search(format_name):
        return Decimal(0)
    if "word" in format_name:
        return _from_words(text)
    if "unit" in format_name and (parts := _UNITS_AND_HUNDREDTHS.fullmatch(text)):
        return Decimal(f"{''.join(filter(str.isdecimal, parts[1]))}.{parts[2]:0>2}")
    digits = _GROUP_MARKS.sub("", text)
    if _DECIMAL_COMMA.search(format_name):
        digits = digits.translate(str.maketrans(".,", ",."))
    if _PLAIN.fullmatch(digits):
        return Decimal(digits.replace(",", ""))
    return abs(printed.number) if (printed := parse_cell(text)) else None


def _from_words(text: str) -> Decimal | None:
    total = group = 0
    words = re.findall(r"[^\s,-]+", text.lower())
    for word in words:
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * 10 ** SCALES[word], 0
        else:
            return None
    return Decimal(total + group) if words else None
