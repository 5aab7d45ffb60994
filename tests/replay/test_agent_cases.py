"""Cases with `tools` and `history`: their files, their scoring and their reports."""

import csv
import io
import json
from pathlib import Path

import pytest
import yaml

from finrag.replay import Case, Gate, append_cases, load_cases, run_cases, write_outputs
from finrag.replay.outputs import case_row
from tests.serving import Handler, serving

HISTORY = [
    {"role": "user", "content": "What was Apple's revenue in FY2024?"},
    {"role": "assistant", "content": "$391,035 million."},
]
CALL = {"name": "get_revenue", "arguments": {"ticker": "AAPL", "year": "2023"}}
FOLLOW_UP = {"question": "And in FY2023?", "history": HISTORY, "expected": "$383,285 million"}
AGENT = FOLLOW_UP | {"tools": [CALL, "calculator"]}


def as_csv(row):
    csv.writer(text := io.StringIO()).writerows(
        [row, [v if isinstance(v, str) else json.dumps(v) for v in row.values()]]
    )
    return text.getvalue()


def load(tmp_path, row):
    (path := tmp_path / "cases.jsonl").write_text(json.dumps(row))
    return load_cases(path)[0]


def call(arguments, name="f"):
    return {"name": name, "arguments": arguments}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", json.dumps(AGENT)),
        ("a.json", json.dumps({"version": 2, "cases": [AGENT]}, indent=2)),
        ("a.yaml", yaml.safe_dump({"version": 2, "cases": [AGENT]})),
        ("a.csv", as_csv(AGENT)),
    ],
)
def test_every_format_holds_tools_and_history(tmp_path, caplog, name, text):
    (tmp_path / name).write_text(text)
    [case] = load_cases(tmp_path / name)
    assert (case.messages, caplog.text) == (HISTORY, "")
    assert list(map(str, case.tools)) == ['get_revenue(ticker="AAPL", year="2023")', "calculator"]


def test_tools_may_be_bare_names(tmp_path):
    assert [one.name for one in load(tmp_path, {"question": "Why?", "tools": "a, b"}).tools] == ["a", "b"]


def test_opens_cases_of_version_2_and_writes_the_lowest_version_that_holds_each(tmp_path):
    path = Path(__file__).with_name("golden_v2.jsonl")
    append_cases(tmp_path / "again.jsonl", load_cases(path))
    assert (tmp_path / "again.jsonl").read_text() == path.read_text()


def test_old_cases_keep_their_ids_and_fingerprints():
    cases = load_cases(Path(__file__).with_name("golden_v1.jsonl"))
    assert [(case.id, case.fingerprint) for case in cases] == [
        ("7", "73a7e3e1c7"),
        ("q-661bc9b70d", "736a9cf93f"),
        ("larger", "54f6f46fa5"),
    ]


def test_version_1_keeps_its_notes_and_is_told_to_move_on(tmp_path, caplog):
    old = {"version": 1, "question": "Why?", "expected": "5"}
    notes = {"history": "Edited in May", "tools": "Excel", "trace_id": ["ours"], "span_id": 7}
    assert load(tmp_path, old | notes) == load(tmp_path, old)
    assert caplog.text.count("ignored") == 2
    assert load(tmp_path, old | {"tools": ["search"]}).tools
    assert "set version to 2" in caplog.text


def test_a_history_makes_another_case_and_an_origin_does_not(offline):
    apple = Case(**FOLLOW_UP)
    other = Case(**FOLLOW_UP | {"history": [{"role": "user", "content": "Microsoft's revenue?"}], "expected": "$7"})
    assert (apple.id != other.id, apple.fingerprint != Case(**AGENT).fingerprint) == (True, True)
    assert Case(**FOLLOW_UP, trace_id="a" * 32, span_id="b" * 16).fingerprint == apple.fingerprint
    rival = Case(**FOLLOW_UP | {"id": "rival", "expected": "$9 million"})
    results = run_cases([apple, other, rival], offline, lambda question, history: "$1 million").results
    assert [bool(result.suspicion) for result in results] == [True, False, True]


@pytest.mark.parametrize(
    ("expected", "made", "passes"),
    [
        (["f"], [call({"year": 2024})], True),
        ([call({"year": 2024})], [call({"Year": "2024.0", "ticker": "AAPL"})], True),
        ([call({"period": "FY 2024", "diluted": "true"})], [call({"period": "fy2024", "diluted": True})], True),
        ([call({"ticker": "AAPL"})], [call("aapl")], True),
        ([call("AAPL")], [call({"ticker": "AAPL"})], True),
        ([call({"year": 2024})], [call("2024")], True),
        ([call({"where": {"years": [2024]}})], [call({"where": {"years": "2024", "form": "10-K"}})], True),
        (["f", call({"year": 2024})], [call({"year": 2024}), call({"year": 2023})], True),
        (["g", "f"], ["f", "h", "g"], True),
        ([call({"year": 2024})], [call({"year": 2023}), call({"year": 2024})], True),
        ([call({"year": 2024})], [{"name": "f", "args": {"year": 2024}}], True),
        ([call({"year": 2024})], [{"type": "function", "function": call('{"year": 2024}')}], True),
        ([call({"year": 2024})], [call({"year": 2023})], False),
        ([call({"year": 2024})], [call({"other": 2024})], False),
        ([call({"year": 2024})], ["f"], False),
        ([call({"ticker": "AAPL", "year": 2024})], [call("AAPL")], False),
        ([call({"values": [1, 2]})], [call({"values": [2, 1]})], False),
        ([call({"year": 2024})], [call({"year": 2024}, "g")], False),
        (["f", "f"], ["f"], False),
    ],
)
def test_calls_are_compared_as_people_would(offline, expected, made, passes):
    case = Case(question="Look it up.", tools=expected)
    [result] = run_cases([case], offline, lambda _: {"answer": "Done.", "tool_calls": made}).results
    assert (result.status, result.stage) == (("passed", None) if passes else ("failed", "tool_call")), result.reason


def test_a_right_answer_without_calls_fails_and_names_the_cure(offline):
    [result] = run_cases([Case(**AGENT)], offline, lambda question, history: "$383,285 million").results
    assert (result.status, result.stage, "`tool_calls`" in result.reason) == ("failed", "tool_call", True)


def test_unreadable_calls_are_an_error(offline):
    [result] = run_cases(
        [Case(question="Why?", tools="f")], offline, lambda _: {"answer": "", "tool_calls": [7]}
    ).results
    assert (result.status, "tool_calls must be" in result.reason) == ("error", True)


@pytest.mark.parametrize("private", [False, True])
def test_every_output_shows_calls_history_and_origin_unless_private(offline, tmp_path, private):
    case = Case(**AGENT, trace_id="a" * 32, span_id="b" * 16)
    reply = {"answer": "$391,035 million", "tool_calls": [call({"ticker": "MSFT", "year": 2023}, "get_revenue")]}
    settings = offline.model_copy(update={"privacy": private, "phoenix_url": "http://127.0.0.1:1"})
    gate = Gate(run_cases([case], settings, lambda question, history: reply))
    written = [path.read_text("utf-8") for path in write_outputs(gate, "ours", tmp_path)]
    for text in (*written, json.dumps(case_row(gate, gate.run.shown[0]))):
        assert [word in text for word in ("AAPL", "MSFT", "revenue in FY2024")] == [not private] * 3
        assert f"/redirects/spans/{case.span_id}" in text


def test_a_function_gets_the_history_only_by_name(offline):
    cases, got = [Case(**FOLLOW_UP), Case(question="Revenue?", expected="$383,285 million")], []

    async def chat(question, history):
        got.append(history)
        return "$383,285 million"

    run = run_cases(cases, offline, chat)
    assert (got, run.counts) == ([HISTORY, []], {"passed": 2})
    assert (run.results[0].episode.question, run.results[0].episode.history) == (cases[0].question, cases[0].history)
    follow_up, first = run_cases(cases, offline, lambda question, **_: "$383,285 million").results
    assert (follow_up.status, first.status, "parameter named `history`" in follow_up.reason) == (
        "error",
        "passed",
        True,
    )


def test_a_service_gets_the_history_in_the_body(offline):
    class Service(Handler):
        def post(self):
            self.server.got.append((self.posted(), self.headers["traceparent"]))
            self.answer(422)

    with serving(Service, got=[]) as server:
        results = run_cases([Case(**FOLLOW_UP), Case(question="Why?", expected="5")], offline, server.url).results
    assert server.got == [({"question": "And in FY2023?", "history": HISTORY}, None), ({"question": "Why?"}, None)]
    assert ["must take `history`" in result.reason for result in results] == [True, False]


def test_the_engine_is_asked_the_spelled_out_question(samples):
    [result] = run_cases([Case(**FOLLOW_UP)], samples).results
    assert (result.status, len(result.episode.history)) == ("passed", 2), result.answer
