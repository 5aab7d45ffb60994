"""Tables recovered from passages, as our chunker and other people's pipelines leave them."""

from finrag_evals.finance.text_tables.reader import PlacedTable, find_tables, read_tables

__all__ = ["PlacedTable", "find_tables", "read_tables"]
