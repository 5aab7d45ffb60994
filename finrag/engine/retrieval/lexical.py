"""BM25 over concepts. Postgres's own ranking has no IDF."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from finrag.engine.retrieval.query import Concept
from finrag.index.postings import count_phrase
from finrag.index.scope import Scope

Scores = NDArray[np.float64]

SATURATION = 1.2
LENGTH_PENALTY = 0.5
PAGE_SHARE = 0.3
"""How much of a chunk's score comes from its page, since a table is often explained by the text around it."""


def lexical_scores(scope: Scope, concepts: Sequence[Concept]) -> Scores:
    """A score for each chunk. Rarity is judged within the scope, where the issuer's own name means little."""
    places = scope.places(word for concept in concepts for phrase in concept.phrases for word in phrase)
    lengths, page_of = scope.outline.length, scope.page_of
    page_lengths = np.bincount(page_of, lengths)
    chunks, pages = np.zeros(scope.size), np.zeros(len(page_lengths))
    for concept in concepts:
        counts = np.zeros(scope.size)
        for phrase in concept.phrases:
            if all(word in places for word in phrase):
                counts += count_phrase([places[word] for word in phrase], scope.size)
        chunks += concept.weight * _bm25(counts, lengths)
        pages += concept.weight * _bm25(np.bincount(page_of, counts), page_lengths)
    return np.where(chunks > 0, (1 - PAGE_SHARE) * chunks + PAGE_SHARE * pages[page_of], 0)


def _bm25(counts: NDArray[np.number], lengths: NDArray[np.number]) -> Scores:
    holding = np.count_nonzero(counts)
    rarity = np.log(1 + (len(counts) - holding + 0.5) / (holding + 0.5))
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / max(float(lengths.mean()), 1))
    return np.asarray(rarity * counts * (SATURATION + 1) / (counts + damping), np.float64)
