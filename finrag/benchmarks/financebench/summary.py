"""A run's shares, by type of question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from finrag.benchmarks.financebench.question_results import LABELS, QuestionResult

ALL = "all"


@dataclass(frozen=True, slots=True)
class BenchSummary:
    """The four shares add up to 1 over the questions without an error. They are None where nothing was answered."""

    model: str
    mode: str
    question_type: str
    questions: int
    correct: float | None
    incorrect: float | None
    refused: float | None
    ungraded: float | None
    """Answers that the grader, which is code, could call neither right nor wrong."""
    page_recall_at_5: float | None
    errors: int
    trimmed: int


def summarise(results: Sequence[QuestionResult]) -> list[BenchSummary]:
    """A row for each type of question in one run, and then one for all."""
    types = sorted({result.case.question_type for result in results})
    groups = [(name, [result for result in results if result.case.question_type == name]) for name in types]
    return [_summary(name, group) for name, group in [*groups, (ALL, results)]]


def _summary(question_type: str, results: Sequence[QuestionResult]) -> BenchSummary:
    run = results[0].run
    sound = [result for result in results if not result.error]
    grades = Counter(result.grade if result.grade in LABELS else None for result in sound if run.answers)
    recalls = [result.page_recall for result in sound if result.page_recall is not None]

    def share(grade: str | None) -> float | None:
        return round(grades[grade] / grades.total(), 3) if grades else None

    return BenchSummary(
        model=run.answerer.name,
        mode=run.mode,
        question_type=question_type,
        questions=len(results),
        correct=share("correct"),
        incorrect=share("incorrect"),
        refused=share("refusal"),
        ungraded=share(None),
        page_recall_at_5=round(fmean(recalls), 3) if recalls else None,
        errors=len(results) - len(sound),
        trimmed=sum(result.trimmed for result in results),
    )
