"""Questions about whether something happened, such as an acquisition. events.toml lists the kinds."""

import re
from dataclasses import dataclass
from functools import cache

from finrag.files.bundled import package_toml


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    asked: re.Pattern[str]
    search: str
    told: re.Pattern[str]
    dated: bool = False
    named: re.Pattern[str] | None = None


def event_in(clause: str) -> Event | None:
    clause = re.split(r"(?i)\b(?:if|excluding|without)\b", clause)[0]
    return next((event for event in _events() if event.asked.search(clause)), None)


@cache
def _events() -> list[Event]:
    kinds = package_toml(__package__, "events.toml")
    return [_event(name, **kind) for name, kind in kinds.items()]


def _event(name: str, asked: str, search: str, told: str, dated: bool = False, named: str = "") -> Event:
    return Event(name, _pattern(asked), search, _pattern(told), dated, _pattern(named) if named else None)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)
