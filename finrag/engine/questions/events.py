"""Questions about whether something happened, such as an acquisition. events.toml lists the kinds."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    asked: re.Pattern[str]
    search: str
    told: re.Pattern[str]


def event_in(clause: str) -> Event | None:
    clause = re.split(r"(?i)\b(?:if|excluding|without)\b", clause)[0]
    return next((event for event in _events() if event.asked.search(clause)), None)


@cache
def _events() -> list[Event]:
    kinds = tomllib.loads(files(__package__).joinpath("events.toml").read_text("utf-8"))
    return [
        Event(name, _pattern(kind["asked"]), kind["search"], _pattern(kind["told"])) for name, kind in kinds.items()
    ]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)
