"""Which way a sentence says that a level has moved, as in "fell to $4 million from $5 million"."""

from collections.abc import Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.finance.directions import is_level, last_movement
from finrag_core.mentions.figure_clauses import ClauseLink
from finrag_core.mentions.figures import have_one_form
from finrag_core.mentions.phrases import Phrase
from finrag_core.text.words import terms_of

_FROM = lexicon.pattern("before_a_starting_level")
_TO = lexicon.pattern("before_a_level_reached")


@dataclass(frozen=True, slots=True)
class Trend:
    """The positions of a level and, if it is given, of the one that it is compared with. `direction` may be 0.

    `word` is the word that gives the direction.
    """

    new: int
    old: int | None
    direction: int
    word: str = ""


def trends_in(phrases: Sequence[Phrase]) -> list[Trend]:
    """The levels of one sentence that are said to have moved, or are compared with another."""
    trends: dict[int, Trend] = {}
    for at, phrase in enumerate(phrases):
        if phrase.mention.direction or (phrase.bounds and phrase.figure is not phrase.bounds[0]):
            continue
        if _is_compared(phrase) and (new := _level_beside(phrases, at)) is not None:
            direction, word = _between(phrases, new, at)
            if new not in trends or trends[new].old is None:
                trends[new] = Trend(new, at, direction, word)
            else:
                trends[-at] = Trend(new, at, *last_movement(phrase.before))
        elif at not in trends and _TO.search(phrase.before[-30:]) and (moved := _reaching(phrases, at))[0]:
            trends[at] = Trend(at, None, *moved)
    return list(trends.values())


def _is_compared(phrase: Phrase) -> bool:
    return phrase.dating.comparative or phrase.link is ClauseLink.COMPARES or bool(_FROM.search(phrase.before[-30:]))


def _level_beside(phrases: Sequence[Phrase], old: int) -> int | None:
    """The level that another is compared with: the next in "from 4 to 5", and otherwise the last of its kind."""
    unit = phrases[old].figure.quantity.unit
    later = old + (len(phrases[old].bounds) or 1)
    if _FROM.search(phrases[old].before[-30:]) and later < len(phrases):
        words = phrases[later].before
        if _TO.search(words[-30:]) and not last_movement(words)[0] and phrases[later].figure.quantity.unit is unit:
            return later
    for at in range(old - 1, -1, -1):
        one = phrases[at]
        if one.figure.quantity.unit is unit and not one.mention.direction and not _is_compared(one):
            restates = one.link is ClauseLink.RESTATES and at and phrases[at - 1].figure.quantity.unit is unit
            if restates and have_one_form(phrases[at - 1].figure, phrases[old].figure):
                continue
            return at - 1 if one.bounds and one.figure is not one.bounds[0] else at
    return None


def _between(phrases: Sequence[Phrase], new: int, old: int) -> tuple[int, str]:
    """The words nearest to the compared figure decide: its own, those of a change before it, or the new level's."""
    if (own := last_movement(phrases[old].before, phrases[new].mention.subject.text))[0]:
        return own
    if old and phrases[old - 1].mention.direction and (new < old or not phrases[old].named):
        return _change(phrases[old - 1])
    return _reaching(phrases, new) if new < old and is_level(phrases[new].before) else (0, "")


def _reaching(phrases: Sequence[Phrase], at: int) -> tuple[int, str]:
    if (own := last_movement(phrases[at].before.rpartition(",")[2], phrases[at].mention.subject.text))[0]:
        return own
    if at and phrases[at - 1].mention.direction and not phrases[at].named:
        return _change(phrases[at - 1])
    return 0, ""


def _change(phrase: Phrase) -> tuple[int, str]:
    """The way that a change moves the level after it. In "4% lower costs lifted profit to", that is not its own."""
    if len(terms_of(phrase.after)) > 1:
        return last_movement(phrase.words, phrase.mention.subject.text)
    return phrase.mention.direction, last_movement(phrase.words)[1]
