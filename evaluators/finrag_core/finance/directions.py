"""Up or down, as words say it. 1 is up, -1 is down, and 0 is neither."""

import re
from functools import lru_cache

from finrag_core import lexicon

_MOVEMENT = lexicon.pattern("movement")
_STANDING = lexicon.pattern("standing")
_TREND = lexicon.pattern("trend")
_MOVEMENT_AFTER = lexicon.pattern("movement_after_a_figure")
_BEFORE_A_CHANGE = lexicon.pattern("before_a_change")
_LONGEST_LEAD = 160
_JUDGEMENT = lexicon.pattern("change_for_better_or_worse")
_BETTER_IF_LOWER = lexicon.pattern("better_if_lower")
_OF_SOMETHING_ELSE = lexicon.pattern("movement_of_something_else")
_ADJECTIVE = lexicon.pattern("comparative_before_a_noun")
_BEFORE_AN_EFFECT = lexicon.pattern("before_an_effect")
_AFTER_AN_EFFECT = lexicon.pattern("after_an_effect")
_BEFORE_A_LEVEL = lexicon.pattern("before_a_level")


def directions(text: str) -> list[int]:
    """The direction of each word that means up or better, or down or worse."""
    return [1 if match["up"] else -1 for match in _TREND.finditer(text)]


def first_direction(text: str) -> tuple[int, int] | None:
    """The first such word's direction and offset."""
    match = _TREND.search(text)
    return (1 if match["up"] else -1, match.start()) if match else None


def without_directions(text: str) -> str:
    return _TREND.sub("", text)


@lru_cache(maxsize=1024)
def is_level(before: str) -> bool:
    """Whether the figure after these words is where a change starts or ends: "rose to $5 million"."""
    return bool(_BEFORE_A_LEVEL.search(before[-30:]))


def direction_of_figure(before: str, after: str, about: str = "") -> int:
    """The direction of the change that a figure is the size of: "fell by 4%" and "a 4% fall", but not "fell to 4%".

    It is 0 for a level, and where the words say both ways, as "rose or fell by" does. `about` holds earlier
    words that say what moved, where these do not.
    """
    follows, level = _MOVEMENT_AFTER.match(after), is_level(before)
    if follows and (not level or before.endswith((" a ", " an "))):
        return way_of(follows, f"{about}, {before}", is_up=bool(follows["above"]))
    if level:
        return 0
    if lead := _BEFORE_A_CHANGE.search(before, max(len(before) - _LONGEST_LEAD, 0)):
        return sum({way_of(match, f"{about}, {before}") for match in _MOVEMENT.finditer(before, lead.start())})
    effect = _BEFORE_AN_EFFECT.search(before[-30:]) or _AFTER_AN_EFFECT.match(after)
    return 0 if not effect else 1 if effect["up"] else -1


def is_a_judgement(text: str) -> bool:
    """Whether some words call a change better or worse, so that its direction depends on what changed."""
    return bool(_JUDGEMENT.search(text))


def is_better_if_lower(text: str) -> bool:
    return bool(_BETTER_IF_LOWER.search(text))


def without_judgements(text: str, about: str) -> str:
    """Write "improved" as "fell" and "worsened" as "rose", if what is spoken of is better the lower it is."""
    if not _BETTER_IF_LOWER.search(about):
        return text
    return _JUDGEMENT.sub(lambda word: "fell" if word[0].lower().startswith(("improv", "better")) else "rose", text)


def direction_of_text(text: str) -> int:
    """The one way in which some words say that something moved; 0 if they say none, or both."""
    return sum({way_of(match, text) for match in _MOVEMENT.finditer(text)})


def last_movement(text: str, about: str = "") -> tuple[int, str]:
    """The direction of the last word that says how one level stands to another, and that word.

    In "lower costs took profit to", nothing says which way profit went.
    """
    found = [*_MOVEMENT.finditer(text), *_STANDING.finditer(text)]
    last = max(found, key=re.Match.start, default=None)
    if not last or _OF_SOMETHING_ELSE.search(text, last.end()) or _ADJECTIVE.match(text, last.start()):
        return 0, ""
    return way_of(last, f"{about}, {text}"), last[0].lower()


def way_of(movement: re.Match[str], words: str, is_up: bool = False) -> int:
    """The direction of a match with the group `up`, among the words that lead to it. A cost that improves goes down."""
    reverses = _JUDGEMENT.search(movement[0]) and _BETTER_IF_LOWER.search(words[-_LONGEST_LEAD:])
    return 1 if bool(is_up or movement["up"]) != bool(reverses) else -1
