"""Times and lengths of time, as people type them in flags."""

import re
from datetime import UTC, datetime, timedelta

from finrag.errors import InputError

_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)")
_UNITS = ("seconds", "minutes", "hours", "days", "weeks")


def duration(text: str, flag: str) -> timedelta:
    """Such as `90s`, `10m` or `2 days`."""
    if (length := _duration(text)) is None:
        raise InputError(f"{flag} {text}: give a length of time, such as 30s, 10m, 24h, 7d or 2w.")
    return length


def moment(text: str | None, flag: str) -> datetime | None:
    """A length of time before now, or an ISO date or time, which is local unless it names its zone."""
    if not text:
        return None
    try:
        length = _duration(text)
        return datetime.fromisoformat(text.strip()).astimezone(UTC) if length is None else datetime.now(UTC) - length
    except (ValueError, OverflowError):
        raise InputError(f"{flag} {text}: give an age such as 24h or 7d, or a date such as 2026-01-31.") from None


def _duration(text: str) -> timedelta | None:
    if text.strip() == "0":
        return timedelta()
    match = _DURATION.fullmatch(text.strip().lower())
    unit = next((unit for unit in _UNITS if match and unit.startswith(match[2])), None)
    return timedelta(**{unit: float(match[1])}) if match and unit else None
