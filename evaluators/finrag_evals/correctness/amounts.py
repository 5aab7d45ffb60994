"""Whether the gold's point is its figures and, if so, whether one of them or all must be given."""

import re
from collections.abc import Sequence

from finrag_core.assertions import read_sentence
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.figure_clauses import ClauseLink
from finrag_core.mentions.questions import read_question
from finrag_core.text.places import cut_out
from finrag_core.text.words import key_words
from finrag_evals.correctness.clashes import clash, gives_the_difference, gives_the_levels, opposed
from finrag_evals.correctness.conclusion import on_topic
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.grade_names import picks_one
from finrag_evals.correctness.grade_trends import ASKS_HOW
from finrag_evals.correctness.itemised import MOST_FIGURES, grade_figures, labelled_in
from finrag_evals.correctness.numbers import (
    Stated,
    agrees,
    concluding_figure,
    grade_figure,
    grade_zero,
    is_zero,
    stated_in,
)
from finrag_evals.correctness.shared_words import in_digits
from finrag_evals.prose import amounts, asked

_LONG = 20
_WORDY = 10
_ASKS_AMOUNT = re.compile(
    r"(?i)\bhow (?:much|many|large|big)\b|\b(?:amount|quantity|number of|what percent\w*|ratio|rate)\b"
)
_ASKS_WHICH = re.compile(r"(?i)\b(?:which|who|whose)\b")
_ASKS_SEVERAL = re.compile(r"(?i)\band (?:how|what|its|by how|as a)\b|\b(?:compare[ds]?|each|respectively|both)\b")


def grade_amounts(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """None unless the question asks for an amount, or the gold says little beside its figures."""
    if not _is_about_figures(gold, question):
        return None
    if not (main := concluding_figure(gold, question)):
        return grade_zero(said, question) if is_zero(gold[0]) else None
    has_few_digits = len(stated_in(said, question)) <= (2 if len(stated_in(gold, question)) > 1 else 0)
    said = list(map(in_digits, said)) if main.figure.quantity.is_bare and has_few_digits else said
    return _of_several(said, gold, question) or _of_one(said, gold, main, question)


def _of_several(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """None if the gold has one figure that counts, and any others only explain it."""
    expected, given, text = stated_in(gold[:1], question)[:MOST_FIGURES], stated_in(said, question), asked(question)
    if len(expected) < 2:
        return None
    are_given = [any(agrees(figure, one, question) for figure in given) for one in expected]
    is_a_list = _new_words(gold, question) <= 3 * len(expected) and _are_side_by_side(gold[0])
    if all(are_given) or _ASKS_SEVERAL.search(text) or (is_a_list and not ASKS_HOW.search(text)):
        grade = grade_figures(labelled_in(said, question), labelled_in(gold[:1], question), question)
        if grade.label == "correct" and opposed(said, gold, question):
            return Grade("incorrect", "direction", "The answer has the change going the other way.")
        return grade
    if ASKS_HOW.search(text) and any(are_given):
        reason = "The answer has the expected change, or the level that it led to."
        return clash(said, gold, question) or Grade("correct", "figure", reason)
    if gives_the_difference(said, expected, question) and not opposed(said, gold, question):
        return Grade("correct", "figure", "The answer gives the change between the expected figures.")
    return None


def _of_one(said: Sequence[str], gold: Sequence[str], main: Stated, question: str) -> Grade:
    grade = grade_figure(said, main, question)
    if grade.label == "incorrect" and gives_the_levels(said, main, question) and not opposed(said, gold, question):
        return Grade("correct", "figure", "The answer gives the two levels between which the expected change lies.")
    if grade.label == "correct" and len(said) > _LONG and not on_topic(said, question):
        return Grade("incorrect", "figure", "The answer does not speak to the question.")
    return grade


def _is_about_figures(gold: Sequence[str], question: str) -> bool:
    text, words = asked(question), _new_words(gold, question)
    figures = len(stated_in([_point(gold, question)], question))
    says_little = words <= 1 or (figures > 1 and words <= 2 * figures)
    if says_little and (not picks_one(question) or ASKS_HOW.search(text)):
        return True
    wants_an_amount = _ASKS_AMOUNT.search(text) or (any(vocabulary().find(text)) and words < _WORDY)
    return bool(wants_an_amount) and not (read_question(question).asks_for_words or _ASKS_WHICH.search(text))


def _point(gold: Sequence[str], question: str) -> str:
    """The first sentence, unless it opens a list or an explanation."""
    return " ".join(gold) if read_question(question).asks_for_words or gold[0].endswith(":") else gold[0]


def _new_words(gold: Sequence[str], question: str) -> int:
    point = _point(gold, question)
    return len(key_words(cut_out(point, amounts(point))) - key_words(question))


def _are_side_by_side(gold: str) -> bool:
    """Whether no figure of a sentence only compares or explains another."""
    phrases = read_sentence(gold).phrases
    are_bound = any(
        one.dating.comparative or one.mention.direction or one.link is ClauseLink.RESTATES for one in phrases
    )
    return not are_bound and "=" not in gold
