"""The little that ranking needs to know about every chunk, so that only the winners are fetched."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from finrag.index.prepared import PreparedFiling

_NAMES = ("topic", "statement", "item")


@dataclass(frozen=True, slots=True)
class ChunkOutline:
    """One entry a chunk in each array. `length` is in terms, and a name that does not apply is empty."""

    page_index: NDArray[np.int64]
    length: NDArray[np.int64]
    is_table: NDArray[np.bool_]
    topic: NDArray[np.object_]
    statement: NDArray[np.object_]
    item: NDArray[np.object_]

    @classmethod
    def from_json(cls, stored: dict[str, list[Any]]) -> Self:
        shared: dict[str, str] = {}
        return cls(
            np.array(stored["page_index"], np.int64),
            np.array(stored["length"], np.int64),
            np.array(stored["is_table"], np.bool_),
            *(np.array([shared.setdefault(name, name) for name in stored[key]], object) for key in _NAMES),
        )

    @classmethod
    def joined(cls, outlines: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(one, column.name) for one in outlines]) for column in fields(cls)))


def outline_json(prepared: PreparedFiling) -> dict[str, list[Any]]:
    return {
        "page_index": [chunk.page_index for chunk in prepared.chunks],
        "length": prepared.lengths,
        "is_table": [chunk.kind == "table" for chunk in prepared.chunks],
        "topic": [chunk.topic for chunk in prepared.chunks],
        "statement": [chunk.statement or "" for chunk in prepared.chunks],
        "item": [chunk.item or "" for chunk in prepared.chunks],
    }
