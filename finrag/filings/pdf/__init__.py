"""PDF files, read into paragraphs and grids."""

from finrag.filings.pdf.pdf_reader import read_pdf

__all__ = ["read_pdf"]
