"""Companies that a question names and the index lacks.

No list of companies is at hand, so grammar decides: a name with a legal or a possessive ending, one that
does something, or one set beside a known issuer. Where grammar leaves it open, the filings do: a name that they
use is one of their products, segments or subsidiaries.
"""

import re
from collections.abc import Sequence

from finrag.engine.routing.issuers import IssuerMention
from finrag.engine.routing.usage import Usage
from finrag_core.companies.name_words import Word
from finrag_core.companies.possible_names import PossibleName, find_candidates
from finrag_core.finance.vocabulary import vocabulary

_BESIDE = re.compile(
    r"""(?ix)\.?(?:['’]s?)?["”]?\s*(?:\([^()]*\)\s*)?
    (?:(?P<comma>,)|,?\s*(?:and|or|vs\.?|versus|against|than|compared?\s+(?:with|to)))
    \s*(?:(?:that\s+of|of|for|at|the)\s+)?(?P<quote>["“])?"""
)
_LIST_GOES_ON = re.compile(r"(?:['’]s?)?(?:,|\s+(?:and|or)\b|\W*$)")
_COMPARES = re.compile(r"(?i)\b(?:than|compar\w+|combined|exceed\w*|more|less|most|(?:high|low|larg|bigg)e(?:r|st))\b")
_PAIRS = re.compile(r"(?i)\b(?:and|or|versus|vs|against)\b")
_BEFORE_A_RIVAL = re.compile(
    r"(?i)\b(?:than|versus|vs\.?|against|compared?\s+(?:with|to)|(?:that|those)\s+of)\s+(?:at\s+|did\s+)?$"
)
_BEFORE_AN_ACTOR = re.compile(r"(?i)\b(?:did|does|has|will)\s+$")
_BEFORE_AN_OWNER = re.compile(r"(?i)\b(?:of|for|at|by|is)\s+$")
_BEFORE_ANOTHER_NAME = re.compile(r"(?i)\b(?:formerly|previously|now|known\s+as|aka)\s+$")
# What people and products do as well as companies.
_ANYONE_DOES = frozenset(
    ("say", "said", "tell", "ask", "mean", "stand", "join", "serve", "grow", "perform", "contribute")
)


def find_strangers(
    text: str, words: Sequence[Word], known: Sequence[IssuerMention], usage: Usage
) -> list[IssuerMention]:
    """The companies that a text names besides the `known` ones."""
    free = [word for word in words if not any(issuer.start <= word.start < issuer.end for issuer in known)]
    named = list(known)
    waiting = []
    for candidate in find_candidates(text, words, free):
        mention = IssuerMention(candidate.written, candidate.words[0].start, candidate.words[-1].end)
        if _BEFORE_ANOTHER_NAME.search(candidate.before):
            continue
        if not (_is_rival(candidate, text) if known else _is_subject(candidate, usage)):
            waiting.append(mention)
        elif not _is_theirs(mention.name, text, known, usage):
            named.append(mention)
    # Twice, so that a list is followed in both directions from its one sure member.
    for mention in (*waiting, *reversed(waiting)):
        listed = mention not in named and any(side_by_side(text, mention, other) for other in named)
        if listed and not _is_theirs(mention.name, text, known, usage):
            named.append(mention)
    return named[len(known) :]


def side_by_side(text: str, one: IssuerMention, other: IssuerMention) -> bool:
    """Whether two names are members of one list or comparison. In "For Quill, Orchard grew", they are not."""
    first, second = sorted((one, other), key=lambda mention: mention.start)
    between = _BESIDE.fullmatch(text, first.end, second.start)
    return bool(between and (not between["comma"] or between["quote"] or _LIST_GOES_ON.match(text, second.end)))


def _is_rival(candidate: PossibleName, text: str) -> bool:
    """Beside a known issuer, a name is another company's only if the two are compared."""
    if candidate.owns:
        return bool(_COMPARES.search(text) or (_PAIRS.search(text) and any(vocabulary().find(text))))
    return candidate.capitalised and bool(_BEFORE_A_RIVAL.search(candidate.before))


def _is_theirs(name: str, text: str, known: Sequence[IssuerMention], usage: Usage) -> bool:
    """A part of a known issuer or, where no figures are compared, a partner or opponent that its filings discuss."""
    if not (own := [filing for issuer in known for filing in issuer.filings]):
        return False
    if _COMPARES.search(text) or any(vocabulary().find(text)):
        return usage.has_row(name, own) or usage.has_heading(name, own)
    return usage.uses(name, own)


def _is_subject(candidate: PossibleName, usage: Usage) -> bool:
    """With no known issuer named, whether the question is about a company of this name."""
    if candidate.owns or candidate.legal:
        return candidate.legal or not (usage.has_row(candidate.written) and usage.has_heading(candidate.written))
    verb = candidate.following.key if candidate.following else ""
    acts = _BEFORE_AN_ACTOR.search(candidate.before) and verb not in _ANYONE_DOES
    cued = acts or candidate.formal or candidate.before_a_figure or _BEFORE_AN_OWNER.search(candidate.before)
    longer = re.search(r"\b[A-Z][a-z]+ $", candidate.before)
    if longer and usage.has_heading(longer[0] + candidate.written) and usage.uses(longer[0] + candidate.written):
        return False
    return not (usage.has_row if cued and candidate.capitalised else usage.uses)(candidate.written)
