"""A gold value as a spreadsheet saves it."""

import re
from dataclasses import replace

from finrag_core.finance.quantities import parse_cell, uses_decimal_comma

_EXPONENT = re.compile(r"\d[eE][+-]?\d")
_BELOW_ONE = re.compile(r"(?<![\d,.])0,\d")
_COMMA = re.compile(r"(?<=\d),(?=\d)")
_SCALES = (12, 9, 6, 3)


def respelt(gold: str) -> str:
    """Write "6,08" as "6.08", and "4.81E+09" as "4.81 billion", which has the same precision."""
    text = gold.strip()
    with_commas = uses_decimal_comma([text]) or bool(_BELOW_ONE.search(text))
    if not (with_commas or _EXPONENT.search(text)):
        return gold
    if not (quantity := parse_cell(text, with_commas)):
        is_one_number = with_commas and len(re.findall(r"\d[\d,.]*", text)) <= 2 and "." not in text.rstrip(".")
        return _COMMA.sub(".", text) if is_one_number and text[0] not in "[{" else gold
    if _EXPONENT.search(text) and (scale := next((one for one in _SCALES if abs(quantity.number) >= 10**one), None)):
        quantity = replace(quantity, number=quantity.number.scaleb(-scale), scale=scale)
    return str(quantity)
