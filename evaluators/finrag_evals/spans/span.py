"""A finished span, however it was stored."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from finrag_evals.span_values import parse_json as parse_json
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.messages import Message


@dataclass(frozen=True, slots=True, eq=False)
class Span:
    """`attributes` are flat, with dotted keys. `kind` is an OpenInference kind, or UNKNOWN. It equals only itself."""

    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    kind: str
    start: datetime
    end: datetime
    attributes: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None
    events: tuple[tuple[str, Mapping[str, Any]], ...] = ()
    """Each event's name and attributes. Older GenAI conventions keep the messages there."""
    messages: tuple[Message, ...] = ()
    """What it was given and, in `replies`, what it said. `normalised` fills both in, from any convention."""
    replies: tuple[Message, ...] = ()

    @property
    def input(self) -> str:
        return self.text(keys.INPUT)

    @property
    def output(self) -> str:
        return self.text(keys.OUTPUT)

    def text(self, key: str) -> str:
        value = self.attributes.get(key)
        if value is None or isinstance(value, str):
            return value or ""
        return json.dumps(value, default=str)

    def items(self, prefix: str) -> dict[int, dict[str, Any]]:
        """A list that was flattened to `prefix.0.key`, by position. Positions that were dropped are missing."""
        return numbered(self.attributes, prefix)

    def documents(self) -> dict[int, dict[str, Any]]:
        """The attributes of each document that a retriever found or a reranker kept."""
        return self.items(keys.RERANKED if self.kind == "RERANKER" else keys.DOCUMENTS)


def by_trace(spans: Iterable[Span]) -> dict[str, list[Span]]:
    traces = defaultdict(list)
    for span in spans:
        traces[span.trace_id].append(span)
    return dict(traces)


def root_of(spans: Sequence[Span]) -> Span:
    """The span without a parent or, if that is missing, the first whose parent is."""
    present = {span.span_id for span in spans}
    return min(spans, key=lambda span: (span.parent_id is not None, span.parent_id in present, span.start))


def numbered(attributes: Mapping[str, Any], prefix: str) -> dict[int, dict[str, Any]]:
    items: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in under(attributes, prefix).items():
        position, _, rest = key.partition(".")
        if position.isdecimal():
            items[int(position)][rest] = value
    return dict(sorted(items.items()))


def under(attributes: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """The attributes below a dotted prefix, without it."""
    prefix += "."
    return {key.removeprefix(prefix): value for key, value in attributes.items() if key.startswith(prefix)}


def mapping_at(attributes: Mapping[str, Any], key: str) -> dict[str, Any]:
    """An object that is sent as JSON text, and that Phoenix hands back expanded into keys."""
    whole = parse_json(attributes.get(key))
    return (whole if isinstance(whole, dict) else {}) | under(attributes, key)


def nested_at(attributes: Mapping[str, Any], key: str) -> Any:
    """The value under a key or, if it was flattened into dotted keys, those put together again."""
    return attributes[key] if key in attributes else _nested(under(attributes, key)) or None


def _nested(flat: Mapping[str, Any]) -> Any:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in flat.items():
        head, _, rest = key.partition(".")
        groups[head][rest] = value
    fields = {head: group[""] if "" in group else _nested(group) for head, group in groups.items()}
    return [fields[at] for at in sorted(fields, key=int)] if all(map(str.isdecimal, fields)) else fields
