import importlib
import json
import os
import runpy
import subprocess
import sys

import pytest

from finrag.adapters import phoenix
from finrag.adapters.phoenix import evaluators
from finrag.errors import InputError
from finrag.replay import Case, run_cases
from finrag_evals import Episode
from finrag_evals.episode import Turn

QUESTION = "What was net interest income in FY2025?"
TABLE = "(USD in millions)\n| | FY2025 | FY2024 |\n|---|---|---|\n| Net interest income | 4,812 | 4,377 |"
RIGHT, STALE = (f"Net interest income in FY2025 was ${figure} million." for figure in ("4,812", "4,377"))


@pytest.fixture
def adapter(workplace):
    """Importing DeepEval takes seconds, which other tests need not pay."""
    return importlib.import_module("finrag.adapters.deepeval")


def test_phoenix_evaluators_read_a_replay_s_examples():
    example = {
        "input": {"question": QUESTION},
        "expected": {"expected": "$4,812 million"},
        "metadata": {"category": "edge", "evidence": [{"text": "Net interest income 4,812"}]},
    }
    reply = {"answer": STALE, "contexts": ["The bank leases its branches.", TABLE]}
    scores = {name: one(output=reply, **example).get("score") for name, one in evaluators().items()}
    assert scores == {
        "figures": 0,
        "statements": None,
        "correctness": 0,
        "citations": None,
        "retrieval_precision": 0.5,
        "retrieval_recall": 1,
    }
    correctness = evaluators("correctness")["correctness"]
    assert correctness({"query": QUESTION}, RIGHT, {"answer": "$4.8 billion"})["label"] == "correct"
    assert correctness({"question": QUESTION}, RIGHT, {"expect_refusal": True})["label"] == "incorrect"
    assert "score" not in correctness({"question": QUESTION}, RIGHT)
    with pytest.raises(InputError, match="no metric 'figure'"):
        evaluators("figure")


def said(role, content):
    return {"role": role, "content": content}


@pytest.fixture
def episode(monkeypatch):
    """The episode that the Phoenix adapter makes of an example and a task's output."""

    def read(*arguments, **options):
        seen, measure = [], phoenix.measure
        with monkeypatch.context() as patch:
            patch.setattr(phoenix, "measure", lambda name, one, risk: seen.append(one) or measure(name, one, risk))
            evaluators("correctness", **options)["correctness"](*arguments)
        return seen[0]

    return read


@pytest.mark.parametrize(
    ("asked", "output", "expected"),
    [
        ({"input": QUESTION}, {"output": STALE}, {"output": RIGHT}),
        ({"input": {"question": QUESTION}}, {"output": {"answer": STALE}}, {"reference": RIGHT}),
        (
            {"messages": [said("system", "Be brief."), said("user", [{"type": "text", "text": QUESTION}])]},
            {"messages": [said("assistant", None), said("tool", TABLE), said("assistant", STALE)]},
            {"messages": [said("assistant", RIGHT)]},
        ),
        ({"input": [{"type": "human", "content": QUESTION}]}, said("assistant", STALE), {"output": RIGHT}),
    ],
)
def test_phoenix_evaluators_read_phoenix_s_usual_keys(episode, asked, output, expected):
    found = episode(asked, output, expected)
    assert (found.question, found.answer, found.gold.answer, found.history) == (QUESTION, STALE, RIGHT, ())


def test_earlier_messages_become_the_history(episode):
    earlier = [said("system", "Be brief."), said("user", QUESTION), said("assistant", RIGHT)]
    whole = [*earlier, said("user", "And in FY2024?")]
    for asked in (
        {"messages": whole},
        {"messages": [*whole, said("assistant", STALE)]},
        {"question": "And in FY2024?", "messages": earlier},
        {"question": "And in FY2024?", "messages": whole},
    ):
        found = episode(asked, STALE)
        assert (found.question, found.history) == ("And in FY2024?", (Turn("user", QUESTION), Turn("assistant", RIGHT)))


def test_a_mapping_names_other_keys(episode):
    mapping = {
        "question": "input.ticket.text",
        "history": "metadata.chat",
        "answer": "output.choices[0].message",
        "contexts": lambda parts: [document["body"] for document in parts["output"]["found"]],
        "expected": "expected.truth",
    }
    output = {"choices": [{"message": said("assistant", STALE)}], "found": [{"body": TABLE}]}
    example = ({"ticket": {"text": QUESTION}}, output, {"truth": RIGHT}, {"chat": [said("user", "Hello.")]})

    found = episode(*example, input_mapping=mapping)

    assert (found.question, found.answer, found.gold.answer) == (QUESTION, STALE, RIGHT)
    assert ([passage.text for passage in found.passages], found.history) == ([TABLE], (Turn("user", "Hello."),))
    for wrong, message in (
        ({}, "Name any other key in input_mapping"),
        ({"questoin": "input.ticket"}, "no field 'questoin'"),
        ({"question": "ticket.text"}, "must start with"),
        ({"question": "input.ticket.body"}, "nothing at 'input.ticket.body'"),
    ):
        with pytest.raises(InputError, match=message):
            episode(*example, input_mapping=wrong)


def test_the_manual_s_phoenix_experiment(manual):
    manual("review.md")
    manual("adapters.md")
    runs = runpy.run_path("experiment.py")["experiment"]["evaluation_runs"]
    assert {run.name: run.result["label"] for run in runs} == {"figures": "hallucinated", "correctness": "incorrect"}


def test_the_manual_s_deepeval_metric(manual, capsys):
    manual("review.md")
    manual("adapters.md")
    runpy.run_path("metric.py")
    assert capsys.readouterr().out.startswith("False $383,285 million")


def test_telemetry_is_off_before_deepeval_is_imported_and_a_missing_extra_is_named():
    code = """import os, sys
sys.modules["deepeval"] = None
try: import finrag.adapters.deepeval
except ModuleNotFoundError as error: print(os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"], error)"""
    unset = {name: value for name, value in os.environ.items() if not name.startswith("DEEPEVAL_")}
    printed = subprocess.check_output([sys.executable, "-c", code], env=unset, text=True)
    assert printed == "1 DeepEval is not installed. Install the extra: finrag[deepeval].\n"


def test_deepeval_s_runner_takes_our_metrics(adapter):
    from deepeval import assert_test
    from deepeval.errors import MissingTestCaseParamsError
    from deepeval.test_case import LLMTestCase

    def case(answer, **fields):
        return LLMTestCase(input=QUESTION, actual_output=answer, **fields)

    known = {"expected_output": "$4.8 billion", "retrieval_context": [TABLE], "context": ["Net interest income 4,812"]}
    metrics = [adapter.FinragMetric(name) for name in ("figures", "correctness", "retrieval_recall")]
    assert_test(case(RIGHT, **known), metrics)
    with pytest.raises(AssertionError, match=r"finrag figures.*FY2024"):
        assert_test(case(STALE, **known), metrics)
    assert metrics[0].measure(case("It rose.", **known)) == 1
    with pytest.raises(MissingTestCaseParamsError):
        metrics[0].measure(case(RIGHT))
    assert not metrics[0].is_successful()


def test_deepeval_s_runner_keeps_a_metric_s_risk_threshold(adapter, monkeypatch):
    from deepeval.metrics.utils import copy_metrics
    from deepeval.test_case import LLMTestCase

    monkeypatch.setenv("FINRAG_RISK_THRESHOLD", "1")
    lenient, strict = copy_metrics([adapter.FinragMetric(), adapter.FinragMetric(risk_threshold=0.2)])
    for metric in (lenient, strict):
        metric.measure(LLMTestCase(input=QUESTION, actual_output=STALE, retrieval_context=[TABLE]))
    assert (lenient.risk_threshold, strict.risk_threshold) == (1, 0.2)
    assert lenient.reason != strict.reason


def test_the_manual_s_deepeval_metric_gates_a_replay(adapter, manual, workplace, finrag, model_server, monkeypatch):
    def verdict(word):
        replies = [{"statements": ["It was $4,812 million."]}, {"verdicts": [{"verdict": word}]}, {"reason": "So."}]
        return list(map(json.dumps, replies))

    manual("review.md")
    manual("adapters.md")
    (workplace / "finrag.toml.example").rename("finrag.toml")
    (workplace / "bank.py").write_text(f"def answer(question): return question + ' {RIGHT}'")
    rows = ({"id": name, "question": f"{name}: {QUESTION}", "expected": "$4,812 million"} for name in "abc")
    (workplace / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setenv("FINRAG_OLLAMA_URL", model_server.url)
    monkeypatch.setenv("FINRAG_CACHE", str(workplace))
    model_server.replies += [*verdict("yes"), *verdict("no"), '{"statements": ["cut']
    run = finrag("replay cases.jsonl --target bank:answer --no-trace --json --out reports")
    found = [(row["status"], row["deepeval_answer_relevancy"]) for row in run.rows[:-1]]
    assert (run.code, found) == (3, [("passed", 1), ("failed", 0), ("error", None)])


def test_a_metric_gets_only_text_and_need_not_gate(adapter, settings, workplace):
    from deepeval.metrics import ExactMatchMetric

    evaluator = adapter.DeepEvalEvaluator(ExactMatchMetric(), required=False)
    assert evaluator(Episode(QUESTION, RIGHT)).label == "not_evaluable"
    assert evaluator(Episode(QUESTION, "I cannot answer: no filing covers it.")) is None
    (workplace / "loose.py").write_text("")
    importlib.import_module("loose").exact = evaluator
    case = Case(question=QUESTION, expected="$4,812 million")
    untraced = settings.model_copy(update={"trace": False, "evaluators": ("loose:exact",)})
    (result,) = run_cases([case], untraced, lambda _: f"{RIGHT} [DEEPEVAL:IMAGE:absent.png]").results
    assert (result.status, result.measures["deepeval_exact_match"]) == ("passed", 0)
