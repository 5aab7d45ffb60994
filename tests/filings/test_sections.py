"""Items, statements, notes and the parts of reports, releases and calls."""

import pytest

from finrag.filings import DocumentType, Metadata, PageTable, Paragraph, Topic, read_filing
from finrag.filings.sections import read_sections
from finrag.filings.sections.titles import read_title
from finrag_core.finance.vocabulary import Statement
from finrag_core.tables.table import RawRow, build_table

PROSE = "The company makes pens and sells them to shops in many countries, as it has for a long time. " * 4
FILLER = [f"Other {letter}" for letter in "ABCDEF"]
INCOME = ["Revenue", "Cost of sales", *FILLER, "Income before taxes", "Net income"]
BALANCE = ["Cash and equivalents", "Total assets", *FILLER, "Total liabilities", "Total equity"]
CASH = ["Net income", *FILLER, *(f"Cash from {kind} activities" for kind in ("operating", "investing", "financing"))]


def heading(page, text):
    return Paragraph(page, text, heading=True)


def table(page, labels, title=""):
    return PageTable(page, build_table(title, "(In millions)", ["2023"], [RawRow(label, ("10",)) for label in labels]))


def statements(page, kind="Consolidated "):
    titles = {"Statements of Income": INCOME, "Balance Sheets": BALANCE, "Statements of Cash Flows": CASH}
    return [
        block
        for at, (title, rows) in enumerate(titles.items(), page)
        for block in (heading(at, kind + title), table(at, rows))
    ]


def sections(*blocks, form="10-K", kind=DocumentType.ANNUAL_REPORT):
    found = read_sections(blocks, Metadata(form=form, document_type=kind))
    assert sum(len(section.blocks) for section in found) >= len(blocks)
    return found


def statement_pages(*blocks):
    return {section.statement: section.blocks[0].page_index for section in sections(*blocks) if section.statement}


def set_at(page):
    return {Statement.INCOME: page, Statement.BALANCE_SHEET: page + 1, Statement.CASH_FLOW: page + 2}


def test_a_contents_page_and_a_wrapped_reference_start_no_item():
    items = ["Item 1. Business", "Item 1A. Risk Factors", "Item 2. Properties"]
    found = sections(
        *(Paragraph(0, f"{item} {page}") for page, item in enumerate(items, 2)),
        *(heading(1, items[0]), Paragraph(1, PROSE), Paragraph(1, "Item 1A of our annual report lists the risks.")),
        *(heading(2, items[1]), Paragraph(2, PROSE), heading(3, items[2]), Paragraph(3, PROSE)),
    )

    assert [(section.item, section.blocks[0].page_index) for section in found[1:]] == [("1", 1), ("1A", 2), ("2", 3)]


def test_item_1_of_each_part_of_a_10q_stays_distinct():
    found = sections(
        *(heading(0, "PART I"), heading(0, "Item 1. Financial Statements"), Paragraph(0, PROSE)),
        *(heading(1, "PART II"), heading(1, "Item 1. Legal Proceedings"), Paragraph(1, PROSE)),
        form="10-Q",
    )

    assert [(s.part, s.item, s.topic) for s in found] == [("I", "1", Topic.STATEMENTS), ("II", "1", Topic.LEGAL)]


def test_statements_after_the_signatures_belong_to_item_8_on_their_real_page():
    found = sections(
        *(heading(1, "Item 8. Financial Statements"), Paragraph(1, "See page F-2.")),
        *(heading(2, "Item 15. Exhibits"), Paragraph(2, PROSE), heading(3, "SIGNATURES"), Paragraph(3, PROSE)),
        *statements(10),
    )

    assert [(s.item, s.blocks[0].page_index) for s in found if s.statement] == [("8", 10), ("8", 11), ("8", 12)]


def test_summaries_and_the_parents_statements_lose_to_the_consolidated_ones():
    assert statement_pages(
        *(heading(1, "Item 7. Management's Discussion and Analysis"), Paragraph(1, PROSE), *statements(2)),
        *(heading(9, "Item 8. Financial Statements"), Paragraph(9, PROSE), *statements(10, kind="Parent Company ")),
        *(*statements(20), *statements(30, kind="Condensed ")),
    ) == set_at(20)


def test_a_title_may_wrap_or_be_missing():
    assert statement_pages(
        *(heading(1, "CONSOLIDATED STATEMENT"), heading(1, "OF PROFIT OR LOSS"), table(1, INCOME, "OF PROFIT OR LOSS")),
        table(2, BALANCE),
        *(heading(3, "Group cash flow statement"), table(3, CASH)),
    ) == set_at(1)


def test_the_companys_own_statement_does_not_continue_the_groups():
    found = sections(*statements(1), heading(4, "Company Statement of Cash Flows"), table(4, CASH))

    assert [s.blocks[-1].page_index for s in found if s.statement is Statement.CASH_FLOW] == [3]


def test_of_two_equal_sets_the_one_that_cites_its_notes_wins():
    footer = Paragraph(22, "The accompanying notes are part of these statements.")

    assert statement_pages(*statements(1), *statements(20), footer) == set_at(20)


@pytest.mark.parametrize(
    ("rows", "statement"),
    [
        ([*INCOME, "Comprehensive income"], Statement.INCOME),
        (["Net income", "Income tax expense", "Comprehensive income"], Statement.COMPREHENSIVE_INCOME),
    ],
)
def test_comprehensive_income_is_the_income_statement_only_if_it_starts_above_profit(rows, statement):
    assert statement_pages(heading(1, "Statement of comprehensive income"), table(1, rows)) == {statement: 1}


def test_a_lone_table_without_a_title_is_no_statement():
    assert not statement_pages(Paragraph(0, PROSE), table(1, INCOME))


@pytest.mark.parametrize(
    ("title", "statement"),
    [
        ("Quill Inc. and Subsidiaries Consolidated Statements of Earnings (Loss)", Statement.INCOME),
        ("Consolidated Balance Sheets Quill Incorporated and Subsidiary Companies", Statement.BALANCE_SHEET),
        ("U.S. GAAP Condensed Consolidated Statements of Cash Flows (Unaudited)", Statement.CASH_FLOW),
        ("Statement of financial position as at 30 June 2022", Statement.BALANCE_SHEET),
        ("Consolidated Statements of Stockholders’ Deficit", Statement.EQUITY),
        ("Consolidated Balance Shee t", Statement.BALANCE_SHEET),
        ("C ONSOLIDATED S TATEMENTS O F I NCOME", Statement.INCOME),
        ("Consolidated income statement and consolidated statement of comprehensive income", Statement.INCOME),
        ("Consolidated and parent company balance sheets", Statement.BALANCE_SHEET),
        ("The gain is shown in the consolidated statements of income.", None),
        ("Condensed Consolidating Balance Sheet", None),
        ("Company balance sheet", None),
        ("Consolidated Balance Sheet Data", None),
    ],
)
def test_titles(title, statement):
    assert getattr(read_title(title), "statement", None) is statement


def test_notes_count_upwards_whether_or_not_the_number_stands_alone():
    found = sections(
        *statements(1),
        *(heading(4, "Notes to Consolidated Financial Statements"), heading(4, "1. Policies"), Paragraph(4, PROSE)),
        *(Paragraph(4, "1. We count pens"), Paragraph(5, "2."), heading(5, "Debt"), Paragraph(5, PROSE)),
    )

    assert [section.title for section in found[-2:]] == ["Note 1. Policies", "Note 2. Debt"]


def test_a_report_without_items_is_parted_at_its_headings():
    titles = {
        "Chairman’s statement": Topic.REMARKS,
        "Principal risks": Topic.RISK_FACTORS,
        "Financial review": Topic.MDA,
    }
    blocks = [block for title in titles for block in (heading(0, title), Paragraph(0, PROSE))]

    assert {section.title: section.topic for section in sections(*blocks, form=None)} == titles


@pytest.mark.parametrize("name", ["YETI_2020Q3_earnings-call.txt", "ADBE_FY2023Q1_8-K_earnings_full-submission.txt"])
def test_remarks_and_guidance_of_a_real_call_and_release(shared_data, name):
    topics = [section.topic for section in read_filing(shared_data / "filings" / name).sections]

    assert topics.index(Topic.REMARKS) < topics.index(Topic.GUIDANCE)
    assert (topics[-1] is Topic.QA) == ("call" in name)
