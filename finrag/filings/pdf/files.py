"""Opening a PDF, or saying why it cannot be read."""

import os
import re
from pathlib import Path

import pypdfium2
import pypdfium2.raw as raw

from finrag.errors import InputError
from finrag.files.text import reading
from finrag.filings.file_limits import MAX_PAGES, check_file

_SIGNATURE = re.compile(rb"%PDF-[12]\.")
_EDGE_BYTES = 2_048
"""How far from its ends a file's opening and closing marks are looked for."""


def open_pdf(path: Path) -> pypdfium2.PdfDocument:
    """Open the file. One that only restricts printing or copying opens like any other."""
    ends_well = _check_bytes(path)
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path.name} is encrypted. Save a copy without the password.") from error
        raise InputError(f"{path.name} is {'damaged' if ends_well else 'truncated'}. Download it again.") from error
    if (pages := len(document)) > MAX_PAGES:
        document.close()
        raise InputError(f"{path.name} is too large: {pages:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    # PDFium rebuilds the index of a file that has lost its end, and then shows the lost pages as blank.
    if not ends_well and not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        document.close()
        raise InputError(f"{path.name} is truncated. Download it again.")
    return document


def count_pages(path: Path) -> int:
    with open_pdf(path) as document:
        return len(document)


def is_pdf(path: Path) -> bool:
    """Mail and web servers may leave a few bytes before the signature."""
    with path.open("rb") as file:
        return bool(_SIGNATURE.search(file.read(_EDGE_BYTES)))


def _check_bytes(path: Path) -> bool:
    """Refuse what is plainly not a usable PDF, and tell whether the file ends as a PDF should."""
    with reading(path):
        check_file(path)
        if not is_pdf(path):
            raise InputError(f"{path.name} is {'not a PDF' if path.stat().st_size else 'empty'}.")
        with path.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _EDGE_BYTES, 0))
            return b"%%EOF" in file.read()
