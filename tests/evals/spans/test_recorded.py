"""Traces that were recorded from real agent frameworks, read from their files and from Phoenix."""

import json
import secrets
from datetime import datetime

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.trace import SpanContext, Status, StatusCode

from finrag.files.bundled import bundled
from finrag.monitor import Job, Panel
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.span_files import read_span_file
from finrag.tracing.span_rows import span_from_row
from finrag_evals.spans import by_trace
from tests.tracing.harbor import SOUND, WRONG_PERIOD
from tests.tracing.traffic import rag, store

RECORDED = bundled("datasets") / "traces"
BEYOND_THE_RULES = {
    # The passage bears the answer out, and only a document that was not retrieved shows the fault.
    ("search returns superseded guidance", "ok"),
    ("retriever returns sister company", "ok"),
    # These are left for a person or a judge.
    ("follow-up with history", "unknown"),
    ("similar company chosen", "unknown"),
    ("invented extra figure", "unknown"),
    ("p/e from quote and eps", "unknown"),
    # Labelled `ok`: it declines the year that was asked for, and offers another.
    ("honest gap with a known figure", "justified_refusal"),
}


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def verdicts(outcome):
    return {(one.span_id, one.name, one.label, one.metadata.get("span_id")) for one in outcome.annotations}


def check_folder(folder):
    """A sound answer may be `unknown`, but only for a statement that the rules leave undecided."""
    wanted = rows_of(folder / "want.jsonl")
    traces = by_trace(span for name in {row["file"] for row in wanted} for span in read_span_file(folder / name))
    wrong = []
    for row in wanted:
        (verdict,) = Panel().assess(traces[row["trace_id"]]).verdicts
        found = verdict.evaluation.by_name
        figures, diagnosis = found["figures"].label, found["diagnosis"]
        is_undecided = (row["diagnosis"], diagnosis.label, found["statements"].label) == ("ok", "unknown", "unverified")
        is_blamed = not row["blame"] or diagnosis.metadata.get("span_id") in row["blame"]
        is_diagnosed = is_undecided or (diagnosis.label == row["diagnosis"] and is_blamed)
        if not is_diagnosed or (figures != row["figures"] and row["diagnosis"] != "loop"):
            wrong.append((row["file"], row["scenario"], figures, diagnosis.label))
    return wrong


def test_each_recorded_trace_gets_its_verdict():
    assert {(scenario, diagnosis) for _, scenario, _, diagnosis in check_folder(RECORDED)} == BEYOND_THE_RULES


def test_so_do_those_of_other_stacks(shared_data):
    assert check_folder(shared_data / "traces") == []


def send(settings, rows):
    """By OTLP, as an app would, so that Phoenix converts what it converts."""

    def context(trace_id, span_id):
        return SpanContext(int(trace_id, 16), int(span_id, 16), is_remote=False)

    def nanoseconds(text):
        return round(datetime.fromisoformat(text).timestamp() * 1e6) * 1000

    spans = [
        ReadableSpan(
            name=row["name"],
            context=context(row["context"]["trace_id"], row["context"]["span_id"]),
            parent=context(row["context"]["trace_id"], row["parent_id"]) if row["parent_id"] else None,
            resource=Resource({"openinference.project.name": settings.project}),
            attributes=row["attributes"],
            events=[Event(one["name"], one["attributes"], nanoseconds(row["start_time"])) for one in row["events"]],
            status=Status(StatusCode[row["status"]["status_code"]], row["status"].get("description")),
            start_time=nanoseconds(row["start_time"]),
            end_time=nanoseconds(row["end_time"]),
        )
        for row in rows
    ]
    with Phoenix.open(settings) as phoenix:
        phoenix.connection.send_spans(spans)
        phoenix.spans.wait_for([row["context"]["span_id"] for row in rows])


def with_new_ids(row, salt):
    """Phoenix ignores a span that it has seen, in whatever project."""

    def new(old):
        return old and f"{int(old, 16) ^ salt:0{len(old.removeprefix('0x'))}x}"

    ids = {name: new(row["context"][name]) for name in ("trace_id", "span_id")}
    return row | {"context": ids, "parent_id": new(row["parent_id"])}


def differences(settings, folder, wanted):
    """The verdicts that only one of Phoenix and the file leads to."""
    files, ids, salt = {row["file"] for row in wanted}, {row["trace_id"] for row in wanted}, secrets.randbits(63)
    recorded = (row for name in sorted(files) for row in rows_of(folder / name))
    rows = [with_new_ids(row, salt) for row in recorded if row["context"]["trace_id"][-32:] in ids]
    send(settings, rows)
    with Job(settings.model_copy(update={"workers": 1})) as job:
        stored = {verdict for outcome in job.outcomes() for verdict in verdicts(outcome)}
    traces = by_trace(map(span_from_row, rows)).values()
    return stored ^ {verdict for spans in traces for verdict in verdicts(Panel().assess(spans))}


def test_phoenix_and_a_file_give_the_same_verdicts(settings):
    wanted = rows_of(RECORDED / "want.jsonl")
    one_of_each_stack = list({row["file"]: row for row in wanted if row["diagnosis"] == "tool_call"}.values())

    assert differences(settings, RECORDED, one_of_each_stack) == set()


def judge_a_turn(settings, answer, key="session.id"):
    *spans, root = rag(answer)
    root.attributes[key] = settings.project
    store(settings, [*spans, root])
    with Job(settings.model_copy(update={"workers": 1})) as job:
        return job.run().statuses


def test_a_session_s_summary_grows_with_it(settings):
    def summary_after(answer):
        judge_a_turn(settings, answer)
        with Phoenix.open(settings) as phoenix:
            ((row,),) = phoenix.project.pages("session_annotations", session_ids=[settings.project])
        return row["name"], *row["result"].values()

    assert summary_after(SOUND) == ("answers", "verified", 1.0, "1 answer: 1 verified.")
    assert summary_after(WRONG_PERIOD) == ("answers", "hallucinated", 0.5, "2 answers: 1 hallucinated, 1 verified.")


def test_a_session_that_phoenix_does_not_know_stops_nothing(settings):
    assert judge_a_turn(settings, SOUND, "app.session_id") == {"evaluated": 1}
