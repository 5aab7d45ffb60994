"""Gathers a project's new spans into whole traces, reading most spans only once."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from finrag.monitor.checkpoint import Checkpoint, Entry, Scope
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.project import batches
from finrag_evals.spans import Span, by_trace, root_of

TRACES_AT_ONCE = 25


@dataclass(frozen=True, slots=True)
class Trace:
    """`wait` says that more spans may still come. `spans` is empty if Phoenix no longer has the trace."""

    entry: Entry
    spans: tuple[Span, ...]
    wait: bool = True


class Reader:
    def __init__(self, phoenix: Phoenix, checkpoint: Checkpoint, scope: Scope) -> None:
        self._phoenix = phoenix
        self._checkpoint = checkpoint
        self._scope = scope

    def new_traces(self) -> Iterator[Trace]:
        """Each trace that has spans past the checkpoint, once a whole page has gone by without more of them.

        A trace with earlier spans that are not at hand stays open in the checkpoint, and `open_traces` fetches it.
        """
        held: dict[str, Trace] = {}
        for spans, position in self._phoenix.spans.pages(self._checkpoint.position, self._checkpoint.since):
            page, earlier, held = by_trace(spans), held, {}
            for entry in self._in_scope(self._checkpoint.note(page, position)):
                before = earlier.pop(entry.trace_id, None)
                if before or entry.revision == 1:
                    held[entry.trace_id] = Trace(entry, (*(before.spans if before else ()), *page[entry.trace_id]))
            yield from self._rooted(earlier.values())
        yield from self._rooted(held.values())

    def open_traces(self) -> Iterator[Trace]:
        """The traces that the checkpoint has open, each fetched whole."""
        for entries in batches(self._checkpoint.open_entries(self._scope), TRACES_AT_ONCE):
            stored = self._phoenix.spans.of_traces(entry.trace_id for entry in entries)
            for entry in entries:
                yield self._timed(Trace(entry, tuple(stored.get(entry.trace_id, ()))))

    def _in_scope(self, entries: Iterable[Entry]) -> list[Entry]:
        recent = [entry for entry in entries if entry.started >= self._scope.start]
        self._checkpoint.pass_over(entry for entry in recent if not self._scope.samples(entry.trace_id))
        return [entry for entry in recent if self._scope.samples(entry.trace_id)]

    def _rooted(self, traces: Iterable[Trace]) -> Iterator[Trace]:
        """A root may be missing only because it began before `since`, so such a trace is left to be fetched."""
        return (self._timed(trace) for trace in traces if root_of(trace.spans).parent_id is None)

    def _timed(self, trace: Trace) -> Trace:
        return replace(trace, wait=time.time() - trace.entry.touched < self._scope.settle.total_seconds())
