"""A question's words, and which of them could be part of a company's name."""

import re
from dataclasses import dataclass
from functools import cache

from finrag.files.bundled import package_toml
from finrag.filings.metadata.names import LEGAL_ENDINGS
from finrag.index.names import squash
from finrag_core.finance.currencies import CURRENCY_CODES
from finrag_core.finance.periods import find_periods
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.words import singular

_WORD = re.compile(
    r"""(?P<word>(?:[A-Za-z]\.){2,}                      # J.P.
      | [^\W_]+(?:(?:&|['’](?![sS]\b))[^\W_]+)*          # J&J, O'Dell
      | [&+])
    (?P<possessive>\.?['’][sS]\b|(?<=s)['’](?!\w))?""",
    re.VERBOSE,
)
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


LEGAL_KEYS = frozenset(map(squash, LEGAL_ENDINGS))


@cache
def word_list(name: str) -> frozenset[str]:
    """One of the lists in words.toml."""
    return frozenset(package_toml(__package__, "words.toml")[name].split())


def read_words(text: str) -> list[Word]:
    known = [(mention.start, mention.end) for mention in vocabulary().find(text)]
    known += [(mention.start, mention.end) for mention in find_periods(text)]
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
            financial=any(first < end and start < last for first, last in known),
            everyday=_is_everyday(match["word"]),
        )
        words.append(word)
    return words


def _is_everyday(word: str) -> bool:
    plain = word.replace(".", "")
    forms = (plain.lower(), singular(plain))
    listed = any(form in word_list(name) for name in ("everyday", "asking") for form in forms)
    return listed or plain.isdigit() or plain in CURRENCY_CODES
