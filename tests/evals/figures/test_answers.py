"""The ways in which answers state figures and show their working."""

import pytest

from finrag_evals import Passage
from tests.evals.figures.bank import findings, table, verdicts

MAKER = table(
    rows=(
        ("Product revenue", "6,100", "5,900", "5,400"),
        ("Service revenue", "2,340", "1,980", "1,610"),
        ("Total revenue", "8,440", "7,880", "7,010"),
        ("Cost of sales", "5,120", "4,905", "4,480"),
        ("Gross profit", "3,320", "2,975", "2,530"),
        ("Operating income", "1,412", "1,187", "903"),
        ("Net income (loss)", "1,033", "861", "(74)"),
        ("Purchases of property and equipment", "(612)", "(540)", "(498)"),
        ("Total current assets", "4,206", "3,871", "3,350"),
        ("Total current liabilities", "2,431", "2,290", "2,105"),
        ("Total assets", "12,904", "11,650", "10,822"),
    ),
    headings=("2025", "2024", "2023"),
    name="Lantern Works Inc.",
)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Revenue was $8,440 million in 2025 and $7,880 million in 2024.", "verified verified"),
        ("Revenue was $7,880 million in 2025 and $8,440 million in 2024.", "wrong_period wrong_period"),
        ("In 2025, revenue rose 7.1% to $8.44 billion from $7.88 billion.", "derived verified verified"),
        ("Revenue was $8,440 million in 2025, compared with $7,880 million a year earlier.", "verified verified"),
        ("Revenue grew from $7,880 million in 2024 to $8,440 million.", "verified verified"),
        ("Revenue was $8,440 million and $7,880 million in 2025 and 2024, respectively.", "verified verified"),
        ("Revenue was $8,440 million and $7,880 million in 2024 and 2025, respectively.", "wrong_period wrong_period"),
        ("In 2025 gross profit and operating income were $3,320m and $1,412m, respectively.", "verified verified"),
        ("Revenue was $2,340 million in 2025.", "wrong_item"),
        ("Service revenue was $8,440 million in 2025.", "wrong_item"),
        ("2025 sales were $8,440 million, of which $2,340 million came from services.", "verified verified"),
        ("Revenue went from $7,010 million (2023) to $7,880 million (2024).", "verified verified"),
        ("Gross profit was $3,410 million in 2025.", "unsupported"),
        ("COGS was $5,120 million in FY25.", "verified"),
        ("Capex was $612 million in 2025.", "verified"),
        ("Net income was $74 million in 2023.", "wrong_sign"),
        ("The net loss was $74 million in 2023.", "verified"),
        ("Net income was -$74 million in 2023.", "verified"),
        ("Net income was -$861 million in 2024.", "wrong_sign"),
        ("2025 revenue was over $8 billion.", "verified"),
        ("2025 revenue was about $8,400 million.", "verified"),
        ("2025 revenue was $8,400 million.", "unsupported"),
        ("**2024**\n- Revenue: $7,880 million\n- Net income: $1,033 million", "verified wrong_period"),
        ("Operating income:\n- 2025: $1,412 million\n- 2024: $861 million", "verified wrong_item"),
        ("| | 2025 | 2024 |\n|---|---|---|\n| Revenue | $8,440M | $7,010M |", "verified wrong_period"),
        ("| Year | Revenue | Net income |\n|-|-|-|\n| 2025 | $8,440M | $1,412M |", "verified wrong_item"),
    ],
)
def test_look_ups(answer, expected):
    assert verdicts(answer, MAKER) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Gross margin was 39.3% in 2025.", "derived"),
        ("Gross margin was 39.33% in 2025.", "derived"),  # The rows are rounded, which leaves 39.328 to 39.345.
        ("Gross margin was 39.37% in 2025.", "wrong_math"),
        ("Gross margin was 39.4% in 2025.", "wrong_math"),
        ("Gross margin was 41.3% in 2025.", "wrong_math"),
        ("Gross margin was 37.8% in 2025.", "wrong_period"),
        ("Gross margin widened by 158 basis points in 2025.", "derived"),
        ("The 2025 current ratio was 1.73.", "derived"),
        ("Return on assets was 8.4% in 2025.", "derived"),
        ("Services made up 27.7% of total revenue in 2025.", "derived"),
        ("Capex was 7.3% of revenue in 2025.", "derived"),
        ("Revenue averaged $7,777 million from 2023 to 2025.", "derived"),
        ("Revenue grew at a CAGR of 9.7% from 2023 to 2025.", "derived"),
        ("Revenue grew 12.4% in 2025.", "wrong_period"),
        ("Revenue grew 12.4% in 2024.", "derived"),
        ("Revenue rose by $560 billion in 2025.", "wrong_scale"),
        ("Operating income for 2024 and 2025 combined was $2,599 million.", "derived"),
        # It is 8,440 - 5,900, but no words name that.
        ("Revenue was $2,540 million in 2025.", "unsupported"),
    ],
)
def test_arithmetic_that_is_only_named(answer, expected):
    assert verdicts(answer, MAKER) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("2025 gross margin = 3,320 / 8,440 × 100 = 39.3%", "verified verified derived"),
        ("2025 gross margin = 3,320 / 8,440 = 42.1%", "verified verified wrong_math"),
        ("2025 gross margin = 3,320 / 8,440 = 39.33%", "verified verified unbound"),
        ("2025 gross margin = 3,320 / 8,440 = 0.3934, or 0.39 when rounded.", "verified verified derived derived"),
        ("The 2025 gross margin is 39.3% (3,320 / 8,440).", "derived verified verified"),
        (r"\[ \text{Gross margin} = \frac{3{,}320}{8{,}440} \times 100 \approx 39.3\% \]", "verified verified derived"),
        (
            r"Gross margin: $\frac{\$3,320 \text{ million}}{\$8,440 \text{ million}} = 0.45$",
            "verified verified wrong_math",
        ),
        (
            "Revenue growth = (8,440 - 7,880) / 7,880\n= 560 / 7,880\n= 7.1%",
            "verified verified verified derived verified derived",
        ),
        ("The 2025 current ratio is 2,431 / 4,206 = 0.58.", "verified verified wrong_math"),
        ("Revenue rose $8,440 million - $7,880 million = $560 billion.", "verified verified wrong_scale"),
        ("Gross margin = 100 × 3,320 / 8,440 = 100 × 0.393 = 39.3%", "verified verified derived derived"),
        ("Gross margin: (Profit / Sales) * 100% = (3,320 / 8,440) * 100% = 39.3%", "verified verified derived"),
        ("Revenue: 8,440 / 0 = 5.5", "verified unbound"),
        ("Margin = (Gross profit / Revenue) * 100, and a ratio above 1 is good.", ""),
    ],
)
def test_arithmetic_that_is_written_out(answer, expected):
    assert verdicts(answer, MAKER) == expected


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("2025 gross profit is $8,440 million - $4,905 million = $3,535 million.", "wrong_period"),
        ("2025 gross margin is 2,975 / 7,880 = 37.8%.", "wrong_period"),
        ("2025 gross profit is $8,440 million - $1,412 million = $7,028 million.", "wrong_math"),
    ],
)
def test_sound_arithmetic_on_the_wrong_cells_is_blamed_on_the_operand_or_the_result(answer, fault):
    found = findings(answer, MAKER)
    assert {one.verdict for one in found if one.verdict.faulty} == {fault}
    assert not found[-1].verdict.sound


def test_a_result_does_not_vouch_for_its_own_operand():
    answer = "Operating income was $1,500 million. EBITDA is $2,112 million ($1,500 million + $612 million)."
    assert verdicts(answer, MAKER, question="What was EBITDA less capex?") == "unsupported unbound unsupported verified"


def test_an_answer_that_ends_on_a_difference_gives_no_average():
    answer = "Revenue was $8,440m in 2025 and $7,880m in 2024, a change of $560m.\nAnswer: $560 million"
    *_, last = findings(answer, MAKER, question="What was the average revenue in 2024 and 2025?")
    assert (last.verdict, last.expected) == ("wrong_math", "$8,160 million")


def test_a_line_of_working_has_the_period_of_the_figure_that_it_explains():
    answer = "Gross margin rose from 37.8% in FY2024 to 39.3% in FY2025.\nWorking: 2,975 / 7,880 = 37.8%"
    assert (
        verdicts(answer, MAKER, question="How did gross margin change in FY2025?")
        == "derived derived verified verified derived"
    )


def test_the_question_does_not_excuse_a_figure_that_the_answer_calls_something_else():
    assert verdicts("Provision was $4,812 million.", question="What was net interest income in 2025?") == "wrong_item"


def test_figures_from_the_question_are_no_claims():
    answer = "No: revenue was $8,440 million, which is $440 million more than $8,000 million."
    assert verdicts(answer, MAKER, question="Was 2025 revenue below $8,000 million?") == "verified derived"


def test_offsets_point_into_the_answer_as_given():
    answer = r"**Revenue** [a.pdf, p. 32] in 2025 was \$8{,}440 \text{ million}."
    (found,) = findings(answer, MAKER)
    assert answer[found.claim.start : found.claim.end] == found.claim.text == r"$8{,}440 \text{ million"


@pytest.mark.parametrize(
    "answer",
    [
        "Lantern Works Inc.'s return on assets in FY2025 was 8.4%.\n- Net income, FY2025: $1,033 million [k, p. 3]\n"
        "- Total assets, FY2025: $12,904 million [k, p. 3]\n- Total assets, FY2024: $11,650 million [k, p. 3]\n"
        "Working: 1,033 / ((12,904 + 11,650) / 2) = 8.4%",
        "Lantern Works Inc.'s revenue grew 9.7% a year from FY2023 to FY2025.\n- Revenue, FY2025: $8,440 million\n"
        "- Revenue, FY2023: $7,010 million\nWorking: (8,440 / 7,010) ^ (1 / 2) - 1 = 9.7%",
        "Lantern Works Inc.'s net income rose by $935 million in FY2024.\n- Net income, FY2024: $861 million\n"
        "- Net income, FY2023: -$74 million\nWorking: 861 - (-74) = $935 million",
        "Lantern Works Inc.'s revenue in Q4 FY2025 was $2,310 million.\n- Revenue, FY2025: $8,440 million [k, p. 3]\n"
        "- Revenue, 9 months of FY2025: $6,130 million [q.pdf, p. 4]\nWorking: 8,440 - 6,130 = $2,310 million",
        "Lantern Works Inc.'s revenue in Q4 FY2025 was $2,310 million.",
    ],
)
def test_a_conclusion_that_comes_before_its_working(answer):
    headings = ("Three months ended September 30, 2025", "Nine months ended September 30, 2025")
    quarterly = table(rows=(("Total revenue", "2,150", "6,130"),), headings=headings, name="Lantern Works Inc.")
    found = findings(answer, MAKER, quarterly)
    assert found[0].verdict == "derived"
    assert all(finding.verdict.sound for finding in found)


PROSE = (
    "Revenue was $512 million in fiscal 2025, compared with $431 million in fiscal 2024. Net income decreased 12% to "
    "$48.3 million, and the company recorded an impairment loss of $7.5 million. It employs 2,140 people."
)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("FY2025 revenue was $512 million.", "verified"),
        ("FY2025 revenue was $431 million.", "wrong_period"),
        ("FY2025 revenue was $512 billion.", "wrong_scale"),
        ("FY2025 revenue was €512 million.", "wrong_currency"),
        ("Revenue grew 18.8% in fiscal 2025.", "derived"),
        ("Revenue grew 23% in fiscal 2025.", "wrong_math"),
        ("Net income fell 12%.", "verified"),
        ("Net income rose 12%.", "wrong_sign"),
        ("Net income was $512 million.", "wrong_item"),
        ("There was an impairment gain of $7.5 million.", "wrong_sign"),
        ("The company has 2,140 employees.", "verified"),
        ("The company has 2,410 employees.", "unsupported"),
        ("Its backlog is $7.5 million.", "unbound"),
        ("Its goodwill is $7.5 million.", "unbound"),
    ],
)
def test_figures_in_prose(answer, expected):
    assert verdicts(answer, PROSE) == expected


def test_issuers_from_metadata_are_told_apart_within_a_sentence():
    def passage(issuer, revenue):
        return Passage(
            table(rows=(("Revenue", revenue, "900"),), name=""),
            {"issuer": issuer, "document": "x.pdf", "page_index": 6},
        )

    both = passage("First Heron Corp", "1,204"), passage("First Osprey Corp", "986")
    answer = (
        "First Heron's 2025 revenue was ${} million, against ${} million at First Osprey, a difference of $218 million."
    )
    assert verdicts(answer.format("1,204", "986"), *both) == "verified verified derived"
    swapped = findings(answer.format("986", "1,204"), *both)
    assert [found.verdict for found in swapped[:2]] == ["wrong_entity", "wrong_entity"]
    assert swapped[0].explanation.endswith("not of First Heron Corp, whose figure is $1,204 million (x.pdf, p. 7).")


SEGMENTS = """Net sales and gross margin percentage of Devices and Services (dollars in millions):
2025 Change 2024 Change 2023
Devices $ 6,100 3 % $ 5,900 (9) % $ 6,480
Services 2,340 18 % 1,980 23 % 1,610
Total net sales $ 8,440 7 % $ 7,880 (3) % $ 8,090
Gross margin percentage:
Devices 28.1% 27.0% 26.2%
Services 68.6% 69.8% 70.4%
Total gross margin percentage 39.3% 37.8% 35.0%
"""


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Services sales grew 18% in 2025.", "verified"),
        ("Services sales grew 23% in 2025.", "wrong_period"),
        ("Devices sales grew 18% in 2025.", "wrong_math"),
        ("Devices sales grew 9% in 2024.", "wrong_sign"),
        ("In 2025 net sales were $8.44 billion, $560 million higher than in 2024.", "verified derived"),
        ("The Services gross margin was 68.6% in 2025.", "verified"),
        ("The Services gross margin was 39.3% in 2025.", "wrong_item"),
        ("Devices accounted for 72.3% of total net sales in 2025, and Services for 27.7%.", "derived derived"),
    ],
)
def test_segments_with_columns_of_changes(answer, expected):
    assert verdicts(answer, SEGMENTS) == expected


def test_a_year_that_ends_in_january_may_go_by_either_number():
    passage = table(rows=(("Net sales", "9,310", "8,655"),), headings=("January 28, 2023", "January 29, 2022"))
    assert verdicts("Net sales were $9,310 million in fiscal 2023.", passage) == "verified"
    assert verdicts("Net sales were $9,310 million in fiscal 2022.", passage) == "unbound"
    assert verdicts("Net sales were $9,310 million in fiscal 2021.", passage) == "wrong_period"


def test_a_scale_that_nothing_states_is_not_verified():
    assert verdicts("2025 net interest income was $4,812 million.", table(caption="")) == "unbound"
    echoed = table(caption="") + "\n\nThe provision was $310 million."
    assert verdicts("2025 net interest income was $4,812 million.", echoed) == "verified"
    assert verdicts("2025 net interest income was $4,812 billion.", echoed) == "wrong_scale"


@pytest.mark.parametrize("shape", ["pipes", "html", "aligned", "row a line", "cell a line"])
def test_decimal_commas(shape):
    rows = (("Revenue", "1.234,5", "1.100,0"), ("Net profit", "87,3", "(12,4)"), ("Total assets", "4.310", "4.002"))
    passage = table(shape, rows, caption="in EUR million")
    assert verdicts("2025 revenue was €1,234.5 million and net profit €87.3 million.", passage) == "verified verified"
    assert verdicts("2025 revenue was 1.234,5 million euros.", passage) == "verified"
    assert verdicts("Total assets were €4.31 billion in 2025.", passage) == "verified"


def test_an_address_holds_no_figure():
    answer = "The head office is at 625 Harbor Avenue, Orono, Maine 04473."
    assert not findings(answer, "Our office is in Orono.")
