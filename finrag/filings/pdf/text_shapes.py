"""What a span's text looks like, as far as layout needs to know. What it means is decided later."""

import re

from finrag_core.finance.currencies import CURRENCY_SIGNS
from finrag_core.finance.units import read_units
from finrag_core.lexicon import fragment

SIGNS = "".join(sign for sign in CURRENCY_SIGNS if len(sign) == 1)
"""The currency signs of one character, for a character class."""
_CURRENCY = rf"(?:[A-Z]{{0,3}}[{SIGNS}]|[A-Z]{{3}} )"
_FIGURE = re.compile(
    rf"[-–−+(]?\s?{_CURRENCY}?\s?[-–−+(]?\s?{_CURRENCY}?\.?\d[\d,.' ]*\)?\s?(?:%|[xpc¢mk]|bn|bps?|pts?)?\)?"
    r"(?:\s?(?:\(\w{1,2}\)|\*+))*"
    rf"|{_CURRENCY}?\s?[-–—−]+\s?%?|[{SIGNS}%)]+|(?i:n/?[am]|nil)"
)
_YEAR = re.compile(fragment("year") + r"(?:\s?(?:\(\w\)|\*+))*")
_MARKER = re.compile(
    rf"[^\w\s{SIGNS}(%)]{{1,3}}|[oO]"
    r"|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})*\.?"
    r"|(?i:(?:item|note|part|section|article)\s?[\dIVX]+(?:\.\d+)?[A-C]?\s?[.:–—-]?)"
)
_PAGE_NUMBER = re.compile(
    r"(?:[Pp]age (?:\| )?)?[-–—]? ?(?:[A-Z]{1,2} ?[-–] ?)?(?:\d{1,3}|[ivx]{1,5})(?: of \d+)? ?[-–—]?"
)
_SCALES = re.compile(fragment("scale_name") + r"s\b", re.IGNORECASE)


def is_figure(text: str) -> bool:
    """A number, a part of one such as `$`, or a stand-in for one such as a dash."""
    return _FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """A figure that is not a year, which would head a column."""
    return is_figure(text) and not _YEAR.fullmatch(text)


def is_marker(text: str) -> bool:
    """A bullet or a number that opens a paragraph or heading: `•`, `(a)`, `2.1`, `Item 7.`"""
    return _MARKER.fullmatch(text) is not None


def is_page_number(text: str) -> bool:
    return _PAGE_NUMBER.fullmatch(text) is not None


def names_scale(text: str) -> bool:
    """Whether the text states a scale, or is one line of a heading that does, such as "Thousands of"."""
    return bool(_SCALES.search(text) or read_units(text).scale)


def word_count(text: str) -> int:
    return text.count(" ") + 1
