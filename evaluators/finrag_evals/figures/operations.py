"""The kinds of arithmetic that words can name. Only a named one is ever tried."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from finrag_core import lexicon


class Kind(IntEnum):
    CHANGE = auto()
    """From one period to another, as an amount or as a percentage."""
    DIFFERENCE = auto()
    AVERAGE = auto()
    SUM = auto()
    RATIO = auto()
    COMPOUND_GROWTH = auto()


COMPARING = frozenset((Kind.CHANGE, Kind.DIFFERENCE))
GIVING_SHARES = frozenset((Kind.RATIO, Kind.COMPOUND_GROWTH))
NEVER_A_LEVEL = frozenset((Kind.CHANGE, Kind.AVERAGE, Kind.COMPOUND_GROWTH))

_CUES = {
    Kind.CHANGE: rf"""{lexicon.fragment("rise")} | {lexicon.fragment("fall")} | chang\w+ | movement | variance | swing
        | yoy | year[\ -](?:over|on)[\ -]year""",
    Kind.DIFFERENCE: r"""differen\w+ | compare | higher | lower | more | less | fewer | greater | larger | smaller
        | exceed\w* | gap | minus | subtract\w* | excluding | ahead""",
    Kind.AVERAGE: r"(?<!weighted[\ -])averag\w+ | mean",
    Kind.SUM: r"sum | total\w* | combined | (?:al)?together | aggregate | cumulative | add(?:ing|ed|s)? | plus | both",
    Kind.RATIO: r"""ratio | (?:pro)?portion | percent(?:age)? | % | share\ of | fraction | margin | divid(?:e|ed|ing)
        | times | turnover | account(?:s|ed|ing)\ for | represent\w* | ma[dk]es?\ up | rate | per
        | of\ (?:the\ |its\ )?(?:total|revenues?|(?:net\ )?sales)""",
    Kind.COMPOUND_GROWTH: r"cagr | compound\w* | annually | annuali[sz]ed | (?:a|per)\ year(?!\ (?:ago|earlier))",
}
_ANY_CUE = "|".join(f"(?P<{kind.name}>{cues})" for kind, cues in reversed(_CUES.items()))
_CUE = re.compile(rf"(?<![a-z])(?=[a-z%])(?:{_ANY_CUE})(?![a-z])", re.VERBOSE)


@lru_cache(maxsize=2048)
def kinds_named(text: str) -> frozenset[Kind]:
    return frozenset(Kind[match.lastgroup] for match in _CUE.finditer(text.lower()) if match.lastgroup)
