"""The signs, codes and names by which texts state a currency."""

import re

CURRENCY_SIGNS = {
    "US$": "USD", "U.S.$": "USD", "AU$": "AUD", "A$": "AUD", "CA$": "CAD", "Cdn$": "CAD", "C$": "CAD",
    "HK$": "HKD", "NZ$": "NZD", "NT$": "TWD", "S$": "SGD", "R$": "BRL", "RMB": "CNY", "Rs.": "INR", "Rs": "INR",
    "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₪": "ILS",
}  # fmt: skip
CURRENCY_CODES = (
    *("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "INR", "SEK", "NOK", "DKK", "SGD"),
    *("TWD", "KRW", "BRL", "MXN", "ZAR", "PLN", "ILS", "CZK", "HUF", "RUB", "AED", "SAR", "MYR", "IDR", "THB"),
)
CURRENCY_NAMES = {
    "us dollar": "USD", "u.s. dollar": "USD", "canadian dollar": "CAD", "australian dollar": "AUD",
    "dollar": "USD", "euro": "EUR", "pounds sterling": "GBP", "yen": "JPY", "yuan": "CNY", "renminbi": "CNY",
    "swiss franc": "CHF", "rupee": "INR",
}  # fmt: skip
DOLLARS = frozenset(("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"))
"""The currencies that a bare "$" can stand for."""

BEFORE_DIGITS = "|".join([*map(re.escape, CURRENCY_SIGNS), *CURRENCY_CODES])
AFTER_DIGITS = "|".join([*CURRENCY_CODES, "€", "RMB", *(f"(?i:{re.escape(name)}s?)" for name in CURRENCY_NAMES)])


def currency_code(text: str) -> str:
    """The ISO code for a sign, a code or a name that the patterns above matched."""
    name = text.lower()
    return CURRENCY_SIGNS.get(text) or CURRENCY_NAMES.get(name) or CURRENCY_NAMES.get(name[:-1]) or text
