"""Signs that a trace has lost text. A figure that is missing from such a trace may well have been there."""

import re
from collections.abc import Sequence

from finrag_evals.spans import attributes as keys
from finrag_evals.spans.span import Span

_ATTRIBUTE_LIMIT = 128
"""OpenTelemetry's default. Beyond it, a span loses its oldest attributes or, in later releases, its newest."""
_EXPANDED = re.compile(r"(?:(?<=metadata)|(?<=prompt_template\.variables))\..*")
"""Phoenix hands these JSON attributes back as many."""
_SHORTEST_LENGTH_LIMIT = 200


def damage(spans: Sequence[Span], answer: str) -> str | None:
    """Why these spans cannot be judged, if they cannot."""
    if answer == keys.REDACTED or any(map(_hides_sources, spans)):
        return "The trace's text is hidden, so its figures cannot be checked."
    uncapped = any(keys.REFUSED in span.attributes for span in spans)
    if not uncapped and any(map(_has_gaps, spans)):
        return "A span lost some of its documents or messages; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the app."
    if limit := _length_limit(spans):
        return f"The prompt was cut off at {limit:,} characters; raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the app."
    return None


def _hides_sources(span: Span) -> bool:
    contents = (document.get("document.content") for document in span.documents().values())
    return keys.REDACTED in (span.attributes.get(keys.PASSAGES), *contents)


def _has_gaps(span: Span) -> bool:
    """Phoenix numbers what is left of a list from 0 again, so a span that is exactly full counts as well."""
    documents, messages = span.documents(), span.items(keys.MESSAGES)
    if not documents and not messages:
        return False
    if any(list(items) != list(range(len(items))) for items in (documents, messages)):
        return True
    if len({"document.content" in document for document in documents.values()}) > 1:
        return True
    # One more for the span's kind, unless that was lost too.
    return len({_EXPANDED.sub("", key) for key in span.attributes}) in (_ATTRIBUTE_LIMIT - 1, _ATTRIBUTE_LIMIT)


def _length_limit(spans: Sequence[Span]) -> int | None:
    """A limit shows as a round length that no text exceeds, and that a prompt shares with another text."""
    texts = [
        (key, text)
        for span in spans
        for key, value in span.attributes.items()
        for text in (value if isinstance(value, list | tuple) else [value])
        if isinstance(text, str)
    ]
    longest = max((len(text) for _, text in texts), default=0)
    if longest < _SHORTEST_LENGTH_LIMIT or (longest % 100 and longest % 128):
        return None
    cut = {text: key for key, text in texts if len(text) == longest}
    in_prompt = any(
        key.startswith((keys.MESSAGES, keys.PROMPTS, "gen_ai.input", "gen_ai.prompt")) for key in cut.values()
    )
    return longest if in_prompt and len(set(cut.values())) > 1 else None
