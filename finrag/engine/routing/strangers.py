"""Companies that a question names and the index lacks.

No list of companies is at hand, so grammar decides: a name with a legal or a possessive ending, one that
does something, or one set beside a known issuer. Where grammar leaves it open, the filings do: a name that they
use is one of their products, segments or subsidiaries.
"""

import re
from collections.abc import Iterator, Sequence

from finrag.engine.routing.issuers import IssuerMention
from finrag.engine.routing.usage import Usage
from finrag.engine.routing.words import Word, word_list
from finrag_evals.finance.vocabulary import vocabulary

_BESIDE = re.compile(
    r"""(?ix)(?:['’]s?)?\s*(?:\([^()]*\)\s*)?
    (?:,|,?\s*(?:and|or|vs\.?|versus|against|than|compared?\s+(?:with|to)))\s*(?:(?:that\s+of|for|at|the)\s+)?"""
)
_COMPARES = re.compile(r"(?i)\b(?:than|compar\w+|combined|exceed\w*|more|less|most|(?:high|low|larg|bigg)e(?:r|st))\b")
_AND_OR_VERSUS = re.compile(r"(?i)\b(?:and|or|versus|vs|against)\b")
_AND = re.compile(r"(?i)\b(?:and|or)\s+$")
_RIVAL = re.compile(
    r"(?i)\b(?:than|versus|vs\.?|against|compared?\s+(?:with|to)|(?:that|those)\s+of)\s+(?:at\s+|did\s+)?$"
)
_ACTS = re.compile(r"(?i)\b(?:did|does|has|will)\s+$")
_SPEAKS = re.compile(r"(?i)\s+(?:sa(?:y|id)|tell|ask|mean|stand|join|serve|grow|perform|contribute)\b")
_OF = re.compile(r"(?i)\b(?:of|for|at|by|is)\s+$")
_PART_OF = re.compile(r"(?i)(?:\b(?:the|an?|its|their|this|each|any|last|next)|['’]s)\s+$")
_ALSO_KNOWN = re.compile(r"(?i)\b(?:formerly|previously|now|known\s+as|aka)\s+$")
_CONTEXT = 30


def find_strangers(
    text: str, words: Sequence[Word], known: Sequence[IssuerMention], usage: Usage
) -> Iterator[IssuerMention]:
    """Yield the companies that a text names besides the `known` ones."""
    free = [word for word in words if not any(issuer.start <= word.start < issuer.end for issuer in known)]
    named = list(known)
    waiting = []
    for name in _names(text, free):
        mention = IssuerMention(text[name[0].start : name[-1].end], name[0].start, name[-1].end)
        if _ALSO_KNOWN.search(_before(text, mention.start)):
            continue
        if _is_rival(text, name) if known else _is_subject(text, name, words, usage):
            if not _is_theirs(mention.name, text, known, usage):
                named.append(mention)
        elif name[0].capitalised:
            waiting.append(mention)
    # Twice, so that a list is followed in both directions from its one sure member.
    for mention in (*waiting, *reversed(waiting)):
        listed = mention not in named and any(side_by_side(text, mention, other) for other in named)
        if listed and not _is_theirs(mention.name, text, known, usage):
            named.append(mention)
    yield from named[len(known) :]


def side_by_side(text: str, one: IssuerMention, other: IssuerMention) -> bool:
    """Whether two names are members of one list or comparison. In "For Quill, Europe grew", they are not."""
    first, second = sorted((one, other), key=lambda mention: mention.start)
    if not _BESIDE.fullmatch(text, first.end, second.start):
        return False
    return text[first.end : second.start].strip() != "," or bool(re.match(r",|\s+(?:and|or)\b", text[second.end :]))


def _only_opens_sentence(name: Sequence[Word], words: Sequence[Word]) -> bool:
    """Any first word has a capital. It is a name only before a financial term, as in "Volta revenue 2025"."""
    following = next((word for word in words if word.start > name[0].start), None)
    lone = len(name) == 1 and name[0].opens_sentence and name[0].text.istitle() and not name[0].possessive
    return lone and (name[0].key.endswith(("ing", "ly", "ed")) or not (following and following.financial))


def _is_rival(text: str, name: Sequence[Word]) -> bool:
    """Beside a known issuer, a name is another company's only if it owns something or is compared with."""
    before = _before(text, name[0].start)
    if name[0].capitalised:
        return _owns(text, name) or bool(_RIVAL.search(before))
    return _owns(text, name) and bool(_RIVAL.search(before) or _AND.search(before))


def _is_theirs(name: str, text: str, known: Sequence[IssuerMention], usage: Usage) -> bool:
    """A part of a known issuer or, where no figures are compared, a partner or opponent that its filings discuss."""
    if not (own := [filing for issuer in known for filing in issuer.filings]):
        return False
    compares = _COMPARES.search(text) or (_AND_OR_VERSUS.search(text) and any(vocabulary().find(text)))
    return usage.reports_on(name, own) or (not compares and usage.uses(name, own))


def _is_subject(text: str, name: Sequence[Word], words: Sequence[Word], usage: Usage) -> bool:
    """With no known issuer named, whether the question is about a company of this name."""
    before, written = _before(text, name[0].start), text[name[0].start : name[-1].end]
    if _only_opens_sentence(name, words):
        return False
    if _owns(text, name) or (len(name) > 1 and name[-1].legal_ending):
        return True
    if name[0].capitalised and _ACTS.search(before) and not _SPEAKS.match(text, name[-1].end):
        return not usage.reports_on(written)
    return not (usage.reports_on(written) if _is_formal(name) or _OF.search(before) else usage.uses(written))


def _owns(text: str, name: Sequence[Word]) -> bool:
    return name[-1].possessive and (_is_formal(name) or not _PART_OF.search(_before(text, name[0].start)))


def _is_formal(name: Sequence[Word]) -> bool:
    return len(name) > 1 and (name[-1].legal_ending or name[-1].key in word_list("corporate"))


def _before(text: str, start: int) -> str:
    return text[max(0, start - _CONTEXT) : start]


def _names(text: str, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Runs of capitalised words, without the ordinary ones around them; and a lower-case word in a name's place."""
    run: list[Word] = []
    for word in words:
        continues = bool(run) and word.joined and not re.search(r"\w", text[run[-1].end : word.start])
        if not continues or (word.opens_sentence and len(run[-1].text) > 2):
            yield from _trimmed(run)
            run = []
        if word.capitalised or (run and (word.text in ("&", "of", "plc") or word.text.isdigit())):
            run.append(word)
        elif not word.ordinary and (word.possessive or _ACTS.search(_before(text, word.start))):
            yield [word]
    yield from _trimmed(run)


def _trimmed(run: Sequence[Word]) -> Iterator[Sequence[Word]]:
    def in_name(word: Word) -> bool:
        return not word.ordinary and word.text != "&"

    if "of" in (links := [word.text for word in run]) and run[max(links.index("of") - 1, 0)].key != "bank":
        yield from _trimmed(run[: links.index("of")])
        yield from _trimmed(run[links.index("of") + 1 :])
        return
    starts = word_list("common_starts")
    first = next((at for at, word in enumerate(run) if in_name(word) or word.key in starts), len(run))
    name = list(run[first:])
    while name and not (in_name(name[-1]) or name[-1].legal_ending or name[-1].possessive):
        name.pop()
    telling = [word for word in name if in_name(word) and not word.legal_ending]
    if telling or (len(name) > 1 and name[0].key in starts):
        yield name
