"""A table as one of the readers found it, before its figures are given meaning."""

from dataclasses import dataclass

from finrag_core.tables.model import RawRow

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Draft:
    """The rows between two offsets of a passage. `notes` are header texts that belong to no one column."""

    start: int
    end: int
    headings: tuple[str, ...]
    rows: tuple[RawRow, ...]
    places: tuple[tuple[Span, ...], ...]
    """Where each value of each row stands in the passage."""
    notes: tuple[str, ...] = ()
    stub: str = ""
