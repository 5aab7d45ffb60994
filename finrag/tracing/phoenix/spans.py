"""Reads the spans of a project.

Phoenix's client cannot sort spans or resume from a cursor, and it gathers a whole listing in memory.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from finrag.batches import batches
from finrag.errors import ServiceError
from finrag.tracing.phoenix.connection import RejectedError
from finrag.tracing.phoenix.project import NoProjectError, Project
from finrag.tracing.span_rows import span_from_row
from finrag_evals.spans import Span, by_trace

PAGE_SPANS = 500
IDS_PER_REQUEST = 100
STORE_PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.2
QUIET_SECONDS = 1.0

_FILTERED = """query ($name: String!, $count: Int!, $condition: String!, $period: TimeRange, $after: String) {
  project: getProjectByName(name: $name) {
    spans(first: $count, filterCondition: $condition, timeRange: $period, after: $after) {
      edges { node { context { traceId spanId } } }
      pageInfo { hasNextPage endCursor }
    }
  }
}"""


@dataclass(frozen=True, slots=True)
class Position:
    """A place in the order in which Phoenix stored spans. Start times will not do: a late span keeps its old one."""

    cursor: str
    span_id: str


class Spans:
    def __init__(self, project: Project) -> None:
        self._project = project

    def pages(
        self, after: Position | None = None, since: datetime | None = None
    ) -> Iterator[tuple[list[Span], Position]]:
        """Spans in the order they were stored, a page at a time, each page with the position of its end."""
        self._project.connection.require_ordered_spans()
        for rows in self._pages(after.cursor if after else None, start_time=since.isoformat() if since else None):
            if spans := [span_from_row(row) for row in rows if not after or row["id"] != after.cursor]:
                yield spans, Position(rows[-1]["id"], spans[-1].span_id)

    def holds(self, position: Position) -> bool:
        """Whether a position still means what it did: Phoenix reuses the numbers of deleted spans."""
        return any(row["id"] == position.cursor for row in self._rows(span_id=[position.span_id]))

    def of_traces(self, trace_ids: Iterable[str]) -> dict[str, list[Span]]:
        """Every stored span of these traces. A trace that is not in the project is left out."""
        rows = (row for batch in batches(trace_ids, IDS_PER_REQUEST) for row in self._rows(trace_id=batch))
        return by_trace(map(span_from_row, rows))

    def trace_ids(self, since: datetime | None = None, until: datetime | None = None) -> Iterator[str]:
        """The traces that started in a period, oldest first."""
        period = {"start_time": since and since.isoformat(), "end_time": until and until.isoformat()}
        for rows in self._project.pages("traces", None, sort="start_time", order="asc", limit=PAGE_SPANS, **period):
            yield from (row["trace_id"] for row in rows)

    def annotated(self, names: Iterable[str], since: datetime | None = None) -> Iterator[tuple[str, str]]:
        """The trace id and span id of each span that has a label under one of these names, or whose trace has."""
        on_spans = " or ".join(f"annotations[{name!r}].label is not None" for name in names)
        on_traces = on_spans.replace("annotations[", "trace_annotations[")
        try:
            yield from self._filtered(f"{on_spans} or (parent_id is None and ({on_traces}))", since)
        except RejectedError:  # A server's filter may not know the annotations of traces.
            yield from self._filtered(on_spans, since)

    def with_ids(self, span_ids: Iterable[str]) -> Iterator[Span]:
        """Those of these spans that the project has."""
        return (span_from_row(row) for batch in batches(span_ids, IDS_PER_REQUEST) for row in self._rows(span_id=batch))

    def wait_for(self, span_ids: Collection[str], patience: float = STORE_PATIENCE_SECONDS) -> None:
        """Wait until Phoenix has stored spans that it accepted, for as long as more of them keep turning up."""
        self._wait(set(span_ids), "span_id", patience)

    def once_stored(self, trace_ids: Collection[str]) -> dict[str, list[Span]]:
        """Traces that were just sent, once each has its root and none grows any more. A root can be stored first."""
        self._wait(set(trace_ids), "trace_id", STORE_PATIENCE_SECONDS, parent_id="null")
        count = 0
        while True:
            traces = self.of_traces(trace_ids)
            count, before = sum(map(len, traces.values())), count
            if count == before:
                return traces
            time.sleep(QUIET_SECONDS)

    def _filtered(self, condition: str, since: datetime | None) -> Iterator[tuple[str, str]]:
        given = {"name": self._project.name, "count": PAGE_SPANS, "period": since and {"start": since.isoformat()}}
        after = None
        while project := self._project.connection.graphql(_FILTERED, condition=condition, after=after, **given)[
            "project"
        ]:
            found = project["spans"]
            yield from (
                (edge["node"]["context"]["traceId"], edge["node"]["context"]["spanId"]) for edge in found["edges"]
            )
            if not found["pageInfo"]["hasNextPage"]:
                return
            after = found["pageInfo"]["endCursor"]

    def _wait(self, missing: set[str], field: str, patience: float, **filters: Any) -> None:
        deadline = time.monotonic() + patience
        while True:
            with suppress(NoProjectError):
                for batch in batches(list(missing), IDS_PER_REQUEST):
                    if found := {row["context"][field] for row in self._rows(**{field: batch}, **filters)}:
                        missing -= found
                        deadline = time.monotonic() + patience
            if not missing:
                return
            if time.monotonic() >= deadline:
                what = f"{field.removesuffix('_id')} {min(missing)}"
                raise ServiceError(f"Phoenix has not stored {what} in project {self._project.name!r}. Try again later.")
            time.sleep(POLL_SECONDS)

    def _rows(self, **filters: Any) -> Iterator[dict[str, Any]]:
        for rows in self._pages(None, **filters):
            yield from rows

    def _pages(self, cursor: str | None, **filters: Any) -> Iterator[list[dict[str, Any]]]:
        return self._project.pages("spans", cursor, sort="id", order="asc", limit=PAGE_SPANS, **filters)
