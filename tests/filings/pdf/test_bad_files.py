import random

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from finrag.errors import InputError
from finrag.filings.file_limits import MAX_PAGES, MAX_PDF_BYTES
from finrag.filings.pdf import read_pdf
from tests.filings.pdf.printing import COSTS, SALES, Printer, contents


def print_scan(printer):
    printer.canvas.rect(50, 50, 500, 700, fill=True)
    printer.next_page()


def print_garbled(printer):
    """What a font gives whose glyph numbers are taken for letters."""
    shifted = "".join(chr(ord(letter) - 29) if letter.isalpha() else letter for letter in SALES + COSTS)
    printer.prose(50, 100, shifted * 2, letters=60)
    printer.next_page()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"<html>Not found</html>", "is not a PDF"), (b"%PDF-1.7\nnonsense\n%%EOF", "is damaged")],
)
def test_a_file_that_is_no_pdf(tmp_path, content, cause):
    (path := tmp_path / "a.pdf").write_bytes(content)
    with pytest.raises(InputError, match=f"a.pdf {cause}"):
        read_pdf(path)


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.95])
def test_truncated(printer, kept):
    for _ in range(5):
        printer.prose(50, 100, SALES)
        printer.next_page()
    whole = printer.save().read_bytes()
    printer.path.write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match="is truncated"):
        read_pdf(printer.path)


def test_encrypted(tmp_path, read):
    printer = Printer(tmp_path / "a.pdf", encrypt="secret")
    printer.prose(50, 100, SALES)
    with pytest.raises(InputError, match="is encrypted"):
        read(printer)


def test_a_file_that_only_forbids_printing_is_read(tmp_path, read):
    printer = Printer(tmp_path / "a.pdf", encrypt=StandardEncryption("", "owner", canPrint=0))
    printer.prose(50, 100, SALES)
    assert contents(read(printer)) == [SALES]


@pytest.mark.parametrize(("draw", "cause"), [(print_scan, "scanned"), (print_garbled, "garbled")])
def test_no_readable_page(printer, read, draw, cause):
    draw(printer)
    with pytest.raises(InputError, match=f"{cause}.*OCR"):
        read(printer)


def test_unreadable_pages_are_named_and_the_rest_is_read(printer, read):
    for draw in (print_scan, print_scan, print_garbled, print_scan):
        draw(printer)
    printer.prose(50, 100, SALES)
    layout = read(printer)
    assert [(block.page_index, block.text) for block in layout.blocks] == [(4, SALES)]
    assert "pages 1-2, 4: blank or scanned" in layout.warnings[0]
    assert "page 3: a garbled font" in layout.warnings[1]


def test_too_many_bytes(tmp_path):
    with (path := tmp_path / "a.pdf").open("wb") as file:
        file.truncate(MAX_PDF_BYTES + 2**20)
    with pytest.raises(InputError, match="501 MB, and the limit is 500 MB"):
        read_pdf(path)


def test_too_many_pages(printer):
    for _ in range(MAX_PAGES + 1):
        printer.next_page()
    with pytest.raises(InputError, match="5,001 pages, and the limit is 5,000"):
        read_pdf(printer.save())


def test_an_unknown_parser(printer):
    printer.next_page()
    with pytest.raises(InputError, match="Use pdfium or pdfplumber"):
        read_pdf(printer.save(), "poppler")


@pytest.mark.parametrize("parser", ["pdfium", "pdfplumber"])
def test_a_file_with_changed_bytes_is_read_or_refused_but_never_crashes(tmp_path, parser):
    printer = Printer(tmp_path / "a.pdf", pageCompression=0, invariant=True)
    printer.prose(50, 100, SALES)
    whole, chance, refused = printer.save().read_bytes(), random.Random(0), 0
    for _ in range(150):
        changed = bytearray(whole)
        for _ in range(8):
            changed[chance.randrange(len(whole))] = chance.choice(b"0 9-./<>[]x")
        printer.path.write_bytes(changed)
        try:
            assert read_pdf(printer.path, parser).blocks
        except InputError:
            refused += 1
    assert 0 < refused < 150
