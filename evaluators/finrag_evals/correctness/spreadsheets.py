"""A gold value as a spreadsheet saves it."""

import re
from decimal import Decimal

from finrag_core.finance.quantities import parse_cell, uses_decimal_comma

_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,17})?[Ee][-+]\d\d?")
_SPACED_NUMBER = re.compile(r"-?\d{1,3}(?:[ \xa0\u202f]\d{3})+(?:[.,]\d+)?")
_BELOW_ONE = re.compile(r"(?<![\d,.])0,\d")
_COMMA = re.compile(r"(?<=\d),(?=\d)")
_SCALES = {0: "", 6: " million", 9: " billion", 12: " trillion"}


def as_typed(cell: str) -> str:
    """A number that was saved as `4.81E+09` or `391 035`, as prose has it. Other text stays."""
    if _SPACED_NUMBER.fullmatch(cell):
        return "".join(cell.split())
    if not _SCIENTIFIC.fullmatch(cell):
        return cell
    number = Decimal(cell.replace(",", "."))
    # A scale word claims no more digits than were saved.
    last_digit = int(number.as_tuple().exponent)
    scale = next((one for one in _SCALES if one >= last_digit), max(_SCALES))
    return f"{number.scaleb(-scale):,f}{_SCALES[scale]}"


def respelt(gold: str) -> str:
    """The same, and with a point for a decimal comma: "6.08" for "6,08"."""
    text = as_typed(gold.strip())
    if not (uses_decimal_comma([text]) or _BELOW_ONE.search(text)):
        return text
    if quantity := parse_cell(text, True):
        return str(quantity)
    is_one_number = len(re.findall(r"\d[\d,.]*", text)) <= 2 and "." not in text.rstrip(".")
    return _COMMA.sub(".", text) if is_one_number and text[0] not in "[{" else text
