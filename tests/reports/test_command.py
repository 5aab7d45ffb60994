"""`finrag report` and the filters, against a real Phoenix."""

import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from finrag.errors import InputError, ServiceError
from finrag.monitor import annotate
from finrag.reports.traffic import write_report
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import span_filters
from tests.tracing.harbor import INCOME, QUESTION, STAFF, WRONG_PERIOD
from tests.tracing.traffic import chat, rag, said, span, store

DOCS = Path(__file__).resolve().parents[2] / "docs" / "report.md"
FILTERED = """query ($name: String!, $condition: String!) {
  project: getProjectByName(name: $name) { spans(first: 99, filterCondition: $condition) { edges { node { spanId } } } }
}"""


def store_annotated(settings, *traces):
    store(settings, *traces)
    annotate(settings, [trace[0].trace_id for trace in traces])


def test_reports_on_foreign_traces_with_phoenix_alone(cli, settings, tmp_path):
    wrong = rag(WRONG_PERIOD, f"ZEBRA: {QUESTION}", [f"ZEBRA\n{INCOME}"])
    store_annotated(settings, wrong, rag(), rag(WRONG_PERIOD, age=timedelta(days=9)))
    store(settings, rag())
    review = {"span_id": wrong[-1].span_id, "name": "figures", "annotator_kind": "HUMAN"}
    review["result"] = {"label": "verified", "explanation": "ZEBRA restated it."}
    with Phoenix.open(settings) as phoenix:
        phoenix.connection.request("POST", "/v1/span_annotations?sync=true", json={"data": [review]})

    run = cli("report", "--out", "new/page.html", "--since", "7d", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    private = cli("report", "--privacy")

    counts = {"traces": 3, "answers": 3, "checked": 2, "hallucinated": 1, "unverified": 0, "refused": 0}
    assert run.rows == [{"file": "new/page.html", **counts, "not_evaluated": 1, "disagreements": 1}]
    assert f"finrag annotate --project {settings.project}" in run.stderr
    assert not re.search("llama_index|sqlalchemy|psycopg", run.stderr)
    page = (tmp_path / "new" / "page.html").read_text()
    assert "ZEBRA restated it." in page
    assert "<mark>4,377</mark>" in page
    assert "2 of 3" in private.stdout
    assert not re.search("ZEBRA|4,377", (tmp_path / "finrag-report.html").read_text())


def test_a_failure_leaves_the_last_report_as_it_was(settings, tmp_path, monkeypatch):
    (path := tmp_path / "page.html").write_text("last week")
    with pytest.raises(InputError, match="has no project"):
        write_report(settings, path)
    with pytest.raises(InputError, match="is a folder"):
        write_report(settings, tmp_path)

    def break_off(*_):
        yield from ()
        raise ServiceError("Phoenix went away.")

    monkeypatch.setattr(Phoenix, "traces", break_off)
    with pytest.raises(ServiceError):
        write_report(settings, path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "last week")]


def looping():
    agent = span("AGENT", said(QUESTION, "I could not find it."), seconds=9)
    calls = [span("TOOL", {"tool.name": "search", **said("income", "nothing")}, agent, at=at) for at in (1, 2, 3)]
    return [*calls, span("LLM", chat(QUESTION, "I could not find it."), agent, at=5), agent]


def test_each_filter_finds_its_spans_and_no_sound_ones(settings):
    sound, waiting, loop = rag(), rag(), looping()
    wrong, fallen = rag(WRONG_PERIOD), rag("Net interest income fell in 2025.")
    vague = rag("It was 4,812.", "What is the number?", ["4,812 4,377"])
    missed = rag(WRONG_PERIOD, passages=[STAFF])
    miscited = rag("Net interest income was $4,812 million in 2025 [2].")
    declined = rag("I cannot answer: the passages do not say.")
    hidden = rag("__REDACTED__", "__REDACTED__", ["__REDACTED__"])
    broken = [replace(span("CHAIN", said(QUESTION)), error="Timeout")]
    root = span("AGENT", said(QUESTION, WRONG_PERIOD), seconds=9)
    tool = span("TOOL", said('{"year": 2024}', '{"net_interest_income_musd": 4377}'), root, at=1)
    misled = [root, span("LLM", said(answer=WRONG_PERIOD), root, at=3), tool]
    store_annotated(settings, sound, wrong, fallen, vague, missed, miscited, declined, hidden, loop, broken, misled)
    store(settings, waiting)
    expected = {
        "hallucinated": wrong[-1],
        "faulty_statements": fallen[-1],
        "unverified": vague[-1],
        "not_evaluable": hidden[-1],
        "not_annotated": waiting[-1],
        "bad_citations": miscited[-1],
        "refusals": declined[-1],
        "needless_refusals": declined[-1],
        "search_to_blame": missed[-1],
        "model_to_blame": wrong[-1],
        "tool_to_blame": misled[0],
        "wrong_tool_calls": misled[2],
        "agent_loops": loop[-1],
        "broken_runs": broken[-1],
        "faulty_model_calls": wrong[1],
        "failed_hops": missed[-1],
        "poor_searches": missed[0],
    }

    assert list(expected) == list(span_filters())
    with Phoenix.open(settings) as phoenix:
        for name, condition in span_filters().items():
            reply = phoenix.connection.graphql(FILTERED, name=settings.project, condition=condition)
            found = {edge["node"]["spanId"] for edge in reply["project"]["spans"]["edges"]}
            assert expected[name].span_id in found, name
            assert not found & {one.span_id for one in sound}, name


def test_the_docs_give_every_filter():
    assert re.findall(r"\| `(.*annotations\[.*)` \|", DOCS.read_text()) == list(span_filters().values())
