"""Printed grids become tables in which every figure has its row, period, scale and currency."""

from dataclasses import replace
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.filings.layout import Box, Grid, GridRow
from finrag.filings.model import Paragraph
from finrag.filings.tables import read_grids
from finrag_core.tables.markdown import from_markdown, to_markdown
from tests.filings.tables.typed import ANNUAL, cells, grid, tables

STATEMENT = grid("""
                                             Year Ended June 30,
                                             2025            2024
    Net interest income                  $  4,812        $  4,377
    Securities gains (losses)                 (62  )           18
    Deposits (1)                                —             455
    Earnings per share:
      Diluted                            $   3.18        $   2.79
    CET1 ratio                               11.4  %         10.9  %
""")
CAPTION = "(In millions, except per share data)"


def test_signs_marks_and_dashes_rejoin_their_figures():
    found = cells(*tables(CAPTION, STATEMENT))

    assert found["Net interest income", "FY2025"] == "$4,812 million"
    assert found["Securities gains (losses)", "FY2025"] == "-$62 million"
    assert found["Deposits", "FY2025"] == "$0 million"
    assert found["Earnings per share > Diluted", "FY2024"] == "$2.79"
    assert found["CET1 ratio", "FY2025"] == "11.4%"


def test_any_run_of_stored_rows_reads_back_as_the_same_cells():
    (table,) = tables("Income statement", CAPTION, STATEMENT)
    head, lines = to_markdown(table)

    stored = [found for line in lines for found, _, _ in from_markdown(f"{head}\n{line}")]

    assert cells(*stored) == cells(table)
    assert stored[0].title == "Income statement"


def test_a_heading_spreads_over_the_columns_that_repeat_under_it():
    (table,) = tables(
        grid("""
                     Three Months Ended            Nine Months Ended
                          March 31,                    March 31,
                      2025         2024            2025         2024
        Revenue         84           80             231          220
    """),
        metadata=replace(ANNUAL, fiscal_quarter=3, period_end=date(2025, 3, 31)),
    )

    assert [(cell.period.year, cell.period.months) for cell in table.cells] == [
        (2025, 3),
        (2024, 3),
        (2025, 9),
        (2024, 9),
    ]


def test_a_bare_year_is_dated_by_the_fiscal_calendar():
    weekly = replace(ANNUAL, fiscal_year=2024, period_end=date(2024, 9, 28))
    (table,) = tables(grid("           2024     2023\nSales       120      110"), metadata=weekly)

    assert [cell.period.end for cell in table.cells] == [date(2024, 9, 28), date(2023, 9, 30)]


def test_a_table_goes_on_over_a_page_with_its_title_scale_and_periods():
    rest = grid("Income taxes                              310             455", page=1)
    _, second = tables("Income statement", CAPTION, STATEMENT, rest)

    assert second.title == "Income statement"
    assert cells(second) == {("Income taxes", "FY2025"): "$310 million", ("Income taxes", "FY2024"): "$455 million"}


def test_a_new_statement_inherits_nothing():
    rest = grid("Cash                                      310             455", page=1)
    _, second = tables(CAPTION, STATEMENT, Paragraph(1, "BALANCE SHEETS", heading=True), rest)

    assert cells(second) == {("Cash", "None"): "455"}


def test_years_beside_a_caption_are_headings_and_not_a_row():
    second = grid("(in thousands)        2023      2022\nFees                 $ 120     $ 110", page=1)

    assert cells(tables(CAPTION, STATEMENT, second)[1])["Fees", "FY2022"] == "$110 thousand"


def test_wrapped_labels_are_joined_whichever_line_has_the_figures():
    (table,) = tables(
        grid("""
                                               2025      2024
        Proceeds from sales of property,
          plant and equipment                    12        14
        Profit attributable to owners           105       451
        of the parent
        Other                                     1         2
    """)
    )

    labels = [
        "Proceeds from sales of property, plant and equipment",
        "Profit attributable to owners of the parent",
        "Other",
    ]
    assert [" > ".join((*row.parents, row.label)) for row in table.rows] == labels


def test_an_ifrs_statement_with_notes_group_and_company():
    (table,) = tables(
        Paragraph(0, "Statement of financial position", heading=True),
        grid("""
                                            Group                 Company
                             Note      2025       2024        2025       2024
                                         £m         £m          £m         £m
        Inventories            14   1,204.5    1,100.0        12.5       11.0
        Receivables          15(a)    310.2      455.1         3.1        4.5
    """),
    )

    found = [(cell.heading.split()[-2], cell.period.end.year, cell.period.months) for cell in table.rows[0].cells]
    assert found == [("Group", 2025, None), ("Group", 2024, None), ("Company", 2025, None), ("Company", 2024, None)]
    assert str(table.rows[0].cells[0].quantity) == "GBP 1,204.5 million"


def test_decimal_commas_also_settle_what_a_lone_point_means():
    found = cells(
        *tables(
            grid("""
            in TEUR          2025        2024
            Revenue       1.234,5     1.100,2
            Costs           1.020       -98,5
        """)
        )
    )

    assert found["Revenue", "FY2025"] == "EUR 1,234.5 thousand"
    assert found["Costs", "FY2025"] == "EUR 1,020 thousand"


def test_cents_under_a_statement_keep_its_periods_but_not_its_scale():
    found = tables(
        grid("""
                                          2025        2024
                                         $'000       $'000
            Revenue                     91,682      19,458
                                         Cents       Cents
            Basic earnings per share     10.21        2.59
        """),
        metadata=replace(ANNUAL, currency="AUD"),
    )

    assert cells(*found)["Revenue", "FY2024"] == "AUD 19,458 thousand"
    assert cells(*found)["Basic earnings per share", "FY2024"] == "AUD 0.0259"


def test_results_and_net_cash_stand_outside_the_groups_above_them():
    (table,) = tables(
        grid("""
                                                            2025      2024
        Expenses
        Wages                                                 10        11
        Profit before tax                                     20        21
        Adjustments to reconcile profit to operating cash:
        Depreciation                                           5         6
        Net cash provided by operating activities             25        27
    """)
    )

    assert [len(row.parents) for row in table.rows] == [1, 0, 1, 0]


def test_an_unlabelled_total_is_named_after_its_heading():
    (table,) = tables(
        grid("""
                                        2025      2024
        ASSETS
        Current assets
          Cash                           100        90
          Receivables                     50        40
          Total current assets           150       130
        Goodwill                         700       700
                                         850       830
    """)
    )

    assert table.rows[-1].label == "Total assets"


def test_movements_are_dated_by_the_balances_around_them():
    (table,) = tables(
        grid("""
                                      Shares      Amount
        Balance at June 30, 2024         100      $  900
        Issued                            10          90
        Balance at June 30, 2025         110      $  990
    """)
    )

    assert [(row.cells[0].period.end.year, row.cells[0].period.months) for row in table.rows] == [
        (2024, None),
        (2025, 12),
        (2025, None),
    ]


def test_a_missing_scale_comes_from_the_notes_or_from_the_same_figures():
    plain = grid("                 2025        2024\nInterest      $ 4,812     $ 4,377", page=5)
    other = grid("                 2025        2024\nSalary        $ 9,999     $ 8,888", page=9)
    prose = "A paragraph that stands between the tables, and goes on for long enough to part them from each other. " * 2

    _, matched, unmatched = tables(CAPTION, STATEMENT, prose, plain, prose, other)
    (declared,) = tables("Unless otherwise noted, tabular dollars are in thousands.", prose, other)

    assert cells(matched)["Interest", "FY2025"] == "$4,812 million"
    assert cells(unmatched)["Salary", "FY2025"] == "$9,999"
    assert cells(declared)["Salary", "FY2025"] == "$9,999 thousand"


def test_a_table_of_ranges_is_still_a_table():
    (table,) = tables(grid("                    2025          2024\nVolatility     39% - 58%     47% - 61%"))

    assert table.rows[0].values == ("39% - 58%", "47% - 61%")


def test_page_numbers_and_form_names_are_no_figures():
    contents = grid("Business      1\nRisks         5\nProperties   18\nExhibits     53")
    exhibits = grid("Description      Form      Exhibit\nBylaws           10-K          3.2", page=3)

    assert [list(table.cells) for table in tables(contents, exhibits)] == [[], []]


def test_a_grid_without_figures_is_text():
    assert read_grids([grid("Item 1.    Business")], ANNUAL) == [Paragraph(0, "Item 1. Business")]


FIGURES = ["2025", "2024", "$", "(", ")", "(1)", "%", "—", "4,812", "(62", "0.5", "n/a", "3 $", "*", "1 - 2", "..."]
PHRASES = ["June 30,", "Year ended", "Note", "Total", "£m", "Sales:", "and", "Cents", "ASSETS", "Millions of yen"]
WORDS = st.sampled_from([*FIGURES, *PHRASES, "Balance at June 30, 2024"])
BOXES = st.builds(lambda text, left, width: Box(text, left, left + width), WORDS, st.integers(0, 12), st.integers(0, 4))
ROWS = st.lists(BOXES, min_size=1, max_size=5).map(
    lambda boxes: GridRow(tuple(sorted(boxes, key=lambda box: box.left)))
)
GRIDS = st.builds(Grid, st.just(0), st.lists(ROWS, min_size=1, max_size=7).map(tuple), st.booleans())


@settings(deadline=None, max_examples=200)
@given(st.lists(GRIDS | st.builds(Paragraph, st.just(0), WORDS), max_size=4))
def test_whatever_is_printed_each_row_has_a_value_for_each_heading(blocks):
    for table in tables(*blocks):
        assert all(len(row.values) == len(table.headings) for row in table.rows)
