"""Tells a file's format from its content, never from its name, and reads it into a layout."""

import hashlib
from pathlib import Path

from finrag.files.text import reading
from finrag.filings.file_limits import MAX_TEXT_BYTES, check_file
from finrag.filings.formats.content import read_document, text_of
from finrag.filings.formats.submission import is_submission, read_submission
from finrag.filings.layout import Layout
from finrag.filings.pdf import read_pdf
from finrag.filings.pdf.files import is_pdf

SUFFIXES = frozenset(
    (".pdf", ".htm", ".html", ".xhtml", ".mht", ".mhtml", ".txt", ".text", ".md", ".markdown", ".nc", ".sgml")
)
"""The files of a folder that are worth opening. A file that is named outright may have any name."""


def read_layout(path: Path, parser: str = "pdfium") -> Layout:
    """Raises InputError, with the file's name and the cause, for whatever cannot be read."""
    with reading(path):
        check_file(path)
        if is_pdf(path):
            return read_pdf(path, parser)
        check_file(path, MAX_TEXT_BYTES)
        text = text_of(path.read_bytes(), path.name)
    return read_submission(text, path.name) if is_submission(text) else read_document(text, path.name)


def file_sha1(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()
