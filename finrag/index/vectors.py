"""Vectors for chunks: what is embedded, and a cache by content that all homes and collections share."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from finrag.index.embedders import Embedder, Vector

CACHE_FILE = "vectors-1.sqlite"
MAX_EMBEDDED_CHARACTERS = 6000

_FIGURE_CELLS = re.compile(r"\|[^A-Za-z\n]*(?:\||$)", re.MULTILINE)
_STORED = np.dtype("<f4")


@dataclass(frozen=True, slots=True)
class Batch:
    """Chunks of one filing, by row id. The `last` batch of a filing completes it."""

    filing_id: int
    texts: dict[int, str]
    last: bool


def text_to_embed(text: str, metadata: Mapping[str, Any]) -> str:
    """A chunk under its heading. A table goes without its figures, which cost tokens and mean nothing to a model."""
    heading = metadata["heading"] or metadata["section"]
    body = _FIGURE_CELLS.sub("", text).replace("|", "") if metadata["kind"] == "table" else text
    return (body if heading in body else f"{heading}\n{body}")[:MAX_EMBEDDED_CHARACTERS]


def embed_batch(embedder: Embedder, cache: Path, batch: Batch) -> tuple[Batch, list[Vector]]:
    """Runs on a worker. Only texts that this machine has never embedded reach the model."""
    keys = {text: hashlib.sha256(f"{embedder.name}\0{text}".encode()).digest() for text in batch.texts.values()}
    known: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), _open(cache) as database:
        marks = ",".join("?" * len(keys))
        known = dict(database.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", list(keys.values())))
    if new := [text for text, key in keys.items() if key not in known]:
        vectors = embedder.embed_passages(new)
        fresh = {keys[text]: np.array(vector, _STORED).tobytes() for text, vector in zip(new, vectors, strict=True)}
        known |= fresh
        # A cache that is damaged, locked or read-only costs time, but must not stop an ingest.
        with suppress(sqlite3.Error, OSError), _open(cache) as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
    return batch, [np.frombuffer(known[keys[text]], _STORED).tolist() for text in batch.texts.values()]


@contextmanager
def _open(cache: Path) -> Iterator[sqlite3.Connection]:
    cache.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache / CACHE_FILE)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        yield database
