"""The result of a speed benchmark."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

ROUNDS = 3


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


def median_milliseconds(askers: Sequence[Callable[[str], object]], questions: Sequence[str]) -> list[float]:
    """By the clock, with the askers taking turns. One round more than is counted warms every cache."""
    asked = list(questions) * (ROUNDS + 1)
    rounds = [[seconds(partial(ask, question), time.perf_counter) for ask in askers] for question in asked]
    return [1000 * statistics.median(times) for times in zip(*rounds[len(questions) :], strict=True)]
