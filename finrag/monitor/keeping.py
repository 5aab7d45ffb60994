"""Looks after what people have done in Phoenix to traces that the job has finished with."""

import time
from collections.abc import Iterator

from finrag.batches import batches
from finrag.monitor.workers import TRACES_AT_ONCE, Trace, Workers
from finrag.monitor.writing import write_outcomes
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.annotations import IDS_PER_REQUEST
from finrag.tracing.phoenix.reviews import NAMES_READ, record

REST_PER_SECOND = 20
"""Phoenix cannot filter by annotator, so all verdicts are listed. A job that watches rests between such searches."""


class Keeper:
    def __init__(self, phoenix: Phoenix, workers: Workers, private: bool) -> None:
        self._phoenix, self._workers, self._private = phoenix, workers, private
        self._due = float("-inf")

    def run(self) -> None:
        """Restore the verdicts that people have overwritten, and put new decisions on record."""
        phoenix, started = self._phoenix, time.monotonic()
        if started < self._due:
            return
        for batch, outcomes in self._workers.assess(self._overwritten()):
            write_outcomes(phoenix, [(trace.spans, outcome) for trace, outcome in zip(batch, outcomes, strict=True)])
        for span_ids in batches((span_id for _, span_id in phoenix.spans.annotated(NAMES_READ)), IDS_PER_REQUEST):
            record(phoenix, phoenix.annotations.of_spans(span_ids), private=self._private)
        self._due = started + (time.monotonic() - started) * REST_PER_SECOND

    def _overwritten(self) -> Iterator[Trace]:
        spans = self._phoenix.spans
        trace_ids = {span.trace_id for span in spans.with_ids(self._phoenix.annotations.overwritten_spans())}
        for batch in batches(trace_ids, TRACES_AT_ONCE):
            yield from (Trace(trace_id, tuple(found)) for trace_id, found in spans.of_traces(batch).items())
