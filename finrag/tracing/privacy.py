"""Privacy mode. It lists what may leave the process, so that a new attribute is private until it is added here."""

import json
import re
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import Status

from finrag_evals.spans import attributes as keys
from finrag_evals.spans.span import parse_json

PUBLIC_METADATA = ("document", "page_index", "issuer", "form", "fiscal_year", "item", "topic", "statement", "kind")
"""What says where a passage is from. A section's title is the filing's own text, so it is not here."""
_PUBLIC_TEXT = {keys.KIND, keys.MODEL, keys.STEP_MODEL, keys.CITATIONS, f"{keys.ROUTING}.documents", "llm.provider"}
_PUBLIC_NUMBER = re.compile(r"llm\.token_count\..*|.*\.document\.score")


def redact_span(span: ReadableSpan) -> ReadableSpan:
    """The span's shape, timing and sources, without any question, passage, answer or error message."""
    exception = next((event.attributes for event in span.events if event.name == "exception"), None) or {}
    reason = None if span.status.is_ok else str(exception.get("exception.type", keys.REDACTED))
    return ReadableSpan(
        name=span.name,
        context=span.context,
        parent=span.parent,
        resource=span.resource,
        attributes={key: _redact(key, value) for key, value in (span.attributes or {}).items()},
        status=Status(span.status.status_code, reason),
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )


def _redact(key: str, value: Any) -> Any:
    if key in _PUBLIC_TEXT or key.endswith(".document.id") or isinstance(value, bool):
        return value
    if isinstance(value, int | float) and _PUBLIC_NUMBER.fullmatch(key):
        return value
    if key.endswith(".document.metadata") and isinstance(metadata := parse_json(value), dict):
        return json.dumps({name: metadata[name] for name in PUBLIC_METADATA if name in metadata})
    return keys.REDACTED
