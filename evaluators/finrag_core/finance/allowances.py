"""How much of an allowance a figure is: all that was asked for or allowed, the part used, or the part left."""

from enum import StrEnum
from functools import lru_cache

from finrag_core import lexicon

_CUE = lexicon.pattern("stage_cue")
_ALLOWANCE = lexicon.pattern("allowance_after_its_size")
_NEAREST_WORDS = 4


class AllowancePart(StrEnum):
    """A facility's size, what is drawn on it and what is undrawn are all results, and are easily confused."""

    REQUESTED = "requested"
    ALLOWED = "allowed"
    USED = "used"
    LEFT = "left"


@lru_cache(maxsize=4096)
def stage_of(before: str, after: str = "") -> AllowancePart | None:
    """What the words around a figure, or a label, make of it. The nearest cue counts.

    "Drew $5 million on the facility" is used, "a $5 million facility" allowed.
    """
    if _ALLOWANCE.match(after):
        return AllowancePart.ALLOWED
    following = (cue.lastgroup for cue in _CUE.finditer(" ".join(after.split()[:_NEAREST_WORDS])))
    cues = [*following, *reversed([cue.lastgroup for cue in _CUE.finditer(before)])]
    return next((AllowancePart(cue) for cue in cues if cue), None)
