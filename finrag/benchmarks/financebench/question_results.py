"""What became of each question, and FinanceBench's form for it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from finrag.benchmarks.financebench.dataset import BenchQuestion
from finrag.benchmarks.financebench.runs import BenchRun
from finrag.engine import Answer
from finrag.files.text import write_text
from finrag_evals import Episode

TOP_PAGES = 5
LABELS = {"correct": "Correct Answer", "incorrect": "Incorrect Answer", "refusal": "Refusal"}
"""FinanceBench's labels, by those of the `correctness` annotation."""


@dataclass(frozen=True, slots=True)
class QuestionResult:
    """With an `error` there is no `grade`: a broken model or evaluator is neither wrong nor a refusal."""

    run: BenchRun
    case: BenchQuestion
    trace_id: str
    answer: Answer | None
    error: str | None
    trimmed: bool
    """Whether passages were cut from a prompt to fit the model's window."""
    grade: str | None = None
    episode: Episode | None = None

    @property
    def page_recall(self) -> float | None:
        """The share of the gold pages that are among the first five distinct pages, where there was a search."""
        if not (self.answer and self.run.mode.searches and self.case.pages):
            return None
        top = {(page.document, page.page_index) for page in self.answer.retrieved[:TOP_PAGES]}
        return len(top & self.case.pages) / len(self.case.pages)


def write_results(path: Path, results: Iterable[QuestionResult], temperature: float) -> None:
    write_text(path, "".join(json.dumps(_row(result, temperature)) + "\n" for result in results))


def _row(result: QuestionResult, temperature: float) -> dict[str, Any]:
    """FinanceBench's fields, then those of `finrag ask --json`."""
    case = result.case
    own = result.answer.to_json() if result.answer else {"value": None, "refused": False, "retrieved": []}
    return {
        "financebench_id": case.id,
        "model_name": result.run.answerer.name,
        "eval_mode": result.run.mode,
        "temp": temperature,
        "question": case.question,
        "gold_answer": case.gold.answer,
        "model_answer": result.answer.text if result.answer and result.run.answers else None,
        "label": LABELS.get(result.grade or ""),
        "id": case.id,
        "question_type": case.question_type,
        **{name: own.get(name, []) for name in ("value", "refused", "citations", "retrieved")},
        "page_recall_at_5": result.page_recall,
        "trimmed": result.trimmed,
        "trace_id": result.trace_id,
        "error": result.error,
    }
