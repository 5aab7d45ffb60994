"""LlamaIndex's PGVectorStore, made safe.

The stock store pastes filter keys and values into SQL, compares strings that look like numbers as floats,
returns too few rows when a filter meets its HNSW index, and empties the table when asked to delete by an
empty filter. This one binds every key and value, compares JSON with JSON, searches exactly, and only reads:
filings are written by `FilingIndex`, which keeps their word index in step.
"""

import asyncio
import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import sqlalchemy as sa
from llama_index.core.bridge.pydantic import PrivateAttr
from llama_index.core.schema import BaseNode, TextNode
from llama_index.core.vector_stores.types import (
    FilterCondition,
    FilterOperator,
    MetadataFilter,
    MetadataFilters,
    VectorStoreQuery,
    VectorStoreQueryMode,
    VectorStoreQueryResult,
)
from llama_index.vector_stores.postgres import PGVectorStore
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Session, sessionmaker

from finrag.errors import InputError
from finrag.index import schema
from finrag.index.chunks import storable

Clause = sa.ColumnElement[bool]

_SHOWN_TO_MODELS = ("issuer", "form", "fiscal_year", "section")
_ORDERINGS = {
    FilterOperator.GT: operator.gt,
    FilterOperator.GTE: operator.ge,
    FilterOperator.LT: operator.lt,
    FilterOperator.LTE: operator.le,
}
_TESTS: dict[FilterOperator, Callable[[Any, Any], Clause]] = {
    FilterOperator.EQ: lambda field, value: field == _json(value),
    FilterOperator.NE: lambda field, value: field.is_distinct_from(_json(value)),
    FilterOperator.IN: lambda field, values: field.in_([_json(value) for value in _listed(values)]),
    FilterOperator.NIN: lambda field, values: field.not_in([_json(value) for value in _listed(values)]),
    FilterOperator.CONTAINS: lambda field, value: field.contains(_json(_listed(value))),
    FilterOperator.ALL: lambda field, values: field.contains(_json(_listed(values))),
    FilterOperator.ANY: lambda field, values: sa.or_(sa.false(), *(field.contains(_json(v)) for v in _listed(values))),
    FilterOperator.TEXT_MATCH: lambda field, text: field.astext.contains(storable(str(text)), autoescape=True),
    FilterOperator.TEXT_MATCH_INSENSITIVE: lambda field, text: field.astext.icontains(
        storable(str(text)), autoescape=True
    ),
    FilterOperator.IS_EMPTY: lambda field, _: sa.func.coalesce(field.astext, "").in_(["", "[]"]),
}


def make_node(node_id: str, text: str, metadata: dict[str, Any]) -> TextNode:
    hidden = [key for key in metadata if key not in _SHOWN_TO_MODELS]
    return TextNode(
        id_=node_id,
        text=text,
        metadata=metadata,
        start_char_idx=metadata["start"],
        end_char_idx=metadata["end"],
        excluded_llm_metadata_keys=hidden,
        excluded_embed_metadata_keys=hidden,
    )


class ChunkStore(PGVectorStore):
    """One collection's chunks. Async calls run the sync ones on a thread, so they work in any event loop."""

    _in_collection: Clause = PrivateAttr()

    def __init__(self, engine: sa.Engine, collection: str) -> None:
        table_name = schema.chunks.name.removeprefix("data_")
        super().__init__("", "", table_name, schema.SCHEMA, embed_dim=0, perform_setup=False, use_jsonb=True)
        self._engine, self._is_initialized = engine, True
        self._session = sessionmaker(engine)  # type: ignore[assignment]  # The base class calls it, despite its type.
        self._table_class = schema.chunks.c
        own = sa.select(schema.filings.c.id).where(schema.filings.c.collection == collection)
        self._in_collection = schema.chunks.c.filing_id.in_(own)

    def query(self, query: VectorStoreQuery, **kwargs: Any) -> VectorStoreQueryResult:
        if query.mode not in (VectorStoreQueryMode.DEFAULT, VectorStoreQueryMode.MMR):
            raise InputError("This store searches by vector only. FilingRetriever also searches by words.")
        result: VectorStoreQueryResult = super().query(query, **kwargs)
        return result

    async def aquery(self, query: VectorStoreQuery, **kwargs: Any) -> VectorStoreQueryResult:
        return await asyncio.to_thread(self.query, query, **kwargs)

    def get_nodes(self, node_ids: list[str] | None = None, filters: MetadataFilters | None = None) -> list[BaseNode]:
        chunks = schema.chunks.c
        query = sa.select(chunks.node_id, chunks.text, chunks.metadata_).where(self._where(filters))
        if node_ids is not None:
            query = query.where(chunks.node_id.in_(node_ids))
        with Session(self._engine) as session:
            return [make_node(*row) for row in session.execute(query.order_by(chunks.filing_id, chunks.position))]

    async def aget_nodes(
        self, node_ids: list[str] | None = None, filters: MetadataFilters | None = None
    ) -> list[BaseNode]:
        return await asyncio.to_thread(self.get_nodes, node_ids, filters)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError("This store only reads. Add and remove filings through FilingIndex.")

    add = async_add = delete = adelete = delete_nodes = adelete_nodes = clear = aclear = _refuse

    def _apply_filters_and_limit(
        self, stmt: sa.Select[Any], limit: int, metadata_filters: MetadataFilters | None = None
    ) -> sa.Select[Any]:
        return stmt.where(self._where(metadata_filters), schema.chunks.c.embedding.is_not(None)).limit(limit)

    def _db_rows_to_query_result(self, rows: Sequence[Any]) -> VectorStoreQueryResult:
        nodes = [make_node(row.node_id, row.text, row.metadata) for row in rows]
        return VectorStoreQueryResult(nodes, [row.similarity for row in rows], [row.node_id for row in rows])

    def _where(self, filters: MetadataFilters | None) -> Clause:
        return self._in_collection & _clause(filters) if filters else self._in_collection


def _clause(rule: MetadataFilter | MetadataFilters) -> Clause:
    if isinstance(rule, MetadataFilters):
        clauses = [_clause(inner) for inner in rule.filters]
        if rule.condition == FilterCondition.NOT:
            return sa.not_(sa.or_(sa.false(), *clauses))
        return sa.or_(*clauses) if clauses and rule.condition == FilterCondition.OR else sa.and_(sa.true(), *clauses)
    field = schema.chunks.c.metadata_[storable(rule.key)]
    if compare := _ORDERINGS.get(rule.operator):
        value = _json(rule.value)
        return sa.and_(sa.func.jsonb_typeof(field) == sa.func.jsonb_typeof(value), compare(field, value))
    return _TESTS[rule.operator](field, rule.value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _json(value: Any) -> sa.ColumnElement[Any]:
    cleaned = [storable(item) if isinstance(item, str) else item for item in _listed(value)]
    return sa.cast(cleaned if isinstance(value, list) else cleaned[0], JSONB)
