"""Cutting text up: into sentences, and around the places where something was found."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

_ABBREVIATIONS = ("[A-Z]", "Adj", "approx", "Co", "Corp", "Dr", "Inc", "Ltd", "Mr", "Mrs", "Ms", "No", "St", "vs")
_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
_SENTENCE_END = re.compile(
    rf"""\n+
    | (?: (?<=[.!?]) {_NO_ABBREVIATION} | (?<=[.!?]["”]) ) \s+ (?=[A-Z“"•])""",
    re.VERBOSE,
)
_TYPED_SENTENCE_END = re.compile(rf"(?<=[?!])\s+ | {_SENTENCE_END.pattern}", re.VERBOSE)


class Place(Protocol):
    """A stretch of a text, such as the mention of an issuer, a period or a line item."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@lru_cache(maxsize=512)
def passage_sentences(text: str) -> tuple[str, ...]:
    """The running text, without bullets or table rows."""
    pieces = (piece.strip(" •·▪") for piece in _SENTENCE_END.split(text))
    return tuple(piece for piece in pieces if piece and not piece.startswith("|"))


def question_sentences(text: str) -> list[str]:
    """People who type a question may start the next sentence in lower case."""
    return [sentence for piece in _TYPED_SENTENCE_END.split(text) if (sentence := piece.strip())]


def cut_out(text: str, places: Iterable[Place], filler: str = " ") -> str:
    """The text with `filler` instead of each of these places, which must not overlap."""
    for place in sorted(places, key=lambda place: place.start, reverse=True):
        text = text[: place.start] + filler + text[place.end :]
    return text


def blank(text: str, places: Iterable[Place]) -> str:
    """The text with spaces in these places, so that all other places stay as they are."""
    for place in places:
        text = text[: place.start] + " " * (place.end - place.start) + text[place.end :]
    return text
