"""A finished span, however it was stored."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from finrag_evals.spans import attributes as keys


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


def parse_json(value: Any) -> Any:
    """The object or list that a text encodes; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value
