"""The signs, codes and names by which texts state a currency."""

from finrag_core import lexicon

CURRENCY_SIGNS = lexicon.meanings("currency_sign")
CURRENCY_NAMES = lexicon.meanings("currency_name")
CURRENCY_CODES = lexicon.words("currency_code")
DOLLARS = frozenset(("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"))
"""The currencies that a bare "$" can stand for."""


def currency_code(text: str) -> str:
    """The ISO code for a sign, a name, or a code with or without its scale ("MSEK")."""
    text = " ".join(text.split())
    name = text.lower()
    return CURRENCY_SIGNS.get(text) or CURRENCY_NAMES.get(name) or CURRENCY_NAMES.get(name[:-1]) or text[-3:].upper()
