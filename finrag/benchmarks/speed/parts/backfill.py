"""`finrag annotate` on a project's history, beside only reading its spans and writing as many annotations."""

import logging
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from finrag import services
from finrag.benchmarks.speed.comparison import Comparison
from finrag.benchmarks.speed.inputs import Inputs
from finrag.benchmarks.speed.made_up_traces import store_traces
from finrag.benchmarks.speed.memory import peak_megabytes
from finrag.errors import FinragError
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag.variables import STANDARD_PREFIXES
from finrag_evals import Annotation

FEW, MANY = 200, 2000
RUNS = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Clocks:
    """Seconds on the wall, and of CPU: Phoenix's, this process's and its finished commands'."""

    wall: float
    server: float
    own: float
    commands: float

    @classmethod
    def now(cls, settings: Settings) -> "_Clocks":
        server, here = psutil.Process(services.status(settings)[1].pid).cpu_times(), os.times()
        commands = here.children_user + here.children_system
        return cls(time.perf_counter(), server.user + server.system, here.user + here.system, commands)

    def since(self, then: "_Clocks") -> "_Clocks":
        return _Clocks(
            self.wall - then.wall, self.server - then.server, self.own - then.own, self.commands - then.commands
        )


def measure(inputs: Inputs) -> Iterator[Comparison]:
    """It runs on a Phoenix of its own, to keep made-up traffic out of the user's."""
    own = {"home": inputs.scratch / "home", "phoenix_url": None, "trace": True, "privacy": False}
    few, many = (inputs.settings.model_copy(update=own | {"project": f"bench-{count}"}) for count in (FEW, MANY))
    try:
        log.info("Storing %s traces, which takes Phoenix a few minutes.", f"{FEW + MANY:,}")
        with _without_standard_variables(inputs.scratch):
            store_traces(few, FEW)
            store_traces(many, MANY)
            comparisons = list(_compare(few, many))
    finally:
        services.down(many)
    yield from comparisons


@contextmanager
def _without_standard_variables(folder: Path) -> Iterator[None]:
    """They could name another server, or hide the text that is to be judged. In `folder` there is no `.env`."""
    removed = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(STANDARD_PREFIXES)}
    try:
        with chdir(folder):
            yield
    finally:
        os.environ.update(removed)


def _compare(few: Settings, many: Settings) -> Iterator[Comparison]:
    """The run with the median ratio of times. Each starts from a copy of the same unannotated project."""
    _, small = _back_fill(few)
    services.down(many)
    untouched = shutil.copytree(many.home, many.home.with_name("untouched"))
    runs, copies = [], list[Annotation]()
    for number in range(1, RUNS + 1):
        services.phoenix_url(many)
        ours, peak = _back_fill(many)
        copies = copies or _copies(many)
        runs.append((ours, base := _read_and_write(many, copies), peak))
        log.info("Run %d of %d took %.0f s, against %.0f s.", number, RUNS, ours.wall, base.wall)
        services.down(many)
        shutil.rmtree(many.home)
        shutil.copytree(untouched, many.home)
    ours, base, large = sorted(runs, key=lambda run: run[0].wall / run[1].wall)[RUNS // 2]
    name, base_name = f"back-fill of {MANY:,} traces", "reading and writing only"
    yield Comparison(name, ours.wall, base_name, base.wall, "s")
    yield Comparison(f"{name}, with Phoenix", ours.commands + ours.server, base_name, base.own + base.server, "CPU s")
    yield Comparison(name, large, f"back-fill of {FEW}", small, "peak MB")


def _back_fill(settings: Settings) -> tuple[_Clocks, float]:
    """The time and the peak megabytes of the command, with its start-up and its workers."""
    command = [sys.executable, "-m", "finrag", "annotate", f"--project={settings.project}"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FINRAG_")}
    environment = inherited | {"FINRAG_HOME": str(settings.home), "FINRAG_CACHE": str(settings.cache)}
    start = _Clocks.now(settings)
    with psutil.Popen(command, env=environment, cwd=settings.home, stdout=subprocess.DEVNULL) as job:
        peak = peak_megabytes(job)
    if job.returncode:
        raise FinragError("The back-fill failed.")
    return _Clocks.now(settings).since(start), peak


def _copies(settings: Settings) -> list[Annotation]:
    """The annotations that the back-fill wrote, under other names."""
    with Phoenix.open(settings) as phoenix:
        return [
            Annotation(a.span_id, f"copy of {a.name}", a.label, a.score, a.explanation, a.metadata, a.document_position)
            for trace in phoenix.traces()
            for a in trace.annotations
        ]


def _read_and_write(settings: Settings, annotations: list[Annotation]) -> _Clocks:
    with Phoenix.open(settings) as phoenix:
        start = _Clocks.now(settings)
        for _ in phoenix.project.pages("spans", limit=1000):
            pass
        phoenix.annotations.write(annotations)
        return _Clocks.now(settings).since(start)
