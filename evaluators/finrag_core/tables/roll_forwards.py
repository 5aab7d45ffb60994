"""The periods of a roll-forward's movements, which print no date of their own."""

from collections.abc import Sequence
from datetime import date

from finrag_core import lexicon
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.periods import DAYS_A_MONTH, Period
from finrag_core.tables.row_outline import OutlineRow

_MOVEMENT = lexicon.pattern("roll_forward_movement")


def period_between(opening: date, closing: date, setting: Setting) -> Period | None:
    months = round((closing - opening).days / DAYS_A_MONTH)
    return setting.resolve(Period(months=months, end=closing)) if 0 < months <= 12 else None


def period_before(balance: date, lines: Sequence[OutlineRow], setting: Setting) -> Period | None:
    """Movements above the first dated balance lead up to it, as where a page break has cut off their opening."""
    if not _has_movements(lines) or not setting.reported:
        return None
    place = setting.calendar.locate(balance) if setting.calendar else None
    if setting.reported.months == 12 and place and place[1] == 4:
        return setting.resolve(Period(months=12, end=balance))
    return Period(end=balance)


def period_after(balance: date, lines: Sequence[OutlineRow], balances: int, setting: Setting) -> Period | None:
    """Rows under the last balance break it down ("Exercisable", "Current"), or are the next year's movements."""
    if not _has_movements(lines):
        return setting.resolve(Period(end=balance)) if balances > 1 else None
    place = setting.calendar.locate(balance) if setting.calendar else None
    reported = setting.reported
    if not place or place[1] < 4 or not reported or reported.months != 12 or place[0] >= (reported.year or 0):
        return None
    return setting.resolve(Period(year=place[0] + 1, months=12))


def _has_movements(lines: Sequence[OutlineRow]) -> bool:
    return any(_MOVEMENT.search(line.label) for line in lines)
