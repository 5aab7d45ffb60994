"""Whether a figure is what happened, what is expected, or what is allowed."""

from enum import StrEnum
from functools import lru_cache

from finrag_core import lexicon

_CUE = lexicon.pattern("basis_cue")
_ADJUSTED = lexicon.pattern("adjusted")
_UNADJUSTED = lexicon.pattern("unadjusted")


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

    @property
    def looks_ahead(self) -> bool:
        return self in (Basis.GUIDANCE, Basis.PRIOR_GUIDANCE)


@lru_cache(maxsize=4096)
def stated_basis(text: str) -> Basis | None:
    """What the words make of a figure that follows them; None if they do not say. Adjustment is left aside.

    The last cue counts, but "was" does not undo the noun that it follows: "our guidance was $5 million".
    """
    basis: Basis | None = None
    position = 0
    for cue in _CUE.finditer(text):
        # In "our prior revenue forecast" and "our guidance was", the later word only goes on with the earlier.
        goes_on = cue["past"] or (cue["guidance"] and basis is Basis.PRIOR_GUIDANCE)
        if not (basis and goes_on and "," not in text[position : cue.start()]):
            basis = Basis.ACTUAL if cue["past"] else Basis[str(cue.lastgroup).upper()]
        position = cue.end()
    return basis


@lru_cache(maxsize=4096)
def basis_of(name: str, stated: Basis | None = None) -> Basis:
    """The basis of a figure with this name, given any that the text around it has stated."""
    basis = stated or stated_basis(name) or Basis.ACTUAL
    return Basis.ADJUSTED if basis is Basis.ACTUAL and _ADJUSTED.search(name) else basis


def is_unadjusted(*texts: str) -> bool:
    """Whether the first of some texts that says either way calls a figure unadjusted, as "on a GAAP basis" does."""
    for text in texts:
        if (adjusted := _ADJUSTED.search(text)) or _UNADJUSTED.search(text):
            return not adjusted
    return False
