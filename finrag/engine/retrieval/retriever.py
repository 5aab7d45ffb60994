"""The search as a LlamaIndex retriever."""

import asyncio
from collections.abc import Sequence
from functools import partial

from llama_index.core.base.base_retriever import BaseRetriever
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle

from finrag.engine.retrieval.search import Reranker, Search
from finrag.index import FilingIndex
from finrag.index.store import make_node
from finrag.settings import Settings
from finrag_evals.episode import Passage


class FilingRetriever(Search, BaseRetriever):
    """Searches by words and by meaning, along a route. Safe to share between threads."""

    def __init__(
        self, index: FilingIndex, settings: Settings | None = None, reranker: BaseNodePostprocessor | None = None
    ) -> None:
        BaseRetriever.__init__(self)
        Search.__init__(self, index, settings, as_reranker(reranker))

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [to_node(passage) for passage in self.search(query_bundle.query_str)]

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)


def as_reranker(postprocessor: BaseNodePostprocessor | None) -> Reranker | None:
    return partial(_reranked, postprocessor) if postprocessor else None


def to_node(passage: Passage) -> NodeWithScore:
    return NodeWithScore(node=make_node(passage.id or "", passage.text, dict(passage.metadata)), score=passage.score)


def _reranked(reranker: BaseNodePostprocessor, question: str, ranked: Sequence[Passage]) -> list[Passage]:
    nodes = reranker.postprocess_nodes([to_node(passage) for passage in ranked], QueryBundle(question))
    return [Passage(one.node.get_content(), one.node.metadata, one.node.node_id, one.score) for one in nodes]
