"""An answer that has the gold's words in another structure is wrong, and one in other words is left undecided."""

import pytest

from finrag_evals import check

# The method, the question, the gold, a right answer and a near miss.
TWINS = [
    ("range", "What is the EPS guidance?", "$2.85 to $2.90", "Between $2.85 and $2.90.", "$2.85 to $3.40."),
    ("range", "What revenue does it guide to?", "$4.9B-$5.1B", "$5 billion, plus or minus 2%.", "$4.9B to $5.3B."),
    (
        "json",
        "Give revenue and the auditor as JSON.",
        '{"revenue": 4812, "auditor": "Halloran Pike"}',
        '```json\n{"Auditor": "Halloran Pike LLP", "revenue": "4,812"}\n```',
        '{"revenue": 4821, "auditor": "Halloran Pike"}',
    ),
    (
        "figure",
        "What were basic and diluted EPS?",
        "Basic $2.14, diluted $2.09",
        "Diluted EPS was $2.09 and basic EPS was $2.14.",
        "Basic EPS was $2.09 and diluted EPS was $2.14.",
    ),
    ("figure", "What was diluted EPS?", "6,08", "It was $6.08.", "It was $608."),
    ("figure", "What was revenue?", "4.81E+09", "It was $4,812 million.", "It was $4,912 million."),
    ("key_words", "What happened?", "Zentra sued Borvik.", "Zentra sued Borvik in May.", "Zentra was sued by Borvik."),
    ("name", "What is the credit rating?", "BBB+", "It is rated BBB+.", "BBB-"),
    (
        "list",
        "In which countries does it have plants?",
        "Chile, Peru, Spain",
        "It has plants in Spain, Chile and Peru.",
        "It has plants in Spain, Chile, Brazil and Peru.",
    ),
    (
        "comparison",
        "Which grew faster, Europe or Asia?",
        "Asia",
        "Europe grew more slowly than Asia.",
        "Europe grew faster than Asia.",
    ),
    (
        "date",
        "When do the notes mature?",
        "March 15, 2029",
        "Issued in May 2019, the notes mature on 2029-03-15.",
        "The notes mature on May 15, 2029.",
    ),
    (
        "key_words",
        "Why did the margin change?",
        "It rose on a shift toward services.",
        "The margin rose because of a shift toward services.",
        "The margin fell because of a shift away from services.",
    ),
    (
        "key_words",
        "Why did profit rise?",
        "Higher prices, partly offset by freight",
        "Profit rose due to higher prices.",
        "Profit rose due to freight, partly offset by higher prices.",
    ),
]


def graded(question, gold, answer):
    return check(answer, [], question, expected=gold)["correctness"]


@pytest.mark.parametrize(("method", "question", "gold", "right", "wrong"), TWINS)
def test_the_structure_is_compared(method, question, gold, right, wrong):
    found = graded(question, gold, right)
    assert (found.label, found.metadata["method"]) == ("correct", method)
    assert graded(question, gold, wrong).label == "incorrect"


@pytest.mark.parametrize(
    ("question", "gold", "answer"),
    [
        ("Why did output fall?", "Labour dispute", "Output fell; miners walked out."),
        ("Did it stay above the minimum under stress?", "Yes", "Yes, it did at first, but not under stress."),
        ("Give revenue as JSON.", '{"revenue": 4812}', "Revenue was 4,812."),
    ],
)
def test_what_cannot_be_decided_has_no_score(question, gold, answer):
    assert ((found := graded(question, gold, answer)).label, found.score) == ("unknown", None)
