"""Which stored filings say what a new one says: its copy in another format, its amendment or its original.

The cover decides which filings are worth comparing, and the text decides the rest. So a 10-K/A that only adds
Part III stays beside its 10-K, and so does an EX-13 beside the 10-K that points to it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from finrag.filings.model import Metadata, Topic
from finrag.index import Chunk, FilingIndex, IndexedFiling, PreparedFiling
from finrag.index.catalog import identities
from finrag.index.search_scope import StoredChunk
from finrag.index.terms import terms

COVERED = 0.7
"""The share of a filing's phrases, and of its figures, that another must have to stand in for it."""
PHRASE_WORDS = 3

_AMENDMENT_NUMBER = re.compile(r"\bAmendment\s+(?:No\.?|Number)\s*(\d{1,2})\b", re.IGNORECASE)
_COVER_CHUNKS = 3


@dataclass(frozen=True, slots=True)
class Twins:
    """A stored filing that makes the new one needless or, if there is none, those that the new one displaces."""

    better: IndexedFiling | None = None
    amended: bool = False
    """Whether `better` is a later amendment."""
    displaced: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Text:
    phrases: frozenset[int]
    figures: frozenset[str]
    amendment: int
    """0 for an original."""

    @classmethod
    def of(cls, chunks: Sequence[Chunk] | Sequence[StoredChunk], metadata: Metadata) -> Self:
        """The cover is left out, since it is most of a short 8-K and the same in each."""
        body = [chunk for chunk in chunks if chunk.metadata["topic"] != Topic.COVER] or chunks
        words = terms("\n".join(chunk.text for chunk in body))
        phrases = frozenset(map(hash, zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False)))
        number = _AMENDMENT_NUMBER.search("\n".join(chunk.text for chunk in chunks[:_COVER_CHUNKS]))
        amendment = (int(number[1]) if number else 1) if metadata.amended else 0
        return cls(phrases, frozenset(word for word in words if word[0].isdigit()), amendment)

    def revises(self, other: Self) -> bool:
        """Whether this has the other's wording, whatever became of its figures."""
        return self.amendment >= other.amendment and bool(other.phrases) and _covers(self.phrases, other.phrases)

    def stands_in_for(self, other: Self) -> bool:
        return self.revises(other) and (self.amendment > other.amendment or _covers(self.figures, other.figures))


def find_twins(new: PreparedFiling, stored: Iterable[IndexedFiling], index: FilingIndex) -> Twins:
    """Of two equals the stored one stays, so that ingesting a folder again changes nothing."""
    candidates = [filing for filing in stored if filing.sha1 == new.sha1 or _same_report(filing.metadata, new.metadata)]
    if not candidates:
        return Twins()
    ours = _Text.of(new.chunks, new.metadata)
    displaced = []
    for filing in candidates:
        theirs = _stored_text(filing, index)
        if theirs.stands_in_for(ours):
            return Twins(filing, amended=theirs.amendment > ours.amendment)
        if ours.stands_in_for(theirs):
            displaced.append(filing.document)
    return Twins(displaced=tuple(displaced))


def is_revision(new: PreparedFiling, old: IndexedFiling, index: FilingIndex) -> bool:
    """Whether a file is the stored filing again, perhaps corrected."""
    if not _same_report(new.metadata, old.metadata):
        return False
    return _Text.of(new.chunks, new.metadata).revises(_stored_text(old, index))


def _same_report(one: Metadata, other: Metadata) -> bool:
    """Whether two covers name one issuer, one kind of document and one period."""
    same_kind_and_period = one.document_type == other.document_type and _same_period(one, other)
    return same_kind_and_period and bool(identities(one) & identities(other))


def _same_period(one: Metadata, other: Metadata) -> bool:
    if one.period_end and other.period_end:
        return one.period_end == other.period_end
    return bool(one.fiscal_year) and (one.fiscal_year, one.fiscal_quarter) == (other.fiscal_year, other.fiscal_quarter)


def _stored_text(filing: IndexedFiling, index: FilingIndex) -> _Text:
    return _Text.of(index.chunks(filing.document), filing.metadata)


def _covers(ours: frozenset[object], theirs: frozenset[object]) -> bool:
    return len(ours & theirs) >= COVERED * len(theirs)
