"""An analyst's own wording, and figures that only look like the one asked for."""

from dataclasses import replace
from decimal import Decimal

import pytest

from finrag.engine.restating import asks_the_same, is_unread
from finrag.files.bundled import package_toml
from tests.engine.invented import BALANCE, DATES, FILING, INCOME, YEARS, ask, prose, request_for, table

MILLION = 1_000_000
REWORDINGS = [rule["example"] for rule in package_toml("finrag.engine.questions", "rewordings.toml")["rewording"]]
SECOND_QUARTER = {"year": 2026, "fiscal_quarter": 2, "period_end": "2026-06-30", "document_type": "quarterly_report"}
INTERIM = (
    table(
        "Total revenue | 340 | 290 | 660 | 570\nDiluted earnings per share | 0.95 | 0.80 | 1.85 | 1.50",
        [
            "Three months ended June 30, 2026 (Q2 FY2026)",
            "Three months ended June 30, 2025 (Q2 FY2025)",
            "Six months ended June 30, 2026 (H1 FY2026)",
            "Six months ended June 30, 2025 (H1 FY2025)",
        ],
        statement="income",
        **SECOND_QUARTER,
    ),
    table(
        "Cash and cash equivalents | 115 | 90\nTotal assets | 2,300 | 2,200",
        ["June 30, 2026 (end of Q2 FY2026)", DATES[0]],
        statement="balance_sheet",
        **SECOND_QUARTER,
    ),
)


@pytest.mark.parametrize(("question", "figure"), REWORDINGS)
def test_an_everyday_wording_is_read_as_the_filings_name(question, figure):
    assert [metric.name for metric in request_for(question).metrics] == [figure]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Remind me, Quill op margin FY25?", 20),
        ("hey, quick one: what was Quill's topline for FYE24", 1000 * MILLION),
        ("Quill 2Q26 revenue", 340 * MILLION),
        ("Quill's revenue last quarter?", 340 * MILLION),
        ("Quill YTD revenue", 660 * MILLION),
        ("Quill LTM revenue", 1290 * MILLION),
        ("Quill's Q2 EPS?", "0.95"),
        ("Quill Q2 2026 revenue growth YoY", "17.2"),
        ("How much cash does Quill have?", 115 * MILLION),
        ("What was Quill's reveune in 2025?", 1200 * MILLION),
    ],
)
def test_shorthand_and_chat_cost_nothing(question, value):
    assert ask(question, (*FILING, *INTERIM)).value == Decimal(value)


@pytest.mark.parametrize(
    "question",
    [
        "What was Quill's Q1 EPS?",
        "What was Quill's adjusted operating income in 2025?",
        "What was Quill's revenue in Japan in 2025?",
        "What is Quill's revenue guidance for 2026?",
        "What is Quill's share price?",
    ],
)
def test_a_word_that_narrows_the_figure_must_be_met(question):
    assert ask(question).refused


def test_a_purchase_that_it_made_is_no_takeover_of_it():
    bought = prose("In March 2025, we completed the acquisition of Nib Works for $40 million in cash.")
    assert ask("Is Quill being acquired?", [bought]).holds is False
    assert ask("Did Quill make any acquisitions?", [bought]).holds is True


def test_a_question_for_a_cost_gets_an_amount_or_a_refusal():
    people = prose("The cyberattack affected approximately 190 million people.")
    cost = prose("We incurred $22 million of costs related to the cyberattack in 2025.")
    question = "How much did the cyberattack cost Quill in 2025?"
    assert ask(question, [people]).refused
    assert ask(question, [people, cost]).value == 22 * MILLION


def test_guidance_is_quoted_with_both_ends():
    outlook = prose("For fiscal 2026, we expect revenue of $1.30 billion to $1.40 billion.", topic="guidance")
    answer = ask("What is Quill's revenue guidance for 2026?", (*FILING, outlook))
    assert "$1.30 billion to $1.40 billion" in answer.text
    assert answer.value == 1350 * MILLION


def test_a_year_may_be_a_rows_label():
    due = table("2026 | 50\n2027 | 125\n2028 | 300", ["Amount"], title="Maturities of long-term debt")
    assert ask("How much of Quill's debt matures in 2027?", (*FILING, due)).value == 125 * MILLION


def test_a_row_of_another_name_is_named_in_the_citation():
    statement = table("Interest expense, net | 12 | 10 | 7", statement="income")
    assert "row: Interest expense, net]" in ask("What was Quill's interest expense in 2025?", [statement]).text
    assert "row:" not in ask("What was Quill's revenue in 2025?").text


def test_the_groups_column_is_taken_unless_the_parents_is_asked_for():
    headings = [f"{whose} {DATES[0]}" for whose in ("Parent", "Group")]
    both = [table("Total assets | 900 | 2,200", headings, statement="balance_sheet")]
    assert ask("What were Quill's total assets in 2025?", both).value == 2200 * MILLION
    assert ask("What were Quill's parent-only total assets in 2025?", both).value == 900 * MILLION


def test_a_restated_figure_replaces_the_first():
    first = table("Net income | 130", YEARS[1:2], statement="income", year=2024)
    later = table("Net income | 180 | 110", [YEARS[0], f"{YEARS[1]} As restated"], statement="income")
    answer = ask("What was Quill's net income in 2024?", [first, later])
    assert answer.value == 110 * MILLION
    assert "as restated" in answer.text


def test_figures_per_share_are_not_compared_across_a_split():
    def filed(eps):
        headings = ["Year ended December 31, 2021 (FY2021)"]
        return table(f"Net income | 100\nDiluted earnings per share | {eps}", headings, statement="income", year=2021)

    question = "How much did Quill's diluted EPS change from 2021 to 2025?"
    assert "split" in ask(question, [INCOME, filed("7.10")]).text
    assert ask(question, [INCOME, filed("1.78")]).value == Decimal("1.40")


def test_a_statement_without_a_scale_gives_a_ratio_and_no_amount():
    bare = [
        table("Total revenue | $1,200 | $1,000 | $750\nNet income | $180 | $110 | $45", caption="", statement="income")
    ]
    assert "thousands or millions" in ask("What was Quill's revenue in 2025?", bare).text
    assert ask("What was Quill's net margin in 2025?", bare).value == 15


def test_a_rows_xbrl_concept_names_it():
    statement = table("Receipts from our readers | 1,200 | 1,000 | 750", statement="income")
    tagged = replace(statement, metadata={**statement.metadata, "xbrl": {"Receipts from our readers": ["Revenues"]}})
    assert ask("What was Quill's revenue in 2025?", [statement]).refused
    assert ask("What was Quill's revenue in 2025?", [tagged]).value == 1200 * MILLION


def test_several_items_and_years_make_a_cited_table():
    rows = ask("Quill revenue and net income for 2024 and 2025").table
    assert {(row.item, row.period, row.value / MILLION, row.unit, row.citation.page_index) for row in rows} == {
        ("revenue", "FY2024", 1000, "USD", 30),
        ("revenue", "FY2025", 1200, "USD", 30),
        ("net income", "FY2024", 110, "USD", 30),
        ("net income", "FY2025", 180, "USD", 30),
    }


def test_a_whole_statement_is_shown_for_the_period_asked():
    rows = ask("Show me Quill's 2024 balance sheet").table
    assert [row.value / MILLION for row in rows] == [70, 120, 350, 1800, 250]
    assert {row.citation.page_index for row in rows} == {BALANCE.metadata["page_index"]}


def test_a_refusal_shows_the_nearest_row_and_what_to_ask():
    answer = ask("What was Quill's adjusted operating income in 2025?")
    assert (answer.nearest[0].item, answer.nearest[0].value) == ("Operating income", 240 * MILLION)
    assert 'ask for its "Operating income" in FY2025' in answer.text


def test_only_a_question_in_unknown_words_is_for_a_model_to_restate():
    assert is_unread(request_for("How much dough did Quill rake in during 2025?"))
    assert not is_unread(request_for("What was Quill's revenue in 2025?"))
    assert not is_unread(request_for("Why did Quill's revenue rise?"))


@pytest.mark.parametrize(
    ("restated", "is_the_same"),
    [
        ("What was Quill's Ink revenue in 2025?", True),
        ("What was Quill's revenue in 2025?", False),
        ("What was Quill's Ink revenue in 2024?", False),
        ("What was Heron's Ink revenue in 2025?", False),
        ("What was Quill's adjusted Ink revenue in 2025?", False),
        ("What was Quill's Ink revenue in Japan in 2025?", False),
    ],
)
def test_a_restatement_may_neither_widen_nor_narrow_the_question(restated, is_the_same):
    original = request_for("How much dough did Quill rake in from Ink during 2025?")
    assert asks_the_same(original, request_for(restated)) is is_the_same


def test_a_rate_that_names_a_bond_is_not_its_amount():
    notes = table("4.625% senior notes | 460 | 640", DATES, title="Long-term debt")
    assert ask("How much of Quill's 4.625% notes was outstanding in 2025?", [notes]).value == 460 * MILLION


def test_a_statement_counts_nothing_but_shares():
    equity = table("Equity attributable to the partners | 620 | 540", DATES, statement="balance_sheet")
    assert ask("How many equity partners did Quill have in 2025?", [equity]).refused


def test_a_hyphenated_word_is_one():
    assert "earn-out" in request_for("What was Quill's total earn-out liability in 2025?").metrics[0].name


def test_a_predecessors_column_is_the_companys_own():
    headings = [f"{DATES[0]} Successor", f"{DATES[1]} Predecessor"]
    sheet = [table("Total assets | 2,200 | 900", headings, statement="balance_sheet")]
    assert ask("What were Quill's total assets at the end of 2024?", sheet).value == 900 * MILLION


def test_each_name_of_a_list_has_its_own_figure():
    said = prose("During 2025, Nibco and Inkwell accounted for 18.0% and 14.1%, respectively, of our revenues.")
    assert ask("What share of Quill's 2025 revenues came from Inkwell?", [said]).value == Decimal("14.1")


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Add up Quill's revenue for 2023 through 2025 for me.", 2950),
        ("How many dollars more revenue did Quill make in 2025 than in 2024?", 200),
    ],
)
def test_a_sum_or_a_difference_in_everyday_words(question, value):
    assert ask(question).value == value * MILLION
