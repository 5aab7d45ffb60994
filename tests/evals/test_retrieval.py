from dataclasses import replace

import pytest

from finrag_evals import Gold, Passage, evaluate
from finrag_evals.episode import Evidence
from tests.evals.bank import (
    HARBOR,
    INCOME,
    LARK,
    LARK_INCOME,
    OLD_INCOME,
    PROPERTIES,
    QUESTION,
    episode,
    hop,
    passage,
    said,
)

SENTENCE = (
    "Deposits grew because customers moved savings from money market funds back into insured accounts "
    "after the central bank lowered its policy rate twice during the autumn"
)


def searched(found, *evidence, question=QUESTION):
    return episode(hop(question=question, answer="See the filing.", found=found), gold=Gold(evidence=evidence))


def scores(traced):
    return tuple(found.score for name in ("retrieval_precision", "retrieval_recall") for found in said(traced, name))


def labels(traced):
    return [found.label for found in said(traced, "relevance")]


def ranges(*bounds):
    return [Passage(f"text {start}", {"document": "a.pdf", "start": start, "end": end}) for start, end in bounds]


@pytest.mark.parametrize(
    ("bounds", "expected", "rated"),
    [
        ([(300, 600)], (1, 1), ["relevant"]),
        ([(300, 600), (380, 680)], (1, 1), ["relevant", "redundant"]),
        ([(300, 460), (440, 700)], (1, 1), ["relevant", "relevant"]),
        ([(700, 900)], (0, 0), ["irrelevant"]),
        ([(700, 900), (300, 460)], (0.5, 0.5), ["irrelevant", "relevant"]),
    ],
)
def test_a_gold_range_is_scored_by_its_union_and_overlap_costs_nothing(bounds, expected, rated):
    traced = searched(ranges(*bounds), Evidence(document="a.pdf", start=400, end=520))
    assert scores(traced) == expected
    assert labels(traced) == rated
    [precision] = said(traced, "retrieval_precision")
    assert precision.metadata["basis"] == "gold"
    assert precision.metadata["redundant"] == rated.count("redundant")


@pytest.mark.parametrize(
    "text",
    [
        INCOME.text,
        "<tr><td>Net interest income</td><td>$</td><td>4,812</td></tr>",
        "Net interest income\n$\n4,812\n$\n4,377",
        "Net interest income came to $4.812 billion.",
    ],
)
def test_a_quoted_figure_is_found_in_any_format_of_the_filing(text):
    evidence = Evidence("Net interest income 4,812", document="other-name.htm", page_index=3)
    assert scores(searched([Passage(text, {"document": "a.pdf"})], evidence)) == (1, 1)


def test_a_quote_is_not_found_in_another_year_or_issuer():
    evidence = Evidence("Net interest income 4,812", issuer=HARBOR)
    assert scores(searched([OLD_INCOME, passage(INCOME.text, LARK)], evidence)) == (0, 0)


def test_a_short_figure_counts_only_beside_its_words():
    found = [Passage("We have 310 branches."), INCOME]
    assert labels(searched(found, Evidence("Provision for credit losses 310"))) == ["irrelevant", "relevant"]


def test_a_quote_split_over_two_chunks_is_recalled_by_both():
    halves = [Passage(SENTENCE[:90].upper()), Passage(SENTENCE[70:].replace(" ", "\n"))]
    assert scores(searched(halves, Evidence(SENTENCE))) == (1, 1)
    assert 0.3 < scores(searched(halves[:1], Evidence(SENTENCE)))[1] < 0.7


def test_a_gold_page_holds_across_file_endings():
    assert labels(searched([PROPERTIES, INCOME], Evidence(document="Harbor-2025", page_index=40))) == [
        "irrelevant",
        "relevant",
    ]


def test_a_gold_page_is_not_held_against_passages_that_name_no_page():
    traced = searched([Passage(INCOME.text)], Evidence(document="a.pdf", page_index=40))
    assert said(traced, "retrieval_precision")[0].metadata["basis"] == "estimated"
    assert said(traced, "retrieval_recall") == []


def test_without_gold_a_passage_needs_the_issuer_the_period_and_the_item():
    traced = searched([LARK_INCOME, OLD_INCOME, PROPERTIES, INCOME, INCOME])
    assert [(found.document_position, found.label, found.explanation) for found in said(traced, "relevance")] == [
        (0, "irrelevant", "It is about Larkspur Trust Corporation, not Harbor Quill Bancorp."),
        (1, "irrelevant", "It covers 2020 and 2021, not 2025."),
        (2, "irrelevant", "It gives no figure for net interest income."),
        (3, "relevant", "It gives net interest income."),
        (4, "redundant", "It repeats a higher passage."),
    ]
    assert scores(traced) == (0.25,)


@pytest.mark.parametrize("name", ["AMEX", "American Express", "Amex", "the company"])
def test_an_issuer_is_known_by_its_short_names(name):
    found = [passage(INCOME.text, "American Express Company")]
    assert labels(searched(found, question=f"What was {name}'s net interest income in 2025?")) == ["relevant"]


def test_a_ratio_needs_what_it_is_computed_from():
    found = [Passage("Total current assets 1,204\nTotal current liabilities 986"), PROPERTIES]
    assert labels(searched(found, question="What is the current ratio?")) == ["relevant", "irrelevant"]


def test_a_narrative_question_is_matched_by_its_words():
    question = "Where does Harbor Quill have its head office?"
    assert labels(searched([INCOME, PROPERTIES], question=question)) == ["irrelevant", "relevant"]


def test_the_source_of_a_sound_figure_is_relevant():
    assert labels(episode(hop(question="How did lending go?", found=[INCOME]))) == ["relevant"]


def test_a_judge_replaces_the_estimate_but_not_gold():
    def judge(question, text):
        return "branches" in text

    [found] = said(episode(), "retrieval_precision", judge=judge)
    assert (found.score, found.metadata["basis"], found.annotator) == (0.5, "judge", "LLM")
    with_gold = replace(episode(), gold=Gold(evidence=(Evidence("4,812"),)))
    assert said(with_gold, "retrieval_precision", judge=judge)[0].metadata["basis"] == "gold"


def test_a_judge_that_fails_is_an_error_and_the_estimate_stands_in():
    evaluation = evaluate(episode(), judge=lambda question, text: 1 / 0)
    assert [error.evaluator for error in evaluation.errors] == ["judge"]
    assert {a.metadata["basis"] for a in evaluation.annotations if a.name == "relevance"} == {"estimated"}


def test_an_empty_search_has_no_precision_and_no_recall_of_the_gold():
    traced = searched([], Evidence("4,812"))
    assert said(traced, "retrieval_precision") == []
    assert said(traced, "retrieval_recall")[0].score == 0
