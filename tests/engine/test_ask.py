"""The engine over real Postgres and real Phoenix."""

import asyncio
import csv
import json
import os
import pty
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, strategies
from hypothesis import settings as hypothesis_settings
from llama_index.core.tools import QueryEngineTool

from finrag.engine import FilingQueryEngine
from finrag.engine.drafts import Draft
from finrag.errors import InputError
from finrag.ingest import ingest
from finrag.monitor import annotate, annotate_spans
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Passage

REVENUE = "What was Apple's revenue in FY2024?"


@pytest.fixture(scope="module")
def settings(samples):
    return samples


@pytest.fixture(scope="module")
def engine(settings):
    with FilingQueryEngine(settings.model_copy(update={"trace": False})) as engine:
        yield engine


def test_real_filings_are_answered_cited_and_annotated_in_phoenix(samples, shared_data):
    names = ("AAPL_FY2024_10-K.pdf", "AAPL_FY2025_10-K.pdf", "MSFT_FY2025_10-K.pdf")
    settings = samples.model_copy(update={"collection": f"{samples.collection}-real"})
    list(ingest([shared_data / "filings" / name for name in names], settings))
    expected = {
        "What was Apple's FY2024 revenue, and how did it change?": ["$391,035 million", "2.0%"],
        "What was Apple's gross margin in FY2024?": ["46.2%"],
        "What was Apple's R&D in FY2024, and what percentage of revenue was it?": ["$31,370 million", "8.0%"],
        "Compare Apple's and Microsoft's FY2025 revenue.": ["$416,161 million", "$281,724 million"],
    }
    with FilingQueryEngine(settings) as engine:
        answers = [engine.ask(question) for question in expected]
        assert engine.ask("What was Tesla's revenue in FY2024?").refused
    annotate(settings, [answer.trace_id for answer in answers])
    with Phoenix.open(settings) as phoenix:
        stored = list(phoenix.traces_by_id(answer.trace_id for answer in answers))

    for answer, figures, trace in zip(answers, expected.values(), stored, strict=True):
        assert all(figure in answer.text for figure in figures), answer.text
        assert answer.citations[0].page_index == 31
        labels = {(annotation.name, annotation.label) for annotation in trace.annotations}
        # The comparison adds a remark on fiscal calendars, which no passage states.
        cited, diagnosed = ("unverified", "unknown") if "different months" in answer.text else ("supported", "ok")
        assert {("figures", "verified"), ("citations", cited), ("diagnosis", diagnosed)} <= labels
    assert [annotation.name for annotation in stored[-1].annotations].count("hop_quality") == 2


def test_a_comparison_is_traced_as_two_hops_and_a_composition(engine):
    answer = engine.ask("Who had the higher revenue in FY2025, Apple or Microsoft?", "name")
    spans = sorted(engine.tracing.take(answer.trace_id), key=lambda span: span.start)
    steps = ["route", "retrieve", "answer"]
    assert [span.name for span in spans] == ["query", "plan", "hop 1", *steps, "hop 2", *steps, "compose"]
    assert answer.typed == "Apple Inc."
    [outcome] = annotate_spans(engine.settings, spans)
    assert outcome.verdicts[0].evaluation.by_name["figures"].label == "verified"


def test_is_a_llamaindex_query_engine(engine):
    response = engine.query(REVENUE)
    assert response.metadata["value"] == 391_035_000_000
    assert "391,035" in response.source_nodes[0].get_content()
    assert [str(asyncio.run(engine.aquery(REVENUE))) for _ in range(2)] == [str(response)] * 2
    assert QueryEngineTool.from_defaults(engine).call(REVENUE).content == str(response)


def test_a_period_that_no_filing_covers_is_refused_with_what_was_retrieved(engine):
    answer = engine.ask("What was Apple's revenue in FY2031?")
    assert answer.refused
    assert "FY2031" in answer.text
    assert len(answer.retrieved) >= 5


@pytest.mark.parametrize("routing", [True, False])
@pytest.mark.parametrize("question", ["What was Tesla's revenue?", "Who had more revenue, Apple or Tesla?"])
def test_an_issuer_that_is_not_indexed_is_never_answered_for(settings, question, routing):
    with FilingQueryEngine(settings.model_copy(update={"trace": False, "routing": routing})) as engine:
        answer = engine.ask(question)
    assert answer.text == "I cannot answer: no filing of Tesla is indexed."


def test_a_phoenix_that_is_down_fails_no_answer(settings):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        with FilingQueryEngine(settings.model_copy(update={"phoenix_url": url})) as engine:
            assert engine.ask(REVENUE).value == 391_035_000_000
            assert not engine.tracing.flush()


class Scripted:
    name, span_kind = "scripted", "LLM"

    def __init__(self, *replies):
        self.replies, self.objections = list(replies), []

    def answer(self, task, span):
        span.step(task.passages, self.name)
        self.objections.append(task.objection)
        return Draft(f"Revenue in FY2024 was {self.replies.pop(0)}.")


@pytest.mark.parametrize(("second", "refused"), [("$391.0 billion", False), ("$383.3 billion", True)])
def test_the_guard_retries_once_and_then_refuses(engine, second, refused):
    model = Scripted("$394.3 billion", second)
    answer = replace(engine.pipeline, answerer=model, guard=True).ask(REVENUE)
    assert (answer.refused, second in answer.text) == (refused, not refused)
    assert "FY2022" in model.objections[1]
    assert [span.kind for span in engine.tracing.take(answer.trace_id)].count("GUARDRAIL") == 2


def test_composing_keeps_what_each_hop_merged_into_the_same_chunk(engine):
    where = {"document": "apple.pdf", "page_index": 3, "issuer": "Apple Inc."}
    sentences = ["Revenue was $300 million in fiscal 2025.", "Revenue was $200 million in fiscal 2024."]
    found = [Passage(f"{sentence} Sales are seasonal.", where, "one chunk") for sentence in sentences]
    retriever = SimpleNamespace(search=lambda *_, **__: [found.pop()])
    answer = replace(engine.pipeline, retriever=retriever).ask("How did Apple's revenue change from FY2024 to FY2025?")
    assert answer.value == 100_000_000, answer.text


@pytest.mark.parametrize("question", [" ", "Why? " * 2000])
def test_an_empty_or_endless_question_is_an_input_error(engine, question):
    with pytest.raises(InputError):
        engine.ask(question)


FRAGMENTS = [
    "What was", "Apple's", "Microsoft", "revenue", "gross margin", "FY2024", "Q4", "2023 to 2025", "average", "CAGR",
    "growth", "(", ")", "/", "+", "0", "less", "as a % of", "is defined as:", ".", "?", "and", "which segment",
    "highest", "why did", "fall", "99 year", "to 99 decimal places", "in USD billions", "EPS", "June 30, 2025", "\0",
    "§", "<7>", "ratio of", "to", "Did", "combined", "difference", "=", "H1",
]  # fmt: skip


@hypothesis_settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(strategies.lists(strategies.sampled_from(FRAGMENTS), min_size=1, max_size=14))
def test_any_question_gets_a_cited_answer_or_a_refusal(engine, fragments):
    answer = engine.ask(" ".join(fragments))
    assert answer.refused or answer.citations or answer.text.startswith("No.")


def test_a_batch_prints_a_row_for_each_question_and_survives_a_bad_one(cli, tmp_path):
    rows = [{"id": "a", "question": REVENUE}, {"id": 2, "question": "Why? " * 2000}, {"id": 3, "question": REVENUE}]
    (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run = cli("ask", "--batch", "batch.jsonl", "--json", "--no-trace", "--kind", "number")
    assert run.returncode == 2
    assert [(row["id"], row["value"]) for row in run.rows] == [("a", 391.035e9), (2, None), (3, 391.035e9)]
    assert run.rows[0]["citations"][0] == run.rows[0]["retrieved"][0]
    assert run.rows[0]["typed"] == 391.035e9


def test_an_empty_collection_says_how_to_fill_it(cli):
    run = cli("ask", REVENUE, "--collection", "nothing here", "--no-trace")
    assert run.returncode == 2
    assert "finrag ingest" in run.stderr


def test_the_demo_flags_the_planted_faults_and_nothing_else(cli):
    run = cli("demo", "--json")
    assert run.returncode == 0, run.stderr
    assert [row["labels"]["figures"] == "hallucinated" for row in run.rows] == [row["planted"] for row in run.rows]
    assert [row["question"] for row in run.rows if row["refused"]] == ["What was Tesla's revenue in FY2024?"]
    assert sum(row["planted"] for row in run.rows) == 3


ACQUISITIONS = "Did Apple report any acquisitions in FY2025?"


def test_an_event_is_searched_for_more_widely(settings):
    with FilingQueryEngine(settings.model_copy(update={"trace": False, "top_k": 3})) as engine:
        assert len(engine.ask(ACQUISITIONS).passages) > len(engine.ask("What was Apple's revenue in FY2025?").passages)


def test_the_silence_of_a_filing_that_could_not_be_read_is_no_answer(engine):
    def mostly_scanned(question):
        found = engine.pipeline.router.find_issuers(question)
        return [replace(one, filings=tuple(replace(filing, pages=900) for filing in one.filings)) for one in found]

    router = SimpleNamespace(find_issuers=mostly_scanned, route=engine.pipeline.router.route)
    assert engine.ask(ACQUISITIONS).text.startswith("No.")
    assert "gave no text" in replace(engine.pipeline, router=router).ask(ACQUISITIONS).text


def test_annotate_can_follow_ask_at_once(cli, settings):
    project = ("--project", f"{settings.project}-at-once")
    assert cli("ask", REVENUE, *project).returncode == 0
    with Phoenix.open(settings.model_copy(update={"project": project[1]})) as phoenix:
        [trace] = phoenix.traces()
    assert len(trace.spans) == 6


def test_a_ranking_and_a_search_go_across_the_collection(engine):
    ranking = engine.ask("Which company had the highest revenue in FY2025?", "names")
    assert ranking.typed[:2] == ["Apple Inc.", "Microsoft Corporation"]
    assert [row.value for row in ranking.table[:2]] == [416_161e6, 281_724e6]
    assert engine.ask("Which companies mention Azure?", "names").typed == ["Microsoft Corporation"]


def test_a_follow_up_takes_what_it_leaves_out_from_earlier_questions(engine):
    answer = engine.ask("What about FY2023?", earlier=[REVENUE])
    assert (answer.value, answer.read_as) == (383_285e6, "What was Apple's revenue in FY2023?")


def test_a_conversation_is_one_phoenix_session_and_its_figures_are_saved(settings, tmp_path):
    main, terminal = pty.openpty()
    os.write(main, f"{REVENUE}\nAnd net income?\nquit\n".encode())
    places = {"FINRAG_HOME": settings.home, "FINRAG_COLLECTION": settings.collection}
    command = [sys.executable, "-m", "finrag", "ask", "--json", "--csv", tmp_path / "figures.csv"]
    command += ["--project", settings.project]
    printed = subprocess.check_output(command, stdin=terminal, env=os.environ | places, text=True, timeout=120)
    os.close(main), os.close(terminal)

    with (tmp_path / "figures.csv").open(encoding="utf-8-sig") as file:
        saved = [(row["item"], row["period"], float(row["value"])) for row in csv.DictReader(file)]
    assert saved == [("revenue", "FY2024", 391_035e6), ("net income", "FY2024", 93_736e6)]
    with Phoenix.open(settings) as phoenix:
        traces = list(phoenix.traces_by_id(json.loads(line)["trace_id"] for line in printed.splitlines()))
    [session] = {span.attributes["session.id"] for trace in traces for span in trace.spans}
    assert len(traces) == 2
    assert session.startswith("ask-")
