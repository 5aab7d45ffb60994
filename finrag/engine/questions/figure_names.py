"""Strips a clause of its grammar and chat, which leaves the name of the figure that it asks for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

from finrag.files.bundled import package_toml
from finrag_core import lexicon
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.places import cut_out
from finrag_core.text.words import singular

ISSUER = "Issuer"
"""Stands where a clause names an issuer."""
ITEM = "§"
"""Stands where it names a line item, whose words ("average", "paid") must not be taken for grammar."""
SHARE_OF = r"(?:%|percent(?:age)?|pct|share|proportion|portion|fraction)\s+of"

_MASKED_ISSUER = lexicon.compiled(rf"[\"“$]?\b{ISSUER}\b[\"”]?(?:['’]s?(?!\w))?")
_ISSUERS_IN_A_ROW = lexicon.compiled(rf"{ISSUER}(?:['’]s?)?(?:(?:,? (?:and|or|vs\.?|versus)|,) (?:at )?{ISSUER})+")
_PART_OF_A_NAME = (
    rf"US\b|IT\b|(?<=\w )(?!I\b|{ISSUER}|Wh|How|{lexicon.fragment('opens_a_yes_or_no')}\b)[A-Z][a-z]+ [A-Z][a-z]"
)
_HARMLESS = lexicon.compiled(
    rf"(?<![\w&-])(?!{_PART_OF_A_NAME})"
    rf"(?:{lexicon.fragment('harmless_phrase')}|{lexicon.fragment('harmless_word')})(?![\w&-])"
)
_LINK = r"(?:the|an?|of|for|in|on|at|to|from|by|and|or|over|with|within|as|value|amount|fiscal|FY|years?|[-–—,:;?.!])"
_EDGES = lexicon.compiled(rf"(?i)^(?:{_LINK}(?:\s+|$))+|(?:(?:^|\s+){_LINK})+$")
_DANGLING = re.compile(
    r"(?i)(?:\s+(?:in|for|at|of|the))+\s*(?=,|\s(?:in|for|at|by)\b)|[?!]|[,:;.](?=\s*$|\s+[,:;.])|['’]s\b"
)
_WHAT_SHARE = lexicon.compiled(
    rf"(?i)\b(?:(?:what|how\s+(?:large|big)\s+a)\s+{SHARE_OF}\s+(?P<whole>.+?)\s+"
    rf"(?:{lexicon.fragment('opens_a_yes_or_no')}|c[ao]mes?|went|goes)\b(?P<part>.*))"
)
_BESIDE_AN_ITEM = (
    (re.compile(rf"(?i)({ITEM}\s+)(?:relative|in\s+proportion)\s+to(?=\s+(?:its\s+)?{ITEM})"), r"\1as a % of"),
    (
        re.compile(
            rf"(?i)\bcash\b(?=.*\b(?:spen[dt]|pay|paid|use|return|put|went|go)\b.*{ITEM})|\buse\b(?=\s+(?:for|on)\b)"
        ),
        "",
    ),
    (re.compile(rf"(?i)(?<={ITEM})(.*\bhave\s+)left\b"), r"\1"),
    (
        re.compile(rf"(?i)\b(?:earn(?:ed|s)?|pays?|owed?|invest(?:ed)?|money)\b(?!-)(?=.*{ITEM})|(?<={ITEM} )money\b"),
        "",
    ),
    (re.compile(rf"(?i)(?<={ITEM})(.*\b{ISSUER}\s+)(?:\w+ly\s+)?(?:earn|pay|owe)\b"), r"\1"),
)
_SHORTEST_TYPO, _ALIKE = 6, 0.85


def respelt(clause: str) -> str:
    """The clause with one typing slip mended, if it names no line item without and one with."""
    if any(vocabulary().find(clause)):
        return clause
    known = {word for item in vocabulary().items.values() for word in " ".join((item.name, *item.terms)).split()}
    for word in re.findall(rf"\b[a-z]{{{_SHORTEST_TYPO},}}\b", clause):
        for meant in get_close_matches(word, sorted(known), 1, _ALIKE):
            # "Inventor" and "deposited" are words of their own.
            is_slip = word[0] == meant[0] and not (meant.startswith(word) or word.startswith(singular(meant)))
            if is_slip and any(vocabulary().find(mended := clause.replace(word, meant))):
                return mended
    return clause


def mask_items(clause: str) -> tuple[str, list[str]]:
    """The clause in the filings' words with a placeholder for each line item, and the items as they were written."""
    clause = _ISSUERS_IN_A_ROW.sub(ISSUER, clause.replace(ITEM, " "))
    for says, means, bare in _rewordings():
        if not bare or not any(vocabulary().find(clause)):
            clause = says.sub(means, clause, count=1)
    mentions = list(vocabulary().find(clause))
    masked = cut_out(clause, mentions, ITEM)
    for pattern, replacement in _BESIDE_AN_ITEM:
        masked = pattern.sub(replacement, masked)
    return masked, [clause[mention.start : mention.end] for mention in mentions]


def metric_phrase(masked: str, items: Sequence[str]) -> str:
    """What is left of a masked clause without its harmless words, with its items put back."""
    numbers = iter(range(len(items)))
    masked = re.sub(ITEM, lambda _: f"{ITEM}{next(numbers, '')}{ITEM}", masked)
    share = _WHAT_SHARE.search(masked)
    phrase = f"{_bare(share['part'])} as a % of {_bare(share['whole'])}" if share else _bare(masked)
    phrase = f"percentage of {_bare(share['whole'])}" if share and not _bare(share["part"]) else phrase
    return re.sub(rf"{ITEM}(\d*){ITEM}", lambda match: items[int(match[1])] if match[1] else "", phrase)


def without_issuers(clause: str) -> str:
    return " ".join(_MASKED_ISSUER.sub(" ", clause).split())


def _bare(clause: str) -> str:
    words = _DANGLING.sub("", without_issuers(_HARMLESS.sub(" ", clause.replace("’", "'"))))
    return _EDGES.sub("", " ".join(re.sub(r",(?!\d|\s+\w.*\band\b|\s+§|\s+incl)|(?<!\w)\$(?!\d)", " ", words).split()))


@cache
def _rewordings() -> list[tuple[re.Pattern[str], str, bool]]:
    rules = package_toml(__package__, "rewordings.toml")["rewording"]
    return [(re.compile(rule["says"], re.IGNORECASE), rule["means"], rule.get("bare", False)) for rule in rules]
