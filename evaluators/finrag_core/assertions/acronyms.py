"""Acronyms, and the words that they stand for."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from finrag_core import lexicon
from finrag_core.assertions.content_words import Term
from finrag_core.text.words import singular

_WORD = re.compile(r"[a-z]+")
_ACRONYM = re.compile(r"\b[A-Z]{3,5}(?=s?\b)")
_LINKS = (*lexicon.words("filler_word"), "for", "on")
_LONGEST = 5


def acronyms_in(text: str) -> set[str]:
    return {found.lower() for found in _ACRONYM.findall(text)}


def initials_of(text: str) -> str:
    """The first letter of each word: once with small words such as "of", and once without."""
    words = _WORD.findall(text.lower())
    return " ".join("".join(word[0] for word in words if word not in left_out) for left_out in ((), _LINKS))


def abbreviates(term: Term, initials: str) -> bool:
    """Whether a term is an acronym of some words, given their `initials_of`."""
    letters = term.text.removesuffix("s").replace("&", "")
    return len(letters) > 1 and letters.isupper() and letters.lower() in initials


def spelt_out(terms: Sequence[Term], acronyms: Collection[str]) -> set[Term]:
    """The terms that spell out one of some acronyms, as "assets under management" does."""
    runs = (terms[at : at + size] for at in range(len(terms)) for size in range(1, _LONGEST + 1))
    return {term for run in runs if any(is_short_for(one, run) for one in acronyms) for term in run}


def is_short_for(acronym: str, terms: Sequence[Term]) -> bool:
    """A letter inside may stand for "of" or "under", and "DOJ" is also the Justice Department."""
    initials = "".join(word[0] for term in terms for word in _WORD.findall(singular(term.text)))
    linkless = acronym[:1] + re.sub("[ou]", "", acronym[1:-1], count=1) + acronym[-1:]
    return len(initials) > 1 and (
        initials == acronym or (linkless != acronym and Counter(initials) == Counter(linkless))
    )


def long_forms(acronym: str, text: str) -> set[str]:
    """The runs of words in a text that spell an acronym out. Two letters must be those of a name."""
    letters = [letter for letter in acronym.removesuffix("s").upper() if letter.isalpha()]
    if not 1 < len(letters) <= _LONGEST + 1:
        return set()
    words = r"(?:[ /,&-]+(?:(?:and|of|the|for|on|under)[ -])?)".join(f"{letter}[a-z]+" for letter in letters)
    return set(re.findall(rf"\b{words}\b", text, re.IGNORECASE if len(letters) > 2 else 0))


def defined_as(acronym: str, text: str) -> str | None:
    """What a text says that an acronym stands for, as in 'Creative Cloud ("CC")'."""
    before = re.search(rf"([^.()]{{4,90}})\((?:the |or )?[\"“]?{re.escape(acronym)}s?[\"”]?\)", text, re.IGNORECASE)
    return min(long_forms(acronym, before[1]), key=len, default=None) if before else None
