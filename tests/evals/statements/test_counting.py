"""Whatever takes a faulty figure into account takes a faulty statement too."""

import json

import pytest

from finrag.adapters.phoenix import evaluators
from finrag.engine.drafts import Draft, Task
from finrag.engine.guard import guarded
from finrag.engine.questions import parse_question
from finrag.settings import load_settings
from finrag.tracing import Tracing
from finrag_evals import check
from finrag_evals.rates import Rate
from tests.evals.bank import episode, hop, said
from tests.evals.statements.northwind import CONTRACTED, MARGIN_QUESTION, PASSAGES, REVIEW, REWORDED, WIDENED
from tests.reports.stored import annotated, survey_of
from tests.tracing.traffic import rag


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("Gross margin increased [2].", "supported"),
        ("Gross margin increased [3].", "unsupported"),
        ("Gross margin contracted [2].", "unsupported"),
        ("Europe's net sales were $980 million in 2025 [1].", "unsupported"),
        (f"{REWORDED} [2]", "unverified"),
        (f"Gross margin increased [2]. {REWORDED} [2]", "unverified"),
    ],
)
def test_citations_are_held_to_the_statements(answer, label):
    assert check(answer, PASSAGES, MARGIN_QUESTION)["citations"].label == label


@pytest.mark.parametrize(
    ("answer", "diagnosis", "span", "quality"),
    [
        (CONTRACTED, "generation", "model-1", "failed"),
        (WIDENED, "ok", None, "good"),
        (REWORDED, "unknown", None, "good"),
    ],
)
def test_the_diagnosis_and_the_hop(answer, diagnosis, span, quality):
    traced = episode(hop(question="What happened to gross margin?", answer=answer, found=[REVIEW]))
    [found], [of_hop] = said(traced, "diagnosis"), said(traced, "hop_quality")
    assert (found.label, found.metadata.get("span_id"), of_hop.label) == (diagnosis, span, quality)


@pytest.mark.parametrize(
    ("limit", "code"), [("hallucinated", 1), ("statements:hallucinated", 1), ("figures:hallucinated", 0)]
)
def test_the_gate_of_check(cli, tmp_path, limit, code):
    answer = f"Gross margin was 41.2%. {CONTRACTED}"
    (tmp_path / "a.jsonl").write_text(json.dumps({"answer": answer, "contexts": [REVIEW.text]}))
    run = cli("check", "a.jsonl", "--fail-on", limit)
    assert (run.returncode, "»contracted«" in run.stdout) == (code, True)


def test_the_report_counts_and_marks_it():
    survey = survey_of(*(annotated(rag(one, MARGIN_QUESTION, [REVIEW.text])) for one in (CONTRACTED, WIDENED)))
    assert (survey.total.hallucinated, survey.faults) == (Rate(1, 2), {"contradicted": 1})
    assert [run.text for run in survey.worst[0].answer if run.role] == ["contracted"]


def test_the_phoenix_adapter():
    evaluator = evaluators("statements")["statements"]
    found = evaluator({"question": MARGIN_QUESTION}, {"answer": CONTRACTED, "contexts": [REVIEW.text]})
    assert (found["label"], found["score"]) == ("hallucinated", 0)


@pytest.mark.parametrize(("answer", "refused"), [(CONTRACTED, True), (WIDENED, False), (REWORDED, False)])
def test_the_guard(answer, refused):
    task, tracing = Task(parse_question(MARGIN_QUESTION, []), (REVIEW,)), Tracing(load_settings(trace=False))
    assert guarded(lambda _: Draft(answer), task, tracing, None).refused is refused
