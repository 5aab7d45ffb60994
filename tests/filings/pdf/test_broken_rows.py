"""Figures that are drawn in parts, and labels that run over several lines or pages."""

import pytest

from finrag.filings.model import PageTable
from finrag.filings.tables import read_grids
from tests.filings.pdf.printing import BOLD, INCOME, contents
from tests.filings.tables.typed import ANNUAL

REST = [["Interest paid", "(42)", "(99)"], ["Dividends paid", "(205)", "(190)"]]


@pytest.mark.parametrize("gap", [1.5, 2.2, 3.5])
@pytest.mark.parametrize(
    "parts",
    ["1,|906", "1,9|06", "1|2,906", "1,|234,|567", "(1,|906)", "$1,|906.5", "2.|35", "1.|906,5", "1,84,|260.50"],
)
def test_a_figure_drawn_in_parts_is_one_number(printer, read, parts, gap):
    printer.table(50, 100, INCOME[:2])
    printer.text(50, 128, "Fees")
    left = 390
    for part in parts.split("|"):
        left = printer.text(left, 128, part) + gap
    assert contents(read(printer))[0][-1] == ["Fees", parts.replace("|", "")]


@pytest.mark.parametrize(("gap", "expected"), [(2.2, ["310"]), (6, ["3", "10"])])
def test_bare_digits_are_joined_across_less_than_a_space(printer, read, gap, expected):
    printer.table(50, 100, INCOME[:2])
    printer.text(50, 128, "Fees")
    printer.text(printer.text(400, 128, "3") + gap, 128, "10")
    assert contents(read(printer))[0][-1] == ["Fees", *expected]


@pytest.mark.parametrize("text", ["4, 12", "31, 2024", "1 234,567", "2 024", "2024 2023"])
def test_lists_dates_and_spaced_thousands_keep_their_spaces(printer, read, text):
    printer.table(50, 100, [*INCOME[:2], ["Fees", text]])
    assert contents(read(printer))[0][-1] == ["Fees", text]


def labels_by_value(layout):
    tables = [block.table for block in read_grids(layout.blocks, ANNUAL) if isinstance(block, PageTable)]
    return {cell.text: (cell.full_label, cell.period.year) for table in tables for cell in table.cells}


def print_two_pages(printer, foot, top, repeated):
    printer.text(50, 600, "Statements of Cash Flows", BOLD)
    printer.table(50, 620, [*INCOME, *foot])
    printer.text(250, 770, "Heron Rail annual report")
    printer.next_page()
    if repeated:
        printer.text(50, 60, "Statements of Cash Flows (continued)", BOLD)
    printer.table(50, 80, [*INCOME[:repeated], *top, *REST])


LABELS = [
    ["Proceeds from the sale of investments in", "   unconsolidated affiliates"],
    ["Proceeds from the sale of shares in", "Northern Rail"],
    ["Payments made to acquire businesses, net", "of cash acquired"],
    ["Repayment of the amounts that were drawn under the Senior Secured", "   Credit Facility"],
    ["Effect of changes in exchange", "rates on cash and", "restricted cash"],
]


@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize(("lines", "cut"), [(lines, cut) for lines in LABELS for cut in range(1, len(lines))])
def test_a_label_is_whole_across_a_page_break(printer, read, lines, cut, repeated):
    rows = [*([line] for line in lines[:-1]), [lines[-1], "58", "21"]]
    print_two_pages(printer, rows[:cut], rows[cut:], repeated)
    found = labels_by_value(read(printer))
    assert found["58"] == (" ".join(map(str.strip, lines)), 2024)
    assert found["(99)"] == ("Interest paid", 2023)


@pytest.mark.parametrize("lines", LABELS)
def test_a_label_is_whole_within_a_page(printer, read, lines):
    printer.table(50, 100, [*INCOME, *([line] for line in lines[:-1]), [lines[-1], "58", "21"], *REST])
    assert labels_by_value(read(printer))["58"] == (" ".join(map(str.strip, lines)), 2024)


@pytest.mark.parametrize("repeated", [False, True])
def test_the_end_of_a_label_may_follow_its_figures_on_the_next_page(printer, read, repeated):
    print_two_pages(printer, [["Proceeds from the sale of", "58", "21"]], [["   other investments"]], repeated)
    found = labels_by_value(read(printer))
    assert found["58"] == ("Proceeds from the sale of other investments", 2024)
    assert found["(99)"] == ("Interest paid", 2023)


def test_a_remark_under_a_table_stays_on_its_page(printer, read):
    print_two_pages(printer, [["See the accompanying notes to these statements"]], [], repeated=True)
    layout = read(printer)
    assert "See the accompanying notes to these statements" in contents(layout)
    assert labels_by_value(layout)["(99)"] == ("Interest paid", 2023)
