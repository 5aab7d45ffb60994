"""Which row the reader takes, among the labels and layouts that large filers use."""

from decimal import Decimal

import pytest

from finrag_core.finance.vocabulary import vocabulary
from tests.engine.invented import BALANCE, DATES, INCOME, YEARS, ask, prose, table

MILLION = 1_000_000


def read_from(rows, statement, asked):
    """The answer in millions, from a statement whose rows are parted by semicolons."""
    headings = DATES[:1] if statement == "balance_sheet" else YEARS[:1]
    passage = table(rows.replace(";", "\n"), headings, statement=statement)
    value = ask(f"What was Quill's {asked} in 2025?", [passage]).value
    return value and value / MILLION


SHOP = "Net sales | 95; Membership fees | 5; Total revenues | 100"
OWNED = "Total Quill stockholders' equity | 80; Noncontrolling interests | 20; Total stockholders' equity | 100"


@pytest.mark.parametrize(
    ("rows", "asked", "value"),
    [
        (SHOP, "revenue", 100),
        (SHOP, "net sales", 95),
        (SHOP, "total revenue, including membership fees,", 100),
        (SHOP, "total revenue, including excise taxes,", None),
        ("Total net sales | 95; Membership fees | 5; Total revenue | 100", "revenue", 100),
        ("Rental revenue | 100; Operating expenses | 60", "revenue", 100),
        ("Rental revenue | 100; Management fees | 20; Operating expenses | 60", "revenue", None),
        ("Cost of product revenue | 40", "product revenue", None),
        ("Cost of product revenue | 40; Product revenue | 90", "cost of product revenue", 40),
        ("Merchandise costs, including advertising and warehousing | 70", "COGS", 70),
        (
            "Consolidated net income | 100; Consolidated net income attributable to noncontrolling interest | (8);"
            "Consolidated net income attributable to Quill | 92",
            "net income",
            92,
        ),
        ("Net income | 100; Less: noncontrolling interests | 8; Quill net income | 92", "net income", 92),
        ("Net income | 100; Net income attributable to other noncontrolling interests | 8", "net income", 100),
        ("Cost of products sold | 70; Cost of services sold | 20", "COGS", None),
        ("Cost of products sold | 70; Cost of services sold | 20; Total cost of sales | 90", "COGS", 90),
        ("Net income | 100; Net income attributable to preferred stock | 4", "net income", 100),
        ("Income before income taxes | 100; Income tax expense | (21); Net income | 79", "income tax expense", 21),
        ("Income before income taxes | 100; Income tax expense | 21; Net income | 79", "income tax expense", 21),
        ("Loss before income taxes | (100); Income tax benefit | 21; Net loss | (79)", "income tax expense", -21),
        ("Income before income taxes | 100; Income tax expense | (5); Net income | 105", "income tax expense", -5),
        ("Interest expense (income), net | (6)", "net interest expense", -6),
        ("Interest expense | 30; Net interest expense and other | 22", "net interest expense", 22),
    ],
)
def test_income_statement(rows, asked, value):
    assert read_from(rows, "income", asked) == value


@pytest.mark.parametrize(
    ("rows", "asked", "value"),
    [
        ("TOTALASSETS | 900", "total assets", 900),
        ("Property and equipment | 90; Less accumulated depreciation | (30); Goodwill | 5", "net PP&E", None),
        ("Property and equipment | 90; Accumulated depreciation | (30); Net properties | 60", "net PP&E", 60),
        ("Accounts receivable, net and other | 40", "net AR", 40),
        ("Cash and due from banks | 26; Deposits with banks | 470", "cash and cash equivalents", None),
        (OWNED, "equity", 80),
        (OWNED, "total equity", 100),
        (OWNED, "total stockholders' equity", 100),
        ("Long-term debt due within one year | 5; Short-term borrowings | 2; Long-term debt | 40", "total debt", 47),
        (
            "Equity: |; Convertible preferred stock | 4; Total equity | 30; Total liabilities and equity | 100",
            "total liabilities",
            70,
        ),
        ("Total equity | 30; Total liabilities and equity | 100", "total liabilities", 70),
        ("Redeemable stock | 4; Total equity | 30; Total liabilities and equity | 100", "total liabilities", 66),
        (
            "Redeemable stock | 4; Redeemable NCI | 2; Total equity | 30; Total liabilities and equity | 100",
            "total liabilities",
            None,
        ),
    ],
)
def test_balance_sheet(rows, asked, value):
    assert read_from(rows, "balance_sheet", asked) == value


@pytest.mark.parametrize(
    ("rows", "asked", "value"),
    [
        (
            "Net cash provided by continuing operating activities | 90; Net cash provided by operating activities | 99",
            "cash from operations",
            99,
        ),
        ("Net cash used in investing activities of continuing operations | (9)", "cash from operations", None),
        ("TOTAL OPERATING ACTIVITIES | 90", "cash from operations", 90),
        ("Cash provided (used) by operations | 90", "cash from operations", 90),
        ("Property, plant and equipment additions | (17)", "capex", 17),
        ("Purchases related to property and equipment and intangible assets | (17)", "capex", 17),
        ("Dividends — common and preferred | (12)", "dividends paid", 12),
        ("Dividends paid on preferred stock | (2); Dividends paid on common stock | (12)", "dividends paid", 12),
        ("Dividends paid on common and preferred stock | (14)", "dividends paid", 14),
        ("Dividends paid - preferred | (2)", "dividends paid", None),
        ("Purchases of property and equipment in accounts payable | 3", "capex", None),
        ("Payments of dividends to stockholders | (12)", "dividends paid", 12),
    ],
)
def test_cash_flow_statement(rows, asked, value):
    assert read_from(rows, "cash_flow", asked) == value


def test_every_distinct_label_is_one_of_the_items_own():
    assert all(set(item.distinct) <= set(item.labels) for item in vocabulary().items.values())


def test_a_note_does_not_stand_in_for_a_total_that_the_statement_lacks():
    note = table("Total liabilities | 7 | 6", DATES)
    assert ask("What were Quill's total liabilities in 2025?", [note]).value == 7 * MILLION
    assert ask("What were Quill's total liabilities in 2025?", [BALANCE, note]).refused


def test_a_note_may_split_a_row_of_the_balance_sheet():
    note = table("Trade accounts payable | 35\nWages | 15\nAccounts payable and accrued expenses | 50", DATES[:1])
    assert ask("What were Quill's accounts payable in 2025?", [BALANCE, note]).value == 35 * MILLION


def test_the_effect_of_a_hedge_is_not_the_expense():
    hedges = table("Interest expense | (9) | (5) | 2", title="Gains reclassified on cash flow hedges")
    assert ask("What was Quill's interest expense in 2025?", [INCOME, hedges]).refused


def test_a_column_may_repeat_the_measure_of_its_row():
    headings = [f"Year ended December 31, 2025 {measure} (FY2025)" for measure in ("EBITDA", "Europe")]
    release = table("Adjusted EBITDA | 330 | 120", headings)
    assert ask("What was Quill's adjusted EBITDA in 2025?", [release]).value == 330 * MILLION


def test_a_segment_may_bear_the_name_of_an_item():
    headings = [f"{YEARS[0]} {name}" for name in ("Retail", "Asset Management", "Cards")]
    segments = table("Net income | 100 | 10 | 70", headings, title="Segment results")
    draft = ask("Which segment of Quill had the lowest net income in 2025?", [INCOME, segments])
    assert draft.names == ("Asset Management",)


def test_tax_that_is_printed_as_a_deduction_gives_a_positive_rate():
    rows = "Income before income taxes | 200\nProvision for income taxes | (42)\nNet income | 158"
    assert ask("What was Quill's effective tax rate?", [table(rows, YEARS[:1], statement="income")]).value == Decimal(
        21
    )


def test_names_the_auditor():
    text = "Our controls as of December 31, 2025 have been audited by Reed & Lin LLP, as stated in their report."
    assert ask("Who audits Quill?", [prose(text)]).names == ("Reed & Lin LLP",)
