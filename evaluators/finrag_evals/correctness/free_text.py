"""Grades causes and descriptions, point by point. What is put in other words cannot be decided here."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise

from finrag_core.assertions import Assertion, Mood, Sentence, Term, read_sentence, senses_of
from finrag_core.assertions.changes import Change
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.conclusion import on_topic, ranked
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.phrasing import has_a_contrary_link, is_replaced, link_before, stand_together
from finrag_evals.correctness.points import Point, points_of
from finrag_evals.correctness.shared_words import BRIEF, TERSE, lacking, news, read_all
from finrag_evals.prose import asked

_KIND_ASKED = re.compile(r"(?i)\b(?:what|which) (?:kind of |type of )?(?P<kind>[a-z]+) (?:does|do|did|is|was)\b")
_OF_DEGREE = re.compile(r"(?i)weak|strong|soft|high|low|poor|slow|fast|large|small|long|short|early|late|new|old")
_FEW_POINTS = 3


class _Found(IntEnum):
    """How an answer stands to a point. Of several findings, the first in this order counts."""

    CONTRADICTED = auto()
    GIVEN = auto()
    REPLACED = auto()
    """Another word stands where one of its own should."""
    IN_PART = auto()
    ABSENT = auto()


def grade_free_text(statements: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    """Correct only if each point of the gold's first sentence is given whole: affirmed, in its direction and role."""
    if not on_topic(statements, question):
        return Grade("incorrect", "key_words", "The answer does not speak to the question.")
    lines, sentences = gold[1:] if gold[0].endswith(":") else gold[:1], read_all(statements)
    points = [point for line in read_all(lines) for point in points_of(line, question)]
    weighed = (point for point in points if not point.is_an_offset or len(sentences) <= BRIEF)
    found = {point: _find(point, sentences, gold[0], question) for point in weighed}
    if wrong := next((point for point in found if found[point] is _Found.CONTRADICTED), None):
        return Grade("incorrect", "key_words", f'The answer contradicts the expected one on "{wrong.text}".')
    unsaid = [point for point in found if point.is_ruled_out and len(points) > 1 and found[point] is _Found.ABSENT]
    needed = [point for point in found if not point.is_an_offset and point not in unsaid]
    left = [point for point in needed if found[point] is not _Found.GIVEN]
    if (needed and not left) or _names_the_kind(statements, gold[0], question):
        return Grade("correct", "key_words", "The answer makes each point of the expected one.")
    if len(lines) == 1 and (other := next((point for point in left if found[point] is _Found.REPLACED), None)):
        return Grade("incorrect", "key_words", f'The answer has something else in the place of "{other.text}".')
    absent = [point for point in left if found[point] is _Found.ABSENT]
    omits_some = absent == left != needed and len(needed) <= _FEW_POINTS
    if absent and (omits_some or (absent == needed and _says_something_else(sentences, question))):
        return Grade("incorrect", "key_words", f'The answer lacks "{absent[0].text}".')
    unfound = f' It does not have "{left[0].text}" in those words.' if left else ""
    return Grade("unknown", "key_words", f"Free text in other words cannot be graded without a judge.{unfound}")


def _says_something_else(sentences: Sequence[Sentence], question: str) -> bool:
    """Whether an answer with none of the gold's words gives another cause, or has none of the question's either."""
    gives_a_cause = read_question(question).asks_for_words and any(one.causes for one in sentences)
    return gives_a_cause or all(one.senses.isdisjoint(senses_of(question)) for one in sentences)


def _find(point: Point, sentences: Sequence[Sentence], gold: str, question: str) -> _Found:
    """A long answer may speak of many things, so in it one sentence that gives the point is enough."""
    is_terse, known = len(point.sentence.terms) <= TERSE, senses_of(f"{gold} {question}")
    if not is_terse and point.alias and any(senses_of(point.alias) <= one.senses for one in sentences):
        return _Found.GIVEN
    lacks = {one: lacking(point.telling, one.terms, one.text) for one in sentences}
    found = {_compare(point, one, known, question) for one in sentences if not lacks[one]}
    if len(sentences) > BRIEF and found - {_Found.CONTRADICTED}:
        return _Found.GIVEN if _Found.GIVEN in found else _Found.IN_PART
    if found:
        return min(found)
    partial = [one for one in sentences if len(lacks[one]) < len(point.telling)]
    if len(sentences) <= BRIEF and not point.is_ruled_out and any(_has_an_opposite(one, point) for one in partial):
        return _Found.CONTRADICTED
    if len(sentences) <= BRIEF and is_terse and any(is_replaced(point, one, known) for one in partial):
        return _Found.REPLACED
    return _Found.IN_PART if partial else _Found.ABSENT


def _compare(point: Point, sentence: Sentence, known: frozenset[str], question: str) -> _Found:
    """How a sentence that has all of a point's telling words stands to it."""
    clause = max(sentence.assertions, key=lambda one: len(one.senses & senses_of(point.telling)))
    own = [term for term in clause.terms if term.sense in senses_of(point.terms)]
    ours = [term for term in point.terms if term.sense in senses_of(own)]
    is_denied = bool(own) and _is_denied(clause, own) != _is_denied(point.clause, ours)
    if (
        is_denied
        or _has_another_role(point, sentence)
        or _goes_another_way(point, sentence)
        or has_a_contrary_link(point, sentence)
    ):
        return _Found.CONTRADICTED
    if not stand_together(point, sentence):
        return _Found.REPLACED if is_replaced(point, sentence, known) else _Found.IN_PART
    is_hedged = clause.mood.doubt > Mood.PLANNED.doubt and not point.clause.hedges and "could" not in question
    return _Found.GIVEN if _is_whole(point, sentence) and not is_hedged else _Found.IN_PART


def _is_whole(point: Point, sentence: Sentence) -> bool:
    """One plain word may be missing at either end, unless it is one of degree, such as "weak"."""
    missing, (first, *rest) = lacking(point.terms, sentence.terms, sentence.text), point.terms
    return not missing or (
        bool(rest) and (missing == rest[-1:] or (missing == [first] and not _OF_DEGREE.fullmatch(first.text)))
    )


def _has_an_opposite(sentence: Sentence, point: Point) -> bool:
    opposites = {(term.sense, not term.opposite) for term in point.terms}
    terms = (term for clause in sentence.assertions if not clause.negations for term in clause.terms)
    return any((term.sense, term.opposite) in opposites for term in terms)


def _has_another_role(point: Point, sentence: Sentence) -> bool:
    """Whether a cause is given only as an offset, or an offset as a cause."""
    offsets = [term for cause in sentence.causes if cause.link == "offset" for term in cause.terms]
    senses, others = senses_of(point.telling), senses_of(term for term in sentence.terms if term not in offsets)
    if point.is_an_offset:
        return bool(sentence.causes) and not senses <= senses_of(offsets)
    return senses <= senses_of(offsets) and not senses <= others


def _goes_another_way(point: Point, sentence: Sentence) -> bool:
    """Whether the change with the likest subject has another direction than the point's."""
    if not (change := point.change):
        return False
    subject = _head(point.sentence, change) & senses_of(point.terms) or senses_of(point.telling)
    heads = [(_head(sentence, one), one.way) for one in sentence.changes]
    alike = [(len(subject & head) - len(head - subject) / 4, way) for head, way in heads if subject & head]
    return bool(alike) and (max(alike)[0], change.way) not in alike


def _head(sentence: Sentence, change: Change) -> frozenset[str]:
    """What changes, up to any preposition: the rates of "higher rates on floating debt"."""
    rest = (at for at, term in enumerate(change.subject) if at and change.describes and link_before(sentence, term))
    return senses_of(change.subject[: next(rest, None)])


def _is_denied(clause: Assertion, own: Sequence[Term]) -> bool:
    """Whether a clause denies some of its terms, by a negation before them or as its predicate, or by an opposite."""
    negations = sum(
        cue.start < own[-1].start or not any(term.text.islower() and not term.is_plain for term in clause.after(cue))
        for cue in clause.negations
    )
    return (negations + any(term.opposite for term in own)) % 2 == 1


def _names_the_kind(statements: Sequence[str], gold: str, question: str) -> bool:
    """Asked "what business", an answer concludes "the freight business", and a wordy gold has that word."""
    kind, wanted = _KIND_ASKED.search(asked(question)), read_sentence(gold)
    conclusion = read_sentence(next(iter(ranked(statements, question)), ""))
    if not kind or len(wanted.terms) <= BRIEF or any(one.negations for one in conclusion.assertions):
        return False
    pairs = ((one, other) for one, other in pairwise(conclusion.terms) if not link_before(conclusion, other))
    picks = news((one for one, other in pairs if other.sense in senses_of(kind["kind"])), question)
    return any(not pick.is_plain and pick.sense in wanted.senses for pick in picks[:1])
