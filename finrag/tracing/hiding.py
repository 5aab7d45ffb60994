"""What is kept from Phoenix, by privacy mode, by OpenInference's hiding options and by `suppress_tracing`.

Redaction lists what may leave the process, so that a new attribute is private until it is added here.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from openinference.instrumentation import REDACTED_VALUE, TraceConfig, get_current_trace_config
from openinference.semconv.trace import DocumentAttributes, SpanAttributes
from opentelemetry import context
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import Status

from finrag import variables
from finrag.settings import Settings
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.span import parse_json

SUPPRESSED = context._SUPPRESS_INSTRUMENTATION_KEY
"""What `suppress_tracing` sets in the context. OpenTelemetry has no public name for it."""
WITHHELD = "finrag.withheld"
"""Only on spans in memory: "text" if Phoenix got the span redacted, and "span" if it did not get it at all."""

PUBLIC_METADATA = ("document", "page_index", "issuer", "form", "fiscal_year", "item", "topic", "statement", "kind")
"""What says where a passage is from. A section's title is the filing's own text, so it is not here."""
_PUBLIC_TEXT = {
    SpanAttributes.OPENINFERENCE_SPAN_KIND,
    SpanAttributes.INPUT_MIME_TYPE,
    SpanAttributes.OUTPUT_MIME_TYPE,
    SpanAttributes.LLM_MODEL_NAME,
    SpanAttributes.LLM_PROVIDER,
    SpanAttributes.SESSION_ID,
    keys.STEP_MODEL,
    keys.CITATIONS,
    f"{keys.ROUTING}.documents",
}
_PUBLIC_NUMBER = re.compile(r"llm\.token_count\..*|.*\.document\.score")
_CALLERS_LABELS = (SpanAttributes.USER_ID, SpanAttributes.METADATA, SpanAttributes.TAG_TAGS)

# A prompt holds the question and the passages, and an answer restates the one and quotes the other. So only the
# question can be shown while other text is hidden.
_HIDING_ALL_TEXT = ("hide_inputs", "hide_input_messages", "hide_input_text", "hide_prompts")
_HIDING_ALL_BUT_THE_QUESTION = (
    "hide_outputs",
    "hide_output_messages",
    "hide_output_text",
    "hide_choices",
    "hide_retrieval_documents",
)


@dataclass(frozen=True, slots=True)
class Secrecy:
    """How much Phoenix may be told."""

    private: bool
    config: TraceConfig
    suppressed: bool = False

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """By the settings and the OPENINFERENCE_HIDE_* variables. The library alone would read only "true"."""
        given = variables.everywhere()
        hidden: dict[str, Any] = {
            field.name: True
            for field in fields(TraceConfig)
            if field.name.startswith("hide_")
            and given.get(f"openinference_{field.name}", "").strip().lower() in ("true", "1", "yes", "on")
        }
        return cls(settings.privacy, TraceConfig(**hidden))

    def here(self) -> Self:
        """With what the caller's `using_trace_config` and `suppress_tracing` add."""
        return type(self)(self.private, get_current_trace_config(self.config), bool(context.get_value(SUPPRESSED)))

    @property
    def withheld(self) -> Literal["span", "text"] | None:
        """What Phoenix does not get: any span, the text in spans, or None if it gets both."""
        if self.suppressed:
            return "span"
        return "text" if self.private or self._any(*_HIDING_ALL_TEXT, *_HIDING_ALL_BUT_THE_QUESTION) else None

    def for_phoenix(self, span: ReadableSpan, *, outermost: bool) -> ReadableSpan:
        """The span as it may be sent. Only the outermost span's input is sure to be the question and no more."""
        attributes, status, events = dict(span.attributes or {}), span.status, span.events
        if self.withheld:
            shown = self._shown(outermost)
            attributes = {key: value if key in shown else _redacted(key, value) for key, value in attributes.items()}
            status, events = _without_message(span), ()
        masked = {key: self.config.mask(key, value) for key, value in attributes.items()}
        return ReadableSpan(
            name=span.name,
            context=span.context,
            parent=span.parent,
            resource=span.resource,
            attributes={key: value for key, value in masked.items() if value is not None},
            events=events,
            status=status,
            start_time=span.start_time,
            end_time=span.end_time,
            instrumentation_scope=span.instrumentation_scope,
        )

    def _shown(self, outermost: bool) -> Collection[str]:
        """The attributes that stay, beyond those that privacy mode keeps."""
        if self.private:
            return ()
        if outermost and not self._any(*_HIDING_ALL_TEXT):
            return (*_CALLERS_LABELS, SpanAttributes.INPUT_VALUE)
        return _CALLERS_LABELS

    def _any(self, *options: str) -> bool:
        return any(getattr(self.config, option) for option in options)


def _without_message(span: ReadableSpan) -> Status:
    exception = next((event.attributes for event in span.events if event.name == "exception"), None) or {}
    reason = None if span.status.is_ok else str(exception.get("exception.type", REDACTED_VALUE))
    return Status(span.status.status_code, reason)


def _redacted(key: str, value: Any) -> Any:
    """Keep what tells a span's shape and sources, and no question, passage or answer."""
    if key in _PUBLIC_TEXT or key.endswith(f".{DocumentAttributes.DOCUMENT_ID}") or isinstance(value, bool):
        return value
    if isinstance(value, int | float) and _PUBLIC_NUMBER.fullmatch(key):
        return value
    if key.endswith(f".{DocumentAttributes.DOCUMENT_METADATA}") and isinstance(metadata := parse_json(value), dict):
        return json.dumps({name: metadata[name] for name in PUBLIC_METADATA if name in metadata})
    return REDACTED_VALUE
