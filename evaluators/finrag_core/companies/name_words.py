"""A text's words, and which of them could be part of a company's name."""

import re
from dataclasses import dataclass
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.companies.names import LEGAL_KEYS, squash
from finrag_core.finance.currencies import CURRENCY_CODES
from finrag_core.finance.periods import find_periods
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.places import blank
from finrag_core.text.words import singular

CORPORATE_WORDS = frozenset(lexicon.words("corporate_word"))
COMMON_STARTS = frozenset(lexicon.words("common_name_start"))
_EVERYDAY = frozenset((*lexicon.words("everyday_word"), *lexicon.words("asking_word")))
_WORD = lexicon.pattern("word_of_a_name")
_WITHIN_A_NAME = re.compile(r"[\s.!/-]*|,\s*")
_SENTENCE_START = re.compile(r"(?:^|(?<!\bvs)[.?!]\s|\n)\W*$")


@dataclass(frozen=True, slots=True)
class Word:
    """One word, without its possessive ending."""

    text: str
    key: str
    start: int
    end: int
    possessive: bool
    joined: bool
    """Whether nothing that would end a name stands between it and the word before."""
    opens_sentence: bool
    financial: bool
    """Whether it is part of a line item's name or of a period."""
    everyday: bool

    @property
    def ordinary(self) -> bool:
        return self.financial or self.everyday

    @property
    def capitalised(self) -> bool:
        return not self.text.islower() and any(letter.isupper() for letter in self.text)

    @property
    def legal_ending(self) -> bool:
        return self.key in LEGAL_KEYS


def read_words(text: str) -> list[Word]:
    """The words of a text, in order."""
    known = blank(text, (*vocabulary().find(text), *find_periods(text)), "\0")
    words: list[Word] = []
    for match in _WORD.finditer(text):
        (start, end), key = match.span("word"), squash(match["word"])
        gap = text[words[-1].end : start] if words and not words[-1].possessive else "\0"
        word = Word(
            text=match["word"],
            key=key,
            start=start,
            end=end,
            possessive=bool(match["possessive"]),
            joined=bool(_WITHIN_A_NAME.fullmatch(gap)) and ("," not in gap or key in LEGAL_KEYS),
            opens_sentence=bool(_SENTENCE_START.search(text, max(start - 6, 0), start)),
            financial="\0" in known[start:end],
            everyday=_is_everyday(match["word"]),
        )
        words.append(word)
    return words


@lru_cache(maxsize=8192)
def _is_everyday(word: str) -> bool:
    plain = word.replace(".", "")
    return plain.lower() in _EVERYDAY or singular(plain) in _EVERYDAY or plain.isdigit() or plain in CURRENCY_CODES
