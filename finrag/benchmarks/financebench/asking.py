"""Asks the questions of one run, then has the evaluators grade each trace against its gold."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

from finrag.batches import batches
from finrag.benchmarks.collection import load_filings
from finrag.benchmarks.financebench.contexts import OneFiling, given_passages
from finrag.benchmarks.financebench.dataset import BenchDataset, BenchQuestion
from finrag.benchmarks.financebench.modes import Mode
from finrag.benchmarks.financebench.question_results import QuestionResult
from finrag.benchmarks.financebench.runs import BenchRun
from finrag.engine import Answer, FilingQueryEngine
from finrag.engine.writer.writer import TRIMMED
from finrag.errors import FinragError, InputError
from finrag.index.embedders import NONE
from finrag.monitor import Outcome, annotate_spans
from finrag_evals import Gold
from finrag_evals.spans import Span

BATCH = 25
"""Traces are judged so many at a time, since one that holds a whole filing is large."""

log = logging.getLogger(__name__)


def prepare(engine: FilingQueryEngine, dataset: BenchDataset, runs: Sequence[BenchRun]) -> list[BenchQuestion]:
    """Load what the runs need, and return the cases whose filings are there."""
    needed = {document for case in dataset.cases for document in case.documents}
    shared = any(run.mode is Mode.SHARED_STORE for run in runs)
    searches = any(run.mode.searches for run in runs)
    if needed & {path.name for path in dataset.pdfs}:
        files = [path for path in dataset.pdfs if shared or path.name in needed]
        load_filings(files, dataset.manifest, engine.settings.model_copy(update={} if searches else {"embed": NONE}))
    absent = needed - engine.index.catalog().filings.keys()
    cases = [case for case in dataset.cases if absent.isdisjoint(case.documents)]
    if not cases:
        raise InputError(f"No question has its filing: pdfs/ lacks a readable {min(absent)}, for one.")
    if absent:
        skipped = len(dataset.cases) - len(cases)
        log.warning(
            "Skipping %d of %d questions for lack of a PDF, such as %s.", skipped, len(dataset.cases), min(absent)
        )
    return cases


def run_cases(engine: FilingQueryEngine, run: BenchRun, cases: Iterable[BenchQuestion]) -> list[QuestionResult]:
    """A question that fails stops no other."""
    results = []
    for batch in batches((_attempt(engine, run, case) for case in cases), BATCH):
        engine.tracing.flush()
        gold = {result.trace_id: _gold(result) for result, _ in batch}
        outcomes = annotate_spans(engine.settings, [span for _, spans in batch for span in spans], gold=gold)
        by_trace = {outcome.trace_id: outcome for outcome in outcomes}
        results += [_graded(result, by_trace[result.trace_id]) for result, _ in batch]
    return results


def _attempt(engine: FilingQueryEngine, run: BenchRun, case: BenchQuestion) -> tuple[QuestionResult, list[Span]]:
    answer, failure = None, None
    try:
        with engine.tracing.span("financebench", "CHAIN", case.question) as root:
            root.set("metadata", {"financebench_id": case.id, "model": run.answerer.name, "mode": run.mode})
            answer = _ask(engine, run, case)
            root.answer(answer.text, answer.citations, answer.refused)
    except FinragError as error:
        failure = str(error)
    spans = engine.tracing.take(root.trace_id, root.span_id)
    return QuestionResult(
        run, case, root.trace_id, answer, failure, any(TRIMMED in span.attributes for span in spans)
    ), spans


def _ask(engine: FilingQueryEngine, run: BenchRun, case: BenchQuestion) -> Answer:
    router = OneFiling(engine.index, case.document) if run.mode is Mode.SINGLE_STORE else engine.pipeline.router
    pipeline = replace(engine.pipeline, router=router, answerer=run.answerer)
    return pipeline.ask(case.question, given=given_passages(engine.index, case, run.mode))


def _gold(result: QuestionResult) -> Gold:
    return result.case.gold if result.run.answers else replace(result.case.gold, answer=None)


def _graded(result: QuestionResult, outcome: Outcome) -> QuestionResult:
    if result.error or outcome.status == "errors" or not outcome.verdicts:
        return replace(result, error=result.error or outcome.reason)
    verdict = outcome.verdicts[0]
    correctness = verdict.evaluation.by_name.get("correctness")
    searched = verdict.episode if result.run.mode.searches else None
    return replace(result, grade=correctness.label if correctness else None, episode=searched)
