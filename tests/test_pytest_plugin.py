import json
import subprocess
import sys

import pytest

# An inner run forgets the modules that it imports, and extension modules cannot be imported twice.
import finrag.curation.testing
import finrag.engine  # noqa: F401

pytest_plugins = ["pytester"]

CASES = [
    {"id": "right", "question": "What was Apple's revenue in FY2024?", "expected": "$391,035 million"},
    {"id": "wrong", "question": "What was Apple's revenue in FY2023?", "expected": "$391,035 million"},
    {"id": "judged", "question": "What are Apple's risks?", "rubric": "Names supply chains."},
]
STEADY = 'target=lambda question: "$391,035 million" if "2024" in question else "$5 million"'


@pytest.fixture
def run(workplace, pytester):
    """Runs one marked test, kept in a folder below the working one, and returns each case's report."""
    folder = pytester.mkdir("evals")
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in CASES))

    def marked(arguments, *flags, baseline=None, body="finrag_case.check()"):
        entries = {name: {"status": status} for name, status in (baseline or {}).items()}
        (folder / "baseline.json").write_text(json.dumps({"version": 1, "cases": entries}))
        code = f"import pytest\n@pytest.mark.finrag({arguments})\ndef test_it(finrag_case):\n    {body}\n"
        (folder / "test_it.py").write_text(code)
        recorder = pytester.inline_run(
            "-p", "finrag", "--strict-markers", "--import-mode=importlib", "--assert=plain", *flags
        )
        calls = [report for report in recorder.getreports("pytest_runtest_logreport") if report.when == "call"]
        return {r.nodeid.partition("[")[2].rstrip("]"): r for r in (*calls, *recorder.getfailedcollections())}

    return marked


def outcomes(reports):
    return {name: "xfailed" if hasattr(report, "wasxfail") else report.outcome for name, report in reports.items()}


def test_each_case_is_a_test_of_the_engine(run, samples):
    reports = run(f'"cases.jsonl", collection="{samples.collection}"', "--finrag-trace")
    assert outcomes(reports) == {"right": "passed", "wrong": "failed", "judged": "skipped"}
    for part in ("expected  $391,035 million", "$383,285 million", "stage", "/redirects/traces/"):
        assert part in reports["wrong"].longreprtext


def test_a_baseline_excuses_known_failures_but_no_error_or_new_skip(run):
    baseline = {"right": "passed", "wrong": "failed", "judged": "passed"}
    reports = run(f'"cases.jsonl", {STEADY}, baseline="baseline.json"', baseline=baseline)
    assert outcomes(reports) == {"right": "passed", "wrong": "xfailed", "judged": "failed"}
    crashing = "finrag_case.check(lambda question: 1 / 0)"
    reports = run('"cases.jsonl", baseline="baseline.json", only="wrong"', baseline=baseline, body=crashing)
    assert outcomes(reports) == {"wrong": "failed"}
    assert "ZeroDivisionError" in reports["wrong"].longreprtext


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('"absent.jsonl"', "Cannot read"),
        ("", "needs a dataset"),
        ('"cases.jsonl", only="typo"', "No case has"),
        ('"cases.jsonl", baseline="baseline.json"', "none of these cases"),
        ('"cases.jsonl", only="right", topk=3', "Did you mean 'top_k'?"),
    ],
)
def test_a_faulty_marker_fails_in_one_line(run, arguments, message):
    (report,) = run(arguments).values()
    assert (report.outcome, message in report.longreprtext, "\n" in report.longreprtext) == ("failed", True, False)


def test_other_suites_import_only_the_plugin(workplace):
    (workplace / "test_other.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    assert {name for name in sys.modules if name.startswith('finrag')} == {'finrag', 'finrag.pytest_plugin'}\n"
    )
    done = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
