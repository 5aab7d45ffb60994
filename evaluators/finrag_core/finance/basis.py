"""Whether a figure is what happened, what is expected, or what is allowed."""

from enum import StrEnum
from functools import lru_cache

from finrag_core import lexicon

_CUE = lexicon.pattern("basis_cue")
_ADJUSTED = lexicon.pattern("adjusted")


class Basis(StrEnum):
    """Guidance and limits are so whether or not they are for an adjusted figure."""

    ACTUAL = "actual"
    ADJUSTED = "adjusted"
    GUIDANCE = "guidance"
    PRIOR_GUIDANCE = "prior guidance"
    LIMIT = "limit"

    @property
    def is_reported(self) -> bool:
        return self in (Basis.ACTUAL, Basis.ADJUSTED)


def stated_basis(text: str) -> Basis | None:
    """What the words make of a figure that follows them; None if they do not say. Adjustment is left aside.

    The last cue counts, but "was" does not undo the noun that it follows: "our guidance was $5 million".
    """
    basis: Basis | None = None
    for cue in _CUE.finditer(text):
        found = Basis[(cue.lastgroup or "").upper().removeprefix("WEAK_")]
        weak = (cue.lastgroup or "").startswith("weak_")
        is_the_same_again = found is Basis.GUIDANCE and basis is Basis.PRIOR_GUIDANCE and text[cue.end() - 1] != "w"
        if not is_the_same_again and not (weak and basis and "," not in text[: cue.start()][-40:]):
            basis = found
    return basis


@lru_cache(maxsize=4096)
def basis_of(name: str, stated: Basis | None = None) -> Basis:
    """The basis of a figure with this name, given any that the text around it has stated."""
    basis = stated or stated_basis(name) or Basis.ACTUAL
    return Basis.ADJUSTED if basis is Basis.ACTUAL and _ADJUSTED.search(name) else basis
