"""The ways in which people write a company's name, all derived from the name itself."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product

from finrag_core.companies.name_words import COMMON_STARTS, CORPORATE_WORDS
from finrag_core.companies.names import LEGAL_KEYS, Company, name_key, short_name, squash

_LINKS = frozenset(("and", "of", "the", "de"))
_NAME_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[&+]")
_HUMP = re.compile(r"[A-Z][a-z]+|[A-Z]|[^\W_A-Z]+|[&+]")
_SHORTEST_STEM = 4
_LONGEST_TICKER = 5
_MOST_COMPARED = 60


class SpellingKind(IntEnum):
    """How a spelling relates to the name, the surest first."""

    NAME = 0
    TICKER = 1
    START = 2
    INITIALS = 3
    BLEND = 4
    END = 5


@lru_cache(maxsize=1024)
def spellings(company: Company) -> Mapping[str, SpellingKind]:
    """Each way to write a company, squashed, with its surest form."""
    found = [
        spelling
        for name in (company.name, *company.aliases)
        if name not in company.tickers
        for spelling in _spellings(name)
    ]
    found += [(squash(ticker), SpellingKind.TICKER) for ticker in company.tickers]
    return dict(sorted(found, key=lambda spelling: -spelling[1]))


def is_same_company(one: Company, other: Company) -> bool:
    """Whether a name of either is a way to write the other, as "AMEX" is of "American Express Company"."""
    return _is_written(one, other) or _is_written(other, one)


def _is_written(short: Company, long: Company) -> bool:
    keys = (*map(name_key, (short.name, *short.aliases)), *map(squash, short.tickers))
    if any(spellings(long).get(key, SpellingKind.END) < SpellingKind.END for key in keys):
        return True
    # Where no ticker is known, any few letters of the name could be it.
    letters, key = iter(name := name_key(long.name)), name_key(short.name)
    may_be_ticker = short.name.isupper() and not long.tickers and 1 < len(key) <= _LONGEST_TICKER
    return may_be_ticker and key[0] == name[:1] and all(letter in letters for letter in key)


def _spellings(name: str) -> Iterator[tuple[str, SpellingKind]]:
    short = short_name(name)
    words = [squash(word) for word in _NAME_WORD.findall(short)]
    if not words:
        return
    yield from (
        (key, SpellingKind.NAME) for key in (squash(name), name_key(name), squash(re.sub(r"['’]s\b", "", short)))
    )
    yield from ((key, SpellingKind.START) for key in _starts(words))
    yield from ((key, SpellingKind.END) for key in _ends(words))
    humps = [squash(hump) for hump in _HUMP.findall(short)] if not short.isupper() else words
    whole = [squash(word) for word in _NAME_WORD.findall(name)]
    yield from ((key, SpellingKind.INITIALS) for parts in (words, humps, whole) for key in _initials(parts))
    yield from ((key, SpellingKind.BLEND) for key in _blends([word for word in words if word not in _LINKS]))


def _starts(words: Sequence[str]) -> Iterator[str]:
    """The first words, as "Harbor Quill" of "Harbor Quill Bancorp", or "Quill" of "Quillgroup"."""
    for count in range(1, len(words)):
        if words[count - 1] not in _LINKS and (count > 1 or words[0] not in COMMON_STARTS):
            yield "".join(words[:count])
    for ending in ("co", "corp", *CORPORATE_WORDS):
        if words[0].endswith(ending) and len(words[0]) - len(ending) >= _SHORTEST_STEM:
            yield words[0].removesuffix(ending)


def _ends(words: Sequence[str]) -> Iterator[str]:
    """The last telling word, as "Quill" of "Harbor Quill Bancorp"."""
    telling = [word for word in words if word not in _LINKS and word not in CORPORATE_WORDS]
    yield from telling[1:][-1:]


def _initials(words: Sequence[str]) -> Iterator[str]:
    """With and without the links, as HQ, H&Q and HnQ of "Harbor & Quill"; from three letters on, also cut short."""
    choices = [{"", word, word[0], word.replace("and", "n")} if word in _LINKS else {word[0]} for word in words[:6]]
    for count in range(min(3, len(words)), len(choices) + 1):
        if words[count - 1] not in _LINKS:
            keys = ("".join(letters) for letters in product(*choices[:count]))
            yield from (key for key in keys if len(key) > (1 if count == len(words) else 2) and key not in LEGAL_KEYS)


def _blends(words: Sequence[str]) -> Iterator[str]:
    """The first syllables of the first two words, as "HarQui"."""
    if len(words) > 1:
        yield from (words[0][:first] + words[1][:second] for first, second in product((2, 3, 4), repeat=2))


def merge_companies(companies: Iterable[Company]) -> dict[Company, Company]:
    """One company for all the spellings of each, with their names and tickers. In a long list, only equals merge."""
    distinct = list(dict.fromkeys(companies))
    groups: list[list[Company]] = []
    for company in sorted(distinct, key=lambda one: one.name in one.tickers):
        compared = groups if len(distinct) <= _MOST_COMPARED else ()
        same = [group for group in compared if any(is_same_company(company, other) for other in group)]
        if len(same) == 1:
            same[0].append(company)
        else:
            groups.append([company])
    merged: dict[Company, Company] = {}
    for first, *others in groups:
        aliases = dict.fromkeys(
            name for one in (first, *others) for name in (one.name, *one.aliases) if name not in one.tickers
        )
        tickers = dict.fromkeys(ticker for one in (first, *others) for ticker in one.tickers)
        whole = Company(first.name, tuple(name for name in aliases if name != first.name), tuple(tickers))
        merged |= dict.fromkeys((first, *others), whole)
    return merged
