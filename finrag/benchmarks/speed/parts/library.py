"""A library as large as the Enterprise RAG Challenge's, of small made-up reports, beside one a hundredth the size."""

import logging
import os
import random
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import psutil

from finrag.benchmarks.speed.comparison import Comparison, median_milliseconds, seconds
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.benchmarks.speed.memory import peak_megabytes
from finrag.engine.engine import Engine
from finrag.ingest import ingest
from finrag.settings import Settings

FEW, MANY = 75, 7496
RANKING = "Which company had the highest revenue in 2025?"

_QUESTIONS = ("What was {}'s revenue?", "What was {}'s net margin in 2024?", "Why did {}'s revenue rise?")
_SYLLABLES = [first + rest for first, rest in product("bdkmv", ("ar", "en", "ol", "ux"))]
_NAMES = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)]
_REPORT = """\
# {name} Corporation

Annual report for the fiscal year ended December 31, 2025

## Management's discussion and analysis

Revenue increased in 2025, primarily due to higher prices.

## Consolidated statements of income

(USD in millions)

| | 2025 | 2024 |
|---|--:|--:|
| Revenue | {revenue:,} | {before:,} |
| Net income | {profit:,} | {earlier:,} |
"""

log = logging.getLogger(__name__)


def measure(inputs: Inputs) -> Iterator[Comparison]:
    with _library(inputs, FEW) as (few, for_few), _library(inputs, MANY) as (many, for_many):
        name, beside = f"{MANY:,} reports", f"the same with {FEW}"
        yield Comparison(f"ingest of {name}", 1000 * for_many / MANY, beside, 1000 * for_few / FEW, "ms each")
        questions = [question.format(issuer) for question in _QUESTIONS for issuer in _NAMES[:8]]
        on_few, on_many = median_milliseconds((few.ask, many.ask), questions)
        yield Comparison(f"a query that names one of {MANY:,} issuers", on_many, beside, on_few, "ms")
        (short, small), (long, large) = (_rank(engine.settings, inputs.scratch) for engine in (few, many))
        yield Comparison(f"a ranking of {name}", long, beside, short, "s")
        yield Comparison(f"a ranking of {name}", large, beside, small, "peak MB")


@contextmanager
def _library(inputs: Inputs, count: int) -> Iterator[tuple[Engine, float]]:
    """An engine on so many reports, and the seconds that their ingest took."""
    log.info("Ingesting %s reports.", f"{count:,}")
    (folder := inputs.scratch / str(count)).mkdir()
    for name in _NAMES[:count]:
        before = (draw := random.Random(name)).randint(1000, 90_000)
        revenue = before + draw.randint(1, 900)
        report = _REPORT.format(name=name, revenue=revenue, before=before, profit=revenue // 9, earlier=before // 10)
        (folder / f"{name}.md").write_text(report, "utf-8")
    own = {"collection": f"speed-{uuid.uuid4().hex}", "embed": "none", "trace": False, "llm": None, "routing": True}
    with Engine(inputs.settings.model_copy(update=own)) as engine:
        try:
            yield engine, seconds(partial(list, ingest(folder, engine.settings)), time.perf_counter)
        finally:
            engine.index.keep_only(())


def _rank(settings: Settings, scratch: Path) -> tuple[float, float]:
    """The seconds and the peak memory of the whole command."""
    command = [sys.executable, "-m", "finrag", "ask", RANKING, f"--collection={settings.collection}", "--no-trace"]
    environment, log_file = os.environ | {"FINRAG_HOME": str(settings.home)}, scratch / "ranking.txt"
    start = time.perf_counter()
    with log_file.open("wb") as output, psutil.Popen(command, env=environment, stdout=output, stderr=output) as ask:
        peak = peak_megabytes(ask)
    if ask.returncode or "had the highest" not in (said := log_file.read_text("utf-8")):
        raise MissingInputError("The ranking failed.")
    log.info("%s", next(line for line in said.splitlines() if "had the highest" in line))
    return time.perf_counter() - start, peak
