"""A warm query beside stock LlamaIndex's top 5 from the same store, and with ten times the filings.

Times are by the clock, since Postgres does part of the work in another process. The two sides of each
comparison take turns, so that other load on the machine slows both alike.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

from llama_index.core import VectorStoreIndex
from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.bridge.pydantic import Field

from finrag.benchmarks.speed.comparison import Comparison, median_milliseconds
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.engine import FilingQueryEngine
from finrag.filings import SUFFIXES, read_filing
from finrag.filings.model import Metadata
from finrag.index import FilingIndex, PreparedFiling, prepare_filing
from finrag.index.embedders import Embedder, Vector, make_embedder
from finrag.settings import Settings

FEW, MANY = 4, 40

_NAMES = [
    f"{first} {second} Corporation"
    for first, second in product(
        ("Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Willow"),
        ("Brook", "Creek", "Falls", "Ridge", "Vale"),
    )
]
_QUESTIONS = (
    "What was {}'s revenue?",
    "What was {}'s operating margin?",
    "What was {}'s return on assets?",
    "Why did {}'s net sales change?",
    "What are the main risks that {} faces?",
)


class _SameModel(BaseEmbedding):
    """The collection's embedder, as stock LlamaIndex wants it."""

    embed: Callable[[str], Vector] = Field(exclude=True)

    def _get_query_embedding(self, query: str) -> Vector:
        return self.embed(query)

    async def _aget_query_embedding(self, query: str) -> Vector:
        return self.embed(query)

    def _get_text_embedding(self, text: str) -> Vector:
        return self.embed(text)


def measure(inputs: Inputs) -> Iterator[Comparison]:
    """The collections hold one filing, the largest of those given, under many made-up names."""
    settings = inputs.settings
    path = max(inputs.files(*SUFFIXES), key=lambda path: path.stat().st_size)
    prepared = prepare_filing(read_filing(path, parser=settings.parser), settings.chunk_size, settings.chunk_overlap)
    questions = [question.format(name) for question in _QUESTIONS for name in _NAMES[:FEW]]
    with _engine(settings, prepared, FEW) as few, _engine(settings, prepared, MANY) as many:
        stock = _stock(many.index)
        on_few, on_many, on_stock = median_milliseconds((few.query, many.query, stock), questions)
    name = f"a query over {MANY} filings of {len(prepared.chunks):,} chunks"
    yield Comparison(name, on_many, "LlamaIndex's top 5, without an answer", on_stock, "ms")
    yield Comparison(name, on_many, f"the same over {FEW} filings", on_few, "ms")


@contextmanager
def _engine(settings: Settings, prepared: PreparedFiling, copies: int) -> Iterator[FilingQueryEngine]:
    own = {"collection": f"speed-{uuid.uuid4().hex}", "trace": False, "llm": None, "routing": True}
    with FilingQueryEngine(settings.model_copy(update=own)) as engine:
        _embedder(engine.index)
        try:
            for name in _NAMES[:copies]:
                engine.index.replace(replace(prepared, document=name, metadata=_renamed(prepared.metadata, name)))
            engine.index.embed_missing()
            yield engine
        finally:
            engine.index.keep_only(())


def _renamed(metadata: Metadata, issuer: str) -> Metadata:
    return replace(metadata, issuer=issuer, aliases=(), ticker=None, cik=None)


def _embedder(index: FilingIndex) -> Embedder:
    if embedder := make_embedder(index.embedder(), index.settings):
        return embedder
    raise MissingInputError("It needs an embedder, since stock LlamaIndex searches by vector only.")


def _stock(index: FilingIndex) -> Callable[[str], object]:
    model = _SameModel(embed=_embedder(index).embed_query)
    return VectorStoreIndex.from_vector_store(index.vector_store, model).as_retriever(similarity_top_k=5).retrieve
