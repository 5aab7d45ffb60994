"""Spans that were exported to a file: by Phoenix's API or data frames, or by OpenTelemetry, as JSON or CSV."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from finrag.errors import InputError
from finrag.files.csv import CsvError, nested_value, read_rows
from finrag.files.entries import Entry, Unreadable, json_entries, surplus_cells
from finrag.files.text import read_text
from finrag.tracing.span_rows import span_from_row
from finrag_evals.spans import Span

_FIELDS = ("context", "name", "span_kind", "parent_id", "start_time", "end_time", "attributes")
_NESTED_COLUMN = re.compile(
    r"context|events|attributes|attributes\..*(?:documents|messages|prompts|variables|metadata|finrag|gen_ai)"
)
_HEX = re.compile(r"(?:[0-9a-fA-F]{16}){1,2}")


def read_span_file(path: Path) -> list[Span]:
    """Every span once. A row that cannot be read stops it, since a trace without it would be misjudged."""
    text = read_text(path)
    is_json = path.suffix.lower().startswith((".json", ".ndjson")) or text.lstrip().startswith(("[", "{"))
    spans: dict[str, Span] = {}
    for line, entry in json_entries(text, _FIELDS) if is_json else _csv_entries(text):
        try:
            for span in map(span_from_row, _rows(entry)):
                spans.setdefault(span.span_id, span)
        except (ValueError, TypeError, AttributeError, KeyError, OverflowError) as error:
            raise InputError(f"{path}, line {line}: not a span: {error}.") from error
    if not spans:
        raise InputError(f"{path} holds no spans.")
    return list(spans.values())


def _rows(entry: Any) -> Iterator[Mapping[str, Any]]:
    if not isinstance(entry, dict):
        raise ValueError(entry.problem if isinstance(entry, Unreadable) else "it must be an object")
    if "resourceSpans" in entry:
        scopes = (scope for resource in entry["resourceSpans"] for scope in resource.get("scopeSpans", ()))
        yield from (_otlp_row(span) for scope in scopes for span in scope.get("spans", ()))
    else:
        yield from entry["data"] if isinstance(entry.get("data"), list) else [entry]


def _otlp_row(span: Mapping[str, Any]) -> dict[str, Any]:
    status = span.get("status") or {}
    return {
        "trace_id": _otlp_id(span["traceId"]),
        "span_id": _otlp_id(span["spanId"]),
        "parent_id": _otlp_id(span.get("parentSpanId") or ""),
        "name": span.get("name"),
        "start_time": span["startTimeUnixNano"],
        "end_time": span.get("endTimeUnixNano"),
        "status_code": status.get("code"),
        "status_message": status.get("message"),
        "attributes": _otlp_fields(span.get("attributes", ())),
        "events": [
            event | {"attributes": _otlp_fields(event.get("attributes", ()))} for event in span.get("events", ())
        ],
    }


def _otlp_fields(pairs: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {pair["key"]: _otlp_value(pair["value"]) for pair in pairs}


def _otlp_id(text: str) -> str:
    """OTLP's JSON has ids in hex, but protobuf's own JSON has them in base64."""
    return text if _HEX.fullmatch(text) else base64.b64decode(text).hex()


def _otlp_value(typed: Mapping[str, Any]) -> Any:
    if "arrayValue" in typed:
        return [_otlp_value(item) for item in typed["arrayValue"].get("values", ())]
    if "kvlistValue" in typed:
        return _otlp_fields(typed["kvlistValue"].get("values", ()))
    return int(typed["intValue"]) if "intValue" in typed else next(iter(typed.values()), None)


def _csv_entries(text: str) -> Iterator[Entry]:
    try:
        rows = read_rows(text, _FIELDS)
        header = [name.strip().lower() for name in next(rows, (1, []))[1]]
        for line, cells in rows:
            if [cell.strip().lower() for cell in cells] != header:
                yield line, _csv_row(header, cells)
    except CsvError as error:
        yield error.line, Unreadable(f"not valid CSV ({error})")


def _csv_row(header: list[str], cells: list[str]) -> dict[str, Any] | Unreadable:
    if fault := surplus_cells(header, cells):
        return fault
    row: dict[str, Any] = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
    for name in filter(_NESTED_COLUMN.fullmatch, row):
        if row[name].startswith(("[", "{")):
            row[name] = nested_value(row[name])
            if row[name] is None:
                return Unreadable(f"the cell under {name} is cut off or garbled; export as JSON Lines")
    return row
