"""Tables recovered from passages, as our chunker and other people's pipelines leave them."""

from finrag_core.tables.passages.table_finder import PlacedTable, find_tables, read_tables

__all__ = ["PlacedTable", "find_tables", "read_tables"]
