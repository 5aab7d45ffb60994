"""finrag's own tracer, which keeps each trace in memory and sends it to Phoenix."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

from openinference.instrumentation import TraceConfig, TracerProvider, get_attributes_from_context
from openinference.semconv.resource import ResourceAttributes
from openinference.semconv.trace import SpanAttributes
from opentelemetry import context, trace
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, SpanProcessor
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from finrag import variables
from finrag.settings import Settings
from finrag.tracing.forwarding import in_resource
from finrag.tracing.hiding import SUPPRESSED, WITHHELD, Secrecy
from finrag.tracing.open_span import OpenSpan, storable
from finrag.tracing.sender import Sender
from finrag_evals.spans import Span
from finrag_evals.spans.attributes import GEN_AI

KEPT_SPANS = 2000
"""How many finished spans wait in memory for `take`. The oldest traces make way."""


class Tracing:
    """Opens spans. They nest under the caller's active span, but the global provider is never touched.

    They carry what OpenInference's `using_attributes` and its kin set. Its hiding options and `suppress_tracing`
    decide what Phoenix is sent, and leave the spans in memory whole.

    Nothing here waits for Phoenix but `flush` and `close`, and those only while it makes progress.
    """

    def __init__(self, settings: Settings) -> None:
        self._sender = Sender(settings) if settings.trace else None
        self._recorder = _Recorder(self._sender)
        self._secrecy = Secrecy.of(settings)
        provider = TracerProvider(
            config=_HidingNothing(enable_genai_semconv=False, genai_semconv_only=False),
            sampler=ALWAYS_ON,
            resource=_resource(settings.project),
            shutdown_on_exit=False,
            # The OTEL_* limits would cut the documents and prompts that the evaluators read.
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
        with trace.use_span(self._start(name), True, record_exception=False, set_status_on_exception=False) as raw:
            span = OpenSpan(raw)
            span.set(SpanAttributes.OPENINFERENCE_SPAN_KIND, kind.upper())
            span.update(dict(get_attributes_from_context()))  # Again, without what Phoenix cannot store.
            span.input(input)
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
        """Send a finished span of another provider to Phoenix as one of ours: to our project, and with our hiding."""
        if self._sender and not (secrecy := self._secrecy.here()).suppressed:
            self._sender.send(secrecy.for_phoenix(in_resource(span, self._resource), outermost=False))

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

    def _start(self, name: str) -> trace.Span:
        """The library makes no span under `suppress_tracing`, but the evaluators need one."""
        secrecy = self._secrecy.here()
        token = context.attach(context.set_value(SUPPRESSED, False))
        try:
            span: trace.Span = self._tracer.start_span(name)
        finally:
            context.detach(token)
        self._recorder.expect(span, secrecy)
        return span


def context_for_threads() -> Callable[[], object]:
    """A thread's initializer that gives it the caller's session, hiding options and suppression, but not its span."""
    return partial(context.attach, trace.set_span_in_context(trace.INVALID_SPAN))


class _HidingNothing(TraceConfig):
    """The library hides text as it is set. Ours is hidden as it is sent, so that it can be judged first."""

    def mask(self, key: str, value: Any, *, externalize: bool = True) -> Any:
        return value


def _resource(project: str) -> Resource:
    """`Resource.create` would not read `.env`."""
    given = variables.everywhere()
    attributes = {SERVICE_NAME: "finrag"} | variables.pairs(given.get("otel_resource_attributes", ""))
    service = given.get("otel_service_name", attributes[SERVICE_NAME])
    return Resource(attributes | {SERVICE_NAME: service, ResourceAttributes.PROJECT_NAME: project})


class _Recorder(SpanProcessor):
    def __init__(self, sender: Sender | None) -> None:
        self._sender = sender
        self._open: dict[int, tuple[Secrecy, bool]] = {}
        self._spans: dict[str, Span] = {}
        self._lock = threading.Lock()

    def expect(self, span: trace.Span, secrecy: Secrecy) -> None:
        """Note what held when a span began, which decides how it is sent."""
        outermost = trace.get_current_span().get_span_context().span_id not in self._open
        self._open[span.get_span_context().span_id] = secrecy, outermost

    def on_end(self, span: ReadableSpan) -> None:
        finished = as_span(span)
        secrecy, outermost = self._open.pop(span.context.span_id)
        if secrecy.withheld:
            finished = replace(finished, attributes={**finished.attributes, WITHHELD: secrecy.withheld})
        with self._lock:
            self._spans[finished.span_id] = finished
            if len(self._spans) > KEPT_SPANS:
                oldest = next(iter(self._spans.values()))
                self._remove(oldest.trace_id, oldest.span_id if oldest.trace_id == finished.trace_id else None)
        if self._sender and not secrecy.suppressed:
            self._sender.send(secrecy.for_phoenix(span, outermost=outermost))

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
        kind=str(attributes.pop(SpanAttributes.OPENINFERENCE_SPAN_KIND, "UNKNOWN")).upper(),
        start=datetime.fromtimestamp((span.start_time or 0) / 1e9, UTC),
        end=datetime.fromtimestamp((span.end_time or 0) / 1e9, UTC),
        attributes=attributes,
        error=None if span.status.is_ok else span.status.description or "The span failed.",
        events=tuple((one.name, dict(one.attributes or {})) for one in span.events if one.name.startswith(GEN_AI)),
    )
