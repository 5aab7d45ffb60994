"""Editing a text around the places where something was found."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol


class Place(Protocol):
    """A stretch of a text, such as the name of a company, a period or a line item."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Stretch:
    """A place that is nothing but its offsets."""

    start: int
    end: int


def cut_out(text: str, places: Iterable[Place], filler: str = " ") -> str:
    """The text with `filler` instead of each of these places."""
    return _filled(text, places, lambda _: filler)


def blank(text: str, places: Iterable[Place], mark: str = " ") -> str:
    """The text with these places overwritten by a mark, so that all offsets stay as they are."""
    return _filled(text, places, lambda length: mark * length)


def _filled(text: str, places: Iterable[Place], filler: Callable[[int], str]) -> str:
    parts: list[str] = []
    position = 0
    for place in sorted(places, key=lambda place: place.start):
        if place.end > position:
            parts += text[position : place.start], filler(place.end - max(place.start, position))
            position = place.end
    return "".join(parts) + text[position:]
