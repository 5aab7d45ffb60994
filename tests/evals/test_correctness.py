import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.benchmarks.split import held_out
from finrag_evals import Episode, Gold, evaluate
from finrag_evals.correctness import correctness
from finrag_evals.refusals import is_refusal

INCOME = "What was Harbor Quill's net interest income in 2025?"
IN_MILLIONS = f"{INCOME} Answer in USD millions."
MARGIN = "What was Harbor Quill's operating margin in 2025?"
GROWTH = "What was the change in revenue in 2025?"
IMPROVING = "Does Harbor Quill have an improving operating margin? If that is not a useful metric, say so."
LIQUID = "Does Harbor Quill have a healthy liquidity profile based on its quick ratio?"
SEGMENT = "Which segment had the highest net income in 2025?"
WHO = "Who earned more in 2025, Harbor Quill or Larkspur?"
ACTIVITY = "Among operations, investing, and financing activities, which brought in the most cash?"
DROVE = "What drove the fall in operating margin?"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def graded(question, expected, answer):
    [found] = correctness(Episode(question, answer, gold=Gold(expected)))
    return found.label


# A question, its gold answer, answers that are right, and answers that are wrong.
CASES = [
    (
        INCOME,
        "$4,812 million",
        [
            "$4.812 billion",
            "USD 4,812m",
            "About $4.8 billion.",
            "4,812,000,000",
            "It was **$4,812 million** [a.pdf, p. 32], up 9.9% from $4,377 million.",
            "Net interest income was $4,377 million in 2024 and $4,812 million in 2025.",
            "Interest income was $7,000 million and expense $2,188 million.\n7,000 - 2,188 = $4,812 million",
            "The 10-K does not state it directly, but it follows that net interest income was $4,812 million in 2025.",
            "Net interest income was $4,812 million in 2025. I cannot provide the split by region.",
            r"\[ \text{Net interest income} = 7{,}000 - 2{,}188 = \$4{,}812 \text{ million} \]",
        ],
        [
            "$4,821 million",
            "$4.85 billion",
            "$4,812 thousand",
            "EUR 4,812 million",
            "-$4,812 million",
            "A loss of $4,812 million.",
            "It was $5,100 million, up from $4,812 million.",
            "Net interest income was $4,812 million in 2024 and $5,100 million in 2025.",
            "We start from $4,812 million and add $310 million. Therefore, the answer is $5,122 million.",
            "It grew strongly.",
        ],
    ),
    (
        IN_MILLIONS,
        "$4812.00",
        ["$4,811.6 million", "4,812", "$4.812 billion", "$4,812,049 (in thousands)"],
        ["$4,812 billion"],
    ),
    ("What was diluted EPS?", "$3.10", ["$3.10", "$3.1 a share", "310 cents"], ["$3.08", "$3.10 million"]),
    (
        MARGIN,
        "46.2%",
        ["46.21 percent", "0.462", "180,683 / 391,035 = 46.2%", "About 46%."],
        ["46.3%", "$46.2 million", "50%"],
    ),
    ("What was the quick ratio?", "0.83", ["0.8257, or 82.57%", "0.83x", "83%"], ["0.85", "1"]),
    (GROWTH, "-3.7%", ["Revenue fell by 3.7%.", "A 3.7% decline.", "(3.7)%"], ["Revenue rose 3.7%.", "3.7%"]),
    (GROWTH, "Revenue was flat.", ["There was no change in revenue.", "0%"], ["Revenue fell 4%."]),
    ("What was capital expenditure?", "$1,577 million", ["$(1,577) million", "-$1,577 million"], ["$1,373 million"]),
    (
        "By how much did the CET1 ratio rise?",
        "50 basis points",
        ["It rose 0.5 percentage points, to 11.4%."],
        ["It fell 50 bps."],
    ),
    (
        "How much did the effective tax rate change?",
        "It dropped from 24.6% in 2024 to 21.6% in 2025.",
        ["It fell by 3.0%, from 24.6% to 21.6%."],
        ["It rose from 20% to 23%.", "It rose from 21.6% to 24.6%."],
    ),
    (
        "What was revenue in 2025, and how did it change?",
        "$391,035 million, up 2.0%",
        ["Revenue was $391.0 billion, an increase of 2.0%."],
        ["Revenue was $391,035 million, up 4.0%.", "Revenue was $391,035 million, down 2.0%."],
    ),
    (
        IMPROVING,
        "No. The operating margin declined from 36.8% to 34.6%.",
        ["No.", "Its operating margin is not improving.", "Although sales grew, the operating margin fell to 34.6%."],
        [
            "Yes, it does.",
            "The operating margin improved.",
            "No, the operating margin fell to 12.0%.",
            "End of filing.",
        ],
    ),
    (
        IMPROVING,
        "A bank is not measured by operating margin.",
        ["It is not a useful metric for a bank."],
        ["No, it fell."],
    ),
    (
        LIQUID,
        "No. The quick ratio was 0.54.",
        ["The quick ratio is 0.54, so it does not have a healthy liquidity profile.", "Its liquidity profile is weak."],
        ["With a quick ratio of 0.54, it has a healthy liquidity profile, though no ratio tells all."],
    ),
    ("Did wages increase or decrease?", "They increased.", ["Wages rose."], ["Wages fell, though sales rose."]),
    (
        SEGMENT,
        "Wealth & Asset Management, with $372 million.",
        ["The highest net income was in Wealth and Asset Management.", "WAM had the highest net income."],
        ["Retail had the highest net income, followed by Wealth & Asset Management."],
    ),
    (
        WHO,
        "Harbor Quill",
        ["Harbor Quill Bancorp earned more than Larkspur."],
        ["Larkspur earned more than Harbor Quill."],
    ),
    (
        "Whose revenue grew faster, Harbor Quill's or Larkspur's?",
        "Larkspur",
        ["Larkspur had the higher growth. Harbor Quill's revenue rose 6.4%. Larkspur's revenue rose 14.9%."],
        ["Harbor Quill had the higher growth. Harbor Quill's revenue rose 16.4%. Larkspur's revenue rose 14.9%."],
    ),
    (
        "Which had higher revenue, Larkspur or Harbor Quill?",
        "Harbor Quill ($4,812 million against $2,264 million)",
        ["Harbor Quill Bancorp had the higher revenue in FY2025: $4,812 million, against $2,264 million for Larkspur."],
        ["Larkspur had the higher revenue."],
    ),
    (
        ACTIVITY,
        "It brought in the most cash from operations.",
        ["Among operations, investing, and financing activities, operating activities brought in the most cash."],
        ["Among operations, investing, and financing activities, financing brought in the most cash."],
    ),
    (
        "What did it acquire?",
        "The bank did not make any acquisitions.",
        ["It acquired no firm."],
        ["It acquired Larkspur."],
    ),
    ("Which bonds are listed?", "There are none.", ["No bonds are listed."], ["The 2.0% notes are listed."]),
    (
        DROVE,
        "Litigation charges and higher freight costs.",
        ["The margin fell because of a litigation charge and rising freight cost."],
        ["The margin fell because of weak demand and higher wage costs."],
    ),
    (
        "Who audits the bank?",
        "Finch & Marlowe LLP",
        ["The bank is audited by Finch & Marlowe."],
        ["Osprey LLP audits it."],
    ),
]


@pytest.mark.parametrize(
    ("question", "expected", "answer", "label"),
    [
        (question, expected, answer, label)
        for question, expected, right, wrong in CASES
        for label, answers in (("correct", right), ("incorrect", wrong))
        for answer in answers
    ],
)
def test_the_conclusion_is_graded(question, expected, answer, label):
    assert graded(question, expected, answer) == label


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot answer: Tesla is not indexed.",
        "I don't know.",
        "Empty Response",
        "I’m sorry, but the context does not mention net interest income.",
        "There is no information about 2025 in these pages.",
        "The figure for 2025 is not provided. The latest year given is 2019.",
        "Deposits were $52 billion. However, net interest income for 2025 cannot be determined from this.",
        "I have no access to filings. For example, if income were $10 and expense $4:\n10 - 4 = $6",
        "To calculate it, you would need the income statement.\nMargin = (Income / Assets) x 100",
    ],
)
def test_a_refusal_is_told_apart(answer):
    assert graded(INCOME, "$4,812 million", answer) == "refusal"


@pytest.mark.parametrize(
    "answer",
    [
        "Revenue was $5 million. It does not include interest.",
        "The bank says that it cannot provide assurance that rates will hold.",
        "No, the bank does not have listed bonds.",
        "The filing does not give a total. However, the parts come to $5 million.",
        "Revenue was $5 million. Please refer to the filing for more.",
    ],
)
def test_a_hedge_or_a_negative_fact_is_no_refusal(answer):
    assert not is_refusal(answer)


@pytest.mark.parametrize(
    ("answer", "declared", "label"),
    [("I don't know.", None, "correct"), ("$5 million", None, "incorrect"), ("N/A", True, "correct")],
)
def test_a_refusal_can_be_what_is_expected(answer, declared, label):
    [found] = correctness(Episode(INCOME, answer, gold=Gold(refusal=True), refused=declared))
    assert found.label == label


def test_what_cannot_be_graded_has_no_score():
    for episode in (
        Episode(INCOME, "", error="Timeout", gold=Gold("$5")),
        Episode(INCOME, "5 " * 30_000, gold=Gold("$5")),
    ):
        [found] = correctness(episode)
        assert (found.label, found.score) == ("unknown", None)


def test_every_real_gold_answer_passes_against_itself_even_when_not_word_for_word(shared_data):
    rows = map(json.loads, (shared_data / "answers" / "grades.jsonl").read_text("utf-8").split("\n")[:-1])
    golds = {(row["question"], row["expected"]) for row in rows}
    assert {graded(question, gold, gold) for question, gold in golds} == {"correct"}
    tuned_on = [(question, gold) for question, gold in golds if not held_out(question)]
    assert [gold for question, gold in tuned_on if graded(question, gold, f"{gold} [a.pdf, p. 3]") != "correct"] == []


@seeded
@given(st.integers(1_000, 999_999), st.sampled_from(["${m:,} million", "${b} billion", "USD {m:,}m", "${m:,},000,000"]))
def test_respelling_keeps_a_figure_right_and_changing_it_makes_it_wrong(millions, spelling):
    def answer(value):
        return f"Net interest income was {spelling.format(m=value, b=Decimal(value).scaleb(-3))}."

    assert graded(INCOME, f"${millions:,} million", answer(millions)) == "correct"
    assert graded(INCOME, f"${millions:,} million", answer(millions + 1)) == "incorrect"


FRAGMENTS = [
    "$",
    "4,812",
    "0",
    "%",
    " million",
    "Therefore, ",
    "No",
    ". ",
    "\n",
    "=",
    " or ",
    "which ",
    "[1]",
    "(",
    ")",
    "2025",
]
texts = st.lists(
    st.sampled_from([*FRAGMENTS, "I cannot ", ", but ", "Harbor", "?", "revenue "]) | st.text(max_size=4), max_size=14
).map("".join)


@seeded
@given(texts, texts, texts)
def test_no_text_breaks_the_grader_and_any_gold_passes_against_itself(question, expected, answer):
    assert not evaluate(Episode(question, answer, gold=Gold(expected)), [correctness]).errors
    if expected.strip():
        assert graded(question, expected, expected) == "correct"
