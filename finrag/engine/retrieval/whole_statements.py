"""The primary statements that a route asks for, whole."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from finrag.engine.retrieval.amendments import amended_pairs
from finrag.engine.retrieval.lexical import Matches
from finrag.engine.retrieval.search_terms import Concept, row_of
from finrag.engine.routing import Route
from finrag.index.search_scope import SearchScope
from finrag_core.finance.vocabulary import Statement, Vocabulary, vocabulary

Mask = NDArray[np.bool_]

LONGEST_STATEMENT = 4
"""In pages."""
FEWEST_USUAL_ROWS = 4
"""By which a page whose title was not understood is known for a statement."""


def statement_chunks(scope: SearchScope, route: Route, current: Mask) -> Iterator[int]:
    """The tables of each wanted statement in each leading filing, or in an amendment to it."""
    positions = {filing.document: at for at, filing in enumerate(scope.filings)}
    for position in (positions[document] for document in route.leading if document in positions):
        amendments = [new for old, new in amended_pairs(scope) if old == position]
        in_filing = np.isin(scope.filing_of, [position, *amendments]) & current
        for statement in route.intent.statements:
            titled = in_filing & (scope.outline.statement == statement)
            tables = titled & scope.outline.is_table
            if not tables.any():
                tables = titled | _known_by_rows(scope, statement, in_filing)
            numbers = np.flatnonzero(tables)
            pages = scope.page_of[numbers]
            yield from numbers[np.isin(pages, np.unique(pages)[:LONGEST_STATEMENT])].tolist()


def _known_by_rows(scope: SearchScope, statement: Statement, in_filing: Mask) -> Mask:
    """The tables of the page that has the most of a statement's usual rows, and is no other statement."""
    rows = _usual_rows(vocabulary(), statement)
    matches = Matches(scope, rows)
    tables = in_filing & scope.outline.is_table & (scope.outline.statement == "")
    held = np.zeros(scope.page_of.max() + 1)
    for row in rows:
        held += np.bincount(scope.page_of, matches.counts(row) * tables) > 0
    return np.asarray(tables & (scope.page_of == held.argmax()) & (held.max() >= FEWEST_USUAL_ROWS))


@cache
def _usual_rows(known: Vocabulary, statement: Statement) -> list[Concept]:
    return [row_of(item) for item in known.items.values() if item.statement is statement]
