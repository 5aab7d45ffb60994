"""Baselines, the gate, and the files that a replay leaves."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from finrag.errors import FinragError, InputError
from finrag.replay import Baseline, Case, Gate, run_cases, write_outputs
from finrag.replay.gate import baseline_for
from tests.browser import chromium, open_page

BASELINE = Path(__file__).with_name("baseline_v1.json")
RIGHT, WRONG = "$5 million", "$6 million"
AWKWARD = '=1+1 <img src=x.png> [a](b.html) | "é" \x07\n# $6 million'


def case(name, **fields):
    return Case(**{"id": name, "question": "What was revenue?", "expected": RIGHT} | fields)


@pytest.fixture
def gate(offline):
    """Replays cases named by the keywords, which get these answers. None makes the target fail."""

    def replay(*cases, baseline=BASELINE, **answers):
        replies = iter(answers.values())
        given = {one.id: one for one in cases}
        run = run_cases([given.get(name) or case(name) for name in answers], offline, lambda _: next(replies))
        return Gate(run, baseline and Baseline.read(baseline))

    return replay


def test_a_fix_does_not_hide_a_regression(gate):
    found = gate(steady=RIGHT, broke=WRONG, known=WRONG, mended=RIGHT, added=WRONG)
    assert found.changes == {"broke": "regression", "known": "known", "mended": "fixed", "added": "new"}
    assert (found.exit_code, found.removed, found.edited) == (1, ["gone"], set())
    assert found.summary() == {"cases": 5, "passed": 2, "failed": 3, "errors": 0, "skipped": 0, "regressions": 1}


def test_known_failures_pass_only_with_a_baseline(gate):
    assert gate(steady=RIGHT, known=WRONG).exit_code == 0
    assert gate(steady=RIGHT, known=WRONG, baseline=None).exit_code == 1


def test_editing_or_skipping_a_case_that_passed_does_not_open_the_gate(gate):
    edited = gate(case("steady", expected=WRONG), steady=RIGHT)
    assert (edited.exit_code, edited.edited) == (1, {"steady"})
    assert gate(case("steady", rubric="Is clear."), steady=RIGHT).exit_code == 1


def test_an_error_breaks_the_run_and_never_improves_a_rate(gate):
    failing, crashing = gate(steady=RIGHT, known=WRONG), gate(steady=RIGHT, known=None)
    assert (crashing.exit_code, crashing.run.rate) == (3, failing.run.rate)
    with pytest.raises(FinragError, match="not written"):
        Baseline.of(crashing.run)


def test_a_baseline_is_written_as_it_was_read(tmp_path):
    Baseline.read(BASELINE).write(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == BASELINE.read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "results": []}', "has version 2"),
        ('{"version": 1,\n<<<<<<< HEAD', "line 2: not a baseline"),
        ('{"version": 1, "cases": {"steady": {"status": "fine"}}}', "field 'cases.steady.status'"),
        ('{"version": 1, "cases": {"other": {"status": "passed"}}}', "none of these cases"),
    ],
)
def test_a_baseline_that_cannot_guard_the_cases_is_refused(tmp_path, text, message):
    (path := tmp_path / "baseline.json").write_text(text)
    with pytest.raises(InputError, match=message):
        baseline_for([case("steady")], path)


@pytest.fixture
def outputs(gate, tmp_path):
    found = gate(case("broke", category="edge"), steady=RIGHT, broke=AWKWARD, known=WRONG, mended=None)
    return write_outputs(found, "ours", tmp_path / "out")


def test_the_markdown_report_keeps_answers_as_text(outputs):
    text = outputs[0].read_text("utf-8")
    assert "The run broke: 1 passed, 2 failed, 1 error, 0 skipped, 1 regression." in text
    assert "| uncategorized | 1/3 | 33.3% | 6.1% to 79.2% |" in text
    html = MarkdownIt().enable("table").render(text)
    assert (html.count("<h1>"), html.count("<img"), html.count("<a "), html.count("<table>")) == (1, 0, 0, 3)
    assert "&lt;img src=x.png&gt; [a](b.html)" in html


def test_junit_fails_only_what_fails_the_gate(outputs):
    suite = ElementTree.parse(outputs[2]).find("testsuite")
    outcomes = {test.get("name"): [child.tag for child in test] for test in suite}
    assert outcomes == {"steady": [], "broke": ["failure"], "known": ["skipped"], "mended": ["error"]}
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]


def test_each_run_adds_a_csv_file_that_is_safe_to_open(gate, tmp_path):
    found = gate(broke=AWKWARD, mended=None)
    first, second = (write_outputs(found, "ours", tmp_path)[-1] for _ in range(2))
    assert first != second
    assert f"{found.run.started:%Y%m%dT%H%M%S}" in first.name
    with first.open(encoding="utf-8-sig", newline="") as file:
        broke, mended = csv.DictReader(file)
    assert (broke["answer"], broke["change"], mended["score"]) == (f"'{AWKWARD}", "regression", "")


def test_the_html_report_in_a_browser(outputs):
    with chromium() as browser, open_page(browser, outputs[1].as_uri(), width=375) as page:
        assert "<img src=x.png>" in page.locator("#regressions").inner_text()
        assert page.locator("#cases tbody tr").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert (page.requested, page.complaints) == ([outputs[1].as_uri()], [])


def test_an_answer_cannot_drive_the_terminal(cli, tmp_path):
    (tmp_path / "ours.csv").write_text("question,expected\nRevenue?,$5 million\n")
    (tmp_path / "app.py").write_text("def ask(q):\n    raise ValueError('\\x1b[2J\\x9b0m$3 million')\n")
    done = cli("replay", "ours.csv", "--target", "app:ask", "--no-trace", "--out", "out")
    assert "$3 million" in done.stdout + done.stderr
    assert not {"\x1b", "\x9b"} & set(done.stdout + done.stderr)


def test_the_command_from_first_run_to_regression(cli, tmp_path):
    (tmp_path / "ours.csv").write_text("question,expected\nRevenue?,$5 million\nCosts?,$3 million\n")
    (tmp_path / "app.py").write_text(
        "def good(q):\n    print('thinking')\n    return '$5 million'\ndef bad(q):\n    return '$3 million'\n"
    )

    def replay(function, *flags):
        done = cli("replay", "ours.csv", "--target", f"app:{function}", "--no-trace", "--out", "out", *flags)
        return done.returncode, done

    code, done = replay("good", "--json", "--baseline", "base.json", "--update-baseline")
    assert (code, done.rows[-1]["passed"], len(done.rows)) == (0, 1, 3)
    assert json.loads((tmp_path / "base.json").read_text())["system"] == "app:good"
    code, done = replay("bad", "--baseline", "base.json")
    assert code == 1
    assert done.stdout.endswith("The gate failed: 1 passed, 1 failed, 0 errors, 0 skipped, 1 regression.\n")
    code, done = replay("bad", "--baseline", "absent.json")
    assert (code, "--update-baseline" in done.stderr) == (2, True)
