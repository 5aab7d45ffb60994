"""Picks the comparison that suits the question and the gold answer."""

import re
from collections.abc import Iterator, Sequence

from finrag_evals.annotation import Annotation
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.numbers import (
    agrees,
    concluding_figure,
    contradiction,
    grade_figure,
    grade_zero,
    is_zero,
    stated_in,
)
from finrag_evals.correctness.stances import denies, direction_of, dismisses, says_yes, takes_direction, takes_yes_or_no
from finrag_evals.correctness.wording import grade_name, grade_wording, on_topic, picks_one
from finrag_evals.episode import Episode, Gold
from finrag_evals.figures.limits import MAX_ANSWER_CHARACTERS, MAX_QUESTION_CHARACTERS
from finrag_evals.finance.vocabulary import vocabulary
from finrag_evals.prose import ASKS_FOR_WORDS, asked, key_words, sentences
from finrag_evals.refusals import YES_OR_NO, assertions, is_refusal, refused

_MOST_FIGURES = 10
_LONG = 20
_SCORES = {"correct": 1.0, "incorrect": 0.0, "refusal": 0.0}
_ASKS_AMOUNT = re.compile(
    r"(?i)\bhow (?:much|many|large|big)\b|\b(?:amount|quantity|number of|what percent\w*|ratio|rate)\b"
)
_ASKS_WHICH = re.compile(r"(?i)\b(?:which|who|whose)\b")
_ASKS_SEVERAL = re.compile(r"(?i)\band (?:how|what|its|by how|as a)\b|\b(?:compare[ds]?|each|respectively|both)\b")
_NOTE_TO_GRADER = re.compile(r"(?i)^(?:note\b|(?:the|this) answer (?:here )?assumes|assum(?:es|ing|ption)\b)")
_HAS_NOT = re.compile(r"(?i)^[^,]{1,60}\b(?:(?:has|had|did|does)(?: not|n't) (?:\w+ ){1,2}any|(?:has|had|made) no)\b")
_NOTHING = re.compile(r"(?i)^(?:none\b|there (?:are|is|were|was) no(?:ne|t)?\b)")


def correctness(episode: Episode) -> Iterator[Annotation]:
    """Grade the answer's conclusion against the gold answer.

    Units, scale and rounding are normalised, and so are word endings. Synonyms are not.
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
    if refused(episode):
        return Grade("refusal", "refusal", "The answer declines, though the question has an answer.")
    wanted = [part for part in sentences(expected) if not _NOTE_TO_GRADER.match(part)] or [expected]
    return _compare(assertions(answer) or sentences(answer), wanted, question)


def _compare(said: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    return (
        _by_stance(said, gold, question)
        or _by_figure(said, gold, question)
        or (grade_name(said, gold[0], question) if picks_one(question) else None)
        or grade_wording(said, gold, question)
    )


def _by_stance(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if dismisses(gold[:1]):
        same = dismisses(said)
        return Grade(
            right_if(same), "yes_no", f"The answer {'says' if same else 'does not say'} that the measure is unsuited."
        )
    if takes_direction(question) and (way := direction_of(gold, question)):
        same = direction_of(said, question) == way and on_topic(said, question)
        reason = f"The answer {'says' if same else 'does not say'} that it went {'up' if way > 0 else 'down'}."
        return Grade(right_if(same), "direction", reason)
    if (YES_OR_NO.match(gold[0]) or takes_yes_or_no(question)) and (yes := says_yes(gold[:1], question)) is not None:
        same = says_yes(said, question) == yes and on_topic(said, question)
        if same and (clash := contradiction(said, gold, question)):
            return Grade("incorrect", "figure", clash)
        reason = f"The answer {'comes' if same else 'does not come'} to the expected {'yes' if yes else 'no'}."
        return Grade(right_if(same), "yes_no", reason)
    if _NOTHING.match(gold[0]) or _HAS_NOT.search(gold[0]):
        same = denies(said, question)
        return Grade(right_if(same), "yes_no", f"The answer {'says' if same else 'does not say'} that there is none.")
    return None


def _by_figure(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    text = asked(question)
    terse = len(key_words(gold[0]) - key_words(question)) <= 1 and not picks_one(question)
    wants_amount = _ASKS_AMOUNT.search(text) or any(vocabulary().find(text))
    if not terse and (not wants_amount or ASKS_FOR_WORDS.search(text) or _ASKS_WHICH.search(text)):
        return None
    main = concluding_figure(gold, question)
    if not main:
        return grade_zero(said, question) if is_zero(gold[0]) else None
    others, given = stated_in(gold[:1], question)[:_MOST_FIGURES], stated_in(said, question)
    missing = [one.figure.text for one in others if not any(agrees(figure, one, question) for figure in given)]
    ways = [direction_of(texts, question) for texts in (said, gold)]
    if len(others) > 1 and not missing and set(ways) != {1, -1}:
        return Grade("correct", "figure", "The answer has each expected figure.")
    if len(others) > 1 and missing and _ASKS_SEVERAL.search(text):
        return Grade("incorrect", "figure", f"The answer lacks the expected {missing[0]}.")
    grade = grade_figure(said, main, question)
    if grade.label == "correct" and len(said) > _LONG and not on_topic(said, question):
        return Grade("incorrect", "figure", "The answer does not speak to the question.")
    return grade
