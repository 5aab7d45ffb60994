"""What each mode lets an answerer see."""

from collections.abc import Sequence
from dataclasses import replace

from finrag.benchmarks.financebench.dataset import BenchQuestion
from finrag.benchmarks.financebench.modes import Mode
from finrag.engine.retrieval.selection import merge_overlaps
from finrag.engine.routing import IssuerMention, Route, Router
from finrag.index import FilingIndex
from finrag_core.finance.periods import Period
from finrag_evals import Passage


class OneFiling(Router):
    """Routes as usual within a filing, as if the collection held no other."""

    def __init__(self, index: FilingIndex, document: str) -> None:
        super().__init__(index)
        self._document = document

    def find_issuers(self, text: str) -> list[IssuerMention]:
        return [
            replace(mention, filings=tuple(filing for filing in mention.filings if filing.document == self._document))
            for mention in super().find_issuers(text)
        ]

    def route(
        self, question: str, issuers: Sequence[str] | None = None, periods: Sequence[Period] | None = None
    ) -> Route:
        route = super().route(question, issuers, periods)
        return replace(route, weights={self._document: 1.0}, leading=(self._document,), fallbacks=(), missing=None)


def given_passages(index: FilingIndex, case: BenchQuestion, mode: Mode) -> list[Passage] | None:
    """In reading order. None for a mode in which the engine searches."""
    if mode.searches:
        return None
    if mode is Mode.CLOSED_BOOK:
        return []
    if mode in (Mode.IN_CONTEXT, Mode.IN_CONTEXT_REVERSE):
        return merge_overlaps(_chunks(index, [case.document]))
    chunks, gold = _chunks(index, sorted(case.documents)), case.pages
    return merge_overlaps([one for one in chunks if (one.metadata["document"], one.metadata["page_index"]) in gold])


def _chunks(index: FilingIndex, documents: Sequence[str]) -> list[Passage]:
    return [Passage(chunk.text, chunk.metadata, chunk.id) for document in documents for chunk in index.chunks(document)]
