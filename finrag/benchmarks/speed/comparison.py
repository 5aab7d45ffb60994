"""The result of a speed benchmark."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comparison:
    """Our measurement beside a baseline from the same run. Lower is better for both."""

    name: str
    ours: float
    baseline_name: str
    baseline: float
    unit: str

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """How long `work` takes; by default in CPU time, which other load on the machine hardly moves."""
    start = clock()
    work()
    return clock() - start
