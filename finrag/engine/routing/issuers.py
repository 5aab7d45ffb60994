"""The issuers of a collection, and where a text names them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from finrag.engine.routing.names import Form, spellings
from finrag.engine.routing.usage import Usage
from finrag.engine.routing.words import Word, word_list
from finrag.index import IndexedFiling
from finrag.index.names import name_key, squash

_LONGEST_NAME = 12
_SHORTEST_MISSPELLING = 7
_DETERMINER = re.compile(r"(?i)(?:\b(?:the|an?|its|their|this|that|any|each)|['’]s)\s+$")


@dataclass(frozen=True, slots=True)
class IssuerMention:
    """A company and where a text names it, without any possessive ending. One that is not indexed has no filings."""

    name: str
    start: int
    end: int
    filings: tuple[IndexedFiling, ...] = ()
    guessed: bool = False
    """Whether the text has only a short form that we derived, or a misspelling."""
    candidates: tuple[str, ...] = ()
    """The issuers that the name fits, if it fits several and so none was chosen."""


@dataclass(frozen=True, slots=True, eq=False)
class Issuer:
    """A company under its latest name."""

    name: str
    filings: tuple[IndexedFiling, ...]


class Directory:
    """Issuers by every spelling of their names."""

    def __init__(self, filings: Iterable[IndexedFiling]) -> None:
        self.issuers = {issuer.name: issuer for issuer in _issuers(filings)}
        self._spellings: defaultdict[str, dict[Issuer, Form]] = defaultdict(dict)
        for issuer in self.issuers.values():
            for key, form in sorted(_spellings_of(issuer), key=lambda spelling: -spelling[1]):
                self._spellings[key][issuer] = form
        self._names = [key for key, forms in self._spellings.items() if min(forms.values()) is Form.NAME]

    def find(self, text: str, words: Sequence[Word], usage: Usage) -> Iterator[IssuerMention]:
        """Yield the indexed issuers that a text names, the longest spelling winning."""
        at = 0
        while at < len(words):
            ends = range(_run_end(words, at), at, -1)
            mention = next(filter(None, (self._match(text, words, at, end, usage) for end in ends)), None)
            if mention:
                yield mention
            at += sum(mention.start <= word.start < mention.end for word in words) if mention else 1

    def guess(self, stranger: IssuerMention) -> IssuerMention | None:
        """The issuer meant by what is surely a company's name: its name ends so, or differs by a slip of the finger."""
        key = name_key(stranger.name)
        if key not in self._spellings or self._best(key)[0] is not Form.END:
            near = process.extractOne(key, self._names, scorer=DamerauLevenshtein.distance, score_cutoff=1)
            if not near or not near[1] or len(key) < _SHORTEST_MISSPELLING:
                return None
            key = near[0]
        return _mention(self._best(key)[1], stranger.name, stranger.start, stranger.end, guessed=True)

    def _best(self, key: str) -> tuple[Form, list[Issuer]]:
        forms = self._spellings[key]
        best = min(forms.values())
        return best, [issuer for issuer, form in forms.items() if form is best]

    def _match(self, text: str, words: Sequence[Word], at: int, end: int, usage: Usage) -> IssuerMention | None:
        named = words[at:end]
        if (key := "".join(word.key for word in named)) not in self._spellings:
            return None
        form, issuers = self._best(key)
        written = text[named[0].start : named[-1].end]
        if form is Form.END or not _looks_like(form, written, named, text[: named[0].start]):
            return None
        if form is Form.TICKER and written.islower() and named[0].joined and not words[at - 1].ordinary:
            return None
        rest = _rest_of_name(words, end)
        own = [filing for issuer in issuers for filing in issuer.filings]
        if _needs_proof(form, key, written, rest) and not usage.uses(
            text[named[0].start : [*named, *rest][-1].end], own
        ):
            return None
        return _mention(issuers, written, named[0].start, _end_with_ending(text, words, end), guessed=form > Form.START)


def _mention(issuers: Sequence[Issuer], written: str, start: int, end: int, *, guessed: bool) -> IssuerMention:
    if len(issuers) > 1:
        return IssuerMention(written, start, end, candidates=tuple(issuer.name for issuer in issuers))
    return IssuerMention(issuers[0].name, start, end, issuers[0].filings, guessed)


def _looks_like(form: Form, written: str, named: Sequence[Word], before: str) -> bool:
    """Whether the letter case and grammar fit: "COST" may be a ticker, and "the target" is no company."""
    possessive, ordinary = named[-1].possessive, all(word.ordinary for word in named)
    if form in (Form.NAME, Form.START):
        if ordinary and len(named) == 1:
            return named[0].capitalised and (possessive or (form is Form.NAME and not named[0].opens_sentence))
        return possessive or not written.islower() or not (ordinary or _DETERMINER.search(before[-12:]))
    if ordinary:
        return form is Form.TICKER and written.isupper() and (possessive or before.endswith("$"))
    if form is Form.TICKER:
        return written.isupper() or (len(written) > 2 and (possessive or not _DETERMINER.search(before[-12:])))
    capitals = sum(letter.isupper() for letter in written)
    spaced = len(named) > 1 and any(len(word.text) > 1 for word in named)
    return not spaced and (capitals > 1 or (len(written) > 2 and (possessive or (form is Form.BLEND and capitals > 0))))


def _needs_proof(form: Form, key: str, written: str, rest: Sequence[Word]) -> bool:
    """Whether it may well be another company, as "Harbor Freight" or two initials, unless the filings use it too."""
    if form is Form.INITIALS and len(key) == 2:
        return True
    if not rest or all(word.legal_ending or word.key in ("group", "holdings") for word in rest):
        return False
    corporate = rest[-1].legal_ending or (rest[-1].key in word_list("corporate") and len(rest) > 1)
    return corporate or (
        not rest[0].ordinary and (rest[-1].possessive or (form > Form.TICKER and not written.isupper()))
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
        kind = word.capitalised and word.key in word_list("corporate") and not word.ordinary
        if kind or word.legal_ending or word.text == "Group":
            last = word
        elif word.text != "&":
            break
    return last.end + (last.legal_ending and text[last.end : last.end + 1] == "." and len(last.text) < 5)


def _spellings_of(issuer: Issuer) -> Iterator[tuple[str, Form]]:
    every = [filing.metadata for filing in issuer.filings]
    for name in {name for metadata in every for name in (metadata.issuer, *metadata.aliases) if name}:
        yield from spellings(name)
    yield from ((squash(metadata.ticker), Form.TICKER) for metadata in every if metadata.ticker)


def _issuers(filings: Iterable[IndexedFiling]) -> Iterator[Issuer]:
    """Filings that share a name, a CIK or a ticker in one currency are one issuer's, whatever else differs."""
    groups: list[tuple[set[object], list[IndexedFiling]]] = []
    for filing in filings:
        if marks := _marks(filing):
            same = [group for group in groups if group[0] & marks]
            groups = [group for group in groups if not group[0] & marks]
            own = [filing, *(other for _, others in same for other in others)]
            groups.append((marks.union(*(group[0] for group in same)), own))
    for _, own in groups:
        own.sort(key=lambda filing: (filing.metadata.fiscal_year or 0, filing.metadata.period_end or date.min))
        yield Issuer(own[-1].metadata.issuer or "", tuple(own))


def _marks(filing: IndexedFiling) -> set[object]:
    metadata = filing.metadata
    if not metadata.issuer:
        return set()
    # A short alias, such as initials, may be another company's too.
    former = (alias for alias in metadata.aliases if name_key(alias) != squash(alias))
    marks = {metadata.cik, metadata.ticker and (metadata.ticker, metadata.currency)}
    return {*map(name_key, (metadata.issuer, *former)), *filter(None, marks)}
