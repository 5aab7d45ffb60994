"""Grades descriptions and explanations by the words that the gold answer adds to the question."""

import re
from collections.abc import Sequence

from finrag_core.finance.directions import without_directions
from finrag_core.text.words import key_words, spelled
from finrag_evals.correctness.conclusion import on_topic, ranked
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.numbers import agrees, stated_in
from finrag_evals.prose import ASKS_FOR_WORDS, asked

_CAUSE = re.compile(r"(?i)\b(?:driven (?:\w+ly )?by|due (?:\w+ly )?to|because|attributable to|as a result of)\b")
# Nearly any answer has these, so they prove nothing.
_COMMONPLACE = key_words(
    """associated change compared driven experienced factor favorable impact involved largely mostly offset partially
    related result significant unfavorable"""
)
# Any long answer about a company has some of these by chance.
_ORDINARY = key_words(
    """activities asset average business cash cost customer demand financial global growth income industry leader margin
    market net new operating performance price product profit revenue segment sell service"""
)
_ORDINARY_WEIGHT = 0.3
_OFFSET = re.compile(r"(?i)\boffset (?:in part )?by\b")
_NAME_LIST = re.compile(r"(?:[A-Z]\w+, (?:[A-Z]\w+ ){0,2}){3}")
_FEW = 2
_FEW_CAUSES = 6
_ENOUGH_OF_FEW = 0.5
_MANY = 25
_ENOUGH = 0.3
_MOST_FIGURES = 20


def grade_wording(statements: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    """Enough of the gold's own words and figures must be in an answer that speaks to the question."""
    expected = " ".join(_without_offsets(text, question) for text in gold)
    figures, said = stated_in(gold, question)[:_MOST_FIGURES], stated_in(statements, question)
    wanted = _news(_point(expected, question), question)
    if not wanted and not figures and not (wanted := key_words(expected) - key_words(question) or key_words(expected)):
        return Grade("unknown", "key_words", "The expected answer has no word or figure to look for.")
    missing = wanted - key_words(" ".join(_without_offsets(text, question) for text in statements))
    shown = sum(any(agrees(one, figure, question) for one in said) for figure in figures)
    # The gold's figures support its words, so having them helps and lacking them does not hurt.
    share = (_weight(wanted - missing) + shown) / (_weight(wanted) + shown) if wanted else float(shown == len(figures))
    listed = bool(_NAME_LIST.search(expected)) and len(wanted) < _MANY
    few = _FEW_CAUSES if ASKS_FOR_WORDS.search(asked(question)) else _FEW
    enough = _ENOUGH_OF_FEW if len(wanted) <= few or listed else _ENOUGH
    other_figures = len(figures) > 1 and bool(said) and not shown
    gist = not listed and not other_figures and _gives_the_gist(statements, wanted, question)
    if share < enough and not gist and not 1 < len(figures) == shown:
        lacking = ", ".join(spelled(missing, expected)[:5]) or "its figures"
        return Grade(
            "incorrect", "key_words", f"The answer has {share:.0%} of the expected key words; it lacks {lacking}."
        )
    if not on_topic(statements, question):
        return Grade("incorrect", "key_words", "The answer does not speak to the question.")
    return Grade("correct", "key_words", f"The answer has {share:.0%} of the expected key words and figures.")


def _weight(words: frozenset[str]) -> float:
    return sum(_ORDINARY_WEIGHT if word in _ORDINARY else 1 for word in words)


def _without_offsets(statement: str, question: str) -> str:
    """What worked against a change did not cause it."""
    return _OFFSET.split(statement)[0] if ASKS_FOR_WORDS.search(asked(question)) else statement


def _point(expected: str, question: str) -> str:
    """Of an explanation, the causes, without the retelling of what they caused."""
    effect, *causes = _CAUSE.split(expected, maxsplit=1)
    retold = causes and ASKS_FOR_WORDS.search(asked(question)) and len(_news(effect, question)) <= _FEW
    return causes[0] if retold else expected


def _gives_the_gist(statements: Sequence[str], wanted: frozenset[str], question: str) -> bool:
    """A brief answer lacks most of a wordy gold one, but what it does say is in there."""
    said = _news(next(iter(ranked(statements, question)), "").partition(",")[0], question)
    return 2 * len(said & wanted) > len(said)


def _news(text: str, question: str) -> frozenset[str]:
    return key_words(without_directions(text)) - key_words(question) - _COMMONPLACE
