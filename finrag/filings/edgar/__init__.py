"""Downloads filings from the SEC's EDGAR."""

from finrag.filings.edgar.download import Fetched, fetch_filings
from finrag.filings.edgar.edgar_client import Edgar

__all__ = ["Edgar", "Fetched", "fetch_filings"]
