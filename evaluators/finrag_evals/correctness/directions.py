"""Up or down, better or worse, as a sentence words it."""

import re

_UP = r"""increas\w+|rose|ris(?:e|es|en|ing)|grew|grow(?:n|s|ing)?|up(?:ward)?|higher|gain(?:ed)?|improv\w+|expan[ds]\w*
    |rais\w+|accelerat\w+|positive|strengthen\w*|climb\w+|jump\w+|surg\w+"""
_DOWN = r"""decreas\w+|f[ae]ll(?:en|ing|s)?|declin\w+|drop\w*|down(?:ward)?|lower(?:ed)?|loss|lost|deteriorat\w+
    |shr[aiu]nk\w*|reduc\w+|decelerat\w+|negative|weaken\w*|worsen\w*|contract(?:ed|ion|ing)
    |slow\w*|deficit|compress\w+"""
_DIRECTION = re.compile(rf"\b(?:(?P<up>{_UP})|{_DOWN})\b", re.IGNORECASE | re.VERBOSE)
_LEVEL = re.compile(r"(?i)\b(?:to|from|at|was|were|is)\s(?:\w+ly\s|about\s)?$")
_MOVE_BEFORE = re.compile(
    rf"\b(?:by|(?!positive|negative|loss|deficit)(?:{_UP}|{_DOWN})(?:\ (?:of|was|is))?)\ (?:\w+ly\ |about\ |~)?$",
    re.IGNORECASE | re.VERBOSE,
)
_NEAR = 40


def directions(text: str) -> list[int]:
    """1 for each word that means up or better, and -1 for each that means down or worse."""
    return [1 if match["up"] else -1 for match in _DIRECTION.finditer(text)]


def without_directions(text: str) -> str:
    return _DIRECTION.sub("", text)


def first_direction(text: str) -> tuple[int, int] | None:
    """The first such word's direction and offset."""
    match = _DIRECTION.search(text)
    return (1 if match["up"] else -1, match.start()) if match else None


def is_change(sentence: str, start: int, end: int) -> bool:
    """Whether a figure is the size of a move, as in "fell 4%", "a 4% fall" and "raised its limit by $4"."""
    before = sentence[max(start - _NEAR, 0) : start]
    return bool(_MOVE_BEFORE.search(before) or _DIRECTION.match(sentence, end + 1))


def direction_near(sentence: str, start: int, end: int) -> int:
    """The direction that words give to one figure: "fell by 4%" and "a 4% fall", but not "fell to 4%"."""
    before = re.split(r"[\d,;]\s", sentence[max(start - _NEAR, 0) : start])[-1]
    if (found := directions(before)) and not _LEVEL.search(before):
        return found[-1]
    after = _DIRECTION.match(sentence, end + 1)
    return directions(after[0])[0] if after else 0
