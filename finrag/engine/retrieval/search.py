"""Finds the passages for a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from finrag.engine.retrieval.abbreviations import spelt_out
from finrag.engine.retrieval.amendments import restated
from finrag.engine.retrieval.fusion import DEPTH, fuse, openings, preferences
from finrag.engine.retrieval.lexical import Scores, lexical_scores
from finrag.engine.retrieval.search_terms import concepts
from finrag.engine.retrieval.selection import FEWEST_PAGES, merge_overlaps, select
from finrag.engine.retrieval.whole_statements import statement_chunks
from finrag.engine.routing import Route, Router
from finrag.index import FilingIndex
from finrag.index.search_scope import SearchScope
from finrag.settings import Settings
from finrag_evals.episode import Passage

RERANKED = 4
"""A reranker chooses among this many times `top_k` chunks."""


Reranker = Callable[[str, Sequence[Passage]], list[Passage]]


class Search:
    """Searches by words and by meaning, along a route. Safe to share between threads."""

    def __init__(self, index: FilingIndex, settings: Settings | None = None, reranker: Reranker | None = None) -> None:
        self._index = index
        self._settings = settings or index.settings
        self._reranker = reranker
        self._router = Router(index, self._settings)

    def search(self, question: str, route: Route | None = None, *, breadth: int = 1) -> list[Passage]:
        """The passages for a question, best first: `breadth` times `top_k`. Without a route, it is routed first."""
        count = breadth * self._settings.top_k
        route = route or self._router.route(question)
        if route.weights is not None and not route.weights:
            return []
        ranked, statements = self._candidates(question, route, count)
        if self._reranker:
            ranked = self._reranker(question, ranked)
        chosen = select(ranked, statements, count, statements_first=not route.intent.beyond_statements)
        return _scores_falling(merge_overlaps(chosen) if self._settings.merge_overlaps else chosen)

    def _candidates(self, question: str, route: Route, count: int) -> tuple[list[Passage], list[Passage]]:
        """The best chunks, and those of the statements that the route asks for."""
        subject = route.subject or question
        vector = self._index.embed_query(subject)
        with self._index.scope(route.documents) as scope:
            if not scope.size:
                return [], []
            nearest = scope.nearest(vector, DEPTH) if vector else []
            lexical = lexical_scores(scope, concepts(" ".join((subject, *spelt_out(scope, subject))), route.intent))
            scores = fuse(lexical, nearest, list(openings(scope, route, lexical)), preferences(scope, route))
            current = ~restated(scope)
            best = _best(scope, scores, current, count * (RERANKED if self._reranker else 1))
            statements = list(dict.fromkeys(statement_chunks(scope, route, current)))
            chunks = scope.fetch(list({*best, *statements}))
        passages = {at: Passage(one.text, one.metadata, one.id, float(scores[at])) for at, one in chunks.items()}
        return [passages[at] for at in best], [passages[at] for at in statements]


def _best(scope: SearchScope, scores: Scores, current: NDArray[np.bool_], count: int) -> list[int]:
    """The best `count` chunks and, should they crowd on few pages, the best of each of the next pages."""
    order = np.argsort(-scores, kind="stable")
    order = order[current[order]]
    firsts = np.sort(np.unique(scope.page_of[order], return_index=True)[1])[:FEWEST_PAGES]
    return [int(order[rank]) for rank in sorted({*range(min(count, len(order))), *firsts})]


def _scores_falling(passages: Sequence[Passage]) -> list[Passage]:
    """A passage that the route moved up scores as the best below it, so that sorting by score keeps the order."""
    scores = np.maximum.accumulate([passage.score or 0.0 for passage in reversed(passages)])[::-1]
    return [replace(passage, score=float(score)) for passage, score in zip(passages, scores, strict=True)]
