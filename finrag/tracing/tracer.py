"""finrag's own tracer, which keeps each trace in memory and sends it to Phoenix."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from finrag.settings import Settings
from finrag.tracing.forwarding import in_resource
from finrag.tracing.open_span import OpenSpan, storable
from finrag.tracing.privacy import redact_span
from finrag.tracing.sender import Sender
from finrag_evals.spans import Span
from finrag_evals.spans import attributes as keys

KEPT_SPANS = 2000
"""How many finished spans wait in memory for `take`. The oldest traces make way."""


class Tracing:
    """Opens spans. They nest under the caller's active span, but the global provider is never touched.

    Nothing here waits for Phoenix but `flush` and `close`, and those only while it makes progress.
    """

    def __init__(self, settings: Settings) -> None:
        self._sender = Sender(settings) if settings.trace else None
        self._recorder = _Recorder(self._sender, settings.privacy)
        provider = TracerProvider(
            sampler=ALWAYS_ON,
            resource=Resource({"service.name": "finrag", "openinference.project.name": settings.project}),
            shutdown_on_exit=False,
            # By default a span keeps 128 attributes, and loses its input and output to the 32nd document.
            span_limits=SpanLimits(max_span_attributes=SpanLimits.UNSET, max_span_attribute_length=SpanLimits.UNSET),
        )
        # OTEL_SDK_DISABLED would also blind the evaluators, which read these spans; `trace` is the switch here.
        provider._disabled = False
        provider.add_span_processor(self._recorder)
        self._tracer = provider.get_tracer("finrag")
        self._resource = provider.resource

    @contextmanager
    def span(self, name: str, kind: str, input: str | None = None) -> Iterator[OpenSpan]:
        """Open a span of an OpenInference kind, such as CHAIN, RETRIEVER, LLM or GUARDRAIL."""
        with self._tracer.start_as_current_span(name, record_exception=False, set_status_on_exception=False) as raw:
            span = OpenSpan(raw)
            span.set(keys.KIND, kind.upper())
            span.set(keys.INPUT, input)
            try:
                yield span
            except BaseException as error:
                details = {"exception.type": type(error).__name__, "exception.message": storable(str(error))}
                raw.add_event("exception", details)
                span.fail(f"{type(error).__name__}: {error}")
                raise
            if isinstance(raw, ReadableSpan) and raw.status.is_unset:
                raw.set_status(trace.StatusCode.OK)

    def take(self, trace_id: str, span_id: str | None = None) -> list[Span]:
        """Hand over, once, a trace's finished spans as they were before redaction.

        Queries under one span of the caller's share a trace: `span_id` takes only that span and those below it.
        """
        return self._recorder.take(trace_id, span_id)

    def forward(self, span: ReadableSpan) -> None:
        """Send a finished span of another provider to Phoenix as one of ours: to our project, and in privacy mode."""
        self._recorder.send(in_resource(span, self._resource))

    def flush(self) -> bool:
        """Wait until Phoenix has accepted every finished span, and say whether it has."""
        return self._sender is None or self._sender.flush()

    def close(self) -> None:
        """Flush and stop sending. This also happens when the process exits."""
        if self._sender:
            self._sender.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Recorder(SpanProcessor):
    def __init__(self, sender: Sender | None, privacy: bool) -> None:
        self._sender = sender
        self._privacy = privacy
        self._spans: dict[str, Span] = {}
        self._lock = threading.Lock()

    def on_end(self, span: ReadableSpan) -> None:
        finished = as_span(span)
        with self._lock:
            self._spans[finished.span_id] = finished
            if len(self._spans) > KEPT_SPANS:
                oldest = next(iter(self._spans.values()))
                self._remove(oldest.trace_id, oldest.span_id if oldest.trace_id == finished.trace_id else None)
        self.send(span)

    def send(self, span: ReadableSpan) -> None:
        if self._sender:
            self._sender.send(redact_span(span) if self._privacy else span)

    def take(self, trace_id: str, span_id: str | None) -> list[Span]:
        with self._lock:
            return self._remove(trace_id, span_id)

    def _remove(self, trace_id: str, span_id: str | None) -> list[Span]:
        spans = [span for span in self._spans.values() if span.trace_id == trace_id]
        if span_id:
            below = {span_id}
            for span in reversed(spans):  # A parent ends after its children.
                if span.parent_id in below:
                    below.add(span.span_id)
            spans = [span for span in spans if span.span_id in below]
        return [self._spans.pop(span.span_id) for span in spans]


def as_span(span: ReadableSpan) -> Span:
    """A finished OpenTelemetry span, from any provider, in the form that the evaluators read."""
    attributes = dict(span.attributes or {})
    return Span(
        trace_id=trace.format_trace_id(span.context.trace_id),
        span_id=trace.format_span_id(span.context.span_id),
        parent_id=trace.format_span_id(span.parent.span_id) if span.parent else None,
        name=span.name,
        kind=str(attributes.pop(keys.KIND, "UNKNOWN")).upper(),
        start=datetime.fromtimestamp((span.start_time or 0) / 1e9, UTC),
        end=datetime.fromtimestamp((span.end_time or 0) / 1e9, UTC),
        attributes=attributes,
        error=None if span.status.is_ok else span.status.description or "The span failed.",
    )
