"""Answers as models write them: each is sound, and its twin has one fault."""

import pytest

from finrag_evals import check
from tests.evals.figures.bank import findings
from tests.evals.figures.test_answers import MAKER

CALL = (
    "Lantern Works Q3 2025 earnings call.\nCFO: Revenue for the quarter was $2.15 billion, up 6%. "
    "Adjusted EPS was $0.87, compared to $0.71 last year. "
    "For the full year, we expect revenue of $8.3 billion to $8.5 billion."
)
HEAD = "| Item | 2025 | 2024 | YoY |\n|---|--:|--:|--:|\n"


@pytest.mark.parametrize(
    ("passage", "question", "answer", "right", "wrong"),
    [
        (MAKER, "", HEAD + "| Total revenue | 8,440 | 7,880 | {} |", "+7.1%", "+9.4%"),
        (
            MAKER,
            "",
            "| Item | 2024 | 2025 | Growth |\n|-|-|-|-|\n| Total assets | 11,650 | 12,904 | {} |",
            "10.8%",
            "(10.8%)",
        ),
        (MAKER, "", "Net income {} to $1,033 million from $861 million.", "rose", "fell"),
        (MAKER, "", '{{"year": 2025, "operating_income_usd_m": {}}}', "1412", "1187"),
        (MAKER, "What was the average revenue from 2023 to 2025?", "The average is ${} million.", "7,776.7", "7,446.7"),
        (
            MAKER,
            "What was the 2025 current ratio?",
            "Therefore, it is {}.",
            "4,206 / 2,431 = 1.73",
            "2,431 / 4,206 = 0.58",
        ),
        (MAKER, "", "Service revenue rose by ${} million in 2025.", "360", "200"),
        (CALL, "", "The midpoint of full-year revenue guidance is ${} billion.", "8.4", "8.9"),
        (CALL, "", "Revenue in {} was $2.15 billion.", "Q3 2025", "FY2025"),
    ],
)
def test_a_sound_answer_passes_and_its_twin_is_caught(passage, question, answer, right, wrong):
    labels = [check(answer.format(words), [passage], question)["figures"].label for words in (right, wrong)]
    assert labels == ["verified", "hallucinated"]


@pytest.mark.parametrize(
    "aside",
    [
        "<think>Perhaps it was $9,999 million.</think>",
        "Confidence: 0.92.",
        "(Accession 0000123456-25-000079, page 47.)",
        "The board approved a 4-for-1 split.",
        "It repaid its 5.125% Senior Notes.",
    ],
)
def test_what_is_no_claim(aside):
    found = findings(f"{aside}\nRevenue was $8,440 million in 2025.", MAKER)
    assert [one.claim.text for one in found if not one.verdict.sound and one.verdict != "unbound"] == []
    assert found[-1].verdict == "verified"


def test_a_far_fetched_calculation_is_not_offered_as_an_explanation():
    (found,) = findings("The order backlog implies about $1,697 million of further work.", MAKER)
    assert not found.verdict.sound
    assert not found.operands


def test_a_figure_of_another_period_is_not_named_as_the_right_one():
    (found,) = findings("Revenue was $9,120 million in 2028.", MAKER)
    assert (found.verdict, found.expected) == ("unsupported", None)


def test_a_change_over_several_years_needs_only_their_ends():
    answer = "Revenue was $7,010 million in 2023 and $8,440 million in 2025.\n(8,440 / 7,010) ^ (1 / 2) - 1 = 9.7%"
    assert check(answer, [MAKER], "What was revenue's CAGR from 2023 to 2025?")["figures"].label == "verified"
