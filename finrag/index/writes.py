"""The statements that change a collection. Each runs in the caller's transaction."""

import io
import json
import uuid
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from finrag.index import schema
from finrag.index.catalog import METADATA_JSON
from finrag.index.chunk_outline import outline_json
from finrag.index.chunks import storable
from finrag.index.embedders import NONE, Vector
from finrag.index.prepared import PreparedFiling
from finrag.index.vectors import Batch

_FILING_KEYS = ("issuer", "aliases", "form", "document_type", "fiscal_year", "fiscal_quarter", "period_end", "currency")
_COPY_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def lock_collection(connection: sa.Connection, name: str) -> str | None:
    """Make other writers wait and tell readers of the change. Returns the embedder, unless no filing binds it."""
    stamp = uuid.uuid4()
    upsert = insert(schema.collections).values(name=name, embedder=NONE, stamp=stamp)
    upsert = upsert.on_conflict_do_update(index_elements=["name"], set_={"stamp": stamp})
    embedder: str = connection.execute(upsert.returning(schema.collections.c.embedder)).scalar_one()
    return embedder if connection.scalar(sa.select(sa.exists().where(schema.filings.c.collection == name))) else None


def stamp_before(connection: sa.Connection, name: str) -> uuid.UUID | None:
    """The collection's stamp before this transaction changes it. Other writers wait from here on."""
    query = sa.select(schema.collections.c.stamp).where(schema.collections.c.name == name).with_for_update()
    stamp: uuid.UUID | None = connection.scalar(query)
    return stamp


def record_embedder(connection: sa.Connection, name: str, embedder: str) -> None:
    connection.execute(sa.update(schema.collections).where(schema.collections.c.name == name).values(embedder=embedder))


def delete_filings(connection: sa.Connection, collection: str, documents: Iterable[str]) -> int:
    named = schema.filings.c.document.in_([storable(document) for document in documents])
    return connection.execute(
        sa.delete(schema.filings).where(schema.filings.c.collection == collection, named)
    ).rowcount


def insert_filing(connection: sa.Connection, collection: str, prepared: PreparedFiling, fingerprint: str) -> None:
    document = storable(prepared.document)
    metadata = {key: _json(value) for key, value in METADATA_JSON.dump_python(prepared.metadata).items()}
    row = sa.insert(schema.filings).values(
        collection=collection,
        document=document,
        sha1=prepared.sha1,
        fingerprint=fingerprint,
        metadata=metadata,
        pages=prepared.pages,
        chunks=len(prepared.chunks),
        embedded=False,
        outline=outline_json(prepared),
    )
    filing_id = connection.execute(row.returning(schema.filings.c.id)).scalar_one()
    shared = {"document": document} | {key: metadata[key] for key in _FILING_KEYS}
    chunks = (
        (filing_id, position, chunk.id, chunk.text, json.dumps(shared | chunk.metadata))
        for position, chunk in enumerate(prepared.chunks)
    )
    _copy(connection, schema.chunks, "filing_id, position, node_id, text, metadata_", chunks)
    postings = ((filing_id, term, rf"\x{places.hex()}") for term, places in sorted(prepared.postings.items()))
    _copy(connection, schema.postings, "filing_id, term, places", postings)


def store_vectors(connection: sa.Connection, batch: Batch, vectors: Sequence[Vector]) -> None:
    """Row ids are never reused, so the vectors of a filing that was replaced meanwhile go nowhere."""
    if rows := [{"row": row, "embedding": vector} for row, vector in zip(batch.texts, vectors, strict=True)]:
        connection.execute(sa.update(schema.chunks).where(schema.chunks.c.id == sa.bindparam("row")), rows)
    if batch.last:
        connection.execute(
            sa.update(schema.filings).where(schema.filings.c.id == batch.filing_id).values(embedded=True)
        )


def _json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_json(item) for item in value]
    return value if value is None or isinstance(value, int) else storable(str(value))


def _copy(connection: sa.Connection, table: sa.Table, columns: str, rows: Iterable[tuple[object, ...]]) -> None:
    """COPY is several times as fast as INSERT, and SQLAlchemy has no word for it."""
    lines = ("\t".join(str(value).translate(_COPY_ESCAPES) for value in row) + "\n" for row in rows)
    statement = f"COPY {table.fullname} ({columns}) FROM STDIN"
    driver = connection.dialect.loaded_dbapi
    try:
        connection.connection.cursor().copy_expert(statement, io.StringIO("".join(lines)))
    except driver.Error as error:
        raise sa.exc.DBAPIError(statement, None, error) from None
