"""Each kind of fault, in each shape of table."""

import pytest

from tests.evals.figures.bank import ROWS, SHAPES, findings, table, verdicts

pytestmark = pytest.mark.parametrize("shape", SHAPES)

OTHER_ROWS = (("Net interest income", "7,140", "6,902"), ("Provision", "520", "488"), ("Diluted EPS", "5.02", "4.61"))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("2025 net interest income was $4.8 billion.", "verified"),
        ("2025 net interest income was $4.812B.", "verified"),
        ("2025 net interest income was USD 4,812m.", "verified"),
        ("2025 net interest income was 4,812,000,000.", "verified"),
        ("2025 net interest income was $4.85 billion.", "unsupported"),
        ("2025 net interest income was $4,377 million.", "wrong_period"),
        ("2025 provision was $4,812 million.", "wrong_item"),
        ("2025 net interest income was $4,812 thousand.", "wrong_scale"),
        ("2025 net interest income was EUR 4,812 million.", "wrong_currency"),
        ("The bank had a $62 million securities loss in 2025.", "verified"),
        ("The bank had a $62 million securities gain in 2025.", "wrong_sign"),
        ("2025 net interest income was -$4,812 million.", "wrong_sign"),
        ("A $62 million gain.", "wrong_sign"),
        ("The bank had an $18 million securities loss in 2024.", "wrong_sign"),
        ("Net interest income rose 9.9%.", "derived"),
        ("Net interest income rose 9.0%.", "wrong_math"),
        ("Net interest income fell 9.9%.", "wrong_sign"),
        ("Provision rose by $145 million.", "wrong_sign"),
        ("Provision fell by $145 million.", "derived"),
        ("CET1 rose 50 basis points; diluted EPS was $3.18.", "derived verified"),
        ("CET1 rose 0.5 percentage points to 11.4%.", "derived verified"),
        ("CET1 rose 5 basis points.", "wrong_scale"),
        ("CET1 rose 70 basis points.", "wrong_math"),
        ("Diluted EPS was $3.18 million in 2025.", "wrong_scale"),
        (
            "Growth was (4,812 - 4,300) / 4,300 = 11.9% for net interest income.",
            "verified unsupported unsupported unbound",
        ),
        ("See Item 7, page 41 of the 2025 10-K.", ""),
        ("1. Revenue is on page 12.\n2. The year ended on December 31, 2025.\n3) See Note 14.", ""),
        ("Daily net interest income in 2025: $4,812 million / 365 days = $13.2 million.", "verified derived"),
    ],
)
def test_verdict(shape, answer, expected):
    assert verdicts(answer, table(shape)) == expected


def test_a_bare_figure_takes_its_item_and_period_from_the_question(shape):
    question = "What was net interest income in 2025?"
    assert verdicts("$4,812 million", table(shape), question=question) == "verified"
    assert verdicts("$4,377 million", table(shape), question=question) == "wrong_period"
    assert verdicts("$310 million", table(shape), question=question) == "wrong_item"


def test_a_fault_names_its_source_and_the_right_value(shape):
    passage, answer = table(shape), "2025 net interest income was $4,377 million."
    (found,) = findings(answer, passage)
    assert answer[found.claim.start : found.claim.end] == "$4,377 million"
    assert passage[found.source.start : found.source.end] == "4,377"
    assert passage[found.expected_source.start : found.expected_source.end] == "4,812"
    assert (
        found.explanation == "$4,377 million is Net interest income for FY2024, not FY2025; FY2025 is $4,812 million."
    )


def test_a_derived_figure_shows_its_formula(shape):
    (found,) = findings("Net interest income rose 9.9%.", table(shape))
    assert found.explanation == "9.9% is (4,812 million - 4,377 million) / 4,377 million."
    assert [operand.text for operand in found.operands] == ["4,812", "4,377"]


def test_another_banks_figure(shape):
    both = table(shape), table(shape, OTHER_ROWS, name="Tern Valley Financial")
    assert verdicts("Harbor Quill's 2025 net interest income was $7,140 million.", *both) == "wrong_entity"
    assert verdicts("Tern Valley's 2025 net interest income was $7,140 million.", *both) == "verified"
    assert verdicts("$7,140 million", *both, question="Harbor Quill's net interest income in 2025?") == "wrong_entity"
    assert verdicts("Harbor Quill Bancorp's 2025 net interest income was $7,140 million.", both[1]) == "wrong_entity"


@pytest.mark.parametrize(
    "answer",
    [
        "2025 net interest income was $4,812 million.",
        "2025 net interest income was $4,377 million.",
        "Net interest income was $4.8 billion.",
        "Net interest income rose 9.9%.",
        "Diluted EPS was $3.18.",
        "The CET1 ratio was 11.4% in 2025.",
        "A $62 million securities loss in 2025.",
    ],
)
def test_nothing_is_verified_without_the_year_header(shape, answer):
    assert verdicts(answer, table(shape, ROWS, headings=("", ""))) == "unbound"


def test_a_quarter_is_not_the_year_to_date(shape):
    headings = ("Three months ended September 30, 2025", "Nine months ended September 30, 2025")
    passage = table(shape, (("Net interest income", "1,230", "3,570"), ("Diluted EPS", "0.84", "2.31")), headings)
    assert verdicts("Q3 EPS was $2.31.", passage) == "wrong_period"
    assert verdicts("Q3 EPS was $0.84.", passage) == "verified"
    assert verdicts("EPS for the first nine months of 2025 was $2.31.", passage) == "verified"
