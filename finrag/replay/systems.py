"""The system under test, finrag's engine or a target, behind one traced call."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from finrag.errors import FinragError
from finrag.replay.attempts import Attempt
from finrag.replay.cases import Case
from finrag.replay.corpus import Corpus
from finrag.replay.listening import listening
from finrag.replay.targets import Endpoint, Target, TargetReply, call_target, load_target
from finrag.settings import Settings
from finrag.tracing import OpenSpan, Tracing
from finrag.tracing.hiding import Secrecy
from finrag.tracing.tracer import as_span
from finrag_evals.refusals import is_refusal
from finrag_evals.spans import Span
from finrag_evals.spans import attributes as keys

if TYPE_CHECKING:
    from finrag.engine import FilingQueryEngine

_ENGINE_SETTINGS = ("collection", "routing", "top_k", "merge_overlaps", "guard")


@dataclass(frozen=True, slots=True)
class System:
    """`corpus` is None for a target, whose filings finrag cannot see.

    `answer` puts a case to the system under a root span, and adds any spans of the app's own to the list.
    A `remote` system sends its spans to Phoenix itself, if it makes any.
    """

    name: str
    tracing: Tracing
    answer: Callable[[Case, OpenSpan, list[Span]], TargetReply | None]
    setup: dict[str, object]
    corpus: Corpus | None = None
    remote: bool = False

    def attempt(self, case: Case) -> Attempt:
        """Ask a case's question. Whatever the system raises spoils this case only."""
        started, clock, failure, reply = datetime.now(UTC), time.perf_counter(), None, None
        app_spans: list[Span] = []
        try:
            with self.tracing.span("replay", "CHAIN", _root_input(case)) as root:
                root.set("metadata", {"case": case.id})
                reply = self.answer(case, root, app_spans)
        except FinragError as error:
            failure = str(error)
        except (Exception, SystemExit) as error:
            failure = f"{self.name} raised {type(error).__name__}: {error}"
        spans, seconds = tuple(self.tracing.take(root.trace_id, root.span_id)), time.perf_counter() - clock
        return Attempt(case, root.trace_id, spans, started, seconds, failure, reply, tuple(app_spans))


def _root_input(case: Case) -> str:
    """A follow-up is traced as a chat, from which its episode takes the history."""
    if not case.history:
        return case.question
    return json.dumps({"messages": [*case.messages, {"role": "user", "content": case.question}]}, ensure_ascii=False)


@contextmanager
def open_system(settings: Settings, target: "str | Target | FilingQueryEngine | None") -> Iterator[System]:
    """An engine that is handed in stays open."""
    if target is None:
        from finrag.engine import FilingQueryEngine

        with FilingQueryEngine(settings) as engine:
            yield _of_engine(engine)
    elif isinstance(target, str) or callable(target):
        with Tracing(settings) as tracing:
            yield _of_target(*load_target(target, settings.llm_timeout, propagate=is_traced(settings)), tracing)
    else:
        yield _of_engine(target)


def is_traced(settings: Settings) -> bool:
    """Whether the cases' spans go to Phoenix: tracing is on, and the caller has not suppressed it."""
    return settings.trace and not Secrecy.of(settings).here().suppressed


def _of_engine(engine: "FilingQueryEngine") -> System:
    engine.index.require_filings()
    setup = {name: getattr(engine.settings, name) for name in _ENGINE_SETTINGS} | {"embed": engine.index.embedder()}

    def answer(case: Case, root: OpenSpan, _: list[Span]) -> None:
        root.output(engine.ask(case.spelled_out).text)

    return System(engine.answerer.name, engine.tracing, answer, setup, Corpus(engine.index))


def _of_target(name: str, target: Target, tracing: Tracing) -> System:
    remote = isinstance(target, Endpoint)

    def listened_to(case: Case, root: OpenSpan, app_spans: list[Span]) -> TargetReply:
        with listening(root.trace_id) as heard:
            try:
                return call_target(target, case.question, case.messages)
            finally:
                for span in tuple(heard):
                    tracing.forward(span)
                    app_spans.append(as_span(span))

    def answer(case: Case, root: OpenSpan, app_spans: list[Span]) -> TargetReply:
        reply = call_target(target, case.question, case.messages) if remote else listened_to(case, root, app_spans)
        if reply.passages or not any(span.kind == "TOOL" for span in app_spans):
            _trace_reply(tracing, reply, case.spelled_out, name)
        root.answer(reply.answer, reply.citations, is_refusal(reply.answer, case.question))
        return reply

    return System(name, tracing, answer, {}, remote=remote)


def _trace_reply(tracing: Tracing, reply: TargetReply, question: str, model: str) -> None:
    """Trace the work that a reply tells of, after the fact: its tool calls, its search and its answer."""
    for call in reply.tool_calls:
        with tracing.span(call.name, "TOOL", call.arguments) as span:
            span.set(keys.TOOL_NAME, call.name)
            span.set(keys.OUTPUT, call.result)
            if call.error:
                span.fail(call.error)
    if reply.passages:
        with tracing.span("retrieve", "RETRIEVER", question) as span:
            span.documents(reply.passages)
        with tracing.span("answer", "CHAIN", question) as span:
            span.step(reply.passages, model)
            span.output(reply.answer)
