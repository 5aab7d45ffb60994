"""A span that is being written, in the terms of question answering."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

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

    def output(self, text: str) -> None:
        self.set(keys.OUTPUT, text)

    def fail(self, reason: str) -> None:
        """Mark the span as failed, for a failure that is handled and so raises nothing."""
        self._span.set_status(trace.StatusCode.ERROR, storable(reason))

    def documents(self, passages: Iterable[Passage]) -> None:
        """Record a retriever's results, best first."""
        for position, passage in enumerate(passages):
            prefix = f"{keys.DOCUMENTS}.{position}.document"
            self.set(f"{prefix}.id", passage.id)
            self.set(f"{prefix}.content", passage.text)
            self.set(f"{prefix}.score", None if passage.score is None else float(passage.score))
            self.set(f"{prefix}.metadata", passage.metadata)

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
