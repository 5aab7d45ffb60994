"""The one tree into which every format of records is parsed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

MOST_FAILURES = 50
"""How many false starts a parser tries in one passage. Each may cost a scan of all that follows."""


@dataclass(frozen=True, slots=True)
class Scalar:
    """A value as text, and its place in the passage. `origins` gives each character's offset if escapes shift them."""

    text: str
    start: int
    end: int
    origins: Sequence[int] | None = None

    @property
    def offsets(self) -> Sequence[int]:
        return range(self.start, self.start + len(self.text)) if self.origins is None else self.origins

    def shifted(self, offset: int) -> "Scalar":
        """The same value, for a passage in which its source starts at `offset`."""
        origins = None if self.origins is None else [origin + offset for origin in self.origins]
        return Scalar(self.text, self.start + offset, self.end + offset, origins)


@dataclass(frozen=True, slots=True)
class RecordNode:
    """Named fields in order. A name may be empty, or used twice."""

    fields: Sequence[tuple[str, "Node"]]


Node: TypeAlias = Scalar | RecordNode | list["Node"]


@dataclass(frozen=True, slots=True)
class Document:
    """A tree, and the part of the passage that it was parsed from."""

    root: Node
    start: int
    end: int


def escaped(value: str, source: str, start: int, end: int, escape: re.Pattern[str]) -> Scalar:
    """A scalar whose source, between two offsets, may spell one character as an `escape` of several."""
    if len(value) == end - start:
        return Scalar(value, start, end)
    origins: list[int] = []
    position = start
    for found in escape.finditer(source, start, end):
        origins += range(position, found.start() + 1)
        position = found.end()
    origins += range(position, end)
    return Scalar(value, start, end, [*origins[: len(value)], *[end - 1] * (len(value) - len(origins))])


def character_offsets(source: str) -> Sequence[int]:
    """For parsers that count UTF-8 bytes: the character at each byte, and then the end."""
    if source.isascii():
        return range(len(source) + 1)
    return [*(at for at, letter in enumerate(source) for _ in letter.encode(errors="replace")), len(source)]
