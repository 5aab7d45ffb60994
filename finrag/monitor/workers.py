"""Judges traces in worker processes or on Ray, while the job reads and writes."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from finrag.batches import batches
from finrag.monitor.outcomes import Outcome
from finrag.monitor.panel import Panel
from finrag.parallel import Pool, WorkerCrashError
from finrag.settings import Settings
from finrag_evals.spans import Span

TRACES_AT_ONCE = 25
MOST_LOCAL_WORKERS = 4
"""More would only wait for Phoenix."""


@dataclass(frozen=True, slots=True)
class Trace:
    """`wait` says that more spans may still come. `spans` is empty if Phoenix no longer has the trace."""

    trace_id: str
    spans: tuple[Span, ...]
    wait: bool = False


AnyTrace = TypeVar("AnyTrace", bound=Trace)


class Workers:
    """With the setting `workers` at 1 and no Ray, traces are judged in this process."""

    def __init__(self, settings: Settings, panel: Panel) -> None:
        self._assess = partial(_assess, panel)
        count = settings.workers or (None if settings.ray else min(os.cpu_count() or 1, MOST_LOCAL_WORKERS))
        inline = settings.workers == 1 and not settings.ray
        self._pool = None if inline else Pool(workers=count, ray=settings.ray, initializer=settings.vocabulary_setup())

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def assess(self, traces: Iterable[AnyTrace]) -> Iterator[tuple[list[AnyTrace], list[Outcome]]]:
        """Each batch of traces with its outcomes, in order."""
        if self._pool is None:
            yield from ((batch, self._assess(batch)) for batch in batches(traces, TRACES_AT_ONCE))
            return
        sent: deque[list[AnyTrace]] = deque()

        def sending() -> Iterator[list[AnyTrace]]:
            for batch in batches(traces, TRACES_AT_ONCE):
                sent.append(batch)
                yield batch

        for outcomes in self._pool.map(self._assess, sending(), on_crash=lambda *_: []):
            batch = sent.popleft()
            yield batch, outcomes or self._one_by_one(self._pool, batch)

    def _one_by_one(self, pool: Pool, batch: Sequence[Trace]) -> list[Outcome]:
        """Find the trace that keeps killing its worker, so that the others still get their verdicts."""
        return [outcome for (outcome,) in pool.map(self._assess, ([trace] for trace in batch), on_crash=_crashed)]


def _assess(panel: Panel, batch: Sequence[Trace]) -> list[Outcome]:
    return [
        panel.assess(trace.spans, wait=trace.wait)
        if trace.spans
        else Outcome(trace.trace_id, "skipped", reason="It was deleted.")
        for trace in batch
    ]


def _crashed(batch: Sequence[Trace], error: WorkerCrashError) -> list[Outcome]:
    return [Outcome(trace.trace_id, "errors", reason=str(error)) for trace in batch]
