"""Other systems under replay, well and badly behaved."""

import sys

import pytest

from finrag.errors import InputError
from finrag.replay import Case, run_cases
from tests.serving import Handler, serving

REPLIES = {
    "object": (200, '{"answer": "$5 million", "contexts": ["Revenue was $5 million."]}'),
    "string": (200, '"$5 million"'),
    "text": (200, "$5 million"),
    "cut": (200, '{"answer": "$5 million'),
    "other": (200, '{"result": "$5 million"}'),
    "down": (500, "$5 million"),
}


def cases(*questions):
    return [Case(id=question, question=question, expected="$5 million") for question in questions]


@pytest.fixture
def address():
    class Target(Handler):
        def post(self):
            if (question := self.posted()["question"]) in REPLIES:
                status, body = REPLIES[question]
                self.answer(status, body.encode())
            else:
                self.hang()

    with serving(Target) as server:
        yield server.url.removeprefix("http://")


def test_an_address_and_its_faults(offline, address):
    run = run_cases(cases(*REPLIES), offline, f"http://me:secret@{address}/ask?key=secret", jobs=3)
    assert [result.status for result in run.results] == ["passed"] * 3 + ["error"] * 3
    for result, cause in zip(run.results[3:], ("broken JSON", "the keys result", "answered 500"), strict=True):
        assert cause in result.reason
    assert "secret" not in repr(run)


def test_a_timeout_names_its_setting(offline, address):
    run = run_cases(cases("hang"), offline.model_copy(update={"llm_timeout": 0.2}), f"http://{address}")
    assert "llm_timeout" in run.results[0].reason


@pytest.mark.parametrize("fault", [lambda: 1 / 0, sys.exit, lambda: None, lambda: {"answer": "5", "contexts": [7]}])
def test_a_fault_spoils_one_case_only(offline, fault):
    run = run_cases(cases("1", "2", "3"), offline, lambda question: fault() if question == "2" else "$5 million")
    assert [result.status for result in run.results] == ["passed", "error", "passed"]


def test_an_async_function(offline):
    async def answer(question):
        return "$5 million"

    assert run_cases(cases("Revenue?"), offline, answer).counts == {"passed": 1}


@pytest.mark.parametrize("target", ["no_such_module:ask", "json:__doc__", "file:///answers"])
def test_a_target_that_cannot_be_loaded_is_bad_input(offline, target):
    with pytest.raises(InputError, match="target"):
        run_cases(cases("Revenue?"), offline, target)
