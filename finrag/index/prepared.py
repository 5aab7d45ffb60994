"""A filing made ready to store. This is pure work, so that it can run beside the parser on any core."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from finrag.filings.model import Filing, Metadata
from finrag.index.chunks import Chunk, chunk_filing
from finrag.index.postings import index_words
from finrag.settings import Settings

FORMAT_VERSION = 3
"""Raise it when parsing, chunking or `terms` changes, so that the next ingest reads each file again."""


@dataclass(frozen=True, slots=True)
class PreparedFiling:
    """All that the index keeps of a filing, but for vectors."""

    document: str
    sha1: str
    metadata: Metadata
    pages: int
    chunks: list[Chunk]
    postings: dict[str, bytes]
    lengths: list[int]


def prepare_filing(filing: Filing, size: int, overlap: int) -> PreparedFiling:
    chunks = chunk_filing(filing, size, overlap)
    return PreparedFiling(filing.name, filing.sha1, filing.metadata, filing.pages, chunks, *index_words(chunks))


def fingerprint(sha1: str, settings: Settings, overrides: Mapping[str, Any] | Metadata | None = None) -> str:
    """Changes whenever ingesting the file again would store something else."""
    inputs = [FORMAT_VERSION, sha1, settings.parser, settings.chunk_size, settings.chunk_overlap, overrides or None]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=repr).encode()).hexdigest()
