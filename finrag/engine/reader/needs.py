"""The words of a question as things that a row or a sentence should say, each in any of its wordings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from math import log

from finrag_core import lexicon
from finrag_core.assertions.acronyms import acronyms_in, initials_of, long_forms
from finrag_core.finance.vocabulary import Item, Vocabulary, vocabulary
from finrag_core.mentions.subjects import TOTAL, subject_of
from finrag_core.text.places import cut_out
from finrag_core.text.words import meanings, stem, telling_words, terms_of, word_list
from finrag_core.weights import Features
from finrag_evals import Passage

Terms = frozenset[str]
NO_TERMS: Terms = frozenset()

_ITEM = "\0"
_CHANGING = word_list("word_that_changes_a_figure")
_LINKS = word_list("grammar_word", "function_word", "harmless_word") - _CHANGING - {"not"}
_PLAIN = frozenset(map(stem, lexicon.words("plain_word")))
_EVERYDAY = word_list("plain_word", "harmless_word")
_YEAR = lexicon.pattern("year")
_SHORTEST_PREFIX = 3


@dataclass(frozen=True, slots=True)
class Need:
    """One word, phrase or line item of a question. `wordings` holds the terms of each way to say it, the usual first.

    Its `kind` is "item", "year", "name", "narrowing", "word" or "plain". The last two may go unmet.
    """

    written: str
    kind: str
    wordings: tuple[Terms, ...]
    item: Item | None = None
    rarity: float = 1.0
    """From near 0, where every passage says it, to 1."""
    is_known: bool = True
    """Whether any passage says it."""

    def met_by(self, said: Terms) -> Terms | None:
        """The terms that say it, if any do."""
        return max((wording for wording in self.wordings if wording <= said), key=len, default=None)

    @property
    def is_firm(self) -> bool:
        return self.kind not in ("word", "plain")


@lru_cache(maxsize=8192)
def terms_said(text: str) -> Terms:
    """All the terms of a label or a sentence."""
    return terms_of(text) | telling_words(text)


class PassageWords:
    """Some passages, and the words in which they say what a question does."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages

    def needs(self, text: str) -> list[Need]:
        """Each line item of a text, and each other word that says something."""
        needs = []
        for need in _needs(text):
            need = replace(need, wordings=(*need.wordings, *self._abbreviations(need, text)))
            holding = sum(bool(need.met_by(terms)) for terms in self._terms)
            rarity = log(1 + len(self._terms) / (holding or 1)) / log(1 + len(self._terms) or 2) if self._terms else 1
            needs.append(replace(need, rarity=rarity, is_known=bool(holding)))
        return needs

    def around(self, passage: Passage) -> dict[str, Terms]:
        """The terms of a passage's headings, of its text, and of all that was retrieved of its page."""
        metadata = passage.metadata
        heading = terms_said(f"{metadata.get('section', '')} ; {metadata.get('heading', '')}")
        return {"heading": heading, "passage": terms_said(passage.text), "page": self._pages[page_key(passage)]}

    def _abbreviations(self, need: Need, asked: str) -> Iterator[Terms]:
        """What the passages spell out of a short form, and their own short forms of its words."""
        word, is_said = need.written, any(need.met_by(terms) for terms in self._terms)
        if not need.item and (word.removesuffix("s").isupper() or (not is_said and len(word) < 5)):
            yield from map(telling_words, sorted(long_forms(word, self._text)))
        if not need.item and word.isalpha() and len(word) >= _SHORTEST_PREFIX + is_said * 2:
            own = stem(word)
            longer = (
                term for term in self._vocabulary if term.startswith(own) or (len(term) > 4 and own.startswith(term))
            )
            yield from (frozenset([term]) for term in sorted(longer) if term != own and not term.startswith("non"))
        for acronym in sorted(one for one in self._acronyms if one in initials_of(asked)):
            if any(need.met_by(terms_said(run)) for run in long_forms(acronym, asked)):
                yield terms_said(acronym)

    @cached_property
    def _text(self) -> str:
        return "\n".join(passage.text for passage in self._passages)

    @cached_property
    def _acronyms(self) -> set[str]:
        return acronyms_in(self._text)

    @cached_property
    def _terms(self) -> list[Terms]:
        return [terms_said(passage.text) for passage in self._passages]

    @cached_property
    def _vocabulary(self) -> Terms:
        return NO_TERMS.union(*self._terms)

    @cached_property
    def _pages(self) -> dict[object, Terms]:
        pages: dict[object, Terms] = {}
        for passage, terms in zip(self._passages, self._terms, strict=True):
            pages[page_key(passage)] = pages.get(page_key(passage), NO_TERMS) | terms
        return pages


def page_key(passage: Passage) -> object:
    return passage.metadata["document"], passage.metadata["page_index"]


def locate(needs: Sequence[Need], places: Mapping[str, Terms]) -> dict[Need, tuple[str, Terms]]:
    """For each need that is met, the nearest place by which it is, and the terms. `places` has the nearest first."""
    found: dict[Need, tuple[str, Terms]] = {}
    said = NO_TERMS
    for at, (place, terms) in enumerate(places.items()):
        said = said | terms if at < 4 else terms
        found |= {need: (place, met) for need in needs if need not in found and (met := need.met_by(said))}
    return found


def evidence_of(needs: Sequence[Need], found: Mapping[Need, tuple[str, Terms]], source: str) -> Features:
    """How much of a question is met in each place, and what is not met at all."""
    evidence: Features = {}
    whole = sum(need.rarity for need in needs) or 1
    for need in needs:
        place, terms = found.get(need, ("nowhere" if need.is_known else "no passage", need.wordings[0]))
        for name, amount in (
            (f"{need.kind} in {place}", 1),
            (f"share of the words in {source} {place}", need.rarity / whole),
            (f"rare {'firm' if need.is_firm else 'loose'} word in {place}", need.rarity),
            (f"{need.kind} in other words", terms != need.wordings[0]),
        ):
            evidence[name] = evidence.get(name, 0) + amount
    return evidence


def _needs(text: str) -> Iterator[Need]:
    mentions = [one for one in vocabulary().find(text) if not text[: one.start].lower().endswith("non-")]
    yield from (
        Need(text[one.start : one.end], "item", _wordings(one.item, vocabulary()), one.item) for one in mentions
    )
    rest = re.sub(r"(?i)\b(?:FY|fiscal)\s?(?=\d\d)(?:20)?(\d\d)\b", r"20\1", cut_out(text, mentions, f" {_ITEM} "))
    words = {term: word for term, word in meanings(rest, _LINKS) if term in telling_words(rest)}
    for asked, wordings in _printed_as():
        if asked <= words.keys():
            written = [words.pop(term) for term in sorted(asked)]
            yield Need(" ".join(written), _kind(written[0], rest), wordings)
    for term in subject_of(text).words - telling_words(text) - terms_of("number"):  # The "cost" of "cost of debt".
        yield Need(term, "narrowing", (frozenset([term]),))
    for term, word in words.items():
        yield Need(word, _kind(word, rest), (frozenset([term]), *_paraphrases().get(term, ())))


def _kind(word: str, text: str) -> str:
    """A word narrows a line item if it stands right before it, or after it with "in" or the like."""
    if _YEAR.fullmatch(word):
        return "year"
    if stem(word) in map(stem, _CHANGING) or lexicon.pattern("adjusted").fullmatch(word):
        return "narrowing"
    if not word.islower() and word.lower() not in _EVERYDAY:
        return "name"
    if stem(word) in _PLAIN:
        return "plain"
    beside = rf"\b{re.escape(word)}\s+{_ITEM}|{_ITEM}\s+(?:(?:in|from|for|of)\s+(?:the\s+)?)?{re.escape(word)}\b"
    beside += rf"|\b{re.escape(word)}\s+(?:rate|ratio|margin|fees?|expenses?|business|segment|division)\b"
    return "narrowing" if re.search(beside, text) else "word"


@cache
def _wordings(item: Item, _: Vocabulary) -> tuple[Terms, ...]:
    every = (terms_of(text) - {TOTAL} for text in (item.name, *item.labels, *item.terms) if not text.endswith(">"))
    others = (
        wording for group in lexicon.groups("printed_as") if group[0] == item.name for wording in map(terms_of, group)
    )
    return tuple(dict.fromkeys(filter(None, (*every, *others))))


@cache
def _printed_as() -> list[tuple[Terms, tuple[Terms, ...]]]:
    groups = [
        (telling_words(group[0]), tuple(filter(None, map(terms_said, group)))) for group in lexicon.groups("printed_as")
    ]
    return sorted(groups, key=lambda group: -len(group[0]))


@cache
def _paraphrases() -> dict[str, tuple[Terms, ...]]:
    """Looser words for each word, and the other forms of an irregular verb."""
    verbs = lexicon.meanings("irregular_verb").items()
    found: dict[str, tuple[Terms, ...]] = {}
    for group in (*lexicon.groups("paraphrase"), *lexicon.groups("related_phrase"), *verbs):
        wordings = [terms for terms in map(telling_words, group) if terms]
        for [term] in (terms for terms in wordings if len(terms) == 1):
            found[term] = (*found.get(term, ()), *wordings)
    return found
