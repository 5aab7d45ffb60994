"""The system under test, finrag's engine or a target, behind one traced call."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from finrag.errors import FinragError
from finrag.replay.cases import Case
from finrag.replay.corpus import Corpus
from finrag.replay.targets import Target, call_target, load_target
from finrag.settings import Settings
from finrag.tracing import OpenSpan, Tracing
from finrag_evals.refusals import is_refusal
from finrag_evals.spans import Span

if TYPE_CHECKING:
    from finrag.engine import FilingQueryEngine

_ENGINE_SETTINGS = ("collection", "routing", "top_k", "merge_overlaps", "guard")


@dataclass(frozen=True, slots=True)
class Attempt:
    """One case, asked. If the system failed, the spans say so too."""

    case: Case
    trace_id: str
    spans: tuple[Span, ...]
    started: datetime
    seconds: float
    error: str | None


@dataclass(frozen=True, slots=True)
class System:
    """`corpus` is None for a target, whose filings finrag cannot see."""

    name: str
    tracing: Tracing
    answer: Callable[[str, OpenSpan], None]
    setup: dict[str, object]
    corpus: Corpus | None = None

    def attempt(self, case: Case) -> Attempt:
        """Ask a case's question. Whatever the system raises spoils this case only."""
        started, clock, failure = datetime.now(UTC), time.perf_counter(), None
        try:
            with self.tracing.span("replay", "CHAIN", case.question) as root:
                root.set("metadata", {"case": case.id})
                self.answer(case.question, root)
        except FinragError as error:
            failure = str(error)
        except (Exception, SystemExit) as error:
            failure = f"{self.name} raised {type(error).__name__}: {error}"
        spans = tuple(self.tracing.take(root.trace_id, root.span_id))
        return Attempt(case, root.trace_id, spans, started, time.perf_counter() - clock, failure)


@contextmanager
def open_system(settings: Settings, target: "str | Target | FilingQueryEngine | None") -> Iterator[System]:
    """An engine that is handed in stays open."""
    if target is None:
        from finrag.engine import FilingQueryEngine

        with FilingQueryEngine(settings) as engine:
            yield _of_engine(engine)
    elif isinstance(target, str) or callable(target):
        with Tracing(settings) as tracing:
            yield _of_target(*load_target(target, settings.llm_timeout), tracing)
    else:
        yield _of_engine(target)


def _of_engine(engine: "FilingQueryEngine") -> System:
    engine.index.require_filings()
    setup = {name: getattr(engine.settings, name) for name in _ENGINE_SETTINGS} | {"embed": engine.index.embedder()}

    def answer(question: str, root: OpenSpan) -> None:
        root.output(engine.ask(question).text)

    return System(engine.answerer.name, engine.tracing, answer, setup, Corpus(engine.index))


def _of_target(name: str, target: Target, tracing: Tracing) -> System:
    def answer(question: str, root: OpenSpan) -> None:
        """A target shows only its result, so its search and its answer are traced after the fact."""
        reply = call_target(target, question)
        if reply.passages:
            with tracing.span("retrieve", "RETRIEVER", question) as span:
                span.documents(reply.passages)
            with tracing.span("answer", "CHAIN", question) as span:
                span.step(reply.passages, name)
                span.output(reply.answer)
        root.answer(reply.answer, reply.citations, is_refusal(reply.answer, question))

    return System(name, tracing, answer, {})
