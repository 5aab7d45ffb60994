"""The words that analysts use for one another."""

import re

from finrag_evals.prose import key_words

_SYNONYMS = {
    "rejected": r"defeated|voted\ (?:down|against)|(?:not|n't|failed\ to)\ (?:be\ )?(?:approved?|pass(?:ed)?|adopted)",
    "approved": r"passed|adopted|ratified",
    "currency": r"fx|forex|foreign\ (?:currency|exchange)|exchange\ rates?",
    "revenue": r"sales|top[- ]?line",
    "cost": r"expenses?|charges?|spending",
    "volume": r"units|shipments",
    "litigation": r"lawsuits?|legal\ (?:proceedings?|battles?|actions?|matters?|disputes?)",
    "acquisition": r"acquir\w+|bought|buying|takeovers?",
    "divestiture": r"divest\w+|disposals?",
    "separation": r"sp[iu]n(?:ning)?[- ]?offs?",
    "impairment": r"write[- ]?(?:down|off)s?",
    "employee": r"staff|workforce|personnel|headcount|workers?",
    "wage": r"salar(?:y|ies)|payroll",
    "buyback": r"(?:share\ |stock\ )?repurchases?",
    "freight": r"shipping|logistics",
    "customer": r"clients",
    "Europe": r"european",
    "USA": r"united\ states|(?-i:U\.?S)",
    "UK": r"united\ kingdom|u\.k|britain",
}
_ANY = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{word}>{others})' for word, others in _SYNONYMS.items())})\b", re.IGNORECASE | re.VERBOSE
)


def in_common_words(text: str) -> str:
    """A text with one word for each meaning, so that "FX" meets "currency"."""
    return _ANY.sub(lambda match: match.lastgroup or "", text)


def meanings(text: str) -> frozenset[str]:
    return key_words(in_common_words(text))
