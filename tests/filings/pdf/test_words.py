import pytest

from tests.filings.pdf.printing import BOLD, COSTS, INCOME, SALES, contents, headings


@pytest.mark.parametrize(("gap", "expected"), [(0.8, ["4812"]), (30, ["4", "812"])])
def test_digits_are_one_number_only_across_a_small_gap(printer, read, gap, expected):
    printer.table(50, 100, INCOME[:2])
    printer.text(50, 128, "Units")
    printer.text(printer.text(400, 128, "4") + gap, 128, "812")
    assert contents(read(printer))[0][-1] == ["Units", *expected]


def test_a_gap_before_a_thousands_comma_does_not_split_the_number(printer, read):
    printer.table(50, 100, INCOME[:2])
    printer.text(50, 128, "Units")
    printer.text(printer.text(400, 128, "4") + 2.5, 128, ",812")
    assert contents(read(printer))[0][-1] == ["Units", "4,812"]


def test_a_raised_footnote_mark_is_not_one_more_digit(printer, read):
    printer.text(printer.text(50, 100, "Sales rose in 2024"), 96, "1", size=6)
    assert contents(read(printer)) == ["Sales rose in 2024 (1)"]


def test_a_space_under_the_overhang_of_an_f_is_kept(printer, read):
    text = printer.canvas.beginText(50, 700)
    text.setFont("Times-Roman", 10)
    text.setWordSpace(-1.4)
    text.textOut("Most of our staff work abroad.")
    printer.canvas.drawText(text)
    assert contents(read(printer)) == ["Most of our staff work abroad."]


def test_text_drawn_twice_is_read_once_as_bold(printer, read):
    printer.text(50, 100, "Outlook 2025")
    printer.text(50.3, 100, "Outlook 2025")
    assert contents(read(printer)) == ["Outlook 2025"]


def test_dot_leaders_are_dropped(printer, read):
    printer.table(50, 100, [[f"{label} {'. ' * 35}", *figures] for label, *figures in INCOME])
    assert contents(read(printer)) == [INCOME]


def test_a_hyphen_at_a_line_end_follows_the_documents_own_spelling(printer, read):
    printer.lines(
        50, 100, ["We charge the depre-", "ciation of all our long-", "lived assets to the store-", "level costs."]
    )
    printer.text(50, 200, "Depreciation of long-lived assets rose at each store, to a new level.")
    assert (
        contents(read(printer))[0]
        == "We charge the depreciation of all our long-lived assets to the store-level costs."
    )


def test_a_word_of_a_heading_that_is_split_by_an_anchor_is_closed_up(printer, read):
    printer.text(50, 100, "Balance Shee t", BOLD)
    printer.text(50, 130, "The balance sheet is strong, and each sheet is signed.")
    printer.text(50, 160, "Plan B", BOLD)
    assert headings(read(printer)) == ["Balance Sheet", "Plan B"]


def test_headings_are_marked_and_end_their_paragraph(printer, read):
    printer.text(50, 70, "Our year", size=16)
    printer.text(50, 100, "Item 7. Results", BOLD)
    printer.prose(50, 112, SALES)
    printer.text(50, 170, "iPump margins", "Helvetica-Oblique")
    printer.prose(50, 190, COSTS)
    layout = read(printer)
    assert contents(layout) == ["Our year", "Item 7. Results", SALES, "iPump margins", COSTS]
    assert headings(layout) == ["Our year", "Item 7. Results", "iPump margins"]


def test_a_wrapped_line_that_starts_like_an_item_stays_in_its_paragraph(printer, read):
    lines = ["The risks that we face are set out at some length in", "Item 1A of our annual report."]
    printer.lines(50, 100, lines)
    assert contents(read(printer)) == [" ".join(lines)]
