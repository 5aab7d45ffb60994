"""A replay from end to end: ask each case, judge its trace, and score it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from finrag.errors import FinragError, InputError, ServiceError
from finrag.models import open_model
from finrag.monitor import Outcome, Panel, annotate_spans
from finrag.replay.attempts import Attempt
from finrag.replay.budgets import within_budget
from finrag.replay.cases import Case, Scoring
from finrag.replay.changed_settings import kept_settings
from finrag.replay.corpus import Corpus
from finrag.replay.publishing import record_experiment
from finrag.replay.results import CaseResult, Run
from finrag.replay.rubric import Judge, RubricJudge
from finrag.replay.scoring import score_case
from finrag.replay.service_spans import with_service_spans
from finrag.replay.suspicions import suspect
from finrag.replay.systems import System, is_traced, open_system
from finrag.replay.targets import Target
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.locating import traces_by_project
from finrag.tracing.tracer import context_for_threads

if TYPE_CHECKING:
    from finrag.engine import FilingQueryEngine

PROJECT = "finrag-replay"
_NEEDS = "needs_"

log = logging.getLogger(__name__)


def run_cases(
    cases: Sequence[Case],
    settings: Settings,
    target: "str | Target | FilingQueryEngine | None" = None,
    *,
    judge: Judge | None = None,
    experiment: str | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], object] = lambda *_: None,
    repeat: int = 1,
) -> Run:
    """Replay cases against a target or, without one, against finrag on the collection of the settings.

    An open engine is a target too, and brings its own settings. With tracing on, the traces are annotated and,
    under the name `experiment`, recorded as a Phoenix dataset and experiment. Each case is asked `repeat` times, and
    passes only if every attempt does.
    """
    if repeat < 1:
        raise InputError(f"repeat must be at least 1, not {repeat}.")
    if not (target is None or isinstance(target, str) or callable(target)):
        settings = target.settings
    else:
        settings = in_replay_project(settings)
    if judge is None and settings.judge:
        judge = RubricJudge(open_model(settings.judge, settings, cached=True))
    started, panel = datetime.now(UTC), Panel.of(settings)
    with open_system(settings, target) as system:
        skips = {case.id: why for case in cases if (why := why_skip(case, system.corpus, judge is not None))}
        asked = _attempt_all(system, [case for case in cases if case.id not in skips] * repeat, jobs, progress)
        attempts, outcomes, problems = _assess(system, asked, settings, panel)
        _warn_of_unreadable_spans(attempts)
        tried = defaultdict(list)
        for one in attempts:
            tried[one.case.id].append(_result(one, outcomes[one.trace_id], settings, judge))
        scored = {case_id: CaseResult.worst_of(results) for case_id, results in tried.items()}
        results = [scored.get(case.id) or CaseResult(case, "skipped", skips[case.id]) for case in cases]
        results = [replace(result, suspicion=suspect(result, cases, system.corpus)) for result in results]
    results = results if problems else _with_origins(results, settings)
    run = Run(system.name, started, tuple(results), system.setup, problems, private=settings.privacy)
    run = replace(run, settings=kept_settings(settings, system.setup), repeat=repeat)
    return record_experiment(run, experiment, settings) if experiment and settings.trace and not problems else run


def in_replay_project(settings: Settings) -> Settings:
    """Unless a project is set, traces go to one of their own, so that they stay out of production's charts."""
    return settings if "project" in settings.model_fields_set else settings.model_copy(update={"project": PROJECT})


def why_skip(case: Case, corpus: Corpus | None, has_judge: bool) -> str | None:
    if case.method is Scoring.RUBRIC and not has_judge:
        return "needs a judge"
    need = next((tag for tag in case.tags if tag.startswith(_NEEDS)), None)
    if need and corpus and not all(map(corpus.holds, case.gold.evidence)):
        return need.replace("_", " ")
    return None


def _attempt_all(
    system: System, cases: Sequence[Case], jobs: int, progress: Callable[[int, int], object]
) -> list[Attempt]:
    attempts = []
    with ThreadPoolExecutor(jobs, initializer=context_for_threads()) as pool:
        # A single job stays on this thread, to which a target's database connection may be tied.
        for attempt in pool.map(system.attempt, cases) if jobs > 1 else map(system.attempt, cases):
            attempts.append(attempt)
            progress(len(attempts), len(cases))
    return attempts


def _assess(
    system: System, attempts: Sequence[Attempt], settings: Settings, panel: Panel
) -> tuple[Sequence[Attempt], dict[str, Outcome], tuple[str, ...]]:
    """The attempts with any spans that a service sent, their verdicts by trace id, and the run's problems.

    If Phoenix fails, the run is broken, but its cases are still judged.
    """
    problems: tuple[str, ...] = ()
    if attempts and is_traced(settings):
        try:
            if not system.tracing.flush():
                raise ServiceError("Phoenix did not take the traces. Start it, or replay with --no-trace.")
            with Phoenix.open(settings) as phoenix:
                projects = traces_by_project(phoenix.connection, [one.trace_id for one in attempts])
                if system.remote:
                    attempts = with_service_spans(attempts, phoenix.connection, projects)
            outcomes: dict[str, Outcome] = {}
            for project, trace_ids in projects.items():
                held = [one for one in attempts if one.trace_id in trace_ids]
                outcomes |= _judged(held, settings.model_copy(update={"project": project}), panel)
            return attempts, outcomes, ()
        except ServiceError as error:
            problems = (str(error),)
    return attempts, _judged(attempts, settings.model_copy(update={"trace": False}), panel), problems


def _judged(attempts: Sequence[Attempt], settings: Settings, panel: Panel) -> dict[str, Outcome]:
    spans = [span for attempt in attempts for span in attempt.spans]
    gold = {attempt.trace_id: attempt.case.gold for attempt in attempts}
    return {outcome.trace_id: outcome for outcome in annotate_spans(settings, spans, gold=gold, panel=panel)}


def _warn_of_unreadable_spans(attempts: Sequence[Attempt]) -> None:
    traced = (one.traced for one in attempts if not one.error and not one.returned_contexts)
    for reason, count in Counter(one.unreadable for one in traced if one and one.unreadable).items():
        log.warning("Answers that were not checked against the target's spans: %d. %s", count, reason)


def _result(attempt: Attempt, outcome: Outcome, settings: Settings, judge: Judge | None) -> CaseResult:
    if attempt.error or outcome.status == "errors" or not outcome.verdicts:
        result = CaseResult(attempt.case, "error", attempt.error or outcome.reason)
    else:
        verdict = outcome.verdicts[0]
        if attempt.case.tools and attempt.traced and not verdict.episode.tool_calls:
            verdict = replace(verdict, episode=replace(verdict.episode, tool_calls=attempt.traced.tool_calls))
        result = score_case(attempt.case, verdict, settings.thresholds, judge)
    trace_id = attempt.trace_id if settings.trace else None
    return replace(within_budget(result, attempt), started=attempt.started, seconds=attempt.seconds, trace_id=trace_id)


def _with_origins(results: list[CaseResult], settings: Settings) -> list[CaseResult]:
    """Link promoted cases to their spans, if Phoenix's address is known without starting it."""
    if any(result.case.span_id for result in results) and (settings.trace or settings.phoenix_url):
        with suppress(FinragError), Phoenix.open(settings) as phoenix:
            return [replace(r, origin_url=phoenix.span_url(r.case.span_id)) if r.case.span_id else r for r in results]
    return results
