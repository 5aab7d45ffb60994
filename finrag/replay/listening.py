"""Collects the OpenTelemetry spans that a Python target makes while it answers a case.

OpenTelemetry keeps no list of tracer providers, and an app may hand its own to an instrumentor, even during its first
call. So the SDK's span processors are wrapped, once, and the wrappers act only on the traces that are listened to.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any

from opentelemetry.sdk.trace import ConcurrentMultiSpanProcessor, ReadableSpan, SynchronousMultiSpanProcessor
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor

_OTLP = "opentelemetry.exporter.otlp"

_OnEnd = Callable[[Any, ReadableSpan], None]
_heard: dict[int, list[ReadableSpan]] = {}
_wrapping = threading.Lock()


@contextmanager
def listening(trace_id: str) -> Iterator[list[ReadableSpan]]:
    """Yield a list that receives each span of this trace as it ends, whichever provider made it.

    The app's OTLP exporters do not get these spans: the caller sends them, so that the replay's project, privacy mode
    and `trace` hold for them, and an absent collector costs no time. The app's other processors get them as usual.
    """
    with _wrapping:
        _wrap_processors()
    key = int(trace_id, 16)
    spans: list[ReadableSpan] = []
    _heard[key] = spans
    try:
        yield spans
    finally:
        _heard.pop(key, None)


@cache
def _wrap_processors() -> None:
    wrappers: dict[Any, Callable[[_OnEnd], _OnEnd]] = {
        SynchronousMultiSpanProcessor: _collecting,
        ConcurrentMultiSpanProcessor: _collecting,
        SimpleSpanProcessor: _holding_back,
        BatchSpanProcessor: _holding_back,
    }
    for processor, wrap in wrappers.items():
        processor.on_end = wrap(processor.on_end)


def _collecting(on_end: _OnEnd) -> _OnEnd:
    @wraps(on_end)
    def wrapper(self: Any, span: ReadableSpan) -> None:
        # The app's processors come first, since some of them translate a span's attributes.
        on_end(self, span)
        if (spans := _listener(span)) is not None and span not in spans:
            spans.append(span)

    return wrapper


def _holding_back(on_end: _OnEnd) -> _OnEnd:
    @wraps(on_end)
    def wrapper(self: Any, span: ReadableSpan) -> None:
        if _listener(span) is None or not _is_otlp(getattr(self, "span_exporter", None)):
            on_end(self, span)

    return wrapper


def _listener(span: ReadableSpan) -> list[ReadableSpan] | None:
    return _heard.get(span.context.trace_id) if span.context else None


def _is_otlp(exporter: object) -> bool:
    return any(base.__module__.startswith(_OTLP) for base in type(exporter).__mro__)
