"""The period and the basis that a passage has under discussion, for the sentences that name neither."""

from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.basis import Basis, stated_basis
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import closing_quarter
from finrag_core.mentions.dating import completed, is_base_period
from finrag_core.mentions.mention import MarkedText

_IN_PASSING = lexicon.pattern("before_a_period_in_passing")
_RELATIVE = lexicon.pattern("relative_period")


@dataclass(frozen=True, slots=True)
class Context:
    """`reported` is the period of results and `ahead` that of guidance. `basis` holds for what follows a heading."""

    reported: Period | None = None
    ahead: Period | None = None
    basis: Basis | None = None

    def period_for(self, basis: Basis, named: Period | None = None) -> Period | None:
        """The period that completes a figure's own. Guidance for a named quarter or year is for the next such."""
        if basis not in (Basis.GUIDANCE, Basis.PRIOR_GUIDANCE):
            return self.reported
        if self.ahead or not named or not self.reported or not (year := self.reported.fiscal_year):
            return self.ahead
        return Period(year + ((closing_quarter(named) or 4) <= (closing_quarter(self.reported) or 0)))

    def after(self, sentence: MarkedText) -> "Context":
        """The context once a sentence has been read: the first period that it is about replaces the last."""
        basis = stated_basis(sentence.words.partition(",")[0]) or stated_basis(sentence.words)
        leads_in = sentence.text.endswith(":") or not sentence.text.endswith(".")
        context = replace(self, basis=(basis or self.basis) if leads_in else None)
        if not (period := topic_period(sentence)):
            return context
        if basis in (Basis.GUIDANCE, Basis.PRIOR_GUIDANCE):
            return replace(context, ahead=completed(period, self.period_for(basis, period)))
        return replace(context, reported=completed(period, self.reported))


def topic_period(sentence: MarkedText) -> Period | None:
    """A sentence's first period, unless that is compared with, or is the day of an event."""
    text = sentence.text
    if not (found := next(iter(sentence.periods_between(0, len(text))), None)):
        return None
    relative = not found.period.fiscal_year and _RELATIVE.search(text, max(found.start - 16, 0), found.end + 24)
    return None if relative or _IN_PASSING.search(text, 0, found.start) or is_base_period(text, found) else found.period
