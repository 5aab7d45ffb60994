"""A run as a Phoenix dataset and experiment, where runs can be compared side by side."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from finrag.errors import ServiceError
from finrag.replay.cases import Case
from finrag.replay.results import CaseResult, Run
from finrag.settings import Settings
from finrag.tracing.hiding import Secrecy
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.experiments import Dataset, Example, ExampleRun
from finrag_evals import Annotation

_INPUTS = ("question", "history")
_OUTPUTS = ("expected", "expect_refusal", "rubric", "tools")
# Each score costs a request, and these two are a click away.
_ON_THE_TRACE = ("hop_quality", "figures")


def record_experiment(run: Run, name: str, settings: Settings) -> Run:
    """The run with links to its experiment and traces or, if Phoenix fails, with that problem."""
    withheld = Secrecy.of(settings).here().withheld
    if withheld == "span" or not run.results:
        return run
    shown = replace(run, private=True).shown if withheld else run.shown
    try:
        with Phoenix.open(settings) as phoenix:
            dataset = Dataset.upload(phoenix.connection, name, [_example(result.case) for result in shown])
            trials = [_trial(result, result.started) for result in shown if result.started]
            url = dataset.add_experiment(f"{run.system} {run.started:%Y-%m-%d %H:%M:%S}", run.setup, trials)
            linked = (replace(r, trace_url=r.trace_id and phoenix.trace_url(r.trace_id)) for r in run.results)
            return replace(run, results=tuple(linked), experiment_url=url)
    except ServiceError as error:
        return replace(run, problems=(*run.problems, f"The experiment was not recorded. {error}"))


def _example(case: Case) -> Example:
    fields = case.to_json()
    asked, output = ({name: fields.pop(name) for name in names if name in fields} for names in (_INPUTS, _OUTPUTS))
    return Example(fields.pop("id"), asked, output, fields, span_id=case.span_id or None)


def _trial(result: CaseResult, start: datetime) -> ExampleRun:
    end, error = start + timedelta(seconds=result.seconds), result.reason if result.status == "error" else None
    return ExampleRun(
        result.case.id, {"answer": result.answer}, start, end, result.trace_id, error, [*_evaluations(result)]
    )


def _evaluations(result: CaseResult) -> Iterator[Annotation]:
    """An error scores 0 for `passed`, so that Phoenix's mean is the pass rate."""
    yield Annotation("", "passed", result.stage or result.status, float(result.status == "passed"), result.reason)
    for name, score in result.measures.items():
        if name not in _ON_THE_TRACE and not result.case.gold.refusal:
            yield Annotation("", name, score=score)
