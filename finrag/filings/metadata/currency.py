"""The currency that a document reports in."""

import re
from collections import Counter

from finrag.filings.metadata.kind import FormName
from finrag.filings.metadata.source import DocumentText
from finrag_core.finance.currencies import CURRENCY_CODES, CURRENCY_SIGNS, DOLLARS, currency_code
from finrag_core.lexicon import fragment

_SHORT_NAMES = {"sterling": "GBP", "pound": "GBP", "rand": "ZAR", "rmb": "CNY"}
"""Words that name a currency only where one is declared."""
_CODE, _SCALE = "|".join(CURRENCY_CODES), fragment("scale_name")
_DECLARED = re.compile(
    rf"(?:(?:presented|expressed|stated) in|\([Ii]n(?= {_SCALE}s of)|(?:presentation(?:al)?|reporting) "
    rf"currency (?:of the \w+ )?is) (?:the )?(?:{_SCALE}s of )?(?i:(?:UK|British|GB|Japanese|Chinese|Indian) )?"
    rf"(?!(?i:dollar))(?P<name>{fragment('currency_name')}|(?i:{_CODE}|{'|'.join(_SHORT_NAMES)}))[sS]?\b"
)
_CODES = re.compile(rf"(?:{_CODE})(?= ?\d| ?(?:m|{_SCALE}|'000)\b)")
_AUSTRALIAN = re.compile(r"\bA[BC]N:? \d\d")


def find_currency(source: DocumentText, form: FormName | None) -> str | None:
    """The currency that the accounts declare, else that of most amounts. A bare `$` alone means US dollars."""
    text = source.text
    counts = Counter({CURRENCY_SIGNS[sign]: text.count(sign) for sign in CURRENCY_SIGNS if len(sign) == 1})
    if form and form.name in ("10-K", "10-Q", "8-K") and counts["USD"] * 2 > counts.total():
        return "USD"
    if declared := Counter(_SHORT_NAMES.get(name.lower()) or currency_code(name) for name in _DECLARED.findall(text)):
        return declared.most_common(1)[0][0]
    counts.update(_CODES.findall(text))
    currency, count = counts.most_common(1)[0]
    if currency in DOLLARS and _AUSTRALIAN.search(text):
        return "AUD"
    return currency if count else None
