"""Where each word stands in a filing.

Postgres's own text ranking has no IDF, and is slow on common words. So each filing has one row a word, which
lists every place of the word; counts for BM25, and phrases, follow from a few such rows.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from finrag.index.chunks import Chunk
from finrag.index.label_terms import marked_terms
from finrag.index.terms import terms

Places = NDArray[np.int64]
"""Sorted places, each a chunk's position and a word's offset in one number, so that neighbours differ by 1."""

OFFSET_BITS = 16
_STORED = np.dtype("<i8")


def index_words(chunks: Sequence[Chunk]) -> tuple[dict[str, bytes], list[int]]:
    """Each term's places, and each chunk's length in terms. A chunk is also found by the headings above it."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    lengths = []
    for position, chunk in enumerate(chunks):
        above = [title for title in dict.fromkeys((chunk.section, chunk.heading)) if title not in chunk.text]
        words = terms("\n".join([*above, chunk.text]))
        every = [*marked_terms(chunk), *words][: (1 << OFFSET_BITS) - 1]
        for place, word in enumerate(every, position << OFFSET_BITS):
            places[word].append(place)
        lengths.append(len(words))
    return {word: np.array(found, _STORED).tobytes() for word, found in places.items()}, lengths


def read_places(stored: bytes, first_position: int) -> Places:
    """Stored places, renumbered for a search in which the filing's chunks start at `first_position`."""
    return np.frombuffer(stored, _STORED) + (first_position << OFFSET_BITS)


def count_phrase(words: Sequence[Places], chunks: int) -> NDArray[np.int64]:
    """How often the words stand next to each other, in order, in each chunk."""
    places = words[0]
    for following in words[1:]:
        places = np.intersect1d(places + 1, following, assume_unique=True)
    return np.bincount(places >> OFFSET_BITS, minlength=chunks)
