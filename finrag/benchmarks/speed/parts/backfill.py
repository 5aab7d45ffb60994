"""`finrag annotate` on a project's history, beside only reading its spans and writing as many annotations."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator

import psutil

from finrag import services
from finrag.benchmarks.speed.comparison import Comparison, seconds
from finrag.benchmarks.speed.inputs import Inputs
from finrag.benchmarks.speed.made_up_traces import store_traces
from finrag.benchmarks.speed.memory import peak_megabytes
from finrag.errors import FinragError
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Annotation

FEW, MANY = 200, 2000

log = logging.getLogger(__name__)


def measure(inputs: Inputs) -> Iterator[Comparison]:
    """It runs on a Phoenix of its own, to keep made-up traffic out of the user's."""
    own = {"home": inputs.scratch / "home", "phoenix_url": None, "trace": True, "privacy": False}
    few, many = (inputs.settings.model_copy(update=own | {"project": f"bench-{count}"}) for count in (FEW, MANY))
    try:
        log.info("Storing %s traces, which takes Phoenix a few minutes.", f"{FEW + MANY:,}")
        store_traces(few, FEW)
        store_traces(many, MANY)
        (_, small), (taken, large) = _back_fill(few), _back_fill(many)
        baseline = _read_and_write(many)
    finally:
        services.down(many)
    yield Comparison(f"back-fill of {MANY:,} traces", taken, "reading and writing only", baseline, "s")
    yield Comparison(f"back-fill of {MANY:,} traces", large, f"back-fill of {FEW}", small, "peak MB")


def _back_fill(settings: Settings) -> tuple[float, float]:
    """The seconds and the peak megabytes of the command, with its start-up and its workers."""
    command = [sys.executable, "-m", "finrag", "annotate", f"--project={settings.project}"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("FINRAG_", "PHOENIX_"))}
    environment = inherited | {"FINRAG_HOME": str(settings.home), "FINRAG_CACHE": str(settings.cache)}
    start = time.perf_counter()
    with psutil.Popen(command, env=environment, cwd=settings.home, stdout=subprocess.DEVNULL) as job:
        peak = peak_megabytes(job)
    if job.returncode:
        raise FinragError("The back-fill failed.")
    return time.perf_counter() - start, peak


def _read_and_write(settings: Settings) -> float:
    """The annotations are those that the back-fill wrote, under other names."""
    with Phoenix.open(settings) as phoenix:
        copies = [
            Annotation(a.span_id, f"copy of {a.name}", a.label, a.score, a.explanation, a.metadata, a.document_position)
            for trace in phoenix.traces()
            for a in trace.annotations
        ]

        def work() -> None:
            for _ in phoenix.project.pages("spans", limit=1000):
                pass
            phoenix.annotations.write(copies)

        return seconds(work, time.perf_counter)
