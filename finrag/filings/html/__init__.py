"""HTML and inline XBRL, read into paragraphs and grids."""

from finrag.filings.html.html_reader import read_html

__all__ = ["read_html"]
