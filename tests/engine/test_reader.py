"""The reader on invented passages, with no service."""

from decimal import Decimal

import pytest

from finrag.engine.planner import plan_hops
from finrag.engine.questions import Kind
from finrag_core.finance.periods import Period
from tests.engine.invented import CASH_FLOW, FILING, INCOME, YEARS, ask, prose, request_for, table


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was Quill's revenue in FY2024?", 1_000_000_000),
        ("What is Quill's top line?", 1_200_000_000),
        ("What was Quill's diluted EPS in 2023?", "-0.90"),
        ("What were Quill's inventories at the end of 2025?", 160_000_000),
        ("How much cash did Quill have as of December 31, 2024?", 70_000_000),
        ("What was Quill's capex in 2025?", 120_000_000),
        ("What was Quill's Ink revenue in 2025?", 400_000_000),
        ("What share of Quill's revenue came from Pens in 2024?", 70),
        ("What was Quill's gross margin in 2025?", "41.7"),
        ("What was Quill's gross margin in 2025? Round to two decimal places.", "41.67"),
        ("What was Quill's 2025 return on assets?", 9),
        ("What was Quill's 2024 return on assets?", "6.1"),
        ("What was Quill's free cash flow in 2025, in USD billions?", 180_000_000),
        ("By what percentage did Quill's revenue grow in 2025?", 20),
        ("How did Quill's net income change from 2023 to 2025?", 225_000_000),
        ("What was the change in Quill's operating margin in 2025?", 5),
        ("What is Quill's revenue CAGR from FY2023 to FY2025?", "26.5"),
        ("What is the FY2023 - FY2025 3 year average of capex as a % of revenue for Quill?", 8),
        ("What was Quill's cumulative net income over the last three years?", 245_000_000),
        ("What is Quill's FY2025 EBITDA less capex? Define EBITDA as operating income + D&A.", 180_000_000),
        (
            "You are an analyst. When using only the statements, what is Quill's FY2025 stock turn? Stock turn is "
            "defined as: (FY2025 COGS) / (average inventory between FY2024 and FY2025).",
            5,
        ),
    ],
)
def test_reads_and_computes(question, value):
    draft = ask(question)
    assert draft.value == Decimal(value), draft.text


def test_shows_its_working_and_cites_every_operand():
    assert ask("What was Quill's free cash flow in 2025?").text.splitlines() == [
        "Quill's free cash flow in FY2025 was $180 million.",
        "- Cash from operating activities, FY2025: $300 million "
        "[Quill2025.pdf, p. 34, row: Net cash provided by operating activities]",
        "- Capital expenditure, FY2025: $120 million [Quill2025.pdf, p. 34, row: Purchases of property and equipment]",
        "Working: 300 - 120 = $180 million",
    ]


def test_answers_in_the_units_asked_for():
    assert "$1.200 billion" in ask("What was Quill's revenue in 2025? Answer in USD billions.").text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What was Quill's revenue in 2019?", "revenue of Quill in FY2019"),
        ("What was Quill's revenue in Q2 2025?", "Q2 FY2025"),
        ("What was Quill's revenue in Japan in 2025?", "Japan"),
        ("What was Quill's adjusted EBITDA in 2025?", "adjusted EBITDA"),
        ("What was Quill's goodwill in 2025?", "goodwill"),
        ("What was Quill's flux ratio in 2025?", "flux ratio"),
        ("What was Quill's revenue in 2025, in EUR?", "in USD, not in EUR"),
        ("What was Heron's revenue in 2025?", "Heron"),
        ("What was Quill's net income growth in 2024?", "not positive"),
        ("Should I buy Quill's stock?", "advice"),
        ("Where does Quill keep its submarines?", "no passage"),
    ],
)
def test_refuses_and_says_what_is_missing(question, reason):
    draft = ask(question)
    assert (draft.refused, draft.value, draft.cited) == (True, None, ())
    assert reason in draft.text


def test_a_change_in_the_cash_flow_statement_is_not_the_balance():
    assert ask("What were Quill's inventories in 2025?", [CASH_FLOW]).refused


@pytest.mark.parametrize("label", ["Adj. EBITDA", "St. Louis backlog"])
def test_an_abbreviation_does_not_end_a_question(label):
    passages = [table(f"{label} | 50 | 40 | 30")]
    assert ask(f"What was Quill's {label} in 2025? Answer in USD millions.", passages).value == 50_000_000


def test_a_quoted_sentence_keeps_its_closing_quotation_mark():
    sentence = "Quill markets all of its fountain pens under the brand “Nib.”"
    assert sentence in ask("Under what brand does Quill market pens?", [prose(f"{sentence} Ink is sold loose.")]).text


@pytest.mark.parametrize("periods", ["FY2025 and in Q4 FY2025", "Q4 FY2025 and in FY2025"])
def test_periods_that_end_together_are_always_in_one_order(periods):
    assert list(map(str, request_for(f"What was Quill's revenue in {periods}?").when.periods)) == [
        "Q4 FY2025",
        "FY2025",
    ]


def test_a_span_of_years_may_be_any_count_in_words():
    assert request_for("What was Quill's average revenue over the last seven years?").years == 7


def test_parts_are_ranked_for_one_period_only():
    assert ask("Which product had Quill's highest revenue in 2025?").names == ("Pens",)
    assert "one period" in ask("Which product had Quill's highest revenue over the last three years?").text


def test_a_segments_cost_of_revenue_is_not_its_revenue():
    segments = table("Ink | | |\nRevenue | 400 | 300 | 150\nCost of revenue | 250 | 200 | 100")
    assert ask("What was Quill's Ink revenue in 2025?", [segments]).value == 400_000_000
    assert ask("What was Quill's revenue in 2025?", [segments]).refused


def test_tables_that_disagree_are_not_chosen_between():
    one, other = table("Backlog | 50 | 40 | 30", page_index=7), table("Backlog | 75 | 60 | 45", page_index=9)
    assert ask("How much backlog did Quill have in 2025?", [one]).value == 50_000_000
    assert "page 8 and 10" in ask("How much backlog did Quill have in 2025?", [one, other]).text


def test_the_parent_companys_column_is_not_the_groups():
    headings = ["Company 31 December 2025", "Group 31 December 2025"]
    both = table("Total assets | 900 | 2,200", headings, statement="balance_sheet")
    assert ask("What were Quill's total assets in 2025?", [both]).value == 2_200_000_000


def test_a_change_uses_the_restated_year_but_a_look_up_the_years_own_filing():
    older = table("Total revenue | 1,050 | 750", YEARS[1:], statement="income", year=2024)
    assert ask("What was Quill's revenue in 2024?", [INCOME, older]).value == 1_050_000_000
    assert ask("What was Quill's revenue growth from 2024 to 2025?", [older, INCOME]).value == 20


def test_a_fourth_quarter_is_the_year_less_nine_months_except_per_share():
    rows = "Total revenue | 850\nDiluted earnings per share | 2.31"
    interim = table(rows, ["Nine months ended September 30, 2025 (through Q3 FY2025)"], statement="income")
    draft = ask("What was Quill's revenue in Q4 2025?", [INCOME, interim])
    assert draft.value == 350_000_000
    assert "Working: 1,200 - 850" in draft.text
    assert ask("What was Quill's diluted EPS in Q4 2025?", [INCOME, interim]).refused


def test_a_year_that_ends_in_january_answers_to_both_numbers_and_says_which():
    retail = table("Net sales | 500", ["Year ended January 28, 2023 (FY2022)"], statement="income", year=2022)
    for year in (2022, 2023):
        assert "FY2022 (ended January 28, 2023) was $500" in ask(f"Quill's FY{year} revenue?", [retail]).text


def heron(caption):
    return table("Net income | 986,000", YEARS[:1], caption, statement="income", issuer="Heron")


def test_issuers_are_compared_in_whole_units():
    quill = table("Net income | 1,204", YEARS[:1], statement="income")
    draft = ask("Who earned more in 2025, Heron or Quill?", [heron("(USD in thousands)"), quill], Kind.NAME)
    assert draft.typed(Kind.NAME) == "Quill"


def test_currencies_are_never_mixed_but_may_be_left_out_on_request():
    passages = [heron("(EUR in thousands)"), INCOME]
    assert ask("Who had the higher net income in 2025, Heron or Quill?", passages).refused
    question = "Which had the lowest net income in EUR: Quill, Heron, Otter? If data is not available, exclude it."
    assert ask(question, passages).names == ("Heron",)


def test_ranks_the_parts_only_if_they_make_up_the_whole():
    question = "Which product had the lowest revenue for Quill in 2025?"
    assert ask(question).names == ("Ink",)
    partial = table("Ink | 400 | 300 | 150\nNibs | 10 | 9 | 8", title="Revenue by product")
    assert ask(question, [INCOME, partial]).refused


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("Did Quill's revenue increase in 2025?", True),
        ("Did Quill's current ratio improve in 2025?", False),
        ("Does Quill have positive working capital as of FY2025?", False),
    ],
)
def test_confirms_or_denies(question, holds):
    assert ask(question).typed(Kind.BOOLEAN) is holds


def test_corrects_a_false_premise():
    assert ask("Why did Quill's revenue fall in 2025?").text.startswith("It did not fall. Quill's revenue rose")


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("As of December 31, 2025, we had approximately 4,100 full-time employees.", 4100),
        ("As of December 31, 2025, we employed 4,100 people in nine countries.", 4100),
        ("As of December 31, 2021, we had approximately 4,100 employees.", None),
        ("We have 300 unionized employees at the mill.", None),
        ("We expect to have 5,000 employees soon.", None),
    ],
)
def test_takes_a_figure_from_prose_only_if_nothing_narrows_it(sentence, value):
    assert ask("How many employees did Quill have in 2025?", [prose(sentence)]).value == value


def test_quotes_the_sentence_that_gives_the_cause():
    text = "We sell ink to schools and to banks. Ink revenue increased due to higher prices in every market."
    draft = ask("Why did Quill's Ink revenue grow in 2025?", [prose(text)])
    assert draft.text.splitlines()[1:] == [
        '- "Ink revenue increased due to higher prices in every market." [Quill2025.pdf, p. 5]'
    ]


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("In May 2025 we completed the acquisition of Nib Works for cash.", True),
        ("If we completed an acquisition of Nib Works, our debt could rise.", False),
        ("In 2012 we completed the acquisition of Nib Works for cash.", False),
    ],
)
def test_an_event_counts_only_if_it_is_real_and_recent(sentence, holds):
    assert ask("Did Quill report any acquisitions?", [prose(sentence)]).holds is holds


def test_names_the_positions_that_changed():
    text = "In March 2025, Ada Reed was appointed CFO. Bo Lin was appointed Chief Legal Officer in June 2016."
    draft = ask("Which leadership positions changed at Quill?", [prose(text)], Kind.NAMES)
    assert draft.typed(Kind.NAMES) == ["Chief Financial Officer"]


@pytest.mark.parametrize(
    ("question", "hops"),
    [
        ("What was Quill's gross margin in 2025, and how did it change?", None),
        ("Compare the revenue of Quill and Heron.", ["Quill's revenue in FY2025", "Heron's revenue in FY2025"]),
        ("How did Quill's revenue change from 2019 to 2025?", ["revenue in FY2025", "revenue in FY2019"]),
        ("What was Quill's ROA in 2025?", ["net income in FY2025", "total assets in FY2024 and FY2025"]),
        ("What was Quill's revenue in Q4 2025?", ["revenue in FY2025", "in the first nine months of FY2025"]),
        ("What was Quill's revenue in Q3 2025?", None),
    ],
)
def test_plans_a_hop_for_each_issuer_period_and_statement(question, hops):
    reported = {"Quill": [Period(2025), Period(2025, 3), Period(2019)], "Heron": [Period(2025)]}
    planned = [hop.question for hop in plan_hops(request_for(question), reported)]
    assert len(planned) == len(hops or [question])
    assert all(part in asked for part, asked in zip(hops or [question], planned, strict=True)), planned


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How big was Quill's Ink business in 2025, in revenue?", 400_000_000),
        ("How much Ink revenue did Quill book in 2024?", 300_000_000),
        ("How much cash did Quill spend on capex in 2025?", 120_000_000),
        ("What were Quill's capex and D&A combined in 2025?", 180_000_000),
        ("What was Quill's capex relative to revenue in 2025?", 10),
        ("By how many basis points did Quill's operating margin expand in 2025?", 500),
        ("How much revenue did Quill defer in 2025?", None),
        ("What was Quill's quarterly revenue in 2025?", None),
    ],
)
def test_words_that_only_ask_are_dropped_and_words_that_narrow_are_not(question, value):
    assert ask(question).value == value


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("Quill's 2025 revenue was $1.2 billion, correct?", True),
        ("Was Quill's revenue $1.0 billion in 2025?", False),
        ("Was Quill's revenue above $1.1 billion in 2025?", True),
        ("Did Quill's revenue grow 20% in 2025?", True),
        ("Did Quill's revenue fall 20% in 2025?", False),
    ],
)
def test_checks_a_figure_that_the_question_puts_up(question, holds):
    assert ask(question).holds is holds


def test_a_tiny_figure_per_share_keeps_its_digits():
    cents = table("Diluted earnings per share | 0.0018", YEARS[:1], "(GBP)", statement="income")
    assert ask("What was Quill's EPS?", [cents]).value == Decimal("0.0018")


def test_a_column_translated_for_convenience_is_used_only_if_its_currency_is_asked_for():
    headings = [f"Millions of yen {YEARS[0]}", f"Thousands of U.S. dollars {YEARS[0]}"]
    both = table("Revenue | 1,500 | 10,000", headings, "", statement="income", currency="JPY")
    assert "JPY 1,500 million" in ask("What was Quill's revenue?", [both]).text
    assert ask("What was Quill's revenue in USD?", [both]).value == 10_000_000


def test_a_figure_that_only_a_sentence_gives_is_quoted_for_its_own_year_alone():
    passages = [*FILING, prose("Nib and cartridge revenue grew 34% in 2025 on higher prices.")]
    assert "grew 34%" in ask("How fast did Quill's nib and cartridge revenue grow in 2025?", passages).text
    assert ask("How fast did Quill's nib and cartridge revenue grow in 2024?", passages).refused


def test_a_count_for_one_place_is_not_the_whole():
    abroad = prose("As of December 31, 2025, we had 1,100 employees in our offshore operations.")
    assert ask("What was Quill's headcount?", [abroad]).value is None


def test_a_ratio_is_never_answered_with_an_amount():
    amounts = table("Total non-performing loans | 21 | 30 | 18")
    assert ask("What was Quill's non-performing loan ratio?", [amounts]).refused


def test_a_typed_number_keeps_more_digits():
    assert ask("What was Quill's 2024 return on assets?", kind=Kind.NUMBER).typed(Kind.NUMBER) == 6.111


@pytest.mark.parametrize("joint", [" and", ","])
def test_the_net_of_net_income_is_not_taken_for_the_revenues(joint):
    text = ask(f"What were Quill's revenue{joint} net income in 2025?").text
    assert "$1,200 million" in text
    assert "$180 million" in text


def test_lists_a_figure_by_its_parts():
    text = ask("What is Quill's revenue breakdown by product in 2025?").text
    assert "Pens revenue in FY2025 was $800 million" in text
    assert "Ink revenue, FY2025: $400 million" in text
