"""The issuers of a collection, and where a text names them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from finrag.engine.routing.usage import Usage
from finrag.index import IndexedFiling
from finrag_core.companies import Company, Directory
from finrag_core.companies.name_words import CORPORATE_WORDS, Word, read_words
from finrag_core.companies.names import name_key, squash, well_known_names
from finrag_core.companies.spellings import SpellingKind

_SHORTEST_MISSPELLING = 7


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


class IndexedIssuers:
    """The issuers of some filings, by their latest names."""

    def __init__(self, filings: Iterable[IndexedFiling]) -> None:
        self.issuers = {issuer.name: issuer for issuer in _issuers(filings)}
        self._directory = Directory(map(_company, self.issuers.values()))
        self._names = [key for key, forms in self._directory.spellings.items() if SpellingKind.NAME in forms.values()]

    def find(self, text: str, usage: Usage) -> Iterator[IssuerMention]:
        """Yield the indexed issuers that a text names. A doubtful name counts if their filings use it."""

        def proof(name: str, companies: Sequence[Company]) -> bool:
            """What follows the name may be more of it, cut short, or a segment of the issuer."""
            filings, rest = (
                [one for company in companies for one in self.issuers[company.name].filings],
                name.split()[1:],
            )
            last = read_words(name)[-1]
            is_plain = bool(rest) and not (
                last.legal_ending or last.key in CORPORATE_WORDS or re.search(rf"{re.escape(name)}['’]", text)
            )
            is_more = rest and all(_abbreviates(word, companies[0].name) for word in rest)
            return usage.uses(name, filings) or bool(is_more) or (is_plain and usage.uses(" ".join(rest), filings))

        for found in self._directory.find(text, proof):
            more = re.match(r"\s+([A-Za-z]{3,})\b\.?", text[found.end :])
            end = found.end + (more.end(1) if more and _abbreviates(more[1], found.companies[0].name) else 0)
            yield self._mention(
                found.companies, found.written, found.start, end, guessed=found.form > SpellingKind.START
            )

    def by_last_word(self, words: Sequence[Word]) -> Iterator[IssuerMention]:
        """The issuers whose names end in one of some words, as Seiko Epson's does."""
        for word in words:
            if (
                not word.ordinary
                and word.key in self._directory.spellings
                and self._directory.look_up(word.key)[0] is SpellingKind.END
            ):
                yield self._mention(self._directory.look_up(word.key)[1], word.text, word.start, word.end, guessed=True)

    def guess(self, stranger: IssuerMention) -> IssuerMention | None:
        """The issuer meant by what is surely a company's name: its name ends so, or differs by a slip of the finger."""
        key, directory = name_key(stranger.name), self._directory
        if key not in directory.spellings or directory.look_up(key)[0] is not SpellingKind.END:
            near = process.extractOne(key, self._names, scorer=DamerauLevenshtein.distance, score_cutoff=1)
            if not near or not near[1] or len(key) < _SHORTEST_MISSPELLING:
                return None
            key = near[0]
        return self._mention(directory.look_up(key)[1], stranger.name, stranger.start, stranger.end, guessed=True)

    def _mention(
        self, companies: Sequence[Company], written: str, start: int, end: int, *, guessed: bool
    ) -> IssuerMention:
        if len(companies) > 1:
            return IssuerMention(written, start, end, candidates=tuple(company.name for company in companies))
        return IssuerMention(companies[0].name, start, end, self.issuers[companies[0].name].filings, guessed)


def _abbreviates(word: str, name: str) -> bool:
    """Whether a word stands for the rest of a name, as "Intl", "tech" and "REIT" do."""
    rest, short = name.lower().split()[1:], word.lower()
    is_cut = any(one[0] == short[0] and re.match(".*".join(map(re.escape, short)), one) for one in rest)
    return (is_cut and not read_words(word)[0].ordinary) or (
        len(short) > 2 and "".join(one[0] for one in rest).startswith(short)
    )


def _company(issuer: Issuer) -> Company:
    every = [filing.metadata for filing in issuer.filings]
    names = {name for metadata in every for name in (metadata.issuer, *metadata.aliases) if name}
    tickers = {one.ticker for one in every if one.ticker}
    for other in well_known_names(issuer.name):
        (tickers if other.isupper() else names).add(other)
    return Company(issuer.name, tuple(sorted(names)), tuple(sorted(tickers)))


def _issuers(filings: Iterable[IndexedFiling]) -> Iterator[Issuer]:
    """Filings that share a name, a CIK or a ticker in one currency are one issuer's, whatever else differs."""
    marked = [(filing, marks) for filing in filings if (marks := _marks(filing))]
    leaders: dict[object, object] = {}

    def leader_of(mark: object) -> object:
        while (above := leaders.setdefault(mark, mark)) != mark:
            mark = above
        return mark

    for _, (first, *others) in marked:
        for other in others:
            leaders[leader_of(other)] = leader_of(first)
    groups: dict[object, list[IndexedFiling]] = {}
    for filing, (first, *_) in marked:
        groups.setdefault(leader_of(first), []).insert(0, filing)
    for own in groups.values():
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
