"""Picks the comparison that suits the question and the gold answer."""

import re
from collections.abc import Iterator, Sequence

from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.words import key_words
from finrag_evals.annotation import Annotation
from finrag_evals.correctness.conclusion import on_topic
from finrag_evals.correctness.dates import grade_date
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.names import grade_name, grade_names, picks_one
from finrag_evals.correctness.numbers import (
    agrees,
    concluding_figure,
    grade_figure,
    grade_zero,
    is_zero,
    stated_in,
)
from finrag_evals.correctness.sides import ASKS_HOW, gives_the_difference, grade_side, opposed, undermined
from finrag_evals.correctness.stances import (
    dismisses,
)
from finrag_evals.correctness.wording import grade_wording
from finrag_evals.episode import Episode, Gold
from finrag_evals.figures.limits import MAX_ANSWER_CHARACTERS, MAX_QUESTION_CHARACTERS
from finrag_evals.prose import ASKS_FOR_WORDS, asked, sentences
from finrag_evals.refusals import assertions, declared, has_doubts, has_figure, is_refusal, refused

_MOST_FIGURES = 10
_LONG = 20
_WORDY = 10
_SCORES = {"correct": 1.0, "incorrect": 0.0, "refusal": 0.0}
_ASKS_AMOUNT = re.compile(
    r"(?i)\bhow (?:much|many|large|big)\b|\b(?:amount|quantity|number of|what percent\w*|ratio|rate)\b"
)
_ASKS_WHICH = re.compile(r"(?i)\b(?:which|who|whose)\b")
_ASKS_SEVERAL = re.compile(r"(?i)\band (?:how|what|its|by how|as a)\b|\b(?:compare[ds]?|each|respectively|both)\b")
_NOTE_TO_GRADER = re.compile(r"(?i)^(?:note\b|(?:the|this) answer (?:here )?assumes|assum(?:es|ing|ption)\b)")


def correctness(episode: Episode) -> Iterator[Annotation]:
    """Grade the answer's conclusion against the gold answer.

    Units, scale and rounding are normalised, and so are word endings and common financial synonyms.
    """
    if episode.gold and (episode.gold.answer or episode.gold.refusal):
        found = _grade(episode, episode.gold)
        score, metadata = _SCORES.get(found.label), {"method": found.method}
        yield Annotation(episode.span_id, "correctness", found.label, score, found.reason, metadata)


def _grade(episode: Episode, gold: Gold) -> Grade:
    answer, expected, question = episode.answer, gold.answer or "", episode.question
    if not answer.strip():
        return Grade("unknown" if episode.error else "incorrect", "exact", "There is no answer to grade.")
    if not gold.refusal and answer.casefold().split() == expected.casefold().split():
        return Grade("correct", "exact", "The answer is the expected one, word for word.")
    if max(len(answer), len(expected)) > MAX_ANSWER_CHARACTERS or len(question) > MAX_QUESTION_CHARACTERS:
        return Grade("unknown", "exact", f"Answers of over {MAX_ANSWER_CHARACTERS:,} characters are not graded.")
    if gold.refusal or (is_refusal(expected) and len(sentences(expected)) == 1):
        declined = refused(episode)
        return Grade(
            right_if(declined), "refusal", f"A refusal is expected, and {'this is' if declined else 'this is not'} one."
        )
    wanted = [part for part in sentences(expected) if not _NOTE_TO_GRADER.match(part)] or [expected]
    said = assertions(answer)
    if refused(episode) and (declared(episode) or not _right_after_all(said, wanted, question)):
        return Grade("refusal", "refusal", "The answer declines, though the question has an answer.")
    grade = _compare(said or sentences(answer), wanted, question)
    if (grade.method, grade.label) == ("figure", "incorrect") and has_doubts(answer) and not any(map(has_figure, said)):
        return Grade("refusal", "refusal", "The answer gives no figure, and says that it lacks the means to.")
    return grade


def _right_after_all(said: Sequence[str], gold: Sequence[str], question: str) -> bool:
    """Whether an answer that pleads ignorance still gives the very figure, or rightly finds the measure unsuited."""
    if dismisses(gold[:1]):
        return dismisses(said)
    grade = _compare(said, gold, question) if any(map(has_figure, said)) else None
    return grade is not None and (grade.method, grade.label) == ("figure", "correct")


def _compare(said: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    return (
        grade_side(said, gold, question)
        or grade_date(said, gold[0], question)
        or _by_figure(said, gold, question)
        or (grade_name(said, gold[0], question) if picks_one(question) else grade_names(said, " ".join(gold), question))
        or grade_wording(said, gold, question)
    )


def _by_figure(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    text = asked(question)
    point = " ".join(gold) if ASKS_FOR_WORDS.search(text) or gold[0].endswith(":") else gold[0]
    news = len(key_words(point) - key_words(question))
    terse = news <= 1 and not picks_one(question)
    wants_amount = _ASKS_AMOUNT.search(text) or (any(vocabulary().find(text)) and news < _WORDY)
    if not terse and (not wants_amount or ASKS_FOR_WORDS.search(text) or _ASKS_WHICH.search(text)):
        return None
    main = concluding_figure(gold, question)
    if not main:
        return grade_zero(said, question) if is_zero(gold[0]) else None
    others, given = stated_in(gold[:1], question)[:_MOST_FIGURES], stated_in(said, question)
    missing = [one.figure.text for one in others if not any(agrees(figure, one, question) for figure in given)]
    if len(others) > 1 and not missing and not opposed(said, gold, question):
        return Grade("correct", "figure", "The answer has each expected figure.")
    if len(others) > 1 and missing and _ASKS_SEVERAL.search(text):
        return Grade("incorrect", "figure", f"The answer lacks the expected {missing[0]}.")
    if ASKS_HOW.search(text) and len(missing) < len(others) > 1 and not undermined(said, gold, question):
        return Grade("correct", "figure", "The answer has the expected change, or the level that it led to.")
    if gives_the_difference(said, others, question) and not opposed(said, gold, question):
        return Grade("correct", "figure", "The answer gives the change between the expected figures.")
    grade = grade_figure(said, main, question)
    if grade.label == "correct" and len(said) > _LONG and not on_topic(said, question):
        return Grade("incorrect", "figure", "The answer does not speak to the question.")
    return grade
