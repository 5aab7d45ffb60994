"""The words of a question as things that a row or a sentence must say, each in any of its wordings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from finrag_core import lexicon
from finrag_core.assertions.acronyms import acronyms_in, initials_of
from finrag_core.finance.vocabulary import Item, Vocabulary, vocabulary
from finrag_core.mentions.subjects import TOTAL
from finrag_core.text.places import cut_out
from finrag_core.text.words import meanings, telling_words, terms_of, word_list

Terms = frozenset[str]

_LINKS = word_list("grammar_word") - word_list("word_that_changes_a_figure") - {"not", "year", "up"}
_YEAR = lexicon.pattern("year")


@dataclass(frozen=True, slots=True)
class Need:
    """One word, phrase or line item of a question. `wordings` holds the terms of each way to say it, the usual first."""

    written: str
    wordings: tuple[Terms, ...]
    item: Item | None = None

    def met_by(self, said: Terms) -> Terms | None:
        """The terms that say it, if any do."""
        return max((wording for wording in self.wordings if wording <= said), key=len, default=None)

    @property
    def year(self) -> int | None:
        return int(self.written) if _YEAR.fullmatch(self.written) else None


@lru_cache(maxsize=8192)
def terms_said(text: str) -> Terms:
    """All the terms of a label or a sentence."""
    return terms_of(text) | telling_words(text)


def needs_of(text: str) -> list[Need]:
    """Each line item of a text, and each other word that narrows it."""
    mentions = list(vocabulary().find(text))
    needs = [Need(text[one.start : one.end], _wordings(one.item, vocabulary()), one.item) for one in mentions]
    rest = re.sub(r"(?i)\b(?:FY|fiscal)\s?(?=\d\d)(?:20)?(\d\d)\b", r"20\1", cut_out(text, mentions))
    words = {term: word for term, word in meanings(rest, _LINKS) if term in telling_words(rest)}
    for asked, wordings in _printed_as():
        if asked <= words.keys():
            needs.append(Need(" ".join(words.pop(term) for term in sorted(asked)), wordings))
    return [*needs, *(Need(word, (frozenset([term]),)) for term, word in words.items())]


def abbreviated(needs: list[Need], asked: str, label: str) -> Iterator[tuple[Need, Terms]]:
    """The needs that a label meets by initials, either way round, with the label's terms that are used up."""
    for need in needs:
        letters = need.written.replace("&", "").removesuffix("s")
        if len(letters) > 1 and letters.isupper() and letters.lower() in initials_of(label).split():
            yield need, terms_said(label)
    for acronym in acronyms_in(label):
        words = asked.replace("-", " ").split()
        runs = (" ".join(words[at : at + size]) for at in range(len(words)) for size in range(2, len(acronym) + 2))
        for run in (run for run in runs if acronym in initials_of(run).split()):
            yield from ((need, terms_said(acronym)) for need in needs if need.met_by(terms_said(run)))


@cache
def _wordings(item: Item, _: Vocabulary) -> tuple[Terms, ...]:
    labels = (label.rpartition(">")[2] for label in item.labels if ">" not in label)
    every = (terms_of(text) - {TOTAL} for text in (item.name, *labels, *item.terms))
    return tuple(dict.fromkeys(filter(None, every)))


@cache
def _printed_as() -> list[tuple[Terms, tuple[Terms, ...]]]:
    groups = [tuple(map(telling_words, group)) for group in lexicon.groups("printed_as")]
    return [(group[0], group) for group in groups]
