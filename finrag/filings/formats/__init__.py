"""Tells a file's format from its content, never from its name, and reads it into a layout."""

import hashlib
from pathlib import Path

from finrag.errors import InputError
from finrag.filings.formats.content import read_document, text_of
from finrag.filings.formats.submission import is_submission, read_submission
from finrag.filings.layout import Layout
from finrag.filings.pdf import read_pdf

SUFFIXES = frozenset(
    (".pdf", ".htm", ".html", ".xhtml", ".mht", ".mhtml", ".txt", ".text", ".md", ".markdown", ".nc", ".sgml")
)
"""The files of a folder that are worth opening. A file that is named outright may have any name."""
MAX_PDF_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 250 * 2**20


def read_layout(path: Path, parser: str = "pdfium") -> Layout:
    """Raises InputError, with the file's name and the cause, for whatever cannot be read."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is {'a folder, not a file' if path.is_dir() else 'not a regular file'}.")
        with path.open("rb") as file:
            is_pdf = _is_pdf(file.read(1024))
        _check_size(path, MAX_PDF_BYTES if is_pdf else MAX_TEXT_BYTES)
        if is_pdf:
            return read_pdf(path, parser)
        text = text_of(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return read_submission(text, path.name) if is_submission(text) else read_document(text, path.name)


def file_sha1(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _is_pdf(head: bytes) -> bool:
    """Mail and web servers may leave a few bytes before the signature."""
    return b"%PDF-1." in head or head.startswith(b"%PDF-") or b"\n%PDF-" in head


def _check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise InputError(f"{path.name} is too large: {size / 2**20:,.0f} MB, and the limit is {limit // 2**20} MB.")
