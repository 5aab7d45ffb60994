"""The annotate job against a real Phoenix."""

import os
import signal
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from finrag.errors import InputError, ServiceError
from finrag.monitor import Job, Panel, Scope, trace_reader, workers
from finrag.monitor.checkpoint import Checkpoint
from finrag.monitor.job import checkpoint_path
from finrag.tracing.phoenix import Phoenix, spans
from finrag.tracing.phoenix.spans import Position
from finrag_evals import EVALUATORS, Annotation
from tests.tracing.harbor import INVENTED, WRONG_PERIOD
from tests.tracing.traffic import labels, rag, said, span, store, stored, without


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"workers": 1})


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(spans, "PAGE_SPANS", 7)
    monkeypatch.setattr(workers, "TRACES_AT_ONCE", 2)
    monkeypatch.setattr(trace_reader, "TRACES_AT_ONCE", 2)


class Wire:
    """Watches requests to Phoenix. `fault` may raise, or answer in Phoenix's place."""

    def __init__(self):
        self.written = Counter()
        self.fault = lambda *_: None


@pytest.fixture
def wire(monkeypatch):
    wire, send = Wire(), httpx.Client.request

    def request(client, method, path, **options):
        response = wire.fault(method, path) or send(client, method, path, **options)
        response.request = httpx.Request(method, path)
        if method == "POST" and path.endswith("_annotations") and response.is_success:
            wire.written.update((r["span_id"], r["name"], r.get("document_position")) for r in options["json"]["data"])
        return response

    monkeypatch.setattr(httpx.Client, "request", request)
    return wire


def run(settings, *extra, scope=None, **options):
    """The counts that are not zero."""
    with Job(settings, scope, panel=Panel((*EVALUATORS, *extra)), **options) as job:
        return dict(job.run().statuses)


def say(settings, target, **row):
    with Phoenix.open(settings) as phoenix:
        data = [{"annotator_kind": "HUMAN", "result": {"label": "theirs"}, **row}]
        phoenix.connection.request("POST", f"/v1/{target}_annotations?sync=true", json={"data": data})


def test_annotates_each_trace_once_across_pages_failures_and_interruptions(settings, small_steps, wire):
    traces = [rag(WRONG_PERIOD, padding=2), *(rag(padding=2) for _ in range(11))]
    search_after_its_root, late_root = [traces[3].pop(0)], [traces[1].pop()]
    traces.insert(6, search_after_its_root)
    store(settings, *traces, late_root, [span("UNKNOWN", {})])
    reads = iter(range(100))

    def fault(method, path):
        read = next(reads) if path.endswith("/spans") else None
        if read == 8:
            raise KeyboardInterrupt
        return httpx.Response(503) if read == 2 else None

    wire.fault = fault
    with pytest.raises(KeyboardInterrupt):
        run(settings)
    done = len(labels(stored(settings)))

    assert 0 < done < 12
    assert run(settings) == {"evaluated": 12 - done, "skipped": 1}
    assert labels(stored(settings)) == ["hallucinated"] + ["verified"] * 11
    assert run(settings) == {}
    assert run(settings, again=True) == {"skipped": 13}
    assert set(wire.written.values()) == {1}


def test_waits_for_an_answer_and_picks_up_spans_that_come_days_late(settings):
    search, model, root = rag(WRONG_PERIOD, age=timedelta(days=3))
    store(settings, [search, without(root, "output.value")], rag())
    assert run(settings) == {"pending": 1, "evaluated": 1}
    assert run(settings) == {"pending": 1}
    assert stored(settings, [root]) == []

    store(settings, [model], rag(age=timedelta(days=3)))

    assert run(settings) == {"evaluated": 2}
    assert labels(stored(settings, [root])) == ["hallucinated"]


def test_gives_up_waiting_and_mends_the_verdict_if_the_rest_comes_after_all(settings):
    search, model, root = rag()
    store(settings, [search, model], [span("CHAIN", said("Anyone?"))])
    assert run(settings) == {"pending": 2}
    assert run(settings, scope=Scope(settle=timedelta())) == {"evaluated": 1, "not_evaluable": 1}

    store(settings, [root])

    assert run(settings) == {"evaluated": 1}
    assert [a.span_id for a in stored(settings, [root]) if a.name == "figures"] == [root.span_id]


def test_never_replaces_what_a_person_said(settings):
    search, model, root = rag(WRONG_PERIOD)
    store(settings, [search, model, root])
    say(settings, "document", span_id=search.span_id, name="relevance", document_position=0)
    run(settings)
    say(settings, "span", span_id=root.span_id, name="figures")
    say(settings, "span", span_id=model.span_id, name="step_figures")
    say(settings, "trace", trace_id=root.trace_id, name="figures")
    theirs = [annotation for annotation in stored(settings) if annotation.by_person]

    run(settings, again=True)
    run(settings, lambda episode: Annotation("", "new", "yes"))

    annotations = stored(settings)
    assert [annotation for annotation in annotations if annotation.by_person] == theirs
    assert len(theirs) == 4
    assert (labels(annotations), labels(annotations, "relevance")) == (["hallucinated"], ["irrelevant"])


def test_a_new_version_is_written_in_place_and_a_removed_evaluator_is_cleared(settings, wire):
    def tone(episode):
        return Annotation(episode.span_id, "tone", f"said by {tone.version}")

    store(settings, rag())
    tone.version = "1"
    run(settings, tone)
    tone.version = "2"

    assert run(settings, tone) == {"evaluated": 1}
    assert labels(stored(settings), "tone") == ["said by 2"]
    assert [name for (_, name, _), count in wire.written.items() if count > 1] == ["tone"]
    run(settings)
    assert labels(stored(settings), "tone") == []


def test_a_new_risk_threshold_has_stored_traces_judged_again(settings):
    store(settings, rag(WRONG_PERIOD))
    for threshold, label in ((None, "hallucinated"), (1, "unverified")):
        with Job(settings.model_copy(update={"risk_threshold": threshold})) as job:
            assert job.run().statuses == {"evaluated": 1}
        assert labels(stored(settings)) == [label]


def test_a_failing_evaluator_stops_nothing_else_and_is_tried_again(settings):
    broken = {WRONG_PERIOD, INVENTED}

    def fussy(episode):
        if episode.answer in broken:
            return Annotation("no such span", "fussy", "x") if episode.answer == INVENTED else 1 / 0
        return Annotation("", "fussy", "fine")

    store(settings, rag(), rag(WRONG_PERIOD), rag(INVENTED))

    assert run(settings, fussy) == {"evaluated": 1, "errors": 2}
    assert labels(stored(settings)) == ["verified", "hallucinated", "hallucinated"]
    broken.clear()
    assert run(settings, fussy) == {"evaluated": 2}


def test_a_wider_period_or_sample_adds_only_what_was_left_out(settings, wire):
    straddling = rag(age=timedelta(days=1, seconds=2))
    since = straddling[-1].start + timedelta(seconds=2)
    recent = [rag() for _ in range(8)]
    store(settings, rag(age=timedelta(days=5)), straddling, *recent)
    half = Scope(since, sample=0.5)
    sampled = [trace for trace in (straddling, *recent) if half.samples(trace[0].trace_id)]

    assert run(settings, scope=half, dry_run=True).get("evaluated", 0) == len(sampled)
    assert not wire.written
    assert Counter(run(settings, scope=half)) == Counter(evaluated=len(sampled), skipped=9 - len(sampled))
    assert run(settings, scope=Scope(since)).get("evaluated", 0) == 9 - len(sampled)
    assert run(settings) == {"evaluated": 1, "skipped": 9}
    assert set(wire.written.values()) == {1}


def test_reads_again_when_the_last_spans_were_deleted_or_the_checkpoint_is_damaged(settings):
    last = rag()
    store(settings, rag(), last)
    run(settings)
    with Phoenix.open(settings) as phoenix:
        phoenix.connection.request("DELETE", f"/v1/traces/{last[0].trace_id}")
        path = checkpoint_path(settings, phoenix)
    store(settings, rag())

    assert run(settings) == {"evaluated": 1, "skipped": 1}
    path.write_bytes(b"not a database" * 100)
    assert run(settings) == {"skipped": 2}
    whole = path.read_bytes()
    path.write_bytes(whole[:8192] + b"\xff" * 4096 + whole[12288:])
    assert run(settings) == {"skipped": 2}


def test_a_write_that_is_not_confirmed_is_made_again(settings, wire):
    store(settings, rag())
    wire.fault = lambda _, path: httpx.Response(200, json={"data": []}) if path == "/v1/span_annotations" else None
    with pytest.raises(ServiceError, match="confirmed 0 of"):
        run(settings)

    wire.fault = lambda *_: None

    assert run(settings) == {"evaluated": 1}
    assert labels(stored(settings)) == ["verified"]


@pytest.mark.parametrize("on_ray", [False, True], ids=["processes", "ray"])
def test_workers_give_the_same_verdicts_even_when_one_is_killed(settings, request, tmp_path, on_ray):
    killed = tmp_path / "killed"

    def lethal(episode):
        if episode.answer == INVENTED or (episode.answer == WRONG_PERIOD and not killed.exists()):
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    # On Ray, each death costs seconds.
    store(settings, rag(), rag(WRONG_PERIOD), *([] if on_ray else [rag(INVENTED)]))
    ray = request.getfixturevalue("ray_address") if on_ray else None

    counts = run(settings.model_copy(update={"workers": 2, "ray": ray}), lethal)

    assert killed.exists()
    assert counts == ({"evaluated": 2} if on_ray else {"evaluated": 2, "errors": 1})
    assert run(settings)["skipped"] == 2


def test_opens_a_checkpoint_of_version_1(tmp_path):
    path = tmp_path / "checkpoint.sqlite"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(Path(__file__).with_name("checkpoint_v1.sql").read_text())

    with closing(Checkpoint(path)) as checkpoint:
        scope = Scope(datetime(2026, 1, 1, tzinfo=UTC))
        assert checkpoint.covers("0123456789ab", scope)
        assert checkpoint.position == Position("U3Bhbjo5", "00000000000000a9")
        assert [entry.trace_id for entry in checkpoint.open_entries(scope)] == ["c3"]
        assert checkpoint.waiting() == 1
        assert checkpoint.summary(scope).labels == {("figures", "hallucinated"): 1}

    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer finrag"):
        Checkpoint(path)
