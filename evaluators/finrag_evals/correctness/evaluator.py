"""Picks the comparison that suits the question and the gold answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_core.assertions import read_sentence
from finrag_core.finance.directions import without_judgements
from finrag_evals.annotation import Annotation, Annotator
from finrag_evals.correctness.amounts import grade_amounts
from finrag_evals.correctness.clashes import clash, is_terse
from finrag_evals.correctness.conclusion import on_topic
from finrag_evals.correctness.details import other_details
from finrag_evals.correctness.free_text import grade_free_text
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.grade_comparisons import grade_comparison
from finrag_evals.correctness.grade_dates import grade_date
from finrag_evals.correctness.grade_json import grade_json
from finrag_evals.correctness.grade_names import grade_name, picks_one
from finrag_evals.correctness.grade_trends import ASKS_HOW, grade_trend, is_only_a_trend, takes_direction
from finrag_evals.correctness.lists import grade_list
from finrag_evals.correctness.ranges import grade_range
from finrag_evals.correctness.spreadsheets import respelt
from finrag_evals.correctness.yes_no import denies, dismisses, says_yes, takes_yes_or_no
from finrag_evals.episode import Episode, Gold
from finrag_evals.figures.limits import MAX_ANSWER_CHARACTERS, MAX_QUESTION_CHARACTERS
from finrag_evals.opinions import find_quotation
from finrag_evals.prose import echo, sentences
from finrag_evals.refusals import YES_OR_NO, assertions, declared, has_doubts, has_figure, is_refusal, refused

_WORDY = 10
_SCORES = {"correct": 1.0, "incorrect": 0.0, "refusal": 0.0}
_HAS_NOT = re.compile(r"(?i)^[^,]{1,60}\b(?:(?:has|had|did|does)(?: not|n't) (?:\w+ ){1,2}any|(?:has|had|made) no)\b")
_NOTHING = re.compile(r"(?i)^(?:none\b|no [a-z]|there (?:are|is|were|was) no(?:ne|t)?\b)")


def correctness(episode: Episode) -> Iterator[Annotation]:
    """Grade the answer's conclusion against the gold answer.

    Units, scale and rounding are normalised, and so are word endings and common financial synonyms.
    """
    if episode.gold and (episode.gold.answer or episode.gold.refusal):
        found = _grade(episode, episode.gold)
        found = (found.label == "unknown" and _by_the_judge(episode)) or found
        score, metadata = _SCORES.get(found.label), {"method": found.method}
        annotator: Annotator = "LLM" if found.method == "judge" else "CODE"
        label, reason = found.label, found.reason
        yield Annotation(episode.span_id, "correctness", label, score, reason, metadata, annotator=annotator)


def _by_the_judge(episode: Episode) -> Grade | None:
    """The judge's grade counts only with words that are really the answer's."""
    ruling = episode.opinion.grade if episode.opinion else None
    if not ruling or not (span := find_quotation(ruling.quotation, episode.answer)):
        return None
    words, verb = episode.answer[slice(*span)][:200], "says" if ruling.holds else "does not say"
    return Grade(right_if(ruling.holds), "judge", f'The judge finds that "{words}" {verb} what is expected.')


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
    if not refused(episode) and (as_json := grade_json(answer, expected, question)):
        return as_json
    wanted = sentences(without_judgements(respelt(expected), question)) or [expected]
    said = assertions(without_judgements(answer, question))
    if refused(episode) and (declared(episode) or not _right_after_all(said, wanted, question)):
        return Grade("refusal", "refusal", "The answer declines, though the question has an answer.")
    grade = _compare(said or sentences(answer), wanted, question)
    grade = (grade.label in ("correct", "unknown") and other_details(said, wanted, question)) or grade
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
    """By the first comparison that suits the gold. Its later sentences explain it, and are only held not to clash."""
    if dismisses(gold[:1]):
        return _saying(dismisses(said), "the measure is unsuited")
    side = grade_comparison(said, gold[0], question) or _by_direction(said, gold, question)
    if side := side or _by_yes_or_no(said, gold, question):
        return (side.label == "correct" and clash(said, gold, question)) or side
    if _NOTHING.match(gold[0]) or _HAS_NOT.search(gold[0]):
        return _saying(denies(said, question), "there is none")
    return (
        grade_range(said, gold[0], question)
        or grade_date(said, gold[0], question)
        or grade_amounts(said, gold, question)
        or grade_list(said, gold, question)
        or _by_name(said, gold, question)
        or grade_free_text(said, gold, question)
    )


def _saying(same: bool, point: str) -> Grade:
    return Grade(right_if(same), "yes_no", f"The answer {'says' if same else 'does not say'} that {point}.")


def _by_direction(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if not (takes_direction(question) or (ASKS_HOW.search(question) and is_only_a_trend(gold[0], question))):
        return None
    if not read_sentence(gold[0]).changes:
        return None
    if not on_topic(said, question):
        return Grade("incorrect", "direction", "The answer does not speak to the question.")
    unsaid = Grade("incorrect", "direction", "The answer does not say which way it went.")
    if is_terse(said, gold) and any(map(has_figure, said)):
        unsaid = replace(unsaid, label="unknown")
    return grade_trend(said, gold[0], question) or unsaid


def _by_yes_or_no(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if not (YES_OR_NO.match(gold[0]) or takes_yes_or_no(question)) or (yes := says_yes(gold[:1], question)) is None:
        return None
    side = says_yes(said, question)
    reasons = [text for text in (YES_OR_NO.sub("", gold[0]).strip(), *gold[1:]) if text]
    # Giving the gold's reasons is a yes, even if the word is left unsaid.
    if side is None and yes and reasons:
        return grade_amounts(said, reasons, question) or grade_free_text(said, reasons, question)
    if side is None and is_terse(said, gold) and not dismisses(said) and echo(question, " ".join(said)):
        return Grade("unknown", "yes_no", "The answer does not plainly say yes or no.")
    same = side == yes and on_topic(said, question)
    if same and any(" except " in text for text in said[:2]) and " except " not in gold[0]:
        return Grade("unknown", "yes_no", "The answer makes an exception that the expected one does not.")
    verb, word = "comes" if same else "does not come", "yes" if yes else "no"
    return Grade(right_if(same), "yes_no", f"The answer {verb} to the expected {word}.")


def _by_name(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    sentence = read_sentence(gold[0])
    is_a_name = any(name.terms == sentence.terms and not name.is_doubtful for name in sentence.names)
    if not (picks_one(question) or is_a_name) or not (grade := grade_name(said, gold[0], question)):
        return None
    return (grade.label == "correct" and len(sentence.terms) < _WORDY and clash(said, gold, question)) or grade
