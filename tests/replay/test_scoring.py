"""What passes, what fails, and what is an error."""

import json

import pytest

from finrag.replay import Case, Gate, run_cases
from finrag.replay.results import Check
from finrag_evals import Annotation

QUESTION = "What was net interest income in 2025?"
TABLE = """(USD in millions)
| | 2025 | 2024 |
|---|---|---|
| Net interest income | 4,812 | 4,377 |
| Provision | 310 | 455 |
| Noninterest expense | 2,950 | 2,801 |"""
CONTEXTS = [
    {"text": TABLE, "metadata": {"document": "bank.pdf", "page_index": 40}},
    {"text": "The bank leases its branches.", "metadata": {"document": "bank.pdf", "page_index": 9}},
]
RIGHT = "Net interest income was $4,812 million."


@pytest.fixture
def scored(offline):
    def score(reply, changes=None, judge=None, **fields):
        case = Case(**{"question": QUESTION, "expected": "$4,812 million"} | fields)
        return run_cases([case], offline.model_copy(update=changes), lambda _: reply, judge=judge).results[0]

    return score


@pytest.mark.parametrize(
    ("answer", "fields", "status"),
    [
        ("$4.812 billion", {}, "passed"),
        ("$4,821 million", {}, "failed"),
        ("", {}, "failed"),
        ("I cannot answer that from the filings.", {}, "failed"),
        ("I cannot answer that from the filings.", {"expect_refusal": True}, "passed"),
        (RIGHT, {"expect_refusal": True}, "failed"),
        (" $4,812 MILLION.", {"scoring": "exact"}, "passed"),
        ("$4.812 billion", {"scoring": "exact"}, "failed"),
        ("Rates rose, and loans grew.", {"scoring": "contains", "expected": "rate; lending|loan"}, "passed"),
        ("Rates rose.", {"scoring": "contains", "expected": ["rate", "loan"]}, "failed"),
        ("It has 112 or 12.5.", {"scoring": "contains", "expected": "12"}, "failed"),
        ("I cannot answer: no rate is given.", {"scoring": "contains", "expected": "rate"}, "failed"),
        (RIGHT, {"rubric": "Gives the figure."}, "skipped"),
    ],
)
def test_kinds_of_scoring(scored, answer, fields, status):
    assert scored(answer, **fields).status == status


@pytest.mark.parametrize(
    ("citations", "must_cite", "status"),
    [
        ([{"document": "bank.pdf", "page_index": 40}], True, "passed"),
        (["bank.pdf"], "bank.htm", "passed"),
        ([{"document": "bank.pdf", "page_index": 9}], True, "failed"),
        (["bank.pdf"], ["release.pdf"], "failed"),
        ([], True, "failed"),
        ([], False, "passed"),
    ],
)
def test_a_citation_must_hold_the_figure(scored, citations, must_cite, status):
    result = scored({"answer": RIGHT, "contexts": CONTEXTS, "citations": citations}, must_cite=must_cite)
    assert (result.status, result.stage) == (status, "citations" if status == "failed" else None)


def test_a_right_conclusion_does_not_excuse_an_invented_figure(scored):
    result = scored({"answer": f"{RIGHT} The provision was $999 million.", "contexts": CONTEXTS})
    assert (result.status, result.stage, result.score) == ("failed", "generation", 0.5)


def test_the_threshold_of_the_document_type_applies_to_the_weakest_check(scored):
    def status(document_type, score, changes=None):
        judge = lambda *_: Check("rubric", score, "So it is.")  # noqa: E731
        return scored(RIGHT, changes, judge, rubric="Is clear.", document_type=document_type).status

    kinds = ("balance_sheet", "10k_filing", "annual_report", "earnings_call")
    assert [status(kind, 0.8) for kind in kinds] == ["failed", "failed", "passed", "passed"]
    assert status("balance_sheet", 0.8, {"thresholds": {"balance_sheet": 0.5}}) == "passed"
    assert status("balance_sheet", 0, {"thresholds": {"balance_sheet": 0}}) == "failed"


def test_the_blame_follows_the_contexts(scored):
    wrong, evidence = "It was $4,377 million.", ["Net interest income 4,812"]
    assert scored({"answer": wrong, "contexts": CONTEXTS}, evidence=evidence).stage == "generation"
    missed = scored({"answer": wrong, "contexts": CONTEXTS[1:]}, evidence=evidence)
    assert (missed.stage, missed.measures["retrieval_recall"]) == ("retrieval", 0)
    assert scored(wrong).stage == "unknown"


def tone(episode):
    return Annotation("", "tone", "failed" if "!" in episode.answer else "passed", 0.25, metadata={"required": True})


def crash(episode):
    raise RuntimeError("out of order")


def test_users_evaluators_can_fail_a_case_and_a_crash_is_an_error(scored):
    assert scored(RIGHT, {"evaluators": (f"{__name__}:tone",)}).measures["tone"] == 0.25
    assert scored(f"{RIGHT} Great!", {"evaluators": (f"{__name__}:tone",)}).stage == "required_check"
    assert scored(RIGHT, {"evaluators": (f"{__name__}:crash",)}).status == "error"


def rubric_cases(count):
    return [Case(question=f"Why did item {number} rise?", rubric="Names the cause.") for number in range(count)]


def test_a_broken_judge_reply_is_an_error_and_is_asked_again(offline, model_server):
    good, bad = (json.dumps({"reason": "So it is.", "score": score}) for score in (1, 0.2))
    model_server.replies = [*[good] * 6, bad, '{"reason": "It na', '{"score": NaN}', '{"score": 7}']
    settings = offline.model_copy(update={"judge": "ollama:tiny", "ollama_url": model_server.url})
    gate = Gate(run_cases(rubric_cases(10), settings, lambda _: "Rates rose."))
    assert gate.headline.startswith("6 passed, 1 failed, 3 errors")
    assert (gate.exit_code, gate.run.rate.share) == (3, 0.6)
    assert [result.score for result in gate.run.results[-3:]] == [None] * 3

    model_server.replies = [good] * 3
    assert run_cases(rubric_cases(10), settings, lambda _: "Rates rose.").counts == {"passed": 9, "failed": 1}
    assert len(model_server.requests) == 13


def test_a_recording_needs_no_model_and_a_changed_prompt_is_a_miss(offline, model_server, tmp_path):
    model_server.replies = ['{"score": 1}']
    recorded = {"judge": "ollama:tiny", "ollama_url": model_server.url, "recording": tmp_path / "replies.jsonl"}
    settings = offline.model_copy(update=recorded)
    run_cases(rubric_cases(1), settings.model_copy(update={"record": True}), lambda _: "Rates rose.")
    assert run_cases(rubric_cases(1), settings, lambda _: "Rates rose.").results[0].status == "passed"
    [missed] = run_cases(rubric_cases(1), settings, lambda _: "Loans grew.").results
    assert (missed.status, len(model_server.requests)) == ("error", 1)
    assert "has changed" in missed.reason


def test_a_right_conclusion_does_not_excuse_a_false_statement(scored):
    result = scored({"answer": f"{RIGHT} The bank does not lease its branches.", "contexts": CONTEXTS})
    assert (result.status, result.stage) == ("failed", "generation")


def test_an_answer_that_cannot_be_graded_is_no_pass(scored):
    result = scored("Output fell; miners walked out.", question="Why did output fall?", expected="Labour dispute")
    assert (result.status, result.stage) == ("failed", "ungraded")
