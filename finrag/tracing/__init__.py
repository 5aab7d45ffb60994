"""Emitting OpenInference spans. `finrag.tracing.phoenix` is the one place that talks to Phoenix."""

from finrag.tracing.open_span import OpenSpan
from finrag.tracing.tracer import Tracing

__all__ = ["OpenSpan", "Tracing"]
