"""Orders the chunks of a scope: by words and by meaning, under the route's preferences."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from finrag.engine.retrieval.amendments import amended_pairs
from finrag.engine.retrieval.lexical import Scores
from finrag.engine.routing import Route
from finrag.index.scope import Scope

DEPTH = 60
"""How far down each ranking is read."""
RRF_OFFSET = 10
DENSE_WEIGHT = 0.6
WEAK_MATCH = 0.25
"""A chunk with less than this share of the best score matched only common words, so its rank means little."""
TOPIC_BOOST = 1.3
TABLE_BOOST = 1.15
LONGEST_STATEMENT = 4
"""In pages."""


def preferences(scope: Scope, route: Route) -> Scores:
    """For each chunk, how much the route favours its filing, section and kind."""
    outline, intent = scope.outline, route.intent
    weights = np.array([(route.weights or {}).get(filing.document, 1.0) for filing in scope.filings])[scope.filing_of]
    favoured = np.zeros(scope.size, np.bool_)
    for topic in intent.topics:
        favoured |= outline.topic == topic
    for statement in intent.statements:
        favoured |= outline.statement == statement
    wants_table = bool(intent.statements) and not intent.narrative
    return np.asarray(
        weights * np.where(favoured, TOPIC_BOOST, 1) * np.where(outline.is_table & wants_table, TABLE_BOOST, 1)
    )


def fuse(lexical: Scores, nearest: Sequence[int], preference: Scores) -> Scores:
    """Reciprocal rank fusion. Chunks that neither ranking holds follow the others, by their words and preference."""
    weighted = lexical * preference
    order = np.argsort(-weighted, kind="stable")[:DEPTH]
    order = order[weighted[order] > WEAK_MATCH * weighted.max()]
    fused = 1e-4 * weighted / max(weighted.max(), 1) + 1e-7 * preference
    fused[order] += 1 / (RRF_OFFSET + 1 + np.arange(len(order)))
    if nearest:
        favour = preference[nearest] / preference[nearest].max()
        fused[nearest] += DENSE_WEIGHT * favour / (RRF_OFFSET + 1 + np.arange(len(nearest)))
    return fused


def statement_chunks(scope: Scope, route: Route, current: NDArray[np.bool_]) -> Iterator[int]:
    """Every table of the statements that the route asks for, in its leading filings."""
    outline = scope.outline
    positions = {filing.document: at for at, filing in enumerate(scope.filings)}
    for document in route.leading:
        amendments = [new for old, new in amended_pairs(scope) if old == positions.get(document)]
        in_filing = np.isin(scope.filing_of, [positions.get(document, -1), *amendments]) & current
        for statement in route.intent.statements:
            own = in_filing & (outline.statement == statement)
            numbers = np.flatnonzero(own & outline.is_table if (own & outline.is_table).any() else own)
            pages = outline.page_index[numbers]
            yield from numbers[np.isin(pages, np.unique(pages)[:LONGEST_STATEMENT])].tolist()
