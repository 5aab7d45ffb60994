"""A span that is being written, in the terms of question answering."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from openinference.instrumentation import (
    Document,
    Message,
    get_input_attributes,
    get_llm_attributes,
    get_output_attributes,
    get_retriever_attributes,
)
from openinference.semconv.trace import SpanAttributes
from opentelemetry import trace

from finrag_evals.episode import Citation, Passage, Routing
from finrag_evals.spans import attributes as keys

# Phoenix on Postgres silently loses a span that holds a NUL, and OTLP cannot encode half a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Any) -> Any:
    """A JSON value without the characters and numbers that Phoenix cannot store."""
    match value:
        case str():
            return _UNSTORABLE.sub("", value)
        case float():
            return float(value) if math.isfinite(value) else None
        case None | int():
            return value
        case Mapping():
            return {storable(str(key)): storable(item) for key, item in value.items()}
        case list() | tuple():
            return [storable(item) for item in value]
    return storable(str(value))


class OpenSpan:
    """What `Tracing.span` yields."""

    def __init__(self, span: trace.Span) -> None:
        self._span = span
        self.trace_id = trace.format_trace_id(span.get_span_context().trace_id)
        self.span_id = trace.format_span_id(span.get_span_context().span_id)

    def set(self, key: str, value: Any) -> None:
        """Set any attribute. What OpenTelemetry has no type for becomes JSON; None is left out."""
        value = storable(value)
        if isinstance(value, dict) or (isinstance(value, list) and {*map(type, value)} not in ({str}, {int}, set())):
            value = json.dumps(value, ensure_ascii=False)
        if value is not None:
            self._span.set_attribute(key, value)

    def update(self, attributes: Mapping[str, Any]) -> None:
        for key, value in attributes.items():
            self.set(key, value)

    def input(self, text: str | None) -> None:
        if text is not None:
            self.update(get_input_attributes(text))

    def output(self, text: str | None) -> None:
        if text is not None:
            self.update(get_output_attributes(text))

    def prompt(self, model: str, system: str, user: str) -> None:
        """Record what a model was sent."""
        messages = [Message(role="system", content=system), Message(role="user", content=user)]
        self.update(get_llm_attributes(model_name=model, input_messages=messages))

    def reply(self, text: str, prompt_tokens: int | None, completion_tokens: int | None) -> None:
        """Record what a model answered."""
        self.update(get_llm_attributes(output_messages=[Message(role="assistant", content=text)]))
        self.set(SpanAttributes.LLM_TOKEN_COUNT_PROMPT, prompt_tokens)
        self.set(SpanAttributes.LLM_TOKEN_COUNT_COMPLETION, completion_tokens)

    def fail(self, reason: str) -> None:
        """Mark the span as failed, for a failure that is handled and so raises nothing."""
        self._span.set_status(trace.StatusCode.ERROR, storable(reason))

    def documents(self, passages: Iterable[Passage]) -> None:
        """Record a retriever's results, best first."""
        self.update(get_retriever_attributes(documents=[_document(passage) for passage in passages]))

    def step(self, passages: Iterable[Passage], model: str | None = None) -> None:
        """Mark a call of the reader or of a model, with the passages that really reached it."""
        self._set_json(keys.PASSAGES, [{"text": p.text, "metadata": p.metadata, "id": p.id} for p in passages])
        self.set(keys.STEP_MODEL, model)

    def hop(self) -> None:
        """Mark the span as a hop: its input is one question on the way, and its output the answer to that."""
        self.set(keys.HOP, True)

    def routing(self, routing: Routing) -> None:
        """Record where a router chose to search, as attributes and as an output that a person can read."""
        choices = {name: value for name, value in dataclasses.asdict(routing).items() if name != "span_id"}
        for name, value in choices.items():
            self.set(f"{keys.ROUTING}.{name}", value)
        lines = [
            f"{name.replace('_', ' ').capitalize()}: {value if isinstance(value, str) else ', '.join(map(str, value))}"
            for name, value in choices.items()
            if value
        ]
        self.output("\n".join(lines) or "Search every filing.")

    def answer(self, text: str, citations: Iterable[Citation] = (), refused: bool = False) -> None:
        """Record the final answer, on the root. Drafts that a guard rejected stay on their own steps."""
        self.output(text)
        self._set_json(keys.CITATIONS, [dataclasses.asdict(citation) for citation in citations])
        self.set(keys.REFUSED, refused)

    def _set_json(self, key: str, value: Any) -> None:
        self.set(key, json.dumps(storable(value), ensure_ascii=False))


def _document(passage: Passage) -> Document:
    document = Document(content=passage.text, metadata=storable(passage.metadata))
    if passage.id is not None:
        document["id"] = passage.id
    if passage.score is not None:
        document["score"] = float(passage.score)
    return document
