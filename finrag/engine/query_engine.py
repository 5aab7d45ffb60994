"""finrag as a LlamaIndex query engine."""

import asyncio
from typing import Any, Self

from llama_index.core.base.base_query_engine import BaseQueryEngine
from llama_index.core.base.response.schema import Response
from llama_index.core.llms import LLM
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import QueryBundle

from finrag.engine.answer import Answer
from finrag.engine.drafts import Answerer
from finrag.engine.pipeline import Pipeline
from finrag.engine.questions import Kind
from finrag.engine.reader import Reader
from finrag.engine.retrieval import FilingRetriever
from finrag.engine.retrieval.retriever import to_node
from finrag.engine.routing import Router
from finrag.engine.writer import Writer
from finrag.errors import InputError
from finrag.index import FilingIndex
from finrag.models import open_model
from finrag.settings import Settings, load_settings
from finrag.tracing import Tracing


class FilingQueryEngine(BaseQueryEngine):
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
        super().__init__(callback_manager=None)
        self.settings = settings or load_settings()
        model = llm or self.settings.llm
        self.answerer = answerer or (Writer(open_model(model, self.settings)) if model else Reader())
        self.index = FilingIndex(self.settings)
        self.tracing = Tracing(self.settings)
        self.pipeline = Pipeline(
            Router(self.index, self.settings),
            FilingRetriever(self.index, self.settings, reranker),
            self.answerer,
            self.tracing,
            self.settings.guard,
            risk_threshold=self.settings.risk_threshold,
        )

    def ask(self, question: str, kind: Kind | str | None = None) -> Answer:
        """Answer a question. With a `kind` (number, name, names or boolean), the answer's `typed` is of that kind."""
        if kind is not None and kind not in list(Kind):
            raise InputError(f"The kind of answer must be one of {', '.join(Kind)}, not {kind!r}.")
        self.index.require_filings()
        return self.pipeline.ask(question, None if kind is None else Kind(kind))

    def close(self) -> None:
        """Send the remaining spans and release the database."""
        self.tracing.close()
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _query(self, query_bundle: QueryBundle) -> Response:
        answer = self.ask(query_bundle.query_str)
        return Response(answer.text, [to_node(passage) for passage in answer.passages], answer.to_json())

    async def _aquery(self, query_bundle: QueryBundle) -> Response:
        return await asyncio.to_thread(self._query, query_bundle)

    def _get_prompt_modules(self) -> dict[str, Any]:
        return {}
