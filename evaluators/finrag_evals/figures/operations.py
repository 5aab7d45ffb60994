"""The kinds of arithmetic that words can name. Only a named one is ever tried."""

import re
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    CHANGE = auto()
    """From one period to another, as an amount or as a percentage."""
    DIFFERENCE = auto()
    AVERAGE = auto()
    SUM = auto()
    RATIO = auto()
    COMPOUND_GROWTH = auto()


COMPARING = frozenset((Kind.CHANGE, Kind.DIFFERENCE))

_CUES = {
    Kind.CHANGE: r"""chang\w+|increas\w+|decreas\w+|grow\w*|grew|ros[e]|ris(?:e|es|en|ing)|f[ae]ll(?:s|en|ing)?|declin\w+|drop\w*
        |up(?!\ to)|down|improv\w+|reduc\w+|yoy|year[\ -](?:over|on)[\ -]year|jump\w*|climb\w*|expand\w+|expansion|contract(?:ed|ion)
        |widen\w+|narrow\w+|shr[aiu]nk|movement|variance|swing|gained|slipped""",
    Kind.DIFFERENCE: r"differen\w+|compare|higher|lower|more|less|fewer|greater|larger|smaller|exceed\w*|gap|minus|subtract\w*|excluding|ahead",
    Kind.AVERAGE: r"(?<!weighted[\ -])averag\w+|mean",
    Kind.SUM: r"sum|total\w*|combined|together|altogether|aggregate|cumulative|add(?:ing|ed|s)?|plus|both",
    Kind.RATIO: r"""ratio|proportion|percent(?:age)?|%|share\ of|portion|fraction|margin|divid(?:e|ed|ing)|times|turnover
        |account(?:s|ed|ing)\ for|represent\w*|ma[dk]es?\ up|of\ (?:the\ |its\ )?(?:total|revenues?|(?:net\ )?sales)|rate|per""",
    Kind.COMPOUND_GROWTH: r"cagr|compound\w*",
}
_CUE = re.compile(
    "(?<![a-z])(?:" + "|".join(f"(?P<{kind.name}>{cues})" for kind, cues in _CUES.items()) + ")(?![a-z])", re.VERBOSE
)


@lru_cache(maxsize=2048)
def kinds_named(text: str) -> frozenset[Kind]:
    return frozenset(Kind[match.lastgroup] for match in _CUE.finditer(text.lower()) if match.lastgroup)
