"""The period, basis and subject that a passage has under discussion, for the sentences that do not name them."""

from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.finance.basis import Basis
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import closing_quarter
from finrag_core.mentions.subjects import NOTHING, Subject

_COMING = lexicon.pattern("coming_period")


@dataclass(frozen=True, slots=True)
class Context:
    """`reported` is the period of results and `ahead` that of guidance. `basis` holds for what follows a heading."""

    reported: Period | None = None
    ahead: Period | None = None
    basis: Basis | None = None
    listed: tuple[Period, ...] = ()
    """The periods of the last sentence's figures, in order."""
    guiding: bool = False
    """Whether the last sentence gave guidance, which one without a verb of its own goes on with."""
    subject: Subject = NOTHING
    """What the last sentence's first figure was, which "that" or "it" may stand for."""

    def period_for(self, basis: Basis, words: str, named: Period | None) -> Period | None:
        """The period that completes a figure's own, given its sentence's words and the first period named there.

        Guidance for "the third quarter" or "the full year" is for the next such period.
        """
        if not basis.looks_ahead:
            # Until the fourth quarter, guidance is for the year that is being reported on.
            is_under_way = self.ahead and named and named.quarter in (1, 2, 3)
            return self.reported or (Period(self.ahead.fiscal_year) if self.ahead and is_under_way else None)
        if not self.reported or not (year := self.reported.fiscal_year):
            return self.ahead
        now = closing_quarter(self.reported) or 0
        if coming := _COMING.search(words):
            quarter = Period(year + (now == 4), now % 4 + 1, 3) if now else None
            return quarter if coming["quarter"] else Period(year + bool(coming["next"] or now == 4), months=12)
        return self.ahead or (Period(year + ((closing_quarter(named) or 4) <= now)) if named else None)
