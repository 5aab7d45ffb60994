"""Puts the engine together from the settings. It needs no LlamaIndex, which takes seconds to import."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from finrag.engine.answer import Answer
from finrag.engine.drafts import Answerer
from finrag.engine.pipeline import Pipeline
from finrag.engine.questions import Kind
from finrag.engine.reader import Reader
from finrag.engine.retrieval.search import Reranker, Search
from finrag.engine.routing import Router
from finrag.errors import InputError
from finrag.index import FilingIndex
from finrag.settings import Settings, load_settings
from finrag.tracing import Tracing
from finrag_core.mentions.follow_ups import standing_alone

if TYPE_CHECKING:
    from llama_index.core.llms import LLM


class Engine:
    """Answers questions about a collection of filings, and traces each into Phoenix. Safe to share between threads."""

    def __init__(
        self,
        settings: Settings | None = None,
        llm: "LLM | None" = None,
        reranker: Reranker | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        self.settings = settings = settings or load_settings()
        restate = None
        if not answerer and (model := llm or settings.llm):
            from finrag.engine.writer import Writer
            from finrag.models import open_model

            answerer = writer = Writer(open_model(model, settings))
            restate = writer.restate
        self.answerer = answerer or Reader()
        self.index = FilingIndex(settings)
        self.tracing = Tracing(settings)
        router, search = Router(self.index, settings), Search(self.index, settings, reranker)
        self.pipeline = Pipeline(
            router,
            search,
            self.answerer,
            self.tracing,
            settings.guard,
            risk_threshold=settings.risk_threshold,
            restate=restate,
        )

    def ask(self, question: str, kind: Kind | str | None = None, *, earlier: Sequence[str] = ()) -> Answer:
        """Answer a question. With a `kind` (number, name, names or boolean), the answer's `typed` is of that kind.

        A follow-up takes what it leaves out from the user's `earlier` questions.
        """
        if kind is not None and kind not in list(Kind):
            raise InputError(f"The kind of answer must be one of {', '.join(Kind)}, not {kind!r}.")
        self.index.require_filings()
        whole = standing_alone(question, earlier, self.pipeline.router.find_issuers)
        answer = self.pipeline.ask(whole, None if kind is None else Kind(kind))
        return answer if whole == question or answer.read_as else replace(answer, read_as=whole)

    def close(self) -> None:
        """Send the remaining spans and release the database."""
        self.tracing.close()
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
