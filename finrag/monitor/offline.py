"""Working without Phoenix: judging a file of spans, and exporting evidence for `finrag check`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from finrag.files.evidence_folder import evidence_row
from finrag.files.text import replacing
from finrag.monitor.checkpoint import Scope
from finrag.monitor.outcomes import Observer, Outcome
from finrag.monitor.panel import Panel
from finrag.monitor.workers import Trace, Workers
from finrag.settings import Settings
from finrag.tracing.open_span import storable
from finrag.tracing.span_files import read_span_file
from finrag_evals.spans import by_trace, root_of


def file_outcomes(settings: Settings, path: Path, scope: Scope, panel: Panel) -> Iterator[Outcome]:
    """Judge each trace in a file of spans as it stands. Nothing is written."""
    recent = {
        trace_id: spans
        for trace_id, spans in by_trace(read_span_file(path)).items()
        if root_of(spans).start.timestamp() >= scope.start
    }
    yield from (Outcome(trace_id, "skipped") for trace_id in recent if not scope.samples(trace_id))
    traces = (Trace(trace_id, tuple(spans)) for trace_id, spans in recent.items() if scope.samples(trace_id))
    with closing(Workers(settings, panel)) as workers:
        for _, outcomes in workers.assess(traces):
            yield from outcomes


@contextmanager
def evidence_writer(path: Path) -> Iterator[Observer]:
    """Writes a line for each answer that it is shown. The file appears once it is complete."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        yield lambda outcome: file.writelines(
            json.dumps(storable(evidence_row(name, verdict.episode))) + "\n" for name, verdict in outcome.named_verdicts
        )
