"""One collection of filings."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Self

import sqlalchemy as sa

from finrag.errors import InputError
from finrag.index import schema, writes
from finrag.index.catalog import Catalog, IndexedFiling, read_catalog
from finrag.index.chunk_outline import ChunkOutline
from finrag.index.chunks import storable
from finrag.index.database import open_database, transaction
from finrag.index.embedders import NONE, Vector, choose_embedder, make_embedder
from finrag.index.prepared import PreparedFiling
from finrag.index.search_scope import SearchScope, StoredChunk
from finrag.index.vectors import Batch, embed_batch, text_to_embed
from finrag.parallel import parallel_map
from finrag.services import database_url
from finrag.settings import Settings

if TYPE_CHECKING:
    from finrag.index.store import ChunkStore

BATCH_SIZE = 32


class FilingIndex:
    """The collection that the settings name. It is safe to share between threads, and sees what others store."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._collection = storable(settings.collection)
        self._engine = open_database(database_url(settings))
        self._catalog = Catalog()
        self._outlines: dict[int, ChunkOutline] = {}
        self._store: ChunkStore | None = None
        self._making_store = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def catalog(self) -> Catalog:
        """What is stored now. It is the same object for as long as nothing changes."""
        with transaction(self._engine, snapshot=True) as connection:
            return self._refresh(connection)

    def filings(self) -> list[IndexedFiling]:
        return sorted(self.catalog().filings.values(), key=lambda filing: filing.document)

    def require_filings(self) -> None:
        """Raise InputError if the collection is empty."""
        if not self.catalog().filings:
            raise InputError(f"The collection {self.settings.collection!r} is empty. Add filings with `finrag ingest`.")

    def chunks(self, document: str) -> list[StoredChunk]:
        """All of a filing, in reading order."""
        with self.scope([document]) as scope:
            return list(scope.fetch(range(scope.size)).values())

    def embedder(self) -> str:
        """The name of the embedder in use. Raises InputError if the settings ask for another than the collection's."""
        return self._embedder(self.catalog())

    def replace(self, prepared: PreparedFiling, fingerprint: str = "", instead_of: Iterable[str] = ()) -> IndexedFiling:
        """Store a filing in place of any with its name, or named in `instead_of`. Readers see all of it or none."""
        documents, known = [storable(name) for name in (prepared.document, *instead_of)], self._catalog
        with transaction(self._engine) as connection:
            is_known = known.stamp is not None and writes.stamp_before(connection, self._collection) == known.stamp
            self._lock_with_embedder(connection, self.settings.embed)
            writes.delete_filings(connection, self._collection, documents)
            writes.insert_filing(connection, self._collection, prepared, fingerprint)
            catalog = read_catalog(connection, self._collection, known, documents if is_known else ())
        self._catalog = catalog
        if gone := {old.id for old in map(known.filings.get, documents) if old}:
            self._outlines = {key: outline for key, outline in self._outlines.copy().items() if key not in gone}
        return catalog.filings[documents[0]]

    def remove(self, document: str) -> bool:
        """Remove a filing, and say whether there was one."""
        with transaction(self._engine) as connection:
            writes.lock_collection(connection, self._collection)
            return writes.delete_filings(connection, self._collection, [document]) > 0

    def keep_only(self, documents: Iterable[str]) -> None:
        """Remove every other filing."""
        if others := self.catalog().filings.keys() - set(documents):
            with transaction(self._engine) as connection:
                writes.lock_collection(connection, self._collection)
                writes.delete_filings(connection, self._collection, others)

    def count_missing(self) -> int:
        """How many chunks `embed_missing` has to do."""
        waiting = schema.chunks.c.filing_id.in_([filing.id for filing in self._waiting()])
        with transaction(self._engine) as connection:
            return (
                connection.scalar(sa.select(sa.func.count()).where(waiting, schema.chunks.c.embedding.is_(None))) or 0
            )

    def embed_missing(self, progress: Callable[[int], object] | None = None) -> int:
        """Give a vector to each chunk that has none. Each batch is kept, so a run that was killed loses little."""
        waiting, embedder = self._waiting(), make_embedder(self.embedder(), self.settings)
        if embedder is None or not waiting:
            return 0
        done = 0
        work = partial(embed_batch, embedder, self.settings.cache)
        batches = (batch for filing in waiting for batch in self._batches(filing))
        for batch, vectors in parallel_map(work, batches, workers=self.settings.workers, ray=self.settings.ray):
            with transaction(self._engine) as connection:
                self._lock_with_embedder(connection, embedder.name)
                writes.store_vectors(connection, batch, vectors)
            done += len(vectors)
            if progress:
                progress(len(vectors))
        return done

    def embed_query(self, question: str) -> Vector | None:
        """The question's vector, or None if there are no vectors to compare it with."""
        catalog = self.catalog()
        embedder = make_embedder(self._embedder(catalog), self.settings)
        if embedder is None or not any(filing.embedded for filing in catalog.filings.values()):
            return None
        return embedder.embed_query(storable(question))

    @contextmanager
    def scope(self, documents: Sequence[str] = ()) -> Iterator[SearchScope]:
        """The named filings, or all, as they are now: what is stored or removed meanwhile does not show."""
        with transaction(self._engine, snapshot=True) as connection:
            stored = self._refresh(connection).filings
            filings = [stored[name] for name in dict.fromkeys(documents or sorted(stored)) if name in stored]
            yield SearchScope(connection, [filing for filing in filings if filing.chunks], self._outlines)

    @property
    def vector_store(self) -> "ChunkStore":
        """The collection as a read-only LlamaIndex vector store."""
        from finrag.index.store import ChunkStore

        with self._making_store:
            self._store = self._store or ChunkStore(self._engine, self._collection)
            return self._store

    def _refresh(self, connection: sa.Connection) -> Catalog:
        known = self._catalog
        catalog = read_catalog(connection, self._collection, known)
        if catalog is not known:
            kept = {filing.id for filing in catalog.filings.values()}
            self._outlines = {key: outline for key, outline in self._outlines.copy().items() if key in kept}
            self._catalog = catalog
        return catalog

    def _embedder(self, catalog: Catalog) -> str:
        return choose_embedder(self.settings.embed, catalog.embedder if catalog.filings else None, self._collection)

    def _lock_with_embedder(self, connection: sa.Connection, asked: str | None) -> None:
        recorded = writes.lock_collection(connection, self._collection)
        chosen = choose_embedder(asked, recorded, self._collection)
        if recorded in (None, NONE):
            writes.record_embedder(connection, self._collection, chosen)

    def _waiting(self) -> list[IndexedFiling]:
        catalog = self.catalog()
        return [] if self._embedder(catalog) == NONE else [f for f in catalog.filings.values() if not f.embedded]

    def _batches(self, filing: IndexedFiling) -> Iterator[Batch]:
        chunks = schema.chunks.c
        query = sa.select(chunks.id, chunks.text, chunks.metadata_).order_by(chunks.position)
        with transaction(self._engine) as connection:
            rows = connection.execute(query.where(chunks.filing_id == filing.id, chunks.embedding.is_(None))).all()
        for start in range(0, len(rows) or 1, BATCH_SIZE):
            texts = {row.id: text_to_embed(row.text, row.metadata_) for row in rows[start : start + BATCH_SIZE]}
            yield Batch(filing.id, texts, last=start + BATCH_SIZE >= len(rows))
