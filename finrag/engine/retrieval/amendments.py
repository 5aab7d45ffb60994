"""An amendment restates whole Items and statements, and the original's are then no longer true."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from finrag.filings.model import Metadata, Topic
from finrag.index.search_scope import SearchScope
from finrag_core.companies.names import name_key

_IN_EVERY_AMENDMENT = (Topic.COVER, Topic.EXHIBITS)


def restated(scope: SearchScope) -> NDArray[np.bool_]:
    """For each chunk, whether an amendment in the scope replaces it."""
    outline = scope.outline
    replaced = np.zeros(scope.size, np.bool_)
    for original, amendment in amended_pairs(scope):
        new = scope.filing_of == amendment
        parts = set(zip(outline.item[new], outline.topic[new], outline.statement[new], strict=True))
        for item, topic, statement in parts:
            if statement or (item and topic not in _IN_EVERY_AMENDMENT):
                same = (outline.statement == statement) & (outline.topic == topic)
                replaced |= (scope.filing_of == original) & (same if statement else same & (outline.item == item))
    return replaced


def amended_pairs(scope: SearchScope) -> Iterator[tuple[int, int]]:
    """The position of each original among the scope's filings, with that of an amendment to it."""
    every = list(enumerate(filing.metadata for filing in scope.filings))
    for amendment, new in every:
        if new.amended:
            yield from ((at, amendment) for at, old in every if not old.amended and _report(old) == _report(new))


def _report(metadata: Metadata) -> tuple[object, ...]:
    return name_key(metadata.issuer or ""), metadata.form, metadata.period_end or metadata.fiscal_year
