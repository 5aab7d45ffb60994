"""A PDF to measure on when the user names none: each page has prose and a shaded table, as in a printed 10-K."""

import ctypes
import random
import textwrap
from pathlib import Path

import pypdfium2
import pypdfium2.raw as raw

_WIDTH, _HEIGHT, _MARGIN, _LEADING = 612, 792, 50, 12
_COLUMNS = (380, 450, 520)
_LABELS = ("Products", "Services", "Licenses", "Freight", "Research and development", "Marketing", "Interest", "Other")
_SENTENCES = (
    "Net sales rose during the year, mainly because of higher demand for services.",
    "The Company buys components from a small number of suppliers, and a shortage could raise its costs.",
    "Operating expenses include the salaries of engineers and the depreciation of test equipment.",
    "Management believes that cash from operations will meet the needs of the next twelve months.",
)


def write_report(path: Path, pages: int) -> Path:
    """The same number of pages always gives the same text."""
    chance = random.Random(0)
    with pypdfium2.PdfDocument.new() as document:
        for number in range(1, pages + 1):
            page = _Page(document)
            page.row(f"Note {number}. Results of Example Corporation", font=b"Helvetica-Bold")
            for _ in range(2):
                _write_prose(page, chance)
                _write_table(page, chance)
            page.finish()
        document.save(path)
    return path


class _Page:
    """A page that is filled from the top down."""

    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self._document = document
        self._page = document.new_page(_WIDTH, _HEIGHT)
        self._y = _HEIGHT - _MARGIN

    def row(self, label: str, *cells: str, font: bytes = b"Helvetica") -> None:
        for x, text in zip((_MARGIN, *_COLUMNS), (label, *cells), strict=False):
            if text:
                piece = raw.FPDFPageObj_NewTextObj(self._document, font, 9)
                raw.FPDFText_SetText(piece, (ctypes.c_ushort * (len(text) + 1))(*map(ord, text)))
                raw.FPDFPageObj_Transform(piece, 1, 0, 0, 1, x, self._y)
                raw.FPDFPage_InsertObject(self._page, piece)
        self._y -= _LEADING

    def shade_next_row(self) -> None:
        band = raw.FPDFPageObj_CreateNewRect(_MARGIN, self._y - 3, _WIDTH - 2 * _MARGIN, _LEADING)
        raw.FPDFPageObj_SetFillColor(band, 204, 238, 255, 255)
        raw.FPDFPath_SetDrawMode(band, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObject(self._page, band)

    def finish(self) -> None:
        self._page.gen_content()
        self._page.close()


def _write_prose(page: _Page, chance: random.Random) -> None:
    for _ in range(3):
        for line in textwrap.wrap(" ".join(chance.choices(_SENTENCES, k=6)), 120):
            page.row(line)
        page.row("")


def _write_table(page: _Page, chance: random.Random) -> None:
    page.row("(In millions)", "2024", "2023", "2022", font=b"Helvetica-Bold")
    for index, label in enumerate(_LABELS):
        if index % 2 == 0:
            page.shade_next_row()
        page.row(label, *(f"{chance.randrange(10_000, 99_999):,}" for _ in _COLUMNS))
    page.row("")
