"""The chunks of some filings, open for one search."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from finrag.index import schema
from finrag.index.catalog import IndexedFiling
from finrag.index.chunk_outline import ChunkOutline
from finrag.index.embedders import Vector
from finrag.index.postings import Places, read_places


@dataclass(frozen=True, slots=True)
class StoredChunk:
    id: str
    text: str
    metadata: dict[str, Any]


class SearchScope:
    """Chunks are numbered from 0 through all of the filings in order, so that a ranking is an array."""

    def __init__(
        self, connection: sa.Connection, filings: Sequence[IndexedFiling], known: dict[int, ChunkOutline]
    ) -> None:
        self.filings = filings
        self._connection = connection
        self._known = known
        counts = [filing.chunks for filing in filings]
        self.size = sum(counts)
        self.filing_of: NDArray[np.int64] = np.repeat(np.arange(len(filings)), counts)
        """For each chunk, the index of its filing in `filings`."""
        starts = np.cumsum([0, *counts]).tolist()
        self._start: dict[int, int] = {filing.id: start for filing, start in zip(filings, starts, strict=False)}

    @cached_property
    def outline(self) -> ChunkOutline:
        if new := [key for key in self._start if key not in self._known]:
            query = sa.select(schema.filings.c.id, schema.filings.c.outline).where(schema.filings.c.id.in_(new))
            self._known.update({key: ChunkOutline.from_json(stored) for key, stored in self._connection.execute(query)})
        return ChunkOutline.joined([self._known[key] for key in self._start])

    @cached_property
    def page_of(self) -> NDArray[np.int64]:
        """For each chunk, a number from 0 that it shares with the other chunks of its page."""
        pages = self.filing_of * (self.outline.page_index.max() + 1) + self.outline.page_index
        return np.unique(pages, return_inverse=True)[1]

    def places(self, terms: Iterable[str]) -> dict[str, Places]:
        """Where each term stands. A term that stands nowhere is left out."""
        postings = schema.postings.c
        query = sa.select(*postings).where(postings.filing_id.in_(self._start), postings.term.in_(set(terms)))
        found = defaultdict(list)
        for filing_id, term, stored in sorted(self._connection.execute(query), key=lambda row: self._start[row[0]]):
            found[term].append(read_places(stored, self._start[filing_id]))
        return {term: np.concatenate(parts) for term, parts in found.items()}

    def nearest(self, vector: Vector, count: int) -> list[int]:
        """The chunks nearest to a vector, among the filings that have all of their vectors."""
        embedded = [filing.id for filing in self.filings if filing.embedded]
        chunks = schema.chunks.c
        query = sa.select(chunks.filing_id, chunks.position).where(chunks.filing_id.in_(embedded))
        rows = self._connection.execute(query.order_by(chunks.embedding.cosine_distance(vector)).limit(count))
        return [self._start[filing_id] + position for filing_id, position in rows]

    def fetch(self, numbers: Sequence[int]) -> dict[int, StoredChunk]:
        """The chunks with these numbers, in the order given."""
        keys = [self.filings[self.filing_of[number]].id for number in numbers]
        positions = [number - self._start[key] for number, key in zip(numbers, keys, strict=True)]
        query = sa.text(
            f"SELECT node_id, text, metadata_ FROM unnest(CAST(:keys AS bigint[]), CAST(:positions AS int[]))"
            f" WITH ORDINALITY AS wanted (filing_id, position, n)"
            f" JOIN {schema.chunks.fullname} USING (filing_id, position) ORDER BY n"
        )
        rows = self._connection.execute(query, {"keys": keys, "positions": positions})
        return {number: StoredChunk(*row) for number, row in zip(numbers, rows, strict=True)}
