"""Filings as searchable chunks in Postgres. Importing this package does not import LlamaIndex."""

from finrag.index.catalog import IndexedFiling
from finrag.index.chunks import Chunk, chunk_filing
from finrag.index.filing_index import FilingIndex
from finrag.index.prepared import PreparedFiling, fingerprint, prepare_filing

__all__ = ["Chunk", "FilingIndex", "IndexedFiling", "PreparedFiling", "chunk_filing", "fingerprint", "prepare_filing"]
