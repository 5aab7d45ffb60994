"""What the name of a record's field says: the item, unit and period in `q3RevenueUsdM`, or the field's role."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.period_clues import Clues
from finrag_core.finance.periods import read_clues, without_periods
from finrag_core.finance.quantities import SCALES, Unit
from finrag_core.finance.units import Units, read_units
from finrag_core.text.words import terms_of

_CONCEPTS = lexicon.meanings("xbrl_concept")
_NAMESPACE = re.compile(r"^(?:[a-z][\w-]*:(?=[A-Za-z])|(?:us-gaap|ifrs-full)_|@)")
_JOINT = re.compile(
    r"_+|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Z][a-z])|(?<=[a-z\d])\.(?=[a-z]{2})"
    r"|(?<=[a-z]{3})\.(?=\d{4})|(?<=\d{4})\.(?=[A-Z])"
)
_PART_OF_YEAR = re.compile(r"(?i)\b(q|h|fy) (?=\d)")
_SHORT_YEAR = re.compile(r"(?i)\b(q[1-4]|h[12]) (?=[123]\d\b)")
_UNIT = lexicon.pattern("unit_in_a_key")
_EARLIER = lexicon.pattern("earlier_in_a_key")
_DURATION = lexicon.pattern("duration_word")
_INSTRUMENT = lexicon.pattern("instrument_in_a_key")
_COUNT = lexicon.pattern("count_in_a_key")
_ABBREVIATIONS = lexicon.meanings("abbreviation")
_ANY_FIELD = terms_of(" ".join(lexicon.words("any_field")))


class Role(Enum):
    """What a field is for. Each is told by the lexicon's entry `<role>_field`."""

    IGNORED = auto()
    START = auto()
    PERIOD = auto()
    UNIT = auto()
    TICKER = auto()
    COMPANY = auto()
    ITEM = auto()
    NAME = auto()
    VALUE = auto()
    """It holds a figure, and leaves it to other fields to say which."""
    CONTAINER = auto()


_ROLES = {role: lexicon.pattern(f"{role.name.lower()}_field") for role in Role}


@dataclass(frozen=True, slots=True)
class Key:
    """A field's name, read. `words` are what is left for the item, and `years_back` is 1 for `prior_year_sales`."""

    words: str
    role: Role | None
    units: Units
    unit: Unit
    clues: Clues | None
    years_back: int
    is_blank: bool = False


@lru_cache(maxsize=8192)
def read_key(name: str) -> Key:
    name = _NAMESPACE.sub("", name.strip())[:200]
    words = _CONCEPTS.get(name) or (name.replace("_", " ") if is_just_a_period(name) else spaced(name))
    role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(words)), None)
    if role and role is not Role.CONTAINER:
        return Key("" if role is Role.VALUE else words, role, Units(), Unit.AMOUNT, None, 0)
    clues = _duration(words) if role else _dating(words)
    words, units, unit = _without_units(without_periods(words) if clues and not role else words)
    words, earlier = _EARLIER.subn(" ", words)
    words = " ".join(words.split())
    role = role or next((role for role in (Role.ITEM, Role.VALUE) if _ROLES[role].fullmatch(words or "value")), None)
    return Key("" if role else words, role, units, unit, clues, min(earlier, 1), not name)


def spaced(name: str) -> str:
    """The words of an identifier: "net Income" for `netIncome` and `net_Income`. Other text stays as it is."""
    name = _NAMESPACE.sub("", name)
    if known := _CONCEPTS.get(name):
        return str(known)
    if " " in name and "_" not in name:
        return name
    words = _SHORT_YEAR.sub(r"\1 FY", _PART_OF_YEAR.sub(r"\1", _JOINT.sub(" ", name))).split()
    return " ".join(word.lower() if word.istitle() and at else word for at, word in enumerate(words))


def unabbreviated(words: str) -> str:
    return " ".join(_ABBREVIATIONS.get(word.lower(), word) for word in words.split())


@lru_cache(maxsize=4096)
def terms_in_key(words: str) -> frozenset[str]:
    """The terms by which a note could name a field. Words such as "amounts" name none in particular."""
    return terms_of(unabbreviated(spaced(words.replace(". ", " ")))) - _ANY_FIELD


@lru_cache(maxsize=4096)
def counts_things(words: str) -> bool:
    """Whether a name is that of a count or a physical quantity, and so of no money."""
    return bool(_COUNT.search(unabbreviated(words)))


@lru_cache(maxsize=8192)
def is_just_a_period(text: str) -> bool:
    """Whether a text is a period and no more, such as "2024.0", "Q3 FY25" or "2024-12-31 00:00:00"."""
    clues = period_clues(text)
    return bool(clues and (clues.year or clues.end or clues.quarter))


@lru_cache(maxsize=8192)
def period_clues(text: str) -> Clues | None:
    """What a value says of a period, if that is all it says."""
    text = _TIME.sub("", text.replace("_", " ")) if len(text) < 60 else "-"
    if duration := _duration(text):
        return duration
    clues = read_clues(text)
    return clues if clues and clues != Clues() and not without_periods(text) else None


_TIME = re.compile(r"\.0$|[ T]\d\d:\d\d.*")


def names_a_period(name: str) -> bool:
    return read_key(name).role is Role.PERIOD


def _dating(words: str) -> Clues | None:
    """The period in a name such as "q3 revenue". The dates in "52 week high" and "2030 notes" are part of the name."""
    clues = None if _INSTRUMENT.search(words) else read_clues(words)
    return clues if clues and (clues.year or clues.end or clues.quarter) else None


def _duration(text: str) -> Clues | None:
    found = _DURATION.match(text)
    if not found:
        return None
    return Clues(months=int(found["months"]) if found["months"] else 3 if found["quarter"] else 12)


def _without_units(words: str) -> tuple[str, Units, Unit]:
    """Take "usd m", "(€ million)" or "pct" off a name."""
    units, unit = read_units(words) if "(" in words else Units(), Unit.AMOUNT
    for found in _UNIT.finditer(words):
        if found.lastgroup in ("percent", "basis_points", "points", "times"):
            unit = Unit[found.lastgroup.upper()]
        elif scale := found["scale"] or found["letter"] or found["aside"]:
            units = units.over(Units(SCALES.get(scale.lower().rstrip("s"), 3)))
        if currency := found["currency"]:
            units = units.over(
                Units(
                    SCALES.get((found["prefix"] or found["suffix"] or "").lower().replace("t", "k")),
                    read_units(currency.upper()).currency,
                )
            )
    return _LEFTOVERS.sub("", _UNIT.sub(" ", words)), units, unit


_LEFTOVERS = re.compile(r"(?i)\(\W*(?:in|of)?\W*\)|\b(?:in|of)\s*$")
