"""Grids, as any format prints them, read into tables whose figures know their row, period and scale."""

from finrag.filings.tables.audit import statement_warnings
from finrag.filings.tables.table_reader import read_grids

__all__ = ["read_grids", "statement_warnings"]
