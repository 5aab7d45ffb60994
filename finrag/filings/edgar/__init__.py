"""Downloads filings from the SEC's EDGAR."""

from finrag.filings.edgar.client import Edgar
from finrag.filings.edgar.download import Fetched, fetch_filings

__all__ = ["Edgar", "Fetched", "fetch_filings"]
