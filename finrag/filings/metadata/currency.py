"""The currency that a document reports in."""

import re
from collections import Counter

from finrag.filings.metadata.kind import Form
from finrag.filings.metadata.source import Source
from finrag_core.finance.currencies import CURRENCY_CODES, CURRENCY_SIGNS, DOLLARS

_NAMES = {
    "USD": r"(?:U\.?S\.?|United States) dollars?",
    "AUD": r"Australian dollars?",
    "CAD": r"Canadian dollars?",
    "NZD": r"New Zealand dollars?",
    "HKD": r"Hong Kong dollars?",
    "SGD": r"Singapore dollars?",
    "EUR": r"euros?",
    "GBP": r"(?:(?:UK|British|GB) )?(?:pounds? )?sterling|(?:British )?pounds",
    "JPY": r"(?:Japanese )?yen",
    "CHF": r"Swiss francs?",
    "CNY": r"renminbi|RMB|(?:Chinese )?yuan",
    "INR": r"Indian rupees?",
    "SEK": r"Swedish kron[ao]r?",
    "NOK": r"Norwegian kroner?",
    "DKK": r"Danish kroner?",
    "ZAR": r"(?:South African )?rands?",
}
_NAMED = "|".join(f"(?P<{code}>{name}|{code})" for code, name in _NAMES.items())
_DECLARED = re.compile(
    r"(?:(?:presented|expressed|stated) in|\([Ii]n(?= (?:thousands|millions) of)|(?:presentation(?:al)?|reporting) "
    r"currency (?:of the \w+ )?is)"
    rf" (?:the )?(?:(?:thousands|millions) of )?(?i:{_NAMED})\b"
)
_CODES = re.compile(rf"(?:{'|'.join(CURRENCY_CODES)})(?= ?\d| ?(?:m|million|thousand|'000)\b)")
_AUSTRALIAN = re.compile(r"\bA[BC]N:? \d\d")


def find_currency(source: Source, form: Form | None) -> str | None:
    """The currency that the accounts declare, else that of most amounts. A bare `$` alone means US dollars."""
    text = source.text
    counts = Counter({CURRENCY_SIGNS[sign]: text.count(sign) for sign in "$€£¥"})
    if form and form.name in ("10-K", "10-Q", "8-K") and counts["USD"] * 2 > counts.total():
        return "USD"
    if declared := Counter(match.lastgroup for match in _DECLARED.finditer(text)):
        return declared.most_common(1)[0][0]
    counts.update(_CODES.findall(text))
    currency, count = counts.most_common(1)[0]
    if currency in DOLLARS and _AUSTRALIAN.search(text):
        return "AUD"
    return currency if count else None
