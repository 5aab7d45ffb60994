import json
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.benchmarks.relevance import relevance_agreement
from finrag_evals import EVALUATORS, Annotation, Gold, Passage, evaluate, versions, without_text
from finrag_evals.episode import Evidence
from finrag_evals.rates import Rate
from tests.evals.bank import (
    INCOME,
    PROPERTIES,
    QUESTION,
    RIGHT,
    episode,
    hop,
    passage,
)


def crashes(episode):
    raise KeyError("no")


def no_number(episode):
    return Annotation("", "mine", score=float("nan"))


def no_annotation(episode):
    return ["fine"]


def length(episode):
    return Annotation("", "length", score=len(episode.answer))


@pytest.mark.parametrize("broken", [crashes, no_number, no_annotation])
def test_a_broken_evaluator_is_an_error_and_stops_no_other(broken):
    evaluation = evaluate(episode(), [broken, length, *EVALUATORS])
    assert [error.evaluator for error in evaluation.errors] == [broken.__name__]
    assert {"length", "figures", "diagnosis"} <= evaluation.by_name.keys()


def test_an_unreadable_trace_gets_labels_and_no_score():
    found = evaluate(episode(unreadable="The text is redacted.", gold=Gold("$5"))).annotations
    assert [(a.label, a.score) for a in found] == [("not_evaluable", None)] * 2 + [("unknown", None)] * 2


def test_an_evaluator_states_its_own_version():
    def mine(episode):
        return None

    mine.version = 3
    assert versions([mine, length]) == {"mine": "3", "length": "1"}


def test_annotations_without_text_quote_nothing_and_keep_the_span_to_blame():
    traced = episode(
        hop(answer=RIGHT.replace("4,812", "4,377")), gold=Gold("$4,812 million", evidence=(Evidence("4,812"),))
    )
    kept = [without_text(found) for found in evaluate(traced).annotations]
    stored = json.dumps([asdict(found) for found in kept])
    assert not any(text in stored for text in ("4,377", "4,812", "Harbor", "harbor", "interest"))
    assert kept[-1].metadata == {"span_id": "model-1"}


def test_a_rate_shows_its_interval_and_denominator():
    assert (str(Rate(8, 10)), str(Rate.of([]))) == ("0.80 (0.49-0.94, 8/10)", "no cases")


def test_the_estimate_is_compared_with_gold_passage_by_passage():
    gold = Gold(evidence=(Evidence(document="harbor-2025.pdf", page_index=40),))
    elsewhere = passage("Net interest income was $4,812 million in 2025.", page=2)
    searches = [[INCOME, PROPERTIES], [PROPERTIES, elsewhere]]
    found = relevance_agreement([*(episode(hop(found=passages), gold=gold) for passages in searches), episode()])
    assert (found.passages, found.recall, found.precision) == (Rate(3, 4), Rate(1, 1), Rate(1, 2))
    assert (found.kappa, found.correlation, found.mean_error) == (0.5, 1, 0.25)
    assert "n/a" in str(relevance_agreement([]))


texts = st.sampled_from(
    [QUESTION, RIGHT, INCOME.text, "", "I cannot answer: no.", "$5 [0] [a.pdf, p. 0]", "'s"]
) | st.text(max_size=30)
values = (
    st.none()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=6)
    | st.lists(st.text(max_size=3), max_size=2)
)
keys = st.sampled_from(
    ["issuer", "aliases", "document", "page_index", "page_label", "fiscal_year", "start", "end", "section"]
)
passages = st.lists(st.builds(Passage, texts, st.dictionaries(keys, values, max_size=4)), max_size=3)
small = st.none() | st.integers(-5, 500)
evidence = st.builds(Evidence, st.none() | texts, st.none() | texts, small, small, small, st.none() | texts, small)


@settings(derandomize=True, deadline=None, database=None, max_examples=120)
@given(texts, texts, passages, passages, st.lists(evidence, max_size=2), st.lists(texts, max_size=2))
def test_no_episode_breaks_an_evaluator_and_scores_stay_in_range(question, answer, found, shown, gold, issuers):
    hops = hop(1, question, answer, found, shown, issuers=tuple(issuers)), hop(2, answer, question, shown)
    evaluation = evaluate(replace(episode(*hops), answer=answer, gold=Gold(question, evidence=tuple(gold))))
    assert not evaluation.errors
    assert all(0 <= found.score <= 1 for found in evaluation.annotations if found.score is not None)
