"""The filings that a replay runs on."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.index import FilingIndex, IndexedFiling
from finrag.ingest import Status, ingest
from finrag.replay.cases import Case
from finrag.settings import Settings
from finrag_core.companies import Company, is_same_company, names_company
from finrag_core.passages import same_document
from finrag_evals import Passage
from finrag_evals.episode import Evidence
from finrag_evals.retrieval.gold import Anchor

BUNDLED_TAG = "bundled"
_FILINGS_IN_MEMORY = 8

log = logging.getLogger(__name__)


def prepare_collection(settings: Settings, cases: Sequence[Case], filings: Sequence[Path] = ()) -> Settings:
    """Settings for a collection that holds just these `filings`, which are ingested if they changed.

    Without any, the bundled cases get the samples, and other cases the collection of the settings.
    """
    if any(BUNDLED_TAG in case.tags for case in cases):
        filings = filings or [bundled("datasets") / "samples"]
        # Words alone need no download and rank alike on every machine, so the bundled baselines hold anywhere.
        settings = settings.model_copy(update={"embed": settings.embed or "none"})
    if not filings:
        return settings
    # Each way of indexing gets a collection, so that runs with different settings never disturb each other.
    recipe = [sorted(str(path.resolve()) for path in filings), settings.embed, settings.parser]
    digest = hashlib.sha256(repr([*recipe, settings.chunk_size, settings.chunk_overlap]).encode()).hexdigest()
    settings = settings.model_copy(update={"collection": f"finrag-replay-{digest[:10]}"})
    _ingest_only(filings, settings)
    return settings


def _ingest_only(filings: Sequence[Path], settings: Settings) -> None:
    given = set()
    for outcome in ingest(filings, settings):
        if outcome.status is Status.FAILED:
            raise InputError(outcome.message or f"Cannot ingest {outcome.document}.")
        if outcome.found:
            log.info("Ingested %s.", outcome.document)
        given.add(outcome.document)
    with FilingIndex(settings) as index:
        index.keep_only(given)


class Corpus:
    """What a collection holds, found by reading it through and not by the search under test."""

    def __init__(self, index: FilingIndex) -> None:
        self._index = index
        self.filings = index.filings()
        self._passages = lru_cache(_FILINGS_IN_MEMORY)(self._read)
        self.holds = cache(self._holds)

    @property
    def issuers(self) -> set[str]:
        return {filing.metadata.issuer for filing in self.filings if filing.metadata.issuer}

    def named_in(self, question: str) -> list[IndexedFiling]:
        """The filings of the issuers that a question names."""
        return [one for one in self.filings if names_company(question, one.company)]

    def _holds(self, evidence: Evidence) -> bool:
        anchor = Anchor.of(evidence)
        return any(anchor.recall(self._likely(anchor, one)) == 1 for one in self.filings if _may_hold(one, evidence))

    def _likely(self, anchor: Anchor, filing: IndexedFiling) -> Iterator[Passage]:
        """Matching is slow, so a passage must first show the digits of one of the anchor's figures."""
        digits = [figure.removeprefix("#") for figure in anchor.figures]
        for squeezed, passage in self._passages(filing.document):
            if not digits or any(figure in squeezed for figure in digits):
                yield passage

    def _read(self, document: str) -> list[tuple[str, Passage]]:
        chunks = self._index.chunks(document)
        return [(chunk.text.replace(",", "").replace(".", ""), Passage(chunk.text, chunk.metadata)) for chunk in chunks]


def _may_hold(filing: IndexedFiling, evidence: Evidence) -> bool:
    """A quote may be in any format of a filing, so only evidence without one is held to a file's name."""
    issuer = filing.metadata.issuer
    if evidence.issuer and issuer and not is_same_company(Company(evidence.issuer), filing.company):
        return False
    return bool(evidence.text) or not evidence.document or same_document(evidence.document, filing.document)
