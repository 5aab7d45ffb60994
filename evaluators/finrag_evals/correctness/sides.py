"""Grades an answer whose point is the side that it takes, and the facts that it takes it on."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag_core.finance.directions import directions, without_directions
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.words import key_words
from finrag_evals.correctness.conclusion import on_topic
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.numbers import Stated, comparable, roughly, stated_in
from finrag_evals.correctness.stances import (
    asks_trend,
    denies,
    direction_of,
    dismisses,
    says_yes,
    takes_direction,
    takes_yes_or_no,
)
from finrag_evals.correctness.wording import grade_wording
from finrag_evals.prose import asked, echo
from finrag_evals.refusals import YES_OR_NO

ASKS_HOW = re.compile(r"(?i)\bhow (?:did|has|have|does)\b|\btrend\b")
_HAS_NOT = re.compile(r"(?i)^[^,]{1,60}\b(?:(?:has|had|did|does)(?: not|n't) (?:\w+ ){1,2}any|(?:has|had|made) no)\b")
_NOTHING = re.compile(r"(?i)^(?:none\b|no [a-z]|there (?:are|is|were|was) no(?:ne|t)?\b)")
_SAME_SUBJECT = 0.5
_MOST_COMPARED = 40
_MOST_SEARCHED = 200


def grade_side(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """None if the gold takes no side."""
    if dismisses(gold[:1]):
        return _saying(dismisses(said), "the measure is unsuited")
    if grade := _by_direction(said, gold, question) or _by_yes_or_no(said, gold, question):
        return grade
    if _NOTHING.match(gold[0]) or _HAS_NOT.search(gold[0]):
        return _saying(denies(said, question), "there is none")
    return None


def _saying(same: bool, point: str) -> Grade:
    return Grade(right_if(same), "yes_no", f"The answer {'says' if same else 'does not say'} that {point}.")


def _by_direction(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    only_a_trend = key_words(without_directions(gold[0])) <= key_words(question) and not stated_in(gold, question)
    wanted = takes_direction(question) or (only_a_trend and ASKS_HOW.search(question))
    if not wanted or not (way := direction_of(gold, question)):
        return None
    same = direction_of(said, question) == way and on_topic(said, question)
    reason = f"The answer {'says' if same else 'does not say'} that it went {'up' if way > 0 else 'down'}."
    return (same and undermined(said, gold, question)) or Grade(right_if(same), "direction", reason)


def _by_yes_or_no(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    wanted = YES_OR_NO.match(gold[0]) or takes_yes_or_no(question)
    if not wanted or (yes := says_yes(gold[:1], question)) is None:
        return None
    side = says_yes(said, question)
    # Giving the gold's reasons is a yes, even if the word is left unsaid.
    if side is None and yes and len(" ".join(gold).split()) > 1:
        return grade_wording(said, gold, question)
    same = side == yes and on_topic(said, question)
    reason = f"The answer {'comes' if same else 'does not come'} to the expected {'yes' if yes else 'no'}."
    return (same and undermined(said, gold, question)) or Grade(right_if(same), "yes_no", reason)


def undermined(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """The right side, taken on the wrong facts, is wrong."""
    if clash := _contradiction(said, gold, question):
        return Grade("incorrect", "figure", clash)
    if asks_trend(question) and not directions(asked(question)) and opposed(said, gold, question):
        return Grade("incorrect", "direction", "The answer has the change going the other way.")
    return None


def opposed(said: Sequence[str], gold: Sequence[str], question: str) -> bool:
    """Whether the gold goes one way only, and the answer the other."""
    ways = set(directions(" ".join(gold)))
    return len(ways) == 1 and direction_of(said, question) == -ways.pop()


def gives_the_difference(said: Sequence[str], levels: Sequence[Stated], question: str) -> bool:
    """Whether the gold goes from one level to another, and the answer gives the distance between them."""
    if len(levels) != 2 or not asks_trend(question) or not comparable(*levels):
        return False
    first, second = (level.figure.quantity for level in levels)
    gap = replace(first, number=abs(first.value - second.value).scaleb(-(first.scale or 0)))
    change = Stated(replace(levels[0].figure, quantity=gap, start=0, end=0), "")
    return any(one.is_change and roughly(one, change, question) for one in stated_in(said, question))


def _contradiction(said: Sequence[str], gold: Sequence[str], question: str) -> str | None:
    """The answer gives values for the very thing that was asked about, and none of the gold's."""
    expected, given = (_about_the_question(texts, question) for texts in (gold, said))
    pairs = [(one, other) for one in given for other in expected if comparable(one, other)]
    anywhere = stated_in(said, question)[:_MOST_SEARCHED]
    if not pairs or any(roughly(one, other, question) for one in anywhere for other in expected):
        return None
    return f"The answer rests on {pairs[-1][0].figure.text}, but {pairs[-1][1].figure.text} is expected."


def _about_the_question(statements: Sequence[str], question: str) -> list[Stated]:
    """The figures in statements on the item that a question names, or on the trend that it asks about."""
    items = {mention.item for mention in vocabulary().find(asked(question))}

    def about(statement: str) -> bool:
        if items:
            return any(mention.item in items for mention in vocabulary().find(statement))
        return asks_trend(question) and echo(question, statement) >= _SAME_SUBJECT

    return stated_in(list(filter(about, statements)), question)[:_MOST_COMPARED]
