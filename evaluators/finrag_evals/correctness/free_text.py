"""Grades causes and descriptions, point by point. What is put in other words cannot be decided here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, Term, read_sentence, senses_of
from finrag_core.assertions.causes import listed
from finrag_core.assertions.changes import Change
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.conclusion import on_topic, ranked
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.wording import lacking, news, read_all
from finrag_evals.prose import asked

_LINK = lexicon.pattern("contrary_links")
_SIDES = {link: divmod(at, 2) for at, group in enumerate(lexicon.groups("contrary_links")) for link in group}
_ARTICLES = re.compile(r"\b(?:an?|the|its|their)\b ?")
_KIND_ASKED = re.compile(r"(?i)\b(?:what|which) (?:kind of |type of )?(?P<kind>[a-z]+) (?:does|do|did|is|was)\b")
_AUXILIARIES = lexicon.words("auxiliary")
_VERB = lexicon.pattern("verb")
_OF_DEGREE = re.compile(r"(?i)weak|strong|soft|high|low|poor|slow|fast|large|small|long|short|early|late|new|old")
_WORDY = 12
_NEAR = 3
_BRIEF = 4
"""In an answer of no more sentences than this, all of it is taken to be about the question."""


class _Found(Enum):
    GIVEN = auto()
    CONTRADICTED = auto()
    REPLACED = auto()
    """Another word stands where one of its own should."""
    IN_PART = auto()
    ABSENT = auto()


@dataclass(frozen=True, slots=True)
class _Point:
    """One thing that the gold says: a cause, a member of a list, or a clause."""

    sentence: Sentence
    start: int
    end: int
    terms: Sequence[Term]
    is_an_offset: bool

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def telling(self) -> Sequence[Term]:
        return [term for term in self.terms if not term.is_plain] or self.terms

    @property
    def change(self) -> Change | None:
        return next((one for one in self.sentence.changes if self.start <= one.start < self.end), None)

    @property
    def alias(self) -> list[Term]:
        """The acronym that follows it in brackets, as in "graphics processors (GPUs)"."""
        return [
            term for term in self.terms if self.sentence.text[: term.start].endswith("(") and term.text[:2].isupper()
        ]

    @property
    def is_ruled_out(self) -> bool:
        """As the second point of "for hedging, not speculation" is, which an answer need not mention."""
        return any(cue.start < self.terms[0].start for cue in self.sentence.assertion_at(self.terms[0].start).negations)


def grade_free_text(statements: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    """Correct only if each point of the gold's first sentence is given whole: as affirmed, in its direction and role."""
    lines = gold[1:] if gold[0].endswith(":") else gold[:1]
    points = [point for line in lines for point in _points(read_sentence(line), question)]
    sentences = read_all(statements)
    found = {
        point.text: _find(point, sentences, gold[0], question)
        for point in points
        if not point.is_an_offset or len(sentences) <= _BRIEF
    }
    needed = {
        point.text: found[point.text]
        for point in points
        if not point.is_an_offset
        and not (point.is_ruled_out and len(points) > 1 and found[point.text] is _Found.ABSENT)
    }
    if not on_topic(statements, question):
        return Grade("incorrect", "key_words", "The answer does not speak to the question.")
    if wrong := next((text for text, one in found.items() if one is _Found.CONTRADICTED), None):
        return Grade("incorrect", "key_words", f'The answer contradicts "{wrong}".')
    left = {text: one for text, one in needed.items() if one is not _Found.GIVEN}
    if (needed and not left) or _names_the_kind(statements, gold[0], question):
        return Grade("correct", "key_words", "The answer makes each point of the expected one.")
    if len(lines) == 1 and (other := next((text for text, one in left.items() if one is _Found.REPLACED), None)):
        return Grade("incorrect", "key_words", f'The answer has something else in the place of "{other}".')
    absent = [text for text, one in left.items() if one is _Found.ABSENT]
    gives_another = (
        len(absent) == len(needed) and any(one.causes for one in sentences) and read_question(question).asks_for_words
    )
    is_beside_the_point = len(absent) == len(needed) and senses_of(question).isdisjoint(senses_of(" ".join(statements)))
    if absent and (gives_another or is_beside_the_point or (len(absent) == len(left) < len(needed) <= 3)):
        return Grade("incorrect", "key_words", f'The answer lacks "{absent[0]}".')
    unfound = f' It does not have "{next(iter(left))}" in those words.' if left else ""
    return Grade("unknown", "key_words", f"Free text in other words cannot be graded without a judge.{unfound}")


def _points(sentence: Sentence, question: str) -> Iterator[_Point]:
    """An explanation's points are its causes, if the rest only retells the question."""
    causes = [one for one in sentence.causes if one.link in ("plain", "offset")]
    reached = min((one.cue for one in causes), default=len(sentence.text))
    own = (
        one
        for clause in sentence.assertions
        for one in listed(sentence.text, clause, clause.start, min(clause.end, reached), "plain", 0)
    )
    start = 0
    for part in (*own, *causes):
        changes = [one for one in sentence.changes if part.start <= one.start < part.end]
        places = (*changes, *(one for one in sentence.dates if one.start < 4 and sentence.text.startswith("In ")))
        terms = [
            term for term in news(part.terms, question) if not any(one.start <= term.start < one.end for one in places)
        ]
        terms = terms or (
            [term for term in part.terms if not term.is_plain]
            if part in causes or (part.end == len(sentence.text.rstrip(".")) and not start)
            else []
        )
        if terms and not (causes and part not in causes and all(term.is_plain for term in terms)):
            start = part.start
            yield _Point(sentence, part.start, part.end, terms, part.link == "offset")


def _find(point: _Point, sentences: Sequence[Sentence], gold: str, question: str) -> _Found:
    telling = point.telling
    if (
        (alias := point.alias)
        and any(senses_of(alias) <= one.senses for one in sentences)
        and len(point.sentence.terms) > _WORDY
    ):
        return _Found.GIVEN
    holders = [one for one in sentences if not lacking(telling, one.terms, one.text)]
    verdicts = [_compare(point, one, gold, question) for one in holders]
    if _Found.GIVEN in verdicts and (len(sentences) > _BRIEF or _Found.CONTRADICTED not in verdicts):
        return _Found.GIVEN
    if verdicts and len(sentences) > _BRIEF and set(verdicts) != {_Found.CONTRADICTED}:
        return _Found.IN_PART
    if verdicts:
        return min(verdicts, key=lambda one: one.value + 9 * (one is _Found.GIVEN))
    partial = [one for one in sentences if len(lacking(telling, one.terms, one.text)) < len(telling)]
    opposites = {(term.sense, not term.opposite) for term in point.terms}
    if len(sentences) <= _BRIEF and not point.is_ruled_out and any(_has_any(one, opposites) for one in partial):
        return _Found.CONTRADICTED
    if (
        len(sentences) <= _BRIEF
        and len(point.sentence.terms) <= _WORDY
        and any(_is_replaced(point, one, gold, question) for one in partial)
    ):
        return _Found.REPLACED
    return _Found.IN_PART if partial else _Found.ABSENT


def _has_any(sentence: Sentence, wanted: set[tuple[str, bool]]) -> bool:
    """Whether a clause without a negation has one of some senses, each as it is or as its opposite."""
    terms = (term for clause in sentence.assertions if not clause.negations for term in clause.terms)
    return any((term.sense, term.opposite) in wanted for term in terms)


def _compare(point: _Point, sentence: Sentence, gold: str, question: str) -> _Found:
    """How a sentence that has all of a point's words stands to it."""
    senses = senses_of(point.telling)
    clause = max(sentence.assertions, key=lambda one: len(one.senses & senses))
    own = [term for term in clause.terms if term.sense in senses_of(point.terms)]
    ours = [term for term in point.terms if term.sense in senses_of(own)]
    if own and _is_denied(clause, own) != _is_denied(point.sentence.assertion_at(ours[0].start), ours):
        return _Found.CONTRADICTED
    offsets = senses_of(term for one in sentence.causes if one.link == "offset" for term in one.terms)
    others = senses_of(
        term
        for term in sentence.terms
        if not any(one.link == "offset" and term in one.terms for one in sentence.causes)
    )
    if (
        (not senses <= offsets and bool(sentence.causes))
        if point.is_an_offset
        else (senses <= offsets and not senses <= others)
    ):
        return _Found.CONTRADICTED
    if change := point.change:
        subject = _head(point.sentence, change) & senses_of(point.terms) or senses
        heads = [(_head(sentence, one), one.way) for one in sentence.changes]
        alike = [(len(subject & head) - len(head - subject) / 4, way) for head, way in heads if subject & head]
        if alike and change.way not in (way for fit, way in alike if fit == max(alike)[0]):
            return _Found.CONTRADICTED
    if any(_has_a_contrary_link(point, term, sentence) for term in point.terms):
        return _Found.CONTRADICTED
    if not _stand_together(point, sentence) and _is_replaced(point, sentence, gold, question):
        return _Found.REPLACED
    missing = lacking(point.terms, sentence.terms, sentence.text)
    is_whole = (
        not missing
        or (
            len(point.terms) > 1
            and (
                missing == [point.terms[-1]]
                or (missing == [point.terms[0]] and not _OF_DEGREE.fullmatch(missing[0].text))
            )
        )
    ) and _stand_together(point, sentence)
    is_hedged = (
        clause.mood.doubt > 2 and not point.sentence.assertion_at(point.start).hedges and "could" not in question
    )
    return _Found.GIVEN if is_whole and not is_hedged else _Found.IN_PART


def _head(sentence: Sentence, change: Change) -> frozenset[str]:
    """What changes, up to any preposition: the rates of "higher rates on floating debt"."""
    rest = (at for at, term in enumerate(change.subject) if at and change.describes and _link_before(sentence, term))
    return senses_of(change.subject[: next(rest, None)])


def _stand_together(point: _Point, sentence: Sentence) -> bool:
    """Whether neighbours in the gold are neighbours in the answer too, with no other link between them."""
    places: dict[str, list[int]] = {}
    for at, term in enumerate(sentence.terms):
        places.setdefault(term.sense, []).append(at)

    def are_joined(link: str, first: int, second: int) -> bool:
        clause = sentence.assertion_at(sentence.terms[first].start)
        theirs = _link_before(sentence, sentence.terms[max(first, second)])
        if abs(second - first) > _NEAR or not clause.holds(sentence.terms[second].start):
            return False
        is_a_compound = link in ("", "of", "into", "in", "on") and theirs not in ("and", "and then", "or", "that")
        return (
            (not link or not theirs or link == theirs or second - first > 1 or "of" not in (link, theirs))
            if first < second
            else is_a_compound and (not link or not theirs or theirs.split()[0] in _AUXILIARIES)
        )

    return all(
        any(
            are_joined(_link_before(point.sentence, other), first, second)
            for first in places[one.sense]
            for second in places[other.sense]
        )
        for one, other in pairwise(point.terms)
        if one.sense in places and other.sense in places and one.sense != other.sense
    )


def _is_denied(clause: Assertion, own: Sequence[Term]) -> bool:
    """Whether a clause denies some of its terms, by a negation before them or as its predicate, or by an opposite."""
    negations = sum(
        cue.start < own[-1].start or not any(term.text.islower() and not term.is_plain for term in clause.after(cue))
        for cue in clause.negations
    )
    return (negations + any(term.opposite for term in own)) % 2 == 1


def _link_before(sentence: Sentence, term: Term) -> str:
    """The small words between a term and the one before it."""
    start = max((one.end for one in sentence.terms if one.end <= term.start), default=0)
    return _ARTICLES.sub("", sentence.text[start : term.start].lower()).strip(" ,-")


def _has_a_contrary_link(point: _Point, term: Term, sentence: Sentence) -> bool:
    def sides(text: Sentence, one: Term) -> list[tuple[int, int]]:
        return [_SIDES[link[0]] for link in _LINK.finditer(_link_before(text, one))][-1:]

    ours = sides(point.sentence, term)
    theirs = [side for one in sentence.terms if one.sense == term.sense for side in sides(sentence, one)]
    theirs = theirs or [
        side
        for one in sentence.terms
        if one.sense == term.sense
        for near in sentence.between(0, one.start)[-1:]
        for side in sides(sentence, near)
    ]
    return bool(ours) and (ours[0][0], 1 - ours[0][1]) in theirs and ours[0] not in theirs


def _is_replaced(point: _Point, sentence: Sentence, gold: str, question: str) -> bool:
    """Whether two neighbours of the gold are parted, as "office loans" are by "residential loans"."""
    known = senses_of(f"{gold} {question}")
    theirs = [
        (one.sense, _link_before(sentence, other), other.sense, one, other) for one, other in pairwise(sentence.terms)
    ]
    for first, second in pairwise(point.sentence.between(point.start, point.end)):
        link = _link_before(point.sentence, second)
        if any(
            {one, other} == {first.sense, second.sense} and (one == first.sense or (between != link and not link))
            for one, between, other, _, _ in theirs
        ):
            continue
        for one, between, other, left, right in theirs:
            stranger, own = (
                (left, first) if other == second.sense else (right, second) if one == first.sense else (None, None)
            )
            is_gone = own and (link or lacking([own], sentence.terms, sentence.text)) and own in point.terms
            is_a_noun = (
                stranger
                and not stranger.is_plain
                and not _VERB.fullmatch(stranger.text)
                and not stranger.text.endswith("ing")
                and not (own and own.is_number)
            )
            if (
                between == link
                and stranger
                and is_gone
                and is_a_noun
                and stranger.sense not in known
                and (stranger.text.islower() or not own.text.islower())
            ):
                return True
    return False


def _names_the_kind(statements: Sequence[str], gold: str, question: str) -> bool:
    """Asked "what industry", an answer concludes "the packaging industry", and the gold has that word."""
    kind = _KIND_ASKED.search(asked(question))
    if not kind:
        return False
    conclusion = read_sentence(next(iter(ranked(statements, question)), ""))
    picks = (
        one
        for one, other in pairwise(conclusion.terms)
        if other.sense in senses_of(kind["kind"]) and not _link_before(conclusion, other)
    )
    pick = next(iter(news(picks, question)), None)
    return bool(
        pick
        and not pick.is_plain
        and pick.sense in senses_of(gold)
        and len(read_sentence(gold).terms) > _BRIEF
        and not any(one.negations for one in conclusion.assertions)
    )
