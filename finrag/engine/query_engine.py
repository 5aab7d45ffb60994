"""finrag as a LlamaIndex query engine."""

import asyncio
from typing import Any

from llama_index.core.base.base_query_engine import BaseQueryEngine
from llama_index.core.base.response.schema import Response
from llama_index.core.llms import LLM
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import QueryBundle

from finrag.engine.drafts import Answerer
from finrag.engine.engine import Engine
from finrag.engine.retrieval.retriever import as_reranker, to_node
from finrag.settings import Settings


class FilingQueryEngine(Engine, BaseQueryEngine):
    """Answers questions about one collection of filings, and traces each into Phoenix. Safe to share between threads.

    The reader answers, unless the settings name a model or `llm` is any LlamaIndex LLM.
    `query` and `aquery` return a LlamaIndex Response, whose `metadata` holds the fields of `finrag ask --json`.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        llm: LLM | None = None,
        reranker: BaseNodePostprocessor | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        BaseQueryEngine.__init__(self, callback_manager=None)
        Engine.__init__(self, settings, llm, as_reranker(reranker), answerer)

    def _query(self, query_bundle: QueryBundle) -> Response:
        answer = self.ask(query_bundle.query_str)
        return Response(answer.text, [to_node(passage) for passage in answer.passages], answer.to_json())

    async def _aquery(self, query_bundle: QueryBundle) -> Response:
        return await asyncio.to_thread(self._query, query_bundle)

    def _get_prompt_modules(self) -> dict[str, Any]:
        return {}
