"""Gathers a project's new spans into whole traces, reading most spans only once."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from finrag.batches import batches
from finrag.monitor.checkpoint import Checkpoint, CheckpointEntry, Scope
from finrag.monitor.workers import TRACES_AT_ONCE, Trace
from finrag.tracing.phoenix import Phoenix
from finrag_evals.spans import Span, by_trace, root_of

QUIET_PAGES = 3
"""Phoenix stores the requests of a burst interleaved, so a root can come hundreds of spans before its children."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NotedTrace(Trace):
    entry: CheckpointEntry


class TraceReader:
    def __init__(self, phoenix: Phoenix, checkpoint: Checkpoint, scope: Scope) -> None:
        self._phoenix = phoenix
        self._checkpoint = checkpoint
        self._scope = scope

    def new_traces(self) -> Iterator[NotedTrace]:
        """Each trace that has spans past the checkpoint, once `QUIET_PAGES` have gone by without more of them.

        A trace with earlier spans that are not at hand stays open in the checkpoint, and `open_traces` fetches it.
        """
        held: dict[str, NotedTrace] = {}
        last_page: dict[str, int] = {}
        pages = self._phoenix.spans.pages(self._checkpoint.position, self._checkpoint.since)
        for number, (spans, position) in enumerate(pages):
            page = by_trace(spans)
            for entry in self._in_scope(self._checkpoint.note(page, position)):
                before = held.get(entry.trace_id)
                if before or entry.revision == 1:
                    held[entry.trace_id] = self._trace(
                        entry, (*(before.spans if before else ()), *page[entry.trace_id])
                    )
                    last_page[entry.trace_id] = number
            for trace_id in [trace_id for trace_id, last in last_page.items() if number - last >= QUIET_PAGES]:
                del last_page[trace_id]
                yield from _rooted([held.pop(trace_id)])
        yield from _rooted(held.values())

    def open_traces(self) -> Iterator[NotedTrace]:
        """The traces that the checkpoint has open, each fetched whole."""
        for entries in batches(self._checkpoint.open_entries(self._scope), TRACES_AT_ONCE):
            stored = self._phoenix.spans.of_traces(entry.trace_id for entry in entries)
            for entry in entries:
                yield self._trace(entry, stored.get(entry.trace_id, ()))

    def _in_scope(self, entries: Iterable[CheckpointEntry]) -> list[CheckpointEntry]:
        recent = [entry for entry in entries if entry.started >= self._scope.start]
        self._checkpoint.pass_over(entry for entry in recent if not self._scope.samples(entry.trace_id))
        return [entry for entry in recent if self._scope.samples(entry.trace_id)]

    def _trace(self, entry: CheckpointEntry, spans: Iterable[Span]) -> NotedTrace:
        fresh = time.time() - entry.touched < self._scope.settle.total_seconds()
        return NotedTrace(entry.trace_id, tuple(spans), wait=fresh, entry=entry)


def _rooted(traces: Iterable[NotedTrace]) -> Iterator[NotedTrace]:
    """A root may be missing only because it began before `since`, so such a trace is left to be fetched."""
    return (trace for trace in traces if root_of(trace.spans).parent_id is None)
