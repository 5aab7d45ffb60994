"""Spans from JSON objects, as Phoenix's API, its data frames and OpenTelemetry's exporters write them."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from finrag_evals.spans import Span
from finrag_evals.spans import attributes as keys

_FAILED = ("ERROR", "STATUS_CODE_ERROR", 2)
_EARLIEST_SECONDS = 10**11
"""A larger timestamp counts thousandths, millionths or billionths of a second."""


def span_from_row(row: Mapping[str, Any]) -> Span:
    """Raises ValueError if the row has no ids or times."""
    fields = dict(flattened({name: value for name, value in row.items() if name not in ("events", "attributes")}))
    attributes = dict(flattened(row.get("attributes") or {}))
    attributes |= {
        name.removeprefix("attributes."): value for name, value in fields.items() if name.startswith("attributes.")
    }

    def field(*names: str) -> Any:
        return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)

    trace_id, span_id = _id(field("context.trace_id", "trace_id")), _id(field("context.span_id", "span_id"))
    if not trace_id or not span_id or field("start_time") is None:
        raise ValueError("a span needs context.trace_id, context.span_id and start_time")
    failed = field("status_code", "status.status_code") in _FAILED
    return Span(
        trace_id=trace_id,
        span_id=span_id,
        parent_id=_id(field("parent_id")),
        name=str(field("name") or ""),
        kind=str(attributes.pop(keys.KIND, None) or field("span_kind") or "UNKNOWN").upper(),
        start=_time(field("start_time")),
        end=_time(field("end_time", "start_time")),
        attributes=attributes,
        error=str(field("status_message", "status.description") or "The span failed.") if failed else None,
        events=tuple(_events(row.get("events"))),
    )


def _events(listed: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for event in listed if isinstance(listed, list) else ():
        if isinstance(event, dict) and str(event.get("name")).startswith(keys.GEN_AI):
            yield event["name"], dict(flattened(event.get("attributes") or {}))


def flattened(fields: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects, and lists of objects, as dotted keys."""
    for name, value in fields.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            value = dict(enumerate(value))
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", value


def _id(value: Any) -> str | None:
    return None if value is None else str(value).strip().removeprefix("0x")


def _time(value: Any) -> datetime:
    if isinstance(value, str) and not value.isdecimal():
        time = datetime.fromisoformat(value.strip())
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    seconds = float(value)
    for _ in range(3):
        seconds /= 1000 if seconds > _EARLIEST_SECONDS else 1
    return datetime.fromtimestamp(seconds, UTC)
