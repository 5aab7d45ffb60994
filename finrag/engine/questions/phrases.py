"""Strips a clause of its grammar, which leaves the name of what it asks for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from finrag.engine.questions.clauses import AUXILIARY
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.places import cut_out
from finrag_core.text.words import singular

ISSUER = "Issuer"
"""Stands where a clause names an issuer."""
ITEM = "§"
"""Stands where it names a line item, whose words ("average", "paid") must not be taken for grammar."""
SHARE_OF = r"(?:%|percent(?:age)?|share|proportion|portion|fraction)\s+of"

_MASKED_ISSUER = re.compile(rf"[\"“]?\b{ISSUER}\b[\"”]?(?:['’]s?(?!\w))?")
_ASKING = r"""what(?:['’]s)?|how(?:\s+(?:much|many|big|large|high|low|small|fast|quickly))?|whose|who
    |which(?:\s+(?:fiscal\s+)?(?:year|quarter|one))?|can\s+you|could\s+you|please|calculate|compute|give|tell|show
    |list|find|get|me|correct|right(?=\W*$)|true"""
# Verbs that only say that a figure is the issuer's. Any other, such as "defer" or "lose", narrows the metric.
_HAVING = r"""been|be|will|would|report(?:s|ed)?|generate[ds]?|record(?:s|ed)?|post(?:s|ed)?|book(?:s|ed)?(?!\s+value)
    |makes?|made|holds?|held|incur(?:red)?|spen(?:ds?|t)|pa(?:y|id)\s+out|pays?|bring\s+in|take\s+in|carry|own|owe
    |achieve[ds]?|recogni[sz]ed?|deliver(?:ed)?|produced?|represent(?:ed)?|account(?:ed)?\s+for|c[ao]mes?|went
    |return(?:ed)?\s+to\s+\w+holders\s+(?:through|via|in|as)"""
_TIMING = r"""as\s+(?:of|at)|during|between|through(?=\W*$)|(?:the\s+)?(?:end|close)\s+of
    |year[\s-]end|end-of-year|currently|(?:the\s+)?(?:reporting\s+|last\s+|latest\s+)?period
    |(?:latest|most\s+recent|last|current)\s+(?:fiscal\s+)?(?:year|quarter)|latest|most\s+recent"""
_PADDING = r"""it|its|their|they|there|that|this|company|companies|firm|profile|based\s+on|each|both|whole|exactly
    |data(?=\W*$|,|\s+(?:for|of|from|in)\b)|approximately|roughly|respectively|(?:quantity|dollars|size)\s+of
    |in\s+terms\s+of|(?:directly|explicitly|clearly)(?:\s+(?:outlined|shown|stated))?"""
_GRAMMAR = re.compile(rf"(?ix)\b(?:{_ASKING}|{AUXILIARY}|{_HAVING}|{_TIMING}|{_PADDING})\b")
_LINK = r"(?:the|an?|of|for|in|on|at|to|from|by|and|or|over|with|as|value|amount|fiscal|years?|[-–,:;?.!])"
_EDGES = re.compile(rf"(?i)^(?:{_LINK}(?:\s+|$))+|(?:(?:^|\s+){_LINK})+$")
_DANGLING = re.compile(
    r"(?i)(?:\s+(?:in|for|at|of|the))+\s*(?=,|\s(?:in|for|at|by)\b)|[?!]|[,:;.](?=\s*$|\s+[,:;.])|['’]s\b"
)
_WHAT_SHARE = re.compile(
    rf"(?i)\b(?:what|how\s+(?:large|big)\s+a)\s+{SHARE_OF}\s+(?P<whole>.+?)\s+"
    rf"(?:{AUXILIARY}|c[ao]mes?|went|goes)\b(?P<part>.*)"
)
_EARN = re.compile(r"(?i)\bearn(?:ed|s)?\b|\bprofitable\b")
_SPELT_OUT = (
    (re.compile(r"(?i)\bpa(?:y|id)\s+(?:in\s+|for\s+)?(?:cash\s+)?(?:income\s+)?tax(?:es)?\b"), "income taxes paid"),
    (re.compile(r"(?i)\bpa(?:y|id)\s+(?:in\s+|for\s+)?(?:cash\s+)?interest\b"), "interest paid"),
    (re.compile(r"(?i)\bhow\s+many(?=\s+shares\b)"), "what number of"),
    (re.compile(r"(?i)\bdeclared?\b(?=.*\bper\b)|(\bper\b.*)\bdeclared?\b"), r"\1"),
)
"""Rewordings that must come before the items are found, since they decide which item is meant."""
_SHORTEST_TYPO, _ALIKE = 6, 0.85
_REWORDINGS = (
    (re.compile(rf"(?i)({ITEM}\s+)(?:relative|in\s+proportion)\s+to(?=\s+(?:its\s+)?{ITEM})"), r"\1as a % of"),
    (re.compile(rf"(?i)\bcash\b(?=.*\b(?:spend|pay|use|return)\b.*{ITEM})|\buse\b(?=\s+(?:for|on)\b)"), ""),
    (re.compile(r"(?i)\b(?:people|persons|workers)\b(.*)\bemploy(?:ed)?\b"), r"employees\1"),
)


def respelt(clause: str) -> str:
    """The clause with one slip of the keys mended, if it names no line item without and one with."""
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
    """The clause with a placeholder for each line item, and the items as they were written."""
    clause = clause.replace(ITEM, " ")
    for pattern, replacement in _SPELT_OUT:
        clause = pattern.sub(replacement, clause)
    mentions = list(vocabulary().find(clause))
    masked = cut_out(clause, mentions, ITEM)
    for pattern, replacement in _REWORDINGS:
        masked = pattern.sub(replacement, masked)
    return masked, [clause[mention.start : mention.end] for mention in mentions]


def metric_phrase(masked: str, items: Sequence[str]) -> str:
    """What is left of a masked clause, with its items put back."""
    for position in range(len(items)):
        masked = masked.replace(ITEM, f"<{position}>", 1)
    if share := _WHAT_SHARE.search(masked):
        masked = f"{_bare(share['part'])} as a % of {_bare(share['whole'])}"
    phrase = _bare(_EARN.sub("" if items else "net income", masked))
    return re.sub(r"<(\d+)>", lambda match: items[int(match[1])] if int(match[1]) < len(items) else "", phrase)


def without_issuers(clause: str) -> str:
    return " ".join(_MASKED_ISSUER.sub(" ", clause).split())


def _bare(clause: str) -> str:
    words = _DANGLING.sub("", _GRAMMAR.sub(" ", without_issuers(clause)))
    return _EDGES.sub("", " ".join(words.split()))
