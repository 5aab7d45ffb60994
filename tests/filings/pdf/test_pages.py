import pypdfium2
import pytest

from finrag.filings.pdf import read_pdf
from tests.filings.pdf.printing import BALANCE, BOLD, COSTS, INCOME, SALES, SPREAD, Printer, contents


def test_a_borderless_table_has_its_headings_but_not_the_prose_around_it(printer, read):
    printer.prose(50, 100, SALES)
    printer.text(420, 160, "Year ended June 30,")
    printer.table(50, 174, INCOME)
    printer.prose(50, 260, COSTS)
    assert contents(read(printer)) == [SALES, [["Year ended June 30,"], *INCOME], COSTS]


def test_figures_centred_beside_a_wrapped_label_are_one_row(printer, read):
    printer.table(50, 100, INCOME[:2])
    printer.lines(50, 128, ["Share of profit of", "associates"])
    printer.table(50, 134, [["", "99", "113"]])
    printer.table(50, 154, INCOME[2:])
    assert contents(read(printer)) == [[*INCOME[:2], ["Share of profit of associates", "99", "113"], *INCOME[2:]]]


def test_columns_are_read_one_by_one_around_a_wide_table(printer, read):
    for top in (100, 340):
        printer.prose(50, top, SALES, letters=48)
        printer.prose(320, top, COSTS, letters=48)
    printer.table(50, 210, INCOME)
    assert contents(read(printer)) == [SALES, COSTS, INCOME, SALES, COSTS]


def test_a_table_beside_prose_keeps_to_its_column(printer, read):
    printer.prose(50, 100, SALES, letters=48)
    printer.table(320, 100, INCOME, columns=(180, 240))
    assert contents(read(printer)) == [SALES, INCOME]


def test_the_halves_of_a_spread_are_read_apart(tmp_path, read):
    printer = Printer(tmp_path / "spread.pdf", SPREAD)
    for x, title, rows in ((50, "Income statement", INCOME), (662, "Balance sheet", BALANCE)):
        printer.text(x, 70, title, BOLD)
        printer.table(x, 100, rows)
    layout = read(printer)
    assert contents(layout) == ["Income statement", INCOME, "Balance sheet", BALANCE]
    assert {block.page_index for block in layout.blocks} == {0}


def test_a_wide_table_is_not_cut_at_the_middle_of_a_landscape_page(tmp_path, read):
    printer = Printer(tmp_path / "wide.pdf", (792, 612))
    printer.table(50, 100, INCOME, columns=(560, 660))
    assert contents(read(printer)) == [INCOME]


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("by_page_attribute", [True, False])
def test_turned_pages_are_read_upright(printer, tmp_path, degrees, by_page_attribute):
    if not by_page_attribute:
        printer.canvas.translate(306, 396)
        printer.canvas.rotate(degrees)
        printer.canvas.translate(-306, -396)
    printer.table(50, 300, INCOME)
    with pypdfium2.PdfDocument(printer.save()) as document:
        document[0].set_rotation(degrees if by_page_attribute else 0)
        document.save(tmp_path / "turned.pdf")
    for parser in ("pdfium", "pdfplumber"):
        assert contents(read_pdf(tmp_path / "turned.pdf", parser)) == [INCOME]


def test_a_sideways_table_is_kept_but_a_watermark_is_not(printer, read):
    printer.prose(50, 60, SALES)
    printer.canvas.rotate(45)
    printer.text(400, 700, "DRAFT", size=60)
    printer.canvas.rotate(45)
    printer.table(50, 1000, INCOME)
    assert contents(read(printer)) == [SALES, INCOME]


def test_text_outside_the_crop_box_is_left_out(tmp_path, read):
    printer = Printer(tmp_path / "cropped.pdf", SPREAD, cropBox=(612, 0, 1224, 792))
    printer.prose(50, 100, SALES)
    printer.prose(662, 100, COSTS)
    assert contents(read(printer)) == [COSTS]


def test_running_headers_and_footers_go(printer, read):
    topics = ["Pumps sold well.", "Valves did not.", "Wages rose.", "Debt fell.", "We hired.", "We built."]
    for number, topic in enumerate(topics, 1):
        printer.lines(50, 30, ["Example Corporation", "Item 8", "30 June 2024"])
        printer.text(50, 100, topic)
        printer.text(50, 760, f"Annual report 2024 | {number}")
        printer.next_page()
    found = contents(read(printer))
    assert found[-len(topics) :] == topics
    assert " ".join(found).count("Example Corporation") == 1


def test_headings_that_a_long_table_repeats_stay_on_each_page(printer, read):
    pages = [[["Subsidiary", "Staff", "Offices"], [f"Pumps {name}", "120", "4"]] for name in "ABCDEF"]
    for rows in pages:
        printer.table(50, 50, rows)
        printer.next_page()
    assert contents(read(printer)) == pages


def test_a_page_number_in_the_middle_of_a_printed_web_page_goes(printer, read):
    printer.prose(50, 100, SALES)
    printer.text(300, 200, "F-4")
    printer.prose(50, 260, COSTS)
    assert contents(read(printer)) == [SALES, COSTS]
