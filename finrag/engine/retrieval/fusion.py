"""Orders the chunks of a scope: by words and by meaning, under the route's preferences."""

from collections.abc import Iterator, Sequence

import numpy as np

from finrag.engine.retrieval.lexical import Scores
from finrag.engine.routing import Route
from finrag.filings.model import Topic
from finrag.index.search_scope import SearchScope

DEPTH = 60
"""How far down each ranking is read."""
RRF_OFFSET = 10
DENSE_WEIGHT = 0.6
WEAK_MATCH = 0.25
"""A chunk with less than this share of the best score matched only common words, so its rank means little."""
TOPIC_BOOST = 1.3
TABLE_BOOST = 1.15
RISK_FACTORS_DISCOUNT = 0.8
"""Risk factors touch on every subject, but tell only what might happen."""
OPENING_PAGES = 2


def preferences(scope: SearchScope, route: Route) -> Scores:
    """For each chunk, how much the route favours its filing, section and kind."""
    outline, intent = scope.outline, route.intent
    weights = np.array([(route.weights or {}).get(filing.document, 1.0) for filing in scope.filings])[scope.filing_of]
    favoured = np.zeros(scope.size, np.bool_)
    for topic in intent.topics:
        favoured |= outline.topic == topic
    wants_table = bool(intent.statements) and not intent.narrative
    by_topic = np.where(favoured, TOPIC_BOOST, np.where(outline.topic == Topic.RISK_FACTORS, RISK_FACTORS_DISCOUNT, 1))
    return np.asarray(weights * by_topic * np.where(outline.is_table & wants_table, TABLE_BOOST, 1))


def openings(scope: SearchScope, route: Route, lexical: Scores) -> Iterator[int]:
    """The best chunk on each of the first pages of the sections whose openings the route asks for."""
    for at, filing in enumerate(scope.filings):
        for topic in route.intent.openings if filing.document in route.leading else ():
            section = (scope.filing_of == at) & (scope.outline.topic == topic)
            for page in np.unique(scope.page_of[section])[:OPENING_PAGES]:
                numbers = np.flatnonzero(section & (scope.page_of == page))
                yield int(numbers[lexical[numbers].argmax()])


def fuse(lexical: Scores, nearest: Sequence[int], opening: Sequence[int], preference: Scores) -> Scores:
    """Reciprocal rank fusion, after the `opening` chunks. Those that neither ranking holds follow, by their words."""
    weighted = lexical * preference
    order = np.argsort(-weighted, kind="stable")[:DEPTH]
    order = order[weighted[order] > WEAK_MATCH * weighted.max()]
    fused = 1e-4 * weighted / max(weighted.max(), 1) + 1e-7 * preference
    fused[order] += 1 / (RRF_OFFSET + 1 + np.arange(len(order)))
    if nearest:
        favour = preference[nearest] / preference[nearest].max()
        fused[nearest] += DENSE_WEIGHT * favour / (RRF_OFFSET + 1 + np.arange(len(nearest)))
    fused[opening] += fused.max()
    return fused
