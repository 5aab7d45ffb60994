"""What a collection holds, kept in memory until any process writes to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from pydantic import TypeAdapter

from finrag.filings.model import Metadata
from finrag.index import schema
from finrag_core.companies import Company
from finrag_core.companies.names import name_key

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
    _by_mark: Mapping[str, tuple[IndexedFiling, ...]] = field(default_factory=dict)

    def akin(self, document: str, sha1: str, metadata: Metadata | None = None) -> list[IndexedFiling]:
        """The filings that share a file name, their bytes or an issuer with this one."""
        found = (filing for mark in _marks(document, sha1, metadata) for filing in self._by_mark.get(mark, ()))
        return sorted(dict.fromkeys(found), key=lambda filing: filing.document)

    def changed(self, stamp: UUID, embedder: str, removed: Iterable[str], added: Iterable[IndexedFiling]) -> "Catalog":
        """The catalog after a write, without reading the other filings again."""
        filings, by_mark = dict(self.filings), dict(self._by_mark)
        for old in filter(None, (filings.pop(document, None) for document in removed)):
            for mark in _marks(old.document, old.sha1, old.metadata):
                by_mark[mark] = tuple(filing for filing in by_mark[mark] if filing is not old)
        for new in added:
            filings[new.document] = new
            for mark in _marks(new.document, new.sha1, new.metadata):
                by_mark[mark] = (*by_mark.get(mark, ()), new)
        return Catalog(stamp, embedder, filings, by_mark)


def identities(metadata: Metadata) -> set[str]:
    """What tells that two filings are one issuer's."""
    names = (name_key(name) for name in (metadata.issuer, *metadata.aliases) if name)
    return set(filter(None, (metadata.cik, *names)))


def _marks(document: str, sha1: str, metadata: Metadata | None) -> set[str]:
    return {document.rpartition("/")[2], sha1, *(identities(metadata) if metadata else ())}


def read_catalog(connection: sa.Connection, collection: str, known: Catalog, only: Sequence[str] = ()) -> Catalog:
    """The collection as the transaction sees it; `known` itself, at the cost of one look-up, if nothing changed.

    `only` names the documents that can differ from `known`, where the caller is sure of that.
    """
    row = connection.execute(sa.select(schema.collections).where(schema.collections.c.name == collection)).first()
    if (row and row.stamp) == known.stamp:
        return known
    if row is None:
        return Catalog()
    columns = [column for column in schema.filings.c if column.name not in ("collection", "outline")]
    query = sa.select(*columns).where(schema.filings.c.collection == collection).order_by(schema.filings.c.document)
    rows = connection.execute(query.where(schema.filings.c.document.in_(only)) if only else query).mappings()
    return (known if only else Catalog()).changed(row.stamp, row.embedder, only, (_filing(dict(one)) for one in rows))


def _filing(row: dict[str, Any]) -> IndexedFiling:
    return IndexedFiling(metadata=METADATA_JSON.validate_python(row.pop("metadata")), **row)
