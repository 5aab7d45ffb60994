import subprocess
import sys

import pypdfium2
import pytest

from finrag.filings.layout import Grid
from finrag.filings.pdf import read_pdf
from tests.filings.pdf.printing import cells, contents, headings

PEAK_MEMORY = """
import re, sys
from pathlib import Path
from finrag.filings.pdf import read_pdf
read_pdf(Path(sys.argv[1]))
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


@pytest.fixture
def excerpt(shared_data, tmp_path):
    """Copies some pages of the one real file that matches a pattern."""

    def cut(pattern, pages):
        (source,) = shared_data.rglob(f"{pattern}*.pdf")
        with pypdfium2.PdfDocument(source) as whole, pypdfium2.PdfDocument.new() as part:
            part.import_pages(whole, list(pages))
            part.save(path := tmp_path / f"{len(pages)}.pdf")
        return path

    return cut


@pytest.mark.parametrize("parser", ["pdfium", "pdfplumber"])
@pytest.mark.parametrize(
    ("pattern", "page", "heading", "figures"),
    [
        ("AAPL_FY2024", 31, "2022", ["391,035", "383,285", "394,328"]),
        ("3M_2018", 57, "2017", ["13,709", "14,277"]),
        ("JPMORGAN_2023Q2", 62, "2022", ["1,300,069", "1,135,647", "7,273", "6,720"]),
        ("696ddc4c", 159, "31.12.2022", ["(44)", "1,289", "1,243", "3.7"]),
        ("1a12ef3f", 72, "Shares", ["229,408", *"—" * 9]),
    ],
    ids=["printed 10-K", "small print", "beside prose", "glossy", "sideways"],
)
def test_a_real_table_is_one_grid_with_its_headings(excerpt, parser, pattern, page, heading, figures):
    grids = [cells(block) for block in read_pdf(excerpt(pattern, [page]), parser).blocks if isinstance(block, Grid)]
    (grid,) = [grid for grid in grids if figures in [[cell for cell in row[1:] if cell != "$"] for row in grid]]
    assert any(heading in row for row in grid[:4])


def test_a_navigation_bar_goes_from_a_glossy_report(excerpt):
    layout = read_pdf(excerpt("696ddc4c", range(170, 182)))
    later = [text for block, text in zip(layout.blocks, contents(layout), strict=True) if block.page_index > 1]
    assert len(later) > 50
    assert "To our Shareholders" not in str(later)
    assert "Responsibility statement" not in str(later)


def test_bold_is_known_in_fonts_that_have_only_numbers(excerpt):
    assert "Consolidated Statements of Earnings" in headings(read_pdf(excerpt("GENERALMILLS_2020", [47])))


def test_fonts_without_a_character_map_are_reported(excerpt):
    assert "pages 2-3: a garbled font" in read_pdf(excerpt("99cd0eda", [0, 59, 60])).warnings[0]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_ten_times_the_pages_take_less_than_twice_the_memory(excerpt):
    short, long = (
        int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, excerpt("696ddc4c", range(pages))]))
        for pages in (30, 300)
    )
    assert long < 2 * short, (short, long)
