"""Tables as other pipelines leave them, and figures as people spell them."""

from decimal import Decimal

import pytest

from finrag_core.finance.quantities import find_figures
from finrag_core.tables.passages import read_tables
from tests.evals.figures.bank import SHAPES, table, verdicts


def cells(text):
    every = (cell for found in read_tables(text) for cell in found.cells)
    return [(cell.label, cell.period and cell.period.fiscal_year, str(cell.quantity)) for cell in every]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_shape_gives_the_same_cells(shape, newline):
    found = cells(table(shape).replace("\n", newline))
    assert len(found) == 10
    assert found[4:8] == [
        ("Securities gains (losses)", 2025, "-$62 million"),
        ("Securities gains (losses)", 2024, "$18 million"),
        ("Diluted EPS", 2025, "$3.18"),
        ("Diluted EPS", 2024, "$2.79"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "2025\n2024\nCash\n10\n20\nLoans\n30\n40\nAssets held for sale\n\n55\nDeposits\n60\n70",
            ("Assets held for sale", 2024, "55"),
            id="an empty line for a blank cell",
        ),
        pytest.param(
            "2025\n2024\nCash\n1,100\n(a)\n1,200\nLoans\n30\n40", ("Cash", 2024, "1,200"), id="a footnote mark"
        ),
        pytest.param(
            "2025 2024\nCash 10 20\nLoans, less allowances of $4 and $9  30 40\nDeposits 60 70",
            ("Loans, less allowances of $4 and $9", 2025, "30"),
            id="figures in a label",
        ),
        pytest.param(
            "2025\n2024\nCashandcashequivalents\n10\n20\nTotalcurrentassets\n30\n40",
            ("Total current assets", 2025, "30"),
            id="words run together",
        ),
        pytest.param(
            "<tr><td></td><td colspan=3>2025</td><td colspan=3>2024</td></tr>"
            "<tr><td>Result</td><td>$</td><td>(62</td><td>)</td><td>$</td><td>18</td><td></td></tr>",
            ("Result", 2025, "-$62"),
            id="signs in cells of their own",
        ),
        pytest.param(
            " | 2025 | 2024\nCash | 10 | 20\n | 2023 | 2022\nCash | 30 | 40", ("Cash", 2022, "40"), id="stacked tables"
        ),
    ],
)
def test_what_extraction_does_to_tables(text, expected):
    assert expected in cells(text)


def test_figures_whose_column_is_unknown_get_no_period():
    assert ("Goodwill", None, "55") in cells("2025 2024 2023\nCash 10 20 30\nGoodwill 55 66\nLoans 1 2 3")


def test_in_aligned_text_a_figure_keeps_its_column():
    rows = (("Cash", "10", "20"), ("Goodwill", "", "55"), ("Loans", "30", "40"))
    assert ("Goodwill", 2024, "$55 million") in cells(table("aligned", rows))


def test_a_footnote_mark_is_not_cents():
    rows = (("Disposals (c)", "14,805", "9,100"),)
    assert ("Disposals (c)", 2025, "$14,805 million") in cells(table("our chunk", rows))
    assert ("Disposals", 2025, "$14,805 million") in cells(table("markdown", rows))


def test_prose_and_page_footers_are_no_tables():
    assert read_tables("We sold the 0.875% 2025 Notes and the 1.5% 2027 Notes.\nAcme Inc. | 2024 Form 10-K | 23") == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$(1,204) million", "-1204e6"),
        ("€1.234,5 million", "1234.5e6"),
        ("CHF 1'204", "1204"),
        ("Rs. 12,04,000", "1204000"),
        ("−4.5%", "-4.5"),
        ("73 cents", "0.73"),
        ("1 / ((619,003 + 5) / 2)", "619003"),
    ],
)
def test_spellings(text, value):
    assert Decimal(value) in [figure.quantity.value for figure in find_figures(text)]


def test_chunks_of_a_stock_llamaindex_reader_and_splitter(shared_data, tmp_path):
    from llama_index.core import SimpleDirectoryReader
    from llama_index.core.node_parser import SentenceSplitter
    from pypdf import PdfWriter

    pages = PdfWriter()
    pages.append(shared_data / "filings" / "AAPL_FY2024_10-K.pdf", pages=[25, 31, 35], import_outline=False)
    pages.write(tmp_path / "pages.pdf")
    nodes = SentenceSplitter().get_nodes_from_documents(SimpleDirectoryReader(tmp_path).load_data())
    expected = {
        "Revenue was $391.0 billion, up 2%, and diluted EPS $6.08.": "verified verified verified",
        "Revenue was $394.3 billion.": "wrong_period",
        "iPad revenue was $29,984 million.": "wrong_item",
        "Free cash flow was $108.8 billion.": "derived",
    }
    chunks, question = [node.text for node in nodes], "How did Apple do in FY2024?"
    assert {answer: verdicts(answer, *chunks, question=question) for answer in expected} == expected
