"""BM25 over concepts. Postgres's own ranking has no IDF."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from finrag.engine.retrieval.search_terms import Concept
from finrag.index.postings import count_phrase
from finrag.index.search_scope import SearchScope

Scores = NDArray[np.float64]

SATURATION = 1.2
LENGTH_PENALTY = 0.5
PAGE_SHARE = 0.5
"""How much of a chunk's score comes from its page, since a table is often explained by the text around it."""


class Matches:
    """Where the words of some concepts stand in a scope, read in one query."""

    def __init__(self, scope: SearchScope, concepts: Sequence[Concept]) -> None:
        self._size = scope.size
        self._places = scope.places(word for concept in concepts for phrase in concept.phrases for word in phrase)

    def counts(self, concept: Concept) -> Scores:
        """How often each chunk holds the concept."""
        counts = np.zeros(self._size)
        for phrase in concept.phrases:
            if all(word in self._places for word in phrase):
                counts += count_phrase([self._places[word] for word in phrase], self._size)
        return counts


def lexical_scores(scope: SearchScope, concepts: Sequence[Concept]) -> Scores:
    """A score for each chunk. Rarity is judged within the scope, where the issuer's own name means little."""
    matches = Matches(scope, concepts)
    lengths, page_of = scope.outline.length, scope.page_of
    page_lengths = np.bincount(page_of, lengths)
    chunks, pages = np.zeros(scope.size), np.zeros(len(page_lengths))
    for concept in concepts:
        if not (counts := matches.counts(concept)).any():
            continue
        chunks += concept.weight * _bm25(counts, lengths)
        pages += concept.weight * _bm25(np.bincount(page_of, counts), page_lengths)
    return np.where(chunks > 0, (1 - PAGE_SHARE) * chunks + PAGE_SHARE * pages[page_of], 0)


def _bm25(counts: NDArray[np.number], lengths: NDArray[np.number]) -> Scores:
    holding = np.count_nonzero(counts)
    rarity = np.log(1 + (len(counts) - holding + 0.5) / (holding + 0.5))
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / max(float(lengths.mean()), 1))
    return np.asarray(rarity * counts * (SATURATION + 1) / (counts + damping), np.float64)
