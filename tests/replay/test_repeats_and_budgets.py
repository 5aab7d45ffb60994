"""Flaky cases, budgets, and the settings that a baseline keeps."""

import json
import re
import time
from pathlib import Path

import pytest
from opentelemetry.sdk.trace import TracerProvider
from pydantic import SecretStr

from finrag.files.bundled import bundled
from finrag.replay import Baseline, Case, Gate, append_cases, load_cases, run_cases, write_outputs
from finrag.replay.budgets import tokens_used
from finrag.replay.datasets import select_cases
from finrag.tracing.span_files import read_span_file
from finrag_evals.spans import by_trace
from tests.tracing.traffic import span

RIGHT, WRONG = "$5 million", "$6 million"
APP = """from itertools import cycle
replies = {"Steady?": cycle(["$5 million"]), "Flaky?": cycle(["$5 million", "$6 million", "$5 million"])}
def answer(question):
    return next(replies[question])
"""


def case(**fields):
    return Case(**{"id": "one", "question": "What was revenue?", "expected": RIGHT} | fields)


def reports(gate, folder):
    return [path.read_text("utf-8") for path in write_outputs(gate, "ours", folder)[:3]]


def test_a_flaky_case_is_reported_apart_and_fails_until_it_is_accepted(finrag):
    Path("app.py").write_text(APP)
    Path("a.csv").write_text(f"id,question,expected\nsteady,Steady?,{RIGHT}\nflaky,Flaky?,{RIGHT}\n")
    replay = "replay a.csv --target app:answer --no-trace --out out --baseline base.json"
    assert finrag(f"{replay} --update-baseline").code == 0
    run = finrag(f"{replay} --repeat 3 --json")
    *rows, last = run.rows
    assert [(row["status"], row["passes"], row["attempts"]) for row in rows] == [("passed", 3, 3), ("failed", 2, 3)]
    assert (run.code, last["cases"], last["flaky"], last["regressions"]) == (1, 2, 1, 1)
    report = Path("out/report.md").read_text("utf-8")
    assert "Passed 2 of 3 attempts" in report.partition("## Flaky cases")[2]
    assert "## Fixes" not in report
    finrag(f"{replay} --repeat 3 --update-baseline")
    run = finrag(f"{replay} --repeat 3")
    assert (run.code, "1 failed (1 flaky)" in run.out) == (0, True)


def test_one_error_among_the_attempts_breaks_the_run(offline):
    replies = iter([RIGHT, None, WRONG])
    assert Gate(run_cases([case()], offline, lambda _: next(replies), repeat=3)).exit_code == 3


def test_a_run_that_skips_every_case_is_no_pass(offline, tmp_path):
    gate = Gate(run_cases([case(rubric="Is clear.")], offline, lambda _: RIGHT))
    assert gate.exit_code == 3
    assert all("nothing was tested" in text for text in reports(gate, tmp_path))


def test_a_pytest_suite_that_skips_every_case_is_no_pass(workplace, capsys):
    Path("a.csv").write_text("question,rubric\nWhy?,Is clear.\n")
    test = "def test_it(finrag_case):\n    finrag_case.check()\n"
    Path("test_skips.py").write_text(f"import pytest\n@pytest.mark.finrag('a.csv', target=str)\n{test}")
    assert pytest.main(["-q", "test_skips.py"]) == 1
    assert "nothing is tested" in capsys.readouterr().out


def spending(question):
    usage = {"gen_ai.usage.input_tokens": 90, "gen_ai.usage.output_tokens": 10}
    with TracerProvider().get_tracer("app").start_as_current_span("chat", attributes=usage):
        time.sleep(0.02)
    return RIGHT


@pytest.mark.parametrize(
    ("fields", "target", "status", "stage"),
    [
        ({"budget_tokens": 100, "budget_seconds": 600}, spending, "passed", None),
        ({"budget_tokens": 99}, spending, "failed", "budget"),
        ({"budget_seconds": 0.01}, spending, "failed", "budget"),
        ({"budget_tokens": 99, "expected": WRONG}, spending, "failed", "unknown"),
        ({"budget_tokens": 100}, lambda _: {"answer": RIGHT, "contexts": [f"Revenue was {RIGHT}."]}, "error", None),
    ],
)
def test_budgets(offline, fields, target, status, stage):
    [result] = run_cases([case(**fields)], offline, target).results
    assert (result.status, result.stage) == (status, stage)


def test_budgets_are_read_from_csv_and_written_as_version_2(tmp_path):
    (tmp_path / "a.csv").write_text("question,expected,Budget seconds,budget_tokens\nWhy?,5,2.5,800\n")
    append_cases(tmp_path / "a.jsonl", load_cases(tmp_path / "a.csv"))
    written = json.loads((tmp_path / "a.jsonl").read_text())
    assert (written["version"], written["budget_seconds"], written["budget_tokens"]) == (2, 2.5, 800)


@pytest.mark.parametrize(
    "usage",
    [
        {"llm.token_count.total": 30},
        {"llm.token_count.prompt": 20, "llm.token_count.completion": 10, "llm.token_count.prompt_details.audio": 5},
        {"gen_ai.usage.prompt_tokens": "20", "gen_ai.usage.completion_tokens": 10.0},
        {"ai.usage.inputTokens": 20, "ai.usage.outputTokens": 10},
        {"vendor.usage_details": '{"input": 20, "output": 10}'},
    ],
)
def test_tokens_count_once_in_any_convention(usage):
    root = span("CHAIN", {})
    wrapper = span("LLM", usage, root)
    trace = [root, wrapper, span("LLM", usage, wrapper), span("LLM", usage, root), span("EMBEDDING", usage, root)]
    assert tokens_used(trace) == 60
    assert tokens_used([*trace, span("LLM", {}, root)]) is None


@pytest.mark.parametrize("stack", ["adk", "strands", "vercel"])
def test_recorded_stacks_give_their_tokens(stack):
    traces = by_trace(read_span_file(bundled("datasets") / "traces" / f"{stack}.jsonl"))
    assert tokens_used(next(iter(traces.values()))) > 0


def test_the_report_names_the_setting_that_changed(golden, samples, tmp_path):
    cases = [one.model_copy(update={"budget_tokens": 0}) for one in select_cases(golden, ["happy_path"])[:3]]
    Baseline.of(run_cases(cases, samples.model_copy(update={"llm_api_key": SecretStr("ZEBRA")}))).write(
        path := tmp_path / "base.json"
    )
    assert not re.search(f"ZEBRA|\\*|{re.escape(str(samples.home))}", path.read_text())
    run = run_cases(cases, samples.model_copy(update={"routing": False, "top_k": 1}))
    for text in reports(Gate(run, Baseline.read(path)), tmp_path)[:2]:
        assert "routing was turned off and top_k went from 8 to 1. Undo that first" in text
        assert "reranker" not in text
    assert "Turn `routing` on" in reports(Gate(run), tmp_path)[0]


def test_an_update_of_some_cases_keeps_only_the_settings_that_hold_for_all(offline):
    whole = Baseline.of(run_cases([case(), case(id="two")], offline, lambda _: RIGHT))
    some = run_cases([case()], offline.model_copy(update={"risk_threshold": 0.9}), lambda _: RIGHT)
    assert Gate(some, whole).changed_settings == {"risk_threshold": "risk_threshold went from unset to 0.9"}
    assert whole.settings.keys() - Baseline.of(some, whole).settings.keys() == {"risk_threshold"}


def test_the_report_has_words_for_patterns_labels_for_rates_and_links_to_its_sections(offline, tmp_path):
    cases = [case(expected="rose|grew; net income", scoring="contains")]
    markdown, html, junit = reports(Gate(run_cases(cases, offline, lambda _: "It fell.", repeat=2)), tmp_path)
    assert "An answer with 'rose' or 'grew', and 'net income'." in markdown
    assert not re.search(r"rose\\?\|", markdown + html + junit)
    assert "Pass rate: 0% (0 of 1 case; 95% interval 0% to 79.3%)" in markdown
    assert re.findall(r'href="#(\w+)"', html) == re.findall(r'<section id="(\w+)"', html) != []
