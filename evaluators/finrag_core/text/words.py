"""Words, reduced until two ways to say one thing compare equal.

`singular` is for the names of line items, where an ending matters: "receivables" are not what was "received".
`stem` is for everything else.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

from finrag_core import lexicon

_WORD = lexicon.pattern("word")
_PREFIX = lexicon.pattern("prefix")
_UNITED_STATES = lexicon.pattern("united_states")
_FIGURE = re.compile(r"[$%]|\d\d?[\d,.%]\d|\d\d?%|\d{3}")
_CONTRACTION = re.compile(r"'(?:s|re|ll|ve|d|m)$")
_ACCENT = re.compile("[\u0300-\u036f]")
_STEMMER = SnowballStemmer("english")

Stems = tuple[str, ...]
Phrases = Mapping[str, Sequence[tuple[Stems, str]]]
"""By a phrase's first stem: its stems, longest first, and the stem that stands for its group."""


def fold(text: str) -> str:
    """Lower case, without accents or ligatures."""
    return text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=16384)
def singular(word: str) -> str:
    """Lower case, singular, and without a possessive ending."""
    word = _CONTRACTION.sub("", word.lower().replace("’", "'"))
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The Snowball stem, which "operating" shares with "operations". The search index stores these."""
    return str(_STEMMER.stem_word(word.lower().replace("’", "'")))


def word_list(*names: str) -> frozenset[str]:
    """The words of some of the lexicon's lists, in the singular."""
    return frozenset(singular(word) for name in names for word in lexicon.words(name))


def meanings(text: str, ignored: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each word's stem, or its synonym's, with the word as written. `ignored` holds words in the singular."""
    written = _written(text)
    for first, last, meaning in phrases_in(tuple(map(stem, written)), _synonyms()):
        if last - first > 1 or singular(written[first]) not in ignored:
            yield meaning, " ".join(written[first:last])


def phrases_in(stems: Stems, phrases: Phrases) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and meaning of each known phrase among some stems, and of each stem between them."""
    at = 0
    while at < len(stems):
        length, meaning = 1, stems[at]
        for phrase, common in phrases.get(meaning, ()):
            if stems[at : at + len(phrase)] == phrase:
                length, meaning = len(phrase), common
                break
        yield at, at + length, meaning
        at += length


def phrases_of(groups: Iterable[Sequence[str]]) -> Phrases:
    """Each phrase means the first of its group. One that is in several groups belongs to the earliest."""
    pairs = [(tuple(map(stem, _written(text))), stem(group[0])) for group in groups for text in group]
    by_first: dict[str, list[tuple[Stems, str]]] = {}
    for stems, common in sorted(pairs, key=lambda pair: -len(pair[0])):
        by_first.setdefault(stems[0], []).append((stems, common))
    return by_first


@lru_cache(maxsize=8192)
def terms_of(text: str) -> frozenset[str]:
    """The meanings of the words that could say what a figure is. Of numbers, only those as in "Level 2" can."""
    return frozenset([meaning for meaning, word in meanings(text, _IDLE) if not _FIGURE.match(word)])


@lru_cache(maxsize=8192)
def telling_words(name: str) -> frozenset[str]:
    """The meanings of all the words that tell one figure's name from another's: "Change in debt" is not "Debt"."""
    return frozenset(meaning for meaning, _ in meanings(name, _NEUTRAL))


@lru_cache(maxsize=2048)
def key_words(text: str) -> frozenset[str]:
    """The meanings of the words that say what a text is about, those of movement included."""
    return frozenset(meaning for meaning, word in meanings(text, _COMMONPLACE) if word[1:] and word[-1].isalpha())


def spelled(wanted: Collection[str], text: str) -> list[str]:
    """The words of a text that have these meanings, for showing to people."""
    return list({meaning: word for meaning, word in meanings(text, _COMMONPLACE) if meaning in wanted}.values())


def weight(terms: Iterable[str]) -> float:
    """How much some terms tell. Those that half of all labels use count for half."""
    return sum([0.5 if term in _LABEL_WORDS else 1.0 for term in terms])


def _written(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text)  # An accent typed as a character of its own would end its word.
    return _WORD.findall(_PREFIX.sub(r"\1", _UNITED_STATES.sub("USA", text) if "U" in text else text))


@cache
def _synonyms() -> Phrases:
    return phrases_of(lexicon.groups("synonym"))


_IDLE = word_list("grammar_word", "idle_word")
_NEUTRAL = word_list("filler_word", "neutral_word")
_COMMONPLACE = word_list("grammar_word", "commonplace_word")
_LABEL_WORDS = terms_of(" ".join(lexicon.words("label_word")))
