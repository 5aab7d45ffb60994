"""The kinds of arithmetic that words can name."""

from enum import IntEnum, auto
from functools import lru_cache

from finrag_core import lexicon


class Arithmetic(IntEnum):
    CHANGE = auto()
    """From one period to another, as an amount or as a percentage."""
    DIFFERENCE = auto()
    AVERAGE = auto()
    SUM = auto()
    RATIO = auto()
    COMPOUND_GROWTH = auto()


COMPARING = frozenset((Arithmetic.CHANGE, Arithmetic.DIFFERENCE))
GIVING_SHARES = frozenset((Arithmetic.RATIO, Arithmetic.COMPOUND_GROWTH))
NEVER_A_LEVEL = frozenset((Arithmetic.CHANGE, Arithmetic.AVERAGE, Arithmetic.COMPOUND_GROWTH))

_CUE = lexicon.pattern("arithmetic_cue")


@lru_cache(maxsize=2048)
def arithmetic_named(text: str) -> frozenset[Arithmetic]:
    return frozenset(Arithmetic[match.lastgroup.upper()] for match in _CUE.finditer(text) if match.lastgroup)


def arithmetic_words(text: str) -> list[str]:
    """The words of a text that name any arithmetic, in lower case."""
    return [match[0].lower() for match in _CUE.finditer(text)]
