"""The words of a text that say something, each with its place and a sense that its paraphrases share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.text.words import fold, phrases_in, phrases_of, singular, stem, word_list

_WORD = lexicon.compiled(rf"(?P<usa>{lexicon.fragment('united_states')})|(?:[Nn]on-)?{lexicon.fragment('word')}")
_DENYING_PREFIX = lexicon.pattern("denying_prefix")
_BEFORE_A_LETTER = re.compile(r"[A-Z][a-z]+ $")
_VERBS = lexicon.meanings("irregular_verb")
_SILENT = word_list("grammar_word", "commonplace_word", "function_word") - {"due", "end"}
_NEGATION = lexicon.pattern("negation")
_GROUPS = (*lexicon.groups("paraphrase"), *lexicon.groups("synonym"))
_PHRASES = phrases_of([phrase for phrase in group if not _NEGATION.match(phrase)] for group in _GROUPS)
_LOOSER = {stem(word): stem(group[0]) for group in lexicon.groups("paraphrase") for word in group if word.isalpha()}
_OPPOSITES = {stem(denial): stem(word) for word, denial in lexicon.groups("opposite")}
_UNDOING = frozenset(map(stem, lexicon.words("undoing")))
_PLAIN = frozenset(map(stem, lexicon.words("plain_word")))


@dataclass(frozen=True, slots=True)
class Term:
    """A word, a set phrase or a number. "Breached" has the sense of "complied", and is its `opposite`."""

    text: str
    start: int
    end: int
    sense: str
    opposite: bool = False
    undoes: bool = False
    """Whether it says that what follows does not happen, as "suspended" does."""

    @property
    def is_number(self) -> bool:
        return self.sense[0].isdigit() and self.sense[-1].isdigit()

    @property
    def is_plain(self) -> bool:
        """Whether any retelling might use it."""
        is_an_owner = self.text[0].isupper() and self.text.endswith(("'s", "’s"))
        return _root(self.text.split()[0]) in _PLAIN and not is_an_owner


@lru_cache(maxsize=8192)
def terms_in(text: str) -> tuple[Term, ...]:
    return tuple(_terms(text))


def senses_of(terms: Iterable[Term] | str) -> frozenset[str]:
    """The senses of some terms, or of a text's."""
    return frozenset(term.sense for term in (terms_in(terms) if isinstance(terms, str) else terms))


def words_among(terms: Iterable[Term]) -> list[Term]:
    return [term for term in terms if not term.is_number]


def _terms(text: str) -> Iterator[Term]:
    words = list(_WORD.finditer(text))
    roots = tuple("usa" if word["usa"] else _root(word[0]) for word in words)
    for first, last, sense in phrases_in(roots, _PHRASES):
        start, end = words[first].start(), words[last - 1].end()
        written = text[start:end]
        if last - first == 1 and not words[first]["usa"] and _is_silent(text, start, end):
            continue
        if prefix := sense == roots[first] and _DENYING_PREFIX.match(written):
            [(_, _, sense)] = phrases_in((_root(written[prefix.end() :]),), _PHRASES)
        sense = _LOOSER.get(sense, sense)
        yield Term(
            written, start, end, _OPPOSITES.get(sense, sense), bool(prefix) != (sense in _OPPOSITES), sense in _UNDOING
        )


def _is_silent(text: str, start: int, end: int) -> bool:
    """One letter says nothing, unless it is a capital as in "Class A"."""
    word = text[start:end]
    if len(word) == 1 and not word.isdigit():
        return not _BEFORE_A_LETTER.search(text, max(start - 12, 0), start) or not word.isupper()
    return singular(word) in _SILENT or (word == "due" and text.startswith(" to ", end))


@lru_cache(maxsize=50_000)
def _root(word: str) -> str:
    if word[-1].isdigit() or word[-1] == "%":
        return word.strip("$%").replace(",", "") or word
    word = fold(word)
    return stem(_VERBS.get(word, word))
