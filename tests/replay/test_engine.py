"""finrag's own engine under replay: the gate must catch a planted fault, and the report must blame its stage."""

import re
from dataclasses import replace

import pytest

from finrag.engine import FilingQueryEngine
from finrag.engine.reader import Reader
from finrag.engine.routing import Router
from finrag.files.bundled import bundled
from finrag.replay import Baseline, Case, Gate, prepare_collection, run_cases, write_outputs
from finrag.replay.datasets import select_cases

LOOK_UPS = ("aapl-revenue-fy24", "aapl-net-income-fy24", "aapl-assets-fy24", "aapl-ocf-fy25")
REVENUE = {"question": "What was Apple's revenue in FY2024?", "expected": "$391,035 million"}


@pytest.fixture(scope="module")
def baseline():
    return Baseline.read(bundled("datasets") / "golden" / "baseline-sample.json")


@pytest.fixture
def blamed(golden, samples, baseline, tmp_path):
    """Replays some golden cases against the committed baseline, and gives the stages that the report lists."""

    def replay(names, target=None, **changes):
        run = run_cases(select_cases(golden, names), samples.model_copy(update=changes), target)
        gate = Gate(run, baseline, partial=True)
        assert gate.exit_code == 1
        report = write_outputs(gate, "golden", tmp_path)[0].read_text("utf-8")
        assert report.endswith("## Suspected faults of the eval\n\nNone.\n")
        [stage] = {result.stage for result in gate.blocking}
        assert re.search(r"\|--:\|---\|---\|\n\| \d+ \| (\w+)", report)[1] == stage
        return stage, gate.blocking

    return replay


def test_without_a_fault_the_gate_passes(golden, samples, baseline):
    gate = Gate(run_cases(select_cases(golden, [*LOOK_UPS, "both-higher-revenue"]), samples), baseline, partial=True)
    assert (gate.exit_code, gate.run.counts) == (0, {"passed": 5})


def test_routing_broken(blamed, monkeypatch):
    route = Router.route
    monkeypatch.setattr(Router, "route", lambda self, question, *_: route(self, question, ["Microsoft"]))
    stage, regressions = blamed(LOOK_UPS)
    assert (stage, len(regressions)) == ("routing", 4)
    assert "limited to Microsoft" in regressions[0].cause


def test_top_k_starved(blamed, golden, baseline):
    quoted = [case.id for case in select_cases(golden, ["narrative"]) if baseline.cases[case.id].status == "passed"]
    stage, regressions = blamed([*quoted, "aapl-china-fy24", "aapl-services-margin-fy25"], top_k=1)
    assert stage == "retrieval"
    assert all(result.measures["retrieval_recall"] < 1 for result in regressions)


class PriorColumn(Reader):
    def answer(self, task, span):
        draft = super().answer(task, span)
        figure = re.search(r"\$([\d,]+)", draft.text)[1]
        beside = re.search(rf"{figure} *\| *\$?([\d,]+)", draft.cited[0].text)[1]
        return replace(draft, text=draft.text.replace(figure, beside))


def test_an_answerer_that_takes_the_prior_years_column(blamed, samples):
    with FilingQueryEngine(samples, answerer=PriorColumn()) as engine:
        stage, regressions = blamed(LOOK_UPS, engine)
    assert (stage, len(regressions)) == ("generation", 4)
    assert re.search(r"383,285 million is .* FY2023, not FY2024", regressions[0].cause)


def test_a_hop_that_misses_its_step_fails_a_right_answer(golden, samples):
    [case] = select_cases(golden, ["both-higher-revenue"])
    other = Case(**case.to_json() | {"hops": [case.hops[0], {"expected": "$777,777 million"}]})
    [result] = run_cases([other], samples).results
    assert {check.name: check.score for check in result.checks} == {
        "answer": 1,
        "figures": 1,
        "statements": 1,
        "citations": 1,
        "hops": 0,
    }


def test_faults_of_the_eval_are_told_from_faults_of_the_system(samples):
    cases = [
        Case(id="typo", question="What was Apple's net income in FY2024?", expected="$93,763 million"),
        Case(id="absent", question="What was Apple's goodwill in FY2024?", expected="$5,889 million", evidence="5,889"),
        Case(id="no year", question="What was Apple's revenue?", expected="$383,285 million"),
        Case(id="right", **REVENUE),
        Case(id="twin", **REVENUE | {"expected": "$394,328 million"}),
    ]
    found = {r.case.id: (r.status, r.suspicion and r.suspicion.kind) for r in run_cases(cases, samples).results}
    assert found == {
        "typo": ("failed", "gold_not_in_corpus"),
        "absent": ("failed", "gold_not_in_corpus"),
        "no year": ("failed", "ambiguous_question"),
        "right": ("passed", None),
        "twin": ("failed", "conflicting_cases"),
    }


def test_cases_that_need_the_real_filings_are_skipped_on_the_samples(golden, samples):
    run = run_cases(select_cases(golden, ["needs_real_filings"]), samples)
    assert {(result.status, result.reason) for result in run.results} == {("skipped", "needs real filings")}


def test_a_replay_of_a_folder_follows_the_folder(settings, tmp_path):
    (folder := tmp_path / "filings").mkdir()
    for name in ("apple_fy2024_10k_sample.html", "microsoft_fy2025_10k_sample.html"):
        (folder / name).write_bytes((bundled("datasets") / "samples" / name).read_bytes())
    cases, settings = [Case(**REVENUE)], settings.model_copy(update={"trace": False})

    def replay():
        own = prepare_collection(settings, cases, [folder])
        assert own.collection != settings.collection
        return run_cases(cases, own).results[0].status

    assert replay() == "passed"
    (folder / "apple_fy2024_10k_sample.html").unlink()
    assert replay() == "failed"


def test_a_model_is_recorded_once_and_a_changed_prompt_is_a_miss(samples, model_server, tmp_path):
    model_server.replies = ["Apple's revenue in FY2024 was $391,035 million [1]."]
    model = {"llm": "ollama:tiny", "ollama_url": model_server.url, "recording": tmp_path / "replies.jsonl"}

    def replay(**changes):
        return run_cases([Case(**REVENUE)], samples.model_copy(update=model | changes)).results[0]

    assert [replay(record=True).status, replay().status] == ["passed", "passed"]
    missed = replay(top_k=1)
    assert (missed.status, "has changed" in missed.reason, len(model_server.requests)) == ("error", True, 1)
