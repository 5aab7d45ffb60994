import pytest

from finrag.filings.pdf import read_pdf
from tests.filings.pdf.printing import Printer


@pytest.fixture
def printer(tmp_path):
    return Printer(tmp_path / "report.pdf")


@pytest.fixture(params=["pdfium", "pdfplumber"])
def read(request):
    """Saves what a printer drew and reads it back, once with each parser."""
    return lambda printer: read_pdf(printer.save(), request.param)
