"""The stretches of a text that have the shape of a name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.companies.name_words import COMMON_STARTS, CORPORATE_WORDS, Word, read_words
from finrag_core.companies.names import Company

CONTEXT = 30
"""How many characters before a name are read for cues."""

_LINKS = ("&", "of", "plc")
_DETERMINER = lexicon.pattern("determiner")
_BEFORE_A_NAME = lexicon.pattern("before_a_name")
_FORMAL_NAME_HINT = lexicon.pattern("formal_name_hint")
_TICKER = lexicon.pattern("ticker")
_TICKER_IN_BRACKETS = lexicon.pattern("ticker_in_brackets")
_BEFORE_NO_COMPANY = re.compile(r"\b(?:in|from|as|an?|using) $")
_STANDS_FOR = re.compile(r" ?(?:=|:|[-–—]|\(|\|| is) ?")
_IMPERATIVE = lexicon.compiled(rf"(?:^|(?<=[.?!] )){lexicon.fragment('imperative')}")
_NO_NOUN = ("ing", "ly", "ed", "al")


@dataclass(frozen=True, slots=True)
class PossibleName:
    """What may be a company's name, with the text around it."""

    written: str
    words: Sequence[Word]
    before: str
    following: Word | None

    @property
    def capitalised(self) -> bool:
        return any(word.capitalised for word in self.words)

    @property
    def legal(self) -> bool:
        return len(self.words) > 1 and self.words[-1].legal_ending

    @property
    def formal(self) -> bool:
        return self.legal or (len(self.words) > 1 and self.words[-1].key in CORPORATE_WORDS)

    @property
    def owns(self) -> bool:
        """As in "Volta's", but not in "the Fed's"."""
        return self.words[-1].possessive and (self.formal or not _DETERMINER.search(self.before))

    @property
    def before_a_figure(self) -> bool:
        """As in "Volta revenue" or "Volta 2025 revenue"."""
        return bool(self.following and self.following.joined and self.following.financial)


def companies_in(text: str, *, owners: bool = False) -> Iterator[tuple[Company, int]]:
    """Yield each name that is plainly a company's, by its legal ending or a word such as "Bank", and where it starts.

    With `owners`, a name with a possessive ending counts too.
    """
    if not owners and not _FORMAL_NAME_HINT.search(text):
        return
    words = read_words(text)
    for one in find_candidates(text, words, words):
        start, last, noun = one.words[0].start, one.words[-1], one.following
        if noun and noun.joined and _FORMAL_NAME_HINT.match(text, last.end - 1):
            yield Company(text[start : noun.end]), start
        elif _FORMAL_NAME_HINT.search(one.written) or (owners and one.owns and one.capitalised):
            yield Company(one.written), start


@dataclass(frozen=True, slots=True)
class NamedCompany:
    """A company that a text names, and where. The place takes in a ticker in brackets."""

    company: Company
    start: int
    end: int


@lru_cache(maxsize=256)
def named_companies(text: str) -> tuple[NamedCompany, ...]:
    """The companies that a question names, where none is known beforehand. A product may pass for one."""
    text = _IMPERATIVE.sub(lambda found: " " * len(found[0]), text)
    words, found = read_words(text), list[NamedCompany]()
    for one in find_candidates(text, words, words):
        start, end = one.words[0].start, one.words[-1].end
        if found and start < found[-1].end:
            continue
        is_alone = len(one.words) == 1 and not one.owns
        if is_alone and (_BEFORE_NO_COMPANY.search(one.before) or not one.written[0].isupper()):
            continue
        bracket = _TICKER_IN_BRACKETS.match(text, end)
        ticker = bracket["ticker"] if bracket else one.written if _TICKER.fullmatch(one.written) else None
        last = found[-1] if found else None
        if last and last.company.name in last.company.tickers and _STANDS_FOR.fullmatch(text, last.end, start):
            ticker, start = found.pop().company.name, last.start
        company = Company(one.written, tickers=(ticker,) if ticker else ())
        found.append(NamedCompany(company, start, bracket.end() if bracket else end))
    return tuple(found)


def find_candidates(text: str, words: Sequence[Word], free: Sequence[Word]) -> Iterator[PossibleName]:
    """Yield the names among the `free` words. Someone who types no capitals may mean a name by any rare word."""
    no_capitals = not any(word.capitalised and not word.opens_sentence and not word.financial for word in words)
    after = {word.start: following for word, following in pairwise(words)}
    for name in _names(text, free):
        first, last = name[0], name[-1]
        following = after.get(last.start)
        one = PossibleName(
            text[first.start : last.end], name, text[max(0, first.start - CONTEXT) : first.start], following
        )
        placed = not last.key.endswith(_NO_NOUN) and (one.before_a_figure or _BEFORE_A_NAME.search(one.before))
        paired = one.capitalised and following and following.key in ("and", "or", "vs", "versus")
        if last.possessive or _set_apart(name) or paired or (placed and (one.capitalised or no_capitals)):
            yield one


def _set_apart(name: Sequence[Word]) -> bool:
    """By capitals, other than the one with which any sentence begins."""
    return len(name) > 1 or (name[0].capitalised and not (name[0].opens_sentence and name[0].text.istitle()))


def _names(text: str, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Runs of capitalised words, and single rare words in lower case."""
    run: list[Word] = []
    for word in words:
        continues = bool(run) and word.joined and not re.search(r"\w", text[run[-1].end : word.start])
        if not continues or (word.opens_sentence and len(run[-1].text) > 2) or _ends_at_of(run, word):
            yield from _trimmed(run)
            run = []
        if word.capitalised or (run and (word.text in _LINKS or word.text.isdigit())):
            run.append(word)
        elif not word.ordinary and word.text.isalpha():
            yield [word]
    yield from _trimmed(run)


def _ends_at_of(run: Sequence[Word], word: Word) -> bool:
    return word.text == "of" and run[-1].key != "bank"


def _trimmed(run: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """The run without the ordinary words around the name, if there is one."""
    starts = COMMON_STARTS
    telling = [word for word in run if not word.ordinary and not word.legal_ending and word.text not in _LINKS]
    first = next((at for at, word in enumerate(run) if word in telling or word.key in starts), len(run))
    name = list(run[first:])
    banks = bool(name) and name[0].key == "bank" and name[-1].capitalised and not name[-1].financial
    while name and not (banks or name[-1] in telling or name[-1].legal_ending or name[-1].possessive):
        name.pop()
    if telling or (len(name) > 1 and name[0].key in starts):
        yield name
