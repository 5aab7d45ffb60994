"""Which answerer runs in which mode."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag.benchmarks.financebench.modes import NOT_FOR_THE_READER, Mode
from finrag.engine.drafts import Answerer, Draft, Task
from finrag.engine.reader import Reader
from finrag.engine.writer import Writer
from finrag.errors import InputError
from finrag.models import open_model
from finrag.settings import Settings
from finrag.tracing import OpenSpan

log = logging.getLogger(__name__)


class _NoAnswerer:
    """Leaves the searches as the only work done."""

    name = "retrieval"
    span_kind = "CHAIN"

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        span.step(task.passages, self.name)
        return Draft("")


@dataclass(frozen=True, slots=True)
class BenchRun:
    """One pass over the questions."""

    answerer: Answerer
    mode: Mode

    @property
    def answers(self) -> bool:
        return not isinstance(self.answerer, _NoAnswerer)

    @property
    def file_name(self) -> str:
        """As FinanceBench names its results, less what a file system may refuse."""
        model = re.sub(r"[^\w.-]", "-", self.answerer.name)
        return f"{model}_{self.mode}.jsonl"


def answering_runs(models: Sequence[str], modes: Sequence[Mode], settings: Settings) -> list[BenchRun]:
    """Each model in each mode that makes sense for it."""
    runs = [run for model in dict.fromkeys(models) for run in _runs_of(model, modes, settings)]
    if not runs:
        raise InputError("The reader runs in oracle, singleStore and sharedStore only. Name a model with --llm.")
    return runs


def retrieval_runs(modes: Sequence[Mode]) -> list[BenchRun]:
    if not (searching := [mode for mode in modes if mode.searches]):
        raise InputError("Only singleStore and sharedStore retrieve; --retrieval-only needs one of them.")
    if len(searching) < len(modes):
        log.info("Skipping the modes that retrieve nothing: %s.", ", ".join(m for m in modes if not m.searches))
    return [BenchRun(_NoAnswerer(), mode) for mode in searching]


def _runs_of(name: str, modes: Sequence[Mode], settings: Settings) -> Iterator[BenchRun]:
    model = None if name == Reader.name else open_model(name, settings)
    for mode in modes:
        if model:
            yield BenchRun(
                Writer(model, question_first=mode.question_first, closed_book=mode is Mode.CLOSED_BOOK), mode
            )
        elif mode in NOT_FOR_THE_READER:
            log.info("Skipping %s for the reader: %s.", mode, NOT_FOR_THE_READER[mode])
        else:
            yield BenchRun(Reader(), mode)
