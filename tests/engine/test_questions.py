"""Wording that could make the reader answer another question than the one asked."""

from decimal import Decimal

import pytest

from finrag.engine.planner import plan_hops
from tests.engine.invented import FILING, INCOME, YEARS, ask, request_for, table

MILLION = 1_000_000
INTERIM = (
    table(
        "Total revenue | 310 | 280 | 250\nNet income | 45 | 40 | 30",
        [
            "Three months ended June 30, 2025 (Q2 FY2025)",
            "Three months ended March 31, 2025 (Q1 FY2025)",
            "Three months ended June 30, 2024 (Q2 FY2024)",
        ],
        statement="income",
        fiscal_quarter=2,
    ),
    table("Total assets | 2,100", ["June 30, 2025 (end of Q2 FY2025)"], statement="balance_sheet", fiscal_quarter=2),
)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is Quill's 2025 ROA? It is defined as net income / total assets.", "8.2"),
        ("What is Quill's 2025 ROA? ROA is net income divided by ending total assets.", "8.2"),
        ("What is Quill's 2025 ROA (net income / total assets)?", "8.2"),
        ("What is Quill's 2025 ROA, where ROA = net income / total assets?", "8.2"),
        ("What is Quill's 2025 ROA? Use year-end total assets.", "8.2"),
        ("What is Quill's 2025 ROA (using average total assets)?", 9),
        ("What is Quill's 2025 ROA (using operating income)?", None),
        ("What is Quill's 2025 inventory turnover, using ending inventory?", "4.38"),
        ("What is Quill's 2025 quick ratio? Use (current assets - cash) / current liabilities.", "0.62"),
        ("What is Quill's 2025 EBITDA margin? Define EBITDA as net income + D&A.", 20),
        ("What is Quill's 2025 EBITDA margin? Calculate EBITDA using operating income and D&A.", 25),
        ("What is Quill's 2025 EBITDA (net income + D&A) margin?", 20),
        ("What is Quill's 2025 gearing (total assets / total current liabilities)?", "4.4"),
        ("What is Quill's 2025 ROA? Answer using the view of an equity analyst, and use equity research terms.", 9),
        ("What is Quill's 2025 revenue? Exclude Ink.", None),
        ("What is Quill's 2025 DIO? Assume a 360-day year.", None),
    ],
)
def test_a_formula_or_a_condition_is_followed_or_refused(question, value):
    assert ask(question).value == (value and Decimal(value))


@pytest.mark.parametrize("asked", ["cost of inventory", "cost of revenue ratio", "capex ratio", "inventory expense"])
def test_an_idle_word_beside_one_item_makes_another_figure_of_the_next(asked):
    assert ask(f"What was Quill's {asked} in 2025?").refused


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was Quill's revnue in 2025?", 1200 * MILLION),
        ("Who was Quill's inventor in 2025?", None),
        ("As an analyst who covers Quill, I need its FY2025 current ratio.", Decimal("0.8")),
        ("Calculate Quill's 2025 operating margin, expressed as a percentage.", 20),
        ("What was Quill's revenue the year before 2025?", 1000 * MILLION),
    ],
)
def test_everyday_wording(question, value):
    assert ask(question).value == value


def test_tax_paid_is_not_the_expense():
    expense = table("Income tax expense | 50", YEARS[:1], statement="income")
    paid = table("Income taxes paid | 32", YEARS[:1], statement="cash_flow")
    assert ask("How much did Quill pay in income taxes in 2025?", [expense, paid]).value == 32 * MILLION


@pytest.mark.parametrize(
    ("question", "millions"),
    [
        ("How did Quill's revenue change in Q2 2025?", 60),
        ("How did Quill's revenue change quarter over quarter in Q2 2025?", 30),
        ("How did Quill's revenue change in Q2 2025 from the prior quarter?", 30),
        ("What was Quill's revenue in the quarter ended June 2025?", 310),
        ("What was Quill's revenue in June 2025?", None),
        ("What were Quill's total assets in June 2025?", 2100),
        ("What was Quill's revenue in the twelve months ended June 30, 2025?", None),
        ("What was Quill's return on assets in Q2 2025?", None),
    ],
)
def test_parts_of_a_year(question, millions):
    assert ask(question, [*INTERIM, *FILING]).value == (millions and millions * MILLION)


def test_each_issuer_may_have_a_period_of_its_own():
    heron = table("Total revenue | 1,500 | 1,100 | 900", statement="income", issuer="Heron")
    question = "Was Quill's 2025 revenue higher than Heron's in 2024?"
    assert ask(question, [INCOME, heron]).holds is True
    assert [hop.question for hop in plan_hops(request_for(question), {})] == [
        "What was Quill's revenue in FY2025?",
        "What was Heron's revenue in FY2024?",
    ]


def test_two_numbers_for_one_year_are_not_compared_with_each_other():
    retail = table("Net sales | 500", ["Year ended January 28, 2023 (FY2022)"], statement="income", year=2022)
    assert "calls FY2022" in ask("How did Quill's revenue change from FY2022 to FY2023?", [retail]).text


HERON = table("Total revenue | 1,500 | 1,400 | 900", statement="income", issuer="Heron")


@pytest.mark.parametrize(
    "question",
    [
        "What was Quill's revenue minus Heron's revenue in 2025?",
        "What was Quill's 2025 revenue minus 2024 revenue?",
        "What was Quill's 2025 net income as a percentage of its 2024 revenue?",
        "What was the average revenue of Quill and Heron in 2025?",
    ],
)
def test_a_sum_across_issuers_or_years_is_not_worked_out_within_each(question):
    assert ask(question, [INCOME, HERON]).refused


@pytest.mark.parametrize(("degree", "name"), [("lowest", "Heron"), ("highest", "Quill")])
def test_growth_is_ranked_from_the_end_that_is_asked_for(degree, name):
    assert ask(f"Who had the {degree} revenue growth in 2025, Quill or Heron?", [INCOME, HERON]).names == (name,)


@pytest.mark.parametrize(("first", "second", "holds"), [(2024, 2025, False), (2025, 2024, True)])
def test_a_comparison_of_years_keeps_their_order(first, second, holds):
    assert ask(f"Was Quill's {first} revenue higher than its {second} revenue?").holds is holds


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many shares did Quill repurchase in 2025?", None),
        ("What were Quill's dividends declared in 2025?", None),
        ("What dividend per share did Quill declare in 2025?", Decimal("0.52")),
        ("What was Quill's non-GAAP operating income in 2025?", 270 * MILLION),
        ("What was Quill's Data Platform revenue in 2025?", 75 * MILLION),
    ],
)
def test_a_row_with_nearly_the_same_words_is_not_taken(question, value):
    passages = [
        table("Repurchases of common stock | (90)\nDividends paid | (30)", YEARS[:1], statement="cash_flow"),
        table("Non-operating income | 12\nDividends declared per share | 0.52", YEARS[:1], statement="income"),
        table("Non-GAAP operating income | 270", YEARS[:1]),
        table("Data Platform | 75\nPlatform | 25\nTotal revenue | 100", YEARS[:1]),
    ]
    assert ask(question, passages).value == value


def test_the_year_in_which_debt_matures_is_not_dropped_from_its_name():
    [metric] = request_for("How much of Quill's long-term debt matures in 2027?").metrics
    assert "2027" in str(metric.expression)
