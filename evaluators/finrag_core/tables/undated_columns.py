"""Periods of the columns whose headings print none, from the columns beside them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from finrag_core import lexicon
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.period_clues import Clues
from finrag_core.finance.periods import Period, parse_period, read_clues, without_periods
from finrag_core.tables.period_kinds import is_current_term, is_measure_of_balance
from finrag_core.tables.roll_forwards import period_between
from finrag_core.tables.row_outline import is_total

_CHANGE = lexicon.pattern("names_a_change")
_CHANGE_FILLER = lexicon.pattern("change_heading_filler")
_AIM = lexicon.pattern("target_heading")


@lru_cache(maxsize=4096)
def is_change(heading: str) -> bool:
    """Whether a column compares periods, as "% Change" and "2024 vs. 2023" do."""
    words = (
        heading if heading.startswith("+/-") else without_periods(heading)
    )  # "Dec" may be a month as well as a decrease.
    return bool(_CHANGE.search(words)) and not _CHANGE_FILLER.sub("", words)


def all_dated(headings: Sequence[str], period: Period | None) -> list[str]:
    """Add a period to each heading that does not contradict it."""
    if not period:
        return list(headings)
    dated = [f"{heading}, {period.heading()}" if heading else period.heading() for heading in headings]
    return [new if parse_period(new) == period else old for old, new in zip(headings, dated, strict=True)]


def date_other_columns(headings: Sequence[str], stated: Period | None, setting: Setting) -> list[str]:
    """Date what can be dated in a table that has some dated columns. `stated` is the day that stands above them all."""
    dated = _date_movements(list(headings), setting)
    periods = {period for heading in dated if not _AIM.search(heading) and (period := parse_period(heading))}
    only = next(iter(periods)) if len(periods) == 1 else None
    today = setting.closing
    balances = sorted((period for period in periods if period.end and not period.months), key=attrgetter("end"))
    current = next((period for period in periods if period.end == today.end) if today else reversed(balances), None)
    measured = any(map(is_measure_of_balance, dated))
    for at, heading in enumerate(dated):
        if read_clues(heading) != Clues() or is_change(heading):
            continue
        part = is_measure_of_balance(heading) or (measured and is_total(heading))
        if is_current_term(heading):
            dated[at] = all_dated([heading], current)[0]
        elif only and (part or (heading and stated and stated.end == only.end)):
            dated[at] = all_dated([heading], only)[0]
    return dated


def _date_movements(headings: list[str], setting: Setting) -> list[str]:
    """Date the middle of a roll-forward that runs across the page: "June 30, 2023", "Acquisitions", "June 30, 2024"."""
    periods = [parse_period(heading) for heading in headings]
    balances = [(at, period.end) for at, period in enumerate(periods) if period and period.end and not period.months]
    for (first, opening), (last, closing) in pairwise(balances):
        if between := period_between(opening, closing, setting):
            for at in range(first + 1, last):
                if not periods[at] and not is_change(headings[at]):
                    headings[at] = all_dated([headings[at]], between)[0]
    return headings
