"""From an agent's trace to a golden case."""

import json
import re
import subprocess
import sys

import pytest
from tenacity import Retrying, stop_after_delay, wait_fixed

from finrag.curation.gold_calls import gold_calls
from finrag.replay import load_cases
from finrag.services import phoenix_url
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Episode, Passage
from finrag_evals.episode import ToolCall
from tests.manual.pages import Page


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
        Retrying(wait=wait_fixed(0.1), stop=stop_after_delay(60), reraise=True)(phoenix.project.require)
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
    assert case.to_json() | json.loads(shown["json"]) == case.to_json()
    assert finrag(f"{review} --json").rows[0]["history"] == case.messages
    assert (case.trace_id, case.span_id) == (trace_id, said["diagnosis"].span_id)

    failing = python("-m", *replay.split(), "--json")
    row = json.loads(failing.stdout.splitlines()[0])
    assert (failing.returncode, row["stage"], shown["text"].strip() in row["reason"]) == (1, "tool_call", True)
    assert row["origin"].endswith(case.span_id)
    source = workplace / "my_agent.py"
    source.write_text(source.read_text().replace("years[0]", "years[-1]"))
    passing = python("-m", *replay.split())
    assert passing.returncode == 0, passing.stdout


def gold(question, *calls):
    made = (
        ToolCall(f"span-{name}", name, given if isinstance(given, str) else json.dumps(given), *(result or ["391035"]))
        for name, given, *result in calls
    )
    episode = Episode(question, "It was $391,035.", (Passage("391035", {"tool": "look_up"}),), tool_calls=tuple(made))
    return [one.model_dump() for one in gold_calls(episode)]


@pytest.mark.parametrize(
    ("asked", "given", "expected"),
    [
        ("Apple's revenue in FY2023", {"company": "Apple", "year": 2023}, {"company": "Apple", "year": 2023}),
        ("Apple's revenue in FY2023", {"company": "Apple", "year": 2019}, {"company": "Apple", "year": 2023}),
        ("Apple's revenue in FY2023", {"period": "FY2019"}, {"period": "FY2023"}),
        ("Apple's revenue in FY2023", "FY2019", "FY2023"),
        ("Apple's revenue in Q4 FY2023", {"year": 2023, "quarter": "Q1"}, {"year": 2023, "quarter": "Q4"}),
        ("Apple's revenue in FY2023", {"company": "Apple", "period": "FY19"}, {"company": "Apple"}),
        ("Apple's revenue in FY2023", {"company": "Apple", "date": "2019-09-28"}, {"company": "Apple"}),
        ("Apple's revenue in FY2023", {"company": "Microsoft", "year": 2023}, {"company": "Apple", "year": 2023}),
        ("the revenue of Apple (AAPL) in FY2023", {"ticker": "MSFT"}, {"ticker": "AAPL"}),
        ("Apple's revenue in FY2023", {"metric": "net_income", "year": 2023}, {"year": 2023}),
        ("Apple's revenue in FY2023", {"sql": "select revenue from facts where year = 2019"}, {}),
    ],
)
def test_wrong_arguments_never_become_gold(asked, given, expected):
    assert gold(f"What was {asked}?", ("look_up", given)) == [{"name": "look_up", "arguments": expected}]


def test_only_the_calls_that_led_to_the_answer_are_kept():
    right = "look_up", {"year": 2023}
    calls = ("look_up", {"year": 2019}), right, right, ("other", {"year": 2023}, None, "Timed out."), ("clock", {})
    kept = gold(
        "What was Apple's revenue in FY2023?", *calls, ("calculator", {"expression": "391035 / 1000"}, "391.035")
    )
    assert kept == [{"name": "look_up", "arguments": {"year": 2023}}, {"name": "calculator", "arguments": {}}]
