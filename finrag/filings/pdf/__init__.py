"""PDF files, read into paragraphs and grids."""

from finrag.filings.pdf.reader import read_pdf

__all__ = ["read_pdf"]
