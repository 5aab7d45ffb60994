"""What a collection holds, kept in memory until any process writes to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from pydantic import TypeAdapter

from finrag.filings.model import Metadata
from finrag.index import schema
from finrag_core.companies import Company

METADATA_JSON = TypeAdapter(Metadata)


@dataclass(frozen=True, slots=True)
class IndexedFiling:
    """A stored filing. `embedded` says that every chunk has its vector; `id` changes when it is replaced."""

    document: str
    sha1: str
    metadata: Metadata
    pages: int
    chunks: int = 0
    embedded: bool = False
    fingerprint: str = ""
    id: int = 0

    @property
    def company(self) -> Company:
        """Its issuer, which has an empty name if none is known."""
        metadata = self.metadata
        return Company(metadata.issuer or "", metadata.aliases, (metadata.ticker,) if metadata.ticker else ())


@dataclass(frozen=True, slots=True, eq=False)
class Catalog:
    """A collection at one moment. `embedder` is None until something is stored."""

    stamp: UUID | None = None
    embedder: str | None = None
    filings: Mapping[str, IndexedFiling] = field(default_factory=dict)


def read_catalog(connection: sa.Connection, collection: str, known: Catalog) -> Catalog:
    """The collection as the transaction sees it; `known` itself, at the cost of one look-up, if nothing changed."""
    row = connection.execute(sa.select(schema.collections).where(schema.collections.c.name == collection)).first()
    if (row and row.stamp) == known.stamp:
        return known
    if row is None:
        return Catalog()
    columns = [column for column in schema.filings.c if column.name not in ("collection", "outline")]
    query = sa.select(*columns).where(schema.filings.c.collection == collection).order_by(schema.filings.c.document)
    filings = {found["document"]: _filing(dict(found)) for found in connection.execute(query).mappings()}
    return Catalog(row.stamp, row.embedder, filings)


def _filing(row: dict[str, Any]) -> IndexedFiling:
    return IndexedFiling(metadata=METADATA_JSON.validate_python(row.pop("metadata")), **row)
