"""Finds where a text names any of some known companies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from finrag_core import lexicon
from finrag_core.companies.name_words import CORPORATE_WORDS, Word, read_words
from finrag_core.companies.names import Company
from finrag_core.companies.spellings import SpellingKind, spellings

_LONGEST_NAME = 12
_DETERMINER = lexicon.pattern("determiner")

Proof = Callable[[str, Sequence[Company]], bool]
"""Whether some companies are known to use a name that could as well be another's."""


@dataclass(frozen=True, slots=True)
class CompanyMention:
    """Where a text has a name, without any possessive ending, and each company that it fits equally well."""

    companies: tuple[Company, ...]
    start: int
    end: int
    form: SpellingKind
    written: str
    """The name without its legal ending."""


class Directory:
    """Companies by every spelling of their names."""

    def __init__(self, companies: Iterable[Company]) -> None:
        self.spellings: defaultdict[str, dict[Company, SpellingKind]] = defaultdict(dict)
        for company in companies:
            for key, form in spellings(company).items():
                self.spellings[key][company] = form

    def find(self, text: str, proof: Proof | None = None) -> Iterator[CompanyMention]:
        """Yield the mentions in order, the longest spelling winning. With no `proof`, a doubtful name is left out."""
        words = read_words(text) if self.spellings else []
        position = 0
        for at, word in enumerate(words):
            if word.start >= position and (mention := self._longest(text, words, at, proof)):
                position = mention.end
                yield mention

    def look_up(self, key: str) -> tuple[SpellingKind, tuple[Company, ...]]:
        """The surest form that a squashed name has, and the companies whose it is. The name must be known."""
        forms = self.spellings[key]
        best = min(forms.values())
        return best, tuple(company for company, form in forms.items() if form is best)

    def _longest(self, text: str, words: Sequence[Word], at: int, proof: Proof | None) -> CompanyMention | None:
        keys = enumerate(accumulate(word.key for word in words[at : _run_end(words, at)]), at + 1)
        known = [(end, key) for end, key in keys if key in self.spellings]
        return next(filter(None, (self._match(text, words, at, end, key, proof) for end, key in reversed(known))), None)

    def _match(
        self, text: str, words: Sequence[Word], at: int, end: int, key: str, proof: Proof | None
    ) -> CompanyMention | None:
        named, (form, companies) = words[at:end], self.look_up(key)
        start = named[0].start
        written = text[start : named[-1].end]
        if form is SpellingKind.END or not _looks_like(form, written, named, text[max(start - 12, 0) : start]):
            return None
        if form is SpellingKind.TICKER and written.islower() and named[0].joined and not words[at - 1].ordinary:
            return None
        rest = _rest_of_name(words, end)
        if _needs_proof(form, key, written, rest) and not (
            proof and proof(text[start : [*named, *rest][-1].end], companies)
        ):
            return None
        return CompanyMention(companies, start, _end_with_ending(text, words, end), form, written)


@lru_cache(maxsize=64)
def directory_of(*companies: Company) -> Directory:
    """A directory of a few companies, remembered."""
    return Directory(companies)


def _looks_like(form: SpellingKind, written: str, named: Sequence[Word], before: str) -> bool:
    """Whether the letter case and grammar fit: "COST" may be a ticker, and "the target" is no company."""
    possessive, ordinary = named[-1].possessive, all(word.ordinary for word in named)
    if form in (SpellingKind.NAME, SpellingKind.START):
        if ordinary and len(named) == 1:
            return named[0].capitalised and (possessive or (form is SpellingKind.NAME and not named[0].opens_sentence))
        return possessive or not written.islower() or not (ordinary or _DETERMINER.search(before))
    if ordinary:
        return form is SpellingKind.TICKER and written.isupper() and (possessive or before.endswith("$") or not before)
    if form is SpellingKind.TICKER:
        return written.isupper() or (len(written) > 2 and (possessive or not _DETERMINER.search(before)))
    capitals = sum(letter.isupper() for letter in written)
    spaced = len(named) > 1 and any(len(word.text) > 1 for word in named)
    return not spaced and (
        capitals > 1 or (len(written) > 2 and (possessive or (form is SpellingKind.BLEND and capitals > 0)))
    )


def _needs_proof(form: SpellingKind, key: str, written: str, rest: Sequence[Word]) -> bool:
    """Whether it may well be another company, as "Harbor Freight" or two initials, unless the filings use it too."""
    if form is SpellingKind.INITIALS and len(key) == 2:
        return True
    if not rest or all(word.legal_ending or word.key in ("group", "holdings") for word in rest):
        return False
    corporate = rest[-1].legal_ending or (rest[-1].key in CORPORATE_WORDS and len(rest) > 1)
    return corporate or (
        not rest[0].ordinary and (rest[-1].possessive or (form > SpellingKind.TICKER and not written.isupper()))
    )


def _run_end(words: Sequence[Word], at: int) -> int:
    end = at + 1
    while end < min(len(words), at + _LONGEST_NAME) and words[end].joined:
        end += 1
    return end


def _rest_of_name(words: Sequence[Word], end: int) -> list[Word]:
    """The capitalised words that follow."""
    rest = []
    for word in words[end : _run_end(words, end - 1)]:
        if not word.capitalised or word.opens_sentence:
            break
        rest.append(word)
    return rest


def _end_with_ending(text: str, words: Sequence[Word], end: int) -> int:
    """Where a name ends, with any "Group plc" or "& Co." after it."""
    last = words[end - 1]
    for word in words[end : _run_end(words, end - 1)]:
        kind = word.capitalised and word.key in CORPORATE_WORDS and not word.ordinary
        if kind or word.legal_ending or word.text == "Group":
            last = word
        elif word.text != "&":
            break
    return last.end + (last.legal_ending and text[last.end : last.end + 1] == "." and len(last.text) < 5)


def names_company(text: str, company: Company) -> bool:
    """Whether a text names one company, in any spelling."""
    return any(directory_of(company).find(text))
