"""Text reduced to what survives any parser: its words and the digits of its figures."""

import re
from collections.abc import Sequence
from functools import lru_cache

from finrag_core import lexicon

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_YEAR = lexicon.pattern("historical_year")
_RUN = 4

Run = tuple[str, ...]


@lru_cache(maxsize=256)
def tokens(text: str) -> tuple[str, ...]:
    """Lower-case words, years, and figures as `#` and their digits, so that 391,035 equals 391.035 (billion)."""
    return tuple(_figure(token) if token[0].isdigit() else token for token in _TOKEN.findall(text.casefold()))


def _figure(token: str) -> str:
    return token if _YEAR.fullmatch(token) else "#" + token.replace(",", "").replace(".", "").strip("0")


def is_figure(token: str) -> bool:
    return token[0] == "#"


def is_rare_figure(token: str) -> bool:
    """Whether a figure has digits enough not to turn up by chance."""
    return is_figure(token) and len(token) > 4


def runs(sequence: Sequence[str], length: int = _RUN) -> list[Run]:
    """Every run of consecutive tokens, in order. A shorter text is a single run."""
    return list(zip(*(sequence[start:] for start in range(min(length, len(sequence)))), strict=False))


def shared_positions(quote: Sequence[str], text: Sequence[str]) -> set[int]:
    """The positions of a quote that lie in a run which the text has too."""
    length = min(_RUN, len(quote))
    known = set(runs(text, length))
    return {at + step for at, run in enumerate(runs(quote)) if run in known for step in range(length)}
