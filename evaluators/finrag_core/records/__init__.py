"""What tools hand a model: JSON, Python literals, YAML, XML, CSV, SQL rows, data frames and `key: value` lines."""

from finrag_core.records.extraction import read_records

__all__ = ["read_records"]
