"""From an agent's trace to a golden case."""

import json
import re
import subprocess
import sys

import pytest

from finrag.curation.gold_calls import gold_calls
from finrag.replay import load_cases
from finrag.services import phoenix_url
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Annotation
from finrag_evals.episode import ToolCall
from tests.manual.pages import Page

WRONG_YEAR = {"argument": "year", "given": 2024, "asked": 2023}


def python(*arguments):
    return subprocess.run([sys.executable, "-B", *arguments], capture_output=True, text=True, check=False)


def test_a_wrong_argument_becomes_a_failing_case_and_then_a_passing_one(
    manual, finrag, workplace, settings, monkeypatch
):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("PHOENIX_COLLECTOR_ENDPOINT", phoenix_url(settings))
    _, app, annotate, review, promote, replay = manual("agents.md")
    shown = dict(Page("docs/agents.md").blocks("json", "text"))
    ran = python(*app.split()[1:])
    assert ran.stdout == "It was $391,035 million.\n", ran.stderr
    with Phoenix.open(settings) as phoenix:
        for _ in range(100):
            if phoenix.connection.graphql(f'{{ p: getProjectByName(name: "{settings.project}") {{ id }} }}')["p"]:
                break
        [trace_id] = phoenix.spans.once_stored(list(phoenix.spans.trace_ids()))
        assert finrag(annotate).code == 0
        [trace] = phoenix.traces()
    said = {one.name: one for one in trace.annotations}
    [tool] = [span.span_id for span in trace.spans if span.name == "get_revenue"]
    assert (said["tool_call"].span_id, said["tool_call"].label) == (tool, "wrong_arguments")
    assert (said["diagnosis"].metadata["span_id"], said["diagnosis"].label) == (tool, "tool_call")

    listed = finrag(review).out
    assert re.search(r"(?s)history +user: What was Apple's.*question +And in FY2023\?.*calls +get_revenue\(", listed)
    assert finrag(promote := promote.replace("TRACE_ID", trace_id)).code == 0
    assert "already asks" in finrag(f"{promote} --id again").err
    [case] = load_cases("cases.jsonl")
    assert case.to_json().items() >= json.loads(shown["json"]).items()
    assert (case.trace_id, case.span_id) == (trace_id, said["diagnosis"].span_id)

    failing = python("-m", *replay.split(), "--json")
    row = json.loads(failing.stdout.splitlines()[0])
    assert (failing.returncode, row["stage"], shown["text"].strip() in row["reason"]) == (1, "tool_call", True)
    assert row["origin"].endswith(case.span_id)
    source = workplace / "my_agent.py"
    source.write_text(source.read_text().replace("years[0]", "years[-1]"))
    passing = python("-m", *replay.split())
    assert passing.returncode == 0, passing.stdout


@pytest.mark.parametrize(
    ("judged", "expected"),
    [
        ([(2024, "good", None), (2024, "repeated", None), (1, "failed", None), (2, "unknown", None)], [2024]),
        ([(2024, "wrong_arguments", [WRONG_YEAR])], [2023]),
        ([(2024, "wrong_arguments", [WRONG_YEAR]), (2023, "good", None)], [2023]),
        ([(2024, "wrong_arguments", [WRONG_YEAR | {"asked": None}])], ['f(ticker="AAPL")']),
        ([(2024, "wrong_arguments", None)], ["f"]),
    ],
)
def test_wrong_arguments_never_become_gold(judged, expected):
    calls = [ToolCall(str(n), "f", json.dumps({"ticker": "AAPL", "year": one[0]})) for n, one in enumerate(judged)]
    verdicts = [
        Annotation(str(n), "tool_call", label, metadata={"mismatches": mismatches})
        for n, (_, label, mismatches) in enumerate(judged)
    ]
    wanted = [one if isinstance(one, str) else f'f(ticker="AAPL", year={one})' for one in expected]
    assert list(map(str, gold_calls(calls, verdicts))) == wanted
