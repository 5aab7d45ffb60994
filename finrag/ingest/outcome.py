"""What became of one file."""

from dataclasses import dataclass, field
from enum import StrEnum

from finrag.filings.model import Metadata
from finrag_core.finance.vocabulary import Statement


class Status(StrEnum):
    INGESTED = "ingested"
    REPLACED = "replaced"
    """Stored in place of an earlier version of the same file."""
    UNCHANGED = "unchanged"
    DUPLICATE = "duplicate"
    """Not stored, since the collection has the same filing from another file."""
    SUPERSEDED = "superseded"
    """Not stored, since the collection has an amendment that restates it."""
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Found:
    """What reading a file found in it."""

    sections: int
    tables: int
    chunks: int
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Outcome:
    """`message` says why a file failed or was not stored. `found` is None for a file that was not stored now."""

    document: str
    status: Status
    metadata: Metadata = field(default_factory=Metadata)
    pages: int | None = None
    found: Found | None = None
    message: str | None = None
    warnings: tuple[str, ...] = ()
