"""`--fail-on` cannot pass by accident, and follows people's decisions."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from finrag.monitor import Panel, Scope, annotate_spans
from finrag.monitor.checkpoint import Checkpoint
from finrag.monitor.watching import Metrics
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import Review, decide
from finrag_evals import Gold
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import as_row, rag, span, store

RIGHT = {"question": QUESTION, "answer": SOUND, "contexts": [INCOME]}
WRONG = RIGHT | {"answer": WRONG_PERIOD}
UNJUDGED = {"question": QUESTION, "answer": WRONG_PERIOD}
REFUSAL = RIGHT | {"answer": "I don't know."}


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch):
    monkeypatch.setenv("FINRAG_WORKERS", "1")


def write(rows):
    Path("rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_a_misspelt_column_is_named_and_is_no_pass(finrag):
    Path("a.csv").write_text("question,answer,contexs\n" + f'{QUESTION},"{WRONG_PERIOD}","{INCOME}"\n' * 3)
    run = finrag("check a.csv --fail-on hallucinated")
    assert run.code == 3
    assert run.err.count("field 'contexs': ignored; the nearest known field is 'contexts'") == 1
    assert "(3 not_evaluable). There are no passages" in run.err
    assert finrag("check a.csv").code == 0


@pytest.mark.parametrize(
    ("rows", "limits", "code", "said"),
    [
        ([WRONG, *[UNJUDGED] * 30], "hallucinated=0.05", 1, "1 of 1 answers (100.0%)"),
        ([WRONG, *[REFUSAL] * 30], "hallucinated=0.05", 1, "lack of a verdict: 30"),
        ([RIGHT, UNJUDGED], "hallucinated", 0, ""),
        ([REFUSAL], "hallucinated", 3, "1 no_figures"),
        ([REFUSAL], "not_evaluable", 0, ""),
        ([UNJUDGED], "not_evaluable", 1, "1 of 1"),
        ([RIGHT, UNJUDGED], "not_evaluable=0.5", 0, ""),
        ([UNJUDGED], "no_figures", 3, "Nothing was checked"),
        ([UNJUDGED], "hallucinated,not_evaluable", 3, "Nothing was checked"),
        ([RIGHT], "hallucinated,incorrect", 3, "none has an expected answer"),
        ([WRONG], "hallucinated,incorrect", 1, "none has an expected answer"),
        ([RIGHT], "brevty:long", 3, "brevty (none has that annotation)"),
        ([WRONG | {"review": " Correct"}], "hallucinated,figures:hallucinated,generation", 0, "review of 1 answer"),
        ([RIGHT | {"review": "incorrect"}], "hallucinated", 1, "1 of 1"),
        ([UNJUDGED | {"review": "incorrect"}], "incorrect", 1, "1 of 1"),
        ([WRONG | {"review": "fine"}], "hallucinated", 1, "neither correct nor incorrect"),
    ],
)
def test_the_gate_of_check(finrag, rows, limits, code, said):
    write(rows)
    run = finrag(f"check rows.jsonl --fail-on {limits}")
    assert (run.code, said in run.err) == (code, True), run.err


def test_fields_of_the_users_own_draw_no_warning(finrag):
    write([RIGHT | {"question_id": 7, "context_ids": [1], "model": "tiny"}])
    assert "Warning" not in finrag("check rows.jsonl").err


@pytest.mark.parametrize(("trace", "flags"), [([span("EMBEDDING", {})], ""), (rag(WRONG_PERIOD), "--sample 0")])
def test_a_span_file_that_is_wholly_skipped_is_no_pass(finrag, trace, flags):
    write(map(as_row, trace))
    run = finrag(f"annotate --file rows.jsonl --fail-on hallucinated {flags}")
    assert (run.code, "1 of 1 traces were skipped" in run.err) == (3, True)


def test_a_rerun_on_unjudged_traces_is_no_pass_and_a_quiet_period_is(finrag, settings):
    store(settings, [span("EMBEDDING", {})], rag("__REDACTED__"))
    assert [finrag("annotate --fail-on hallucinated").code for _ in range(2)] == [3, 3]
    quiet = finrag("annotate --since 1s --fail-on hallucinated")
    assert (quiet.code, "no trace in scope" in quiet.err) == (0, True)


def test_a_decision_after_the_last_run_overrides_its_verdict(finrag, settings):
    wrong, right = rag(WRONG_PERIOD), rag()
    store(settings, wrong, right)
    assert finrag("annotate --fail-on hallucinated").code == 1
    with Phoenix.open(settings) as phoenix:
        decide(phoenix, wrong[1].span_id, Review(True, "ada"))
        assert [finrag(f"annotate --fail-on hallucinated {flag}").code for flag in ("", "--dry-run")] == [0, 0]
        decide(phoenix, right[-1].span_id, Review(False, "ada"))
    run = finrag("annotate --fail-on hallucinated")
    assert (run.code, "No new traces" in run.out, "1 of 2 answers" in run.err) == (1, True, True)


def test_an_answer_that_was_judged_as_it_was_given_counts(finrag, settings):
    store(settings, wrong := rag(WRONG_PERIOD))
    annotate_spans(settings, wrong, gold={wrong[0].trace_id: Gold("$4,812 million")})
    run = finrag("annotate --fail-on incorrect")
    assert (run.code, "1 skipped" in run.out) == (1, True)


def checkpoint_of(fixture, folder, change=""):
    with closing(sqlite3.connect(folder / "old.sqlite")) as db:
        db.executescript(Path(__file__).with_name(fixture).read_text() + change)
    return closing(Checkpoint(folder / "old.sqlite"))


def test_a_decision_is_on_one_of_a_traces_answers(tmp_path):
    with checkpoint_of("checkpoint_v2.sql", tmp_path) as checkpoint:
        labels = checkpoint.standing(Scope(), [("a1", "s2", "incorrect")]).labels
    assert (labels["overall", "hallucinated"], labels["overall", "verified"]) == (2, 0)


def test_decisions_apply_to_a_checkpoint_of_version_1(tmp_path):
    two = json.dumps([["overall", "verified"]] * 2)
    change = f"UPDATE traces SET status = 'evaluated', labels = '{two}' WHERE trace_id = 'b2';"
    with checkpoint_of("checkpoint_v1.sql", tmp_path, change) as checkpoint:
        labels = checkpoint.standing(Scope(), [("a1", "any", "correct")]).labels
        assert [entry.trace_id for entry in checkpoint.open_entries(Scope())] == ["b2", "c3"]
    assert (labels["figures", "verified"], labels["figures", "hallucinated"]) == (1, 0)


def test_the_metrics_count_the_gates_denominator():
    metrics = Metrics("ours")
    for answer in (SOUND, WRONG_PERIOD, "__REDACTED__", REFUSAL["answer"]):
        metrics.count(Panel().assess(rag(answer)))
    labels = {"project": "ours", "annotation": "overall"}
    assert metrics.registry.get_sample_value("finrag_verdicts_total", labels) == 2
