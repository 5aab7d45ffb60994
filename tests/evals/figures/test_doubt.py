"""A fault needs evidence. Where an answer may well be right, the figure is sound or `unbound`."""

import pytest

from finrag_evals import Passage
from tests.evals.figures.bank import findings, table, verdicts

ROWS = (
    ("Revenue", "8,440", "7,880", "7,010"),
    ("Cost of sales", "5,120", "4,905", "4,480"),
    ("Operating income", "1,412", "1,187", "903"),
    ("Depreciation and amortization", "371", "344", "318"),
    ("Net cash used in investing activities", "(1,236)", "(905)", "(777)"),
    ("Net change in cash", "84", "(61)", "29"),
    ("Licence fees", "1,302", "1,241", "1,150"),
    ("Total liabilities", "7,315", "6,902", "6,551"),
    ("Total equity", "5,589", "4,748", "4,271"),
    ("Total liabilities and equity", "12,904", "11,650", "10,822"),
)
MILL = table(rows=ROWS, headings=("2025", "2024", "2023"), name="Tallow Mill Inc.")


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("", "2025 operating margin = 1,412 / 8,440 = 0.16734", "verified verified unbound"),
        ("", "2025 operating margin = 1,412 / 8,440 = 0.16813", "verified verified wrong_math"),
        ("", "In 2025 revenue and licence fees were 8,440 + 1,302 = 9,745.", "verified verified wrong_math"),
        ("", "Operating income rose 18.9% in 2025.", "derived"),
        ("", "Operating income rose 19.1% in 2025.", "wrong_math"),
        ("What was the 2025 EBITDA margin?", "EBITDA margin = 1,783 / 8,440 = 21.1%", "derived verified derived"),
        ("What was the 2025 EBITDA margin?", "EBITDA margin = 1,873 / 8,440 = 22.2%", "unsupported verified unbound"),
        ("", "For 2025, total liabilities / equity = 7,315 / 5,589 = 1.31.", "verified verified derived"),
        ("", "Average revenue for 2023-2024 is $7,445 million.", "derived"),
        ("What are total licence fees over the three years?", "Total licence fees are $3,693 million.", "derived"),
        ("", "In 2025 there was a net cash outflow of $1.24 billion from investing.", "verified"),
        ("What was the change in revenue from 2024 to 2025?", "$560 million", "derived"),
        ("What was the change in revenue from 2024 to 2025?", "7.1%", "derived"),
        ("What was the percentage change in revenue from 2024 to 2025?", "7.1%", "derived"),
        ("", "Mills often run between 0.3 and 0.6. A ratio of 0.8 or more is considered safe.", ""),
    ],
)
def test_ways_to_be_right(question, answer, expected):
    assert verdicts(answer, MILL, question=question) == expected


@pytest.mark.parametrize(("rest", "is_sound"), [("7,138", True), ("7,183", False)])
def test_a_step_needs_no_name_if_it_follows_from_the_figures_before_it(rest, is_sound):
    answer = f"2025 revenue is $8,440 million and licence fees are $1,302 million. The rest is ${rest} million."
    assert findings(answer, MILL)[-1].verdict.sound is is_sound


@pytest.mark.parametrize(("change", "verdict"), [("7.11%", "derived"), ("6.64%", "wrong_math")])
def test_a_percentage_change_is_of_the_earlier_figure(change, verdict):
    answer = "Revenue in 2024 is $7,880 and revenue in 2025 is $8,440. The change is $560. The percentage change is "
    assert verdicts(answer + change, MILL).split()[-1] == verdict


def test_the_inputs_of_an_average_are_looked_up():
    answer = "For 2024 and 2025 we take the average of $7,880 million and $8,440 million."
    assert verdicts(answer, MILL, question="What was average revenue?") == "verified verified"


def test_an_unlabelled_total_may_be_the_gross_figure():
    rows = (
        ("Land", "410", "400"),
        ("Machines", "925", "870"),
        ("", "1,335", "1,270"),
        ("Depreciation", "(500)", "(450)"),
    )
    plant = table(rows=(*rows, ("Property and equipment, net", "835", "820")))
    assert verdicts("Gross property and equipment was $1,335 million in 2025.", plant) in ("unbound", "verified")
    assert verdicts("Property and equipment, net was $1,335 million in 2025.", plant) == "wrong_item"


def test_a_legal_form_does_not_choose_between_tables():
    def passage(title, *values):
        text = table(rows=(("Net interest income", *values),), name=title)
        return Passage(text, {"issuer": "Quill Financial Corp."})

    tables = passage("Statements of operations", "4,812", "4,377"), passage("Selected financial data", "96", "88")
    assert verdicts("Quill Financial Corp.'s net interest income was $4,377 million in 2024.", *tables) == "verified"


@pytest.mark.parametrize("prefix", ["Source 1: ", "[1] ", "<doc>", '"', "> ", "**"])
def test_a_template_before_a_table_does_not_shift_its_years(prefix):
    text = f"{prefix}| (USD millions) | 2025 | 2024 |\n|---|---|---|\n| Net interest income | 4,812 | 4,377 |"
    assert verdicts("Net interest income in 2025 was $4,377 million.", text) == "wrong_period"


def test_a_currency_sign_far_from_its_digits():
    gap = " " * 24
    text = f"(In millions){gap}2025{gap}2024\nRevenue   ${gap}8,440   ${gap}7,880\nRent{gap}310{gap}295"
    assert verdicts("Revenue was $7,880 million in 2025.", text) == "wrong_period"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Total equity at the start of 2025 was $4,748 million.", "verified"),
        ("Total equity at the start of 2025 was $4,271 million.", "wrong_period"),
        ("The year before, total equity was $4,748 million.", "verified"),
        (
            "The 2025 average equity is $5,168.5 million and the 2024 average equity is $4,509.5 million.",
            "derived derived",
        ),
        ("Revenue grew 9.7% annually from 2023 to 2025.", "derived"),
        ("2025 revenue was $8,440 million ($1,302 million in licence fees), up from $7,880 million.", "verified " * 3),
        ("Outlay was $6,356 million: $5,120 million in cost of sales and $1,236 million in investing.", "derived"),
    ],
)
def test_periods_and_subjects_in_prose(answer, expected):
    assert verdicts(answer, MILL, question="How did 2025 go?").startswith(expected.strip())


def test_equal_parts_of_a_sum():
    text = "In 2025 depreciation was $2.57 million. In 2025 amortization was $2.57 million."
    answer = "Depreciation is $2.57 million and amortization is $2.57 million. The sum is $5.14 million."
    assert verdicts(answer, text) == "verified verified derived"


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Ledger 400 sales rose, as did those of the ePad 16 and the Acme 500.", 0),
        ("7B makes glue.", 0),
        ("The cost was $7B.", 1),
        ("About 400 stores closed. Opened 25 stores.", 2),
    ],
)
def test_numbers_in_names_are_no_claims(answer, claims):
    assert len(verdicts(answer, MILL).split()) == claims
