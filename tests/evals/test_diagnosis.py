from dataclasses import replace

import pytest

from finrag_evals import Gold, check
from finrag_evals.episode import Evidence, Step, ToolCall
from tests.evals.bank import (
    HARBOR,
    INCOME,
    INVENTED,
    LARK,
    LARK_INCOME,
    LARK_PROPERTIES,
    OLD_INCOME,
    PROPERTIES,
    QUESTION,
    RIGHT,
    episode,
    hop,
    said,
)

REFUSAL = "I cannot answer: the passages do not say."
GOLD = Gold("$4,812 million", evidence=(Evidence("Net interest income 4,812", issuer=HARBOR),))
COMPARISON = "Who had more net interest income in 2025, Harbor Quill or Larkspur?"
LARK_QUESTION = "What was Larkspur's net interest income in 2025?"
LARK_RIGHT = "Larkspur's net interest income in 2025 was $2,264 million."


def diagnosed(episode):
    [found] = said(episode, "diagnosis")
    assert found.explanation.endswith(".")
    return found.label, found.metadata.get("span_id")


@pytest.mark.parametrize("gold", [None, GOLD], ids=["no gold", "gold"])
@pytest.mark.parametrize(
    ("broken", "blamed"),
    [
        (hop(issuers=(HARBOR,), fiscal_years=(2025,)), ("ok", None)),
        (hop(answer=INVENTED, found=[LARK_INCOME], issuers=(LARK,)), ("routing", "route-1")),
        (hop(answer=INVENTED, found=[OLD_INCOME], issuers=(HARBOR,), fiscal_years=(2021,)), ("routing", "route-1")),
        (hop(answer=INVENTED, found=[PROPERTIES], issuers=(HARBOR,)), ("retrieval", "search-1")),
        (hop(answer=INVENTED, found=[OLD_INCOME]), ("retrieval", "search-1")),
        (hop(answer=INVENTED, found=[]), ("retrieval", "search-1")),
        (hop(answer=INVENTED, shown=[PROPERTIES]), ("context_dropped", "model-1")),
        (hop(answer=REFUSAL, shown=[PROPERTIES]), ("context_dropped", "model-1")),
        (hop(answer=INVENTED), ("generation", "model-1")),
        (hop(answer=RIGHT.replace("4,812", "4,377")), ("generation", "model-1")),
        (hop(answer=REFUSAL), ("needless_refusal", "model-1")),
        (hop(answer=""), ("error", "model-1")),
    ],
)
def test_a_planted_fault_is_blamed_on_its_span(broken, blamed, gold):
    assert diagnosed(episode(broken, gold=gold)) == blamed


def test_an_error_is_blamed_on_the_innermost_span():
    sound = hop()
    broken = replace(sound, error="Timeout", steps=(replace(sound.steps[0], error="Timeout"),))
    assert diagnosed(episode(broken, answer="", error="Timeout")) == ("error", "model-1")


@pytest.mark.parametrize(
    "empty", [hop(answer=REFUSAL, found=[PROPERTIES]), hop(answer=REFUSAL, found=[], missing="Quill")]
)
def test_refusing_is_justified_when_nothing_was_found_unless_gold_says_there_is_an_answer(empty):
    assert diagnosed(episode(empty)) == ("justified_refusal", None)
    assert diagnosed(episode(empty, gold=Gold(refusal=True))) == ("justified_refusal", None)
    assert diagnosed(episode(empty, gold=GOLD))[0] == ("routing" if empty.routing else "retrieval")


def test_identical_tool_calls_are_a_loop_but_a_retry_or_other_arguments_are_not():
    same = tuple(ToolCall(f"tool-{n}", "search", '{"q": "income"}') for n in range(3))
    varied = tuple(replace(call, arguments=call.span_id) for call in same)
    assert diagnosed(episode(tool_calls=same)) == ("loop", "tool-1")
    assert diagnosed(episode(tool_calls=same[:2], answer="")) == ("loop", "tool-1")
    assert diagnosed(episode(tool_calls=same[:2])) == diagnosed(episode(tool_calls=varied)) == ("ok", None)


def test_a_fault_in_composing_is_not_blamed_on_the_hops():
    hops = hop(), hop(2, LARK_QUESTION, LARK_RIGHT, [LARK_INCOME])
    compose = Step("compose", COMPARISON, INVENTED, (INCOME, LARK_INCOME))
    assert diagnosed(episode(*hops, question=COMPARISON, answer=INVENTED, steps=(compose,))) == (
        "generation",
        "compose",
    )


@pytest.mark.parametrize(
    "evidence",
    [(), (Evidence("4,812"), Evidence("2,264")), (Evidence("4,812", issuer=HARBOR), Evidence("2,264", issuer=LARK))],
)
def test_one_failed_hop_is_named_and_not_averaged_away(evidence):
    hops = hop(), hop(2, LARK_QUESTION, "Larkspur leased branches.", [LARK_PROPERTIES])
    traced = episode(*hops, question=COMPARISON, answer=RIGHT, gold=Gold(evidence=evidence))
    assert [(found.span_id, found.label) for found in said(traced, "hop_quality")] == [
        ("hop-1", "good"),
        ("hop-2", "failed"),
    ]
    [weakest] = said(traced, "weakest_hop")
    assert (weakest.span_id, weakest.label, weakest.score, weakest.metadata["span_id"]) == (
        "root",
        "failed",
        0,
        "hop-2",
    )
    assert diagnosed(traced) == ("retrieval", "search-2")


def test_a_good_search_does_not_hide_a_bad_answer():
    [quality] = said(episode(hop(answer=INVENTED)), "hop_quality")
    assert (quality.label, quality.metadata) == ("failed", {"part": "generation", "span_id": "model-1"})


def test_a_single_hop_has_no_weakest():
    assert said(episode(), "weakest_hop") == []


def test_an_answer_without_a_trace_is_diagnosed_from_its_passages():
    assert check(INVENTED, [INCOME], QUESTION)["diagnosis"].label == "generation"
    assert check(INVENTED, [PROPERTIES], QUESTION)["diagnosis"].label == "retrieval"
    assert check(INVENTED, [], QUESTION)["diagnosis"].label == "unknown"


def test_refusing_advice_is_justified():
    assert diagnosed(episode(hop(question="Should I buy Harbor Quill?", answer=REFUSAL))) == ("justified_refusal", None)
