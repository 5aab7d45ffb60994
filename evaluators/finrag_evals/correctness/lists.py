"""Grades an answer whose point is a list, as a set: with no member missing, and none added."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, Term, read_sentence, senses_of, words_among
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.shared_words import BRIEF, lacking, news, read_all

LONGEST_LIST = 8
"""A longer list is seldom meant to be given whole, so one that lacks members is not decided."""
_LONGEST_MEMBER = 6
_JOINT = lexicon.pattern("joint_of_a_list")
_GOLD_JOINT = lexicon.compiled(rf"{lexicon.fragment('joint_of_a_list')}| ?> ?| / ")
_CONTRAST = re.compile(r"(?i)(?:but|while|whereas|although|though|having|after|however)\b")
_ANOTHER_ROLE = lexicon.pattern("before_another_role")
_NOT_NOW = re.compile(r" (?:is|are|remains?) still | no longer ")
_ASIDE = re.compile(r"\([^()]*\)")
_AUXILIARY = lexicon.pattern("auxiliary")
_PRESENT = lexicon.compiled(
    rf"\b(?:still|{lexicon.fragment('verb_in_the_present')})\b(?! receivable| payable)|^[a-z]+(?:[^s]s|ed) \w+ \w+",
    re.IGNORECASE,
)
_COUPON = lexicon.pattern("after_a_coupon")
_VERB = lexicon.pattern("verb")


@dataclass(frozen=True, slots=True)
class _Member:
    text: str
    terms: Sequence[Term]


def grade_list(statements: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """None unless the gold is a list of short members. One that is written with ">" is in order."""
    members = list(_members(gold, question))
    is_a_choice = " or " in gold[0] and "," not in gold[0]
    if len(members) < 2 or is_a_choice or not all(map(_is_a_thing, members)) or read_question(question).asks_for_words:
        return None
    sentences = read_all(statements)
    places = [next(_places(one, sentences, question), None) for one in members]
    if missing := [one for one, place in zip(members, places, strict=True) if not place]:
        is_meant_whole = len(members) <= LONGEST_LIST or missing == members
        is_sure = is_meant_whole and any(_is_surely_missing(one, sentences) for one in missing)
        reason = f"The answer lacks {', '.join(one.text for one in missing[:5])}."
        return Grade("incorrect" if is_sure else "unknown", "list", reason)
    if apart := _stands_apart(members, [place for place in places if place], sentences, question):
        return Grade("unknown", "list", f"The answer says something else of {apart.text} than of the others.")
    if ">" in gold[0] and places != sorted(filter(None, places)):
        return Grade("incorrect", "list", f"The answer does not have the order {gold[0]}.")
    if extra := next(_extras(members, sentences, question), None):
        return Grade("incorrect", "list", f"The answer adds {extra} to the expected list.")
    return Grade("correct", "list", f"The answer has all {len(members)} expected members.")


def _stands_apart(
    members: Sequence[_Member], places: Sequence[tuple[int, int]], sentences: Sequence[Sentence], question: str
) -> _Member | None:
    """The one member that has a clause to itself, with a verb that neither the question nor the others' clause has."""
    clauses = [sentences[at].assertion_at(offset) for at, offset in places]
    alone = [at for at, clause in enumerate(clauses) if clauses.count(clause) == 1]
    if len(alone) != 1 or places[alone[0]] == min(places) or len(sentences) > BRIEF:
        return None
    own = clauses[alone[0]]
    known = senses_of(question).union(*(clause.senses for clause in clauses if clause is not own))
    verbs = senses_of(term for term in own.terms if _VERB.fullmatch(term.text))
    return members[alone[0]] if verbs and known.isdisjoint(verbs) else None


def _members(gold: Sequence[str], question: str) -> Iterator[_Member]:
    """The lines of a list, or else the parts of the first sentence. Between semicolons, "and" may be in a member."""
    is_in_lines = len(gold) > 1 and not gold[0].endswith(".")
    lines = (gold[1:] if gold[0].endswith(":") else gold) if is_in_lines else []
    text = _ASIDE.sub("", gold[0].rpartition(": ")[2])
    for part in lines or (text.split(";") if ";" in text else _GOLD_JOINT.split(text)):
        sentence = read_sentence(_ASIDE.sub("", part).strip())
        if terms := news(sentence.terms, question) or (sentence.terms if part.strip().isupper() else []):
            yield _Member(sentence.text.rstrip("."), terms)


def _is_a_thing(member: _Member) -> bool:
    """A clause, a denial or an amount is no member of a list."""
    sentence = read_sentence(member.text)
    is_a_clause = (
        any(one.negations for one in sentence.assertions)
        or any(one.text != "growth" for one in sentence.changes)
        or sentence.comparisons
        or _AUXILIARY.search(member.text)
        or _PRESENT.search(member.text)
    )
    amounts = (one.quantity for one in sentence.figures if not _COUPON.match(member.text, one.end))
    is_an_amount = any(one.currency or one.is_share for one in amounts)
    return len(member.terms) <= _LONGEST_MEMBER and not is_a_clause and not is_an_amount


def _is_surely_missing(member: _Member, sentences: Sequence[Sentence]) -> bool:
    """A longer member may be there in other words, unless it is named and set apart, or lacks its number."""
    lacks = [lacking(member.terms, one.terms, one.text) for one in sentences]
    is_lost = all(left == member.terms or len(member.terms) == 2 or words_among(left) != left for left in lacks)
    return _is_a_name(member) or not all(lacks) or is_lost


def _is_a_name(member: _Member) -> bool:
    return not any(term.text.islower() for term in member.terms)


def _places(member: _Member, sentences: Sequence[Sentence], question: str) -> Iterator[tuple[int, int]]:
    """The sentence and the offset of each clause that counts a member in."""
    wanted = [term for term in member.terms if not (term.is_plain and term.text.islower())] or member.terms
    may_hold_a_joint = _JOINT.search(member.text) or "&" in member.text or any(term.text.isupper() for term in wanted)
    for at, sentence in enumerate(sentences):
        for clause in sentence.assertions:
            parts = [clause.text] if may_hold_a_joint else _JOINT.split(clause.text)
            first = next((term.start for term in clause.terms if term.sense == wanted[0].sense), clause.start)
            if any(_names(part, wanted) for part in parts) and not _is_set_apart(sentence, clause, first, question):
                yield at, first


def _names(text: str, wanted: Sequence[Term]) -> bool:
    """A word does not name its opposite, so "Life" is not "Non-Life"."""
    opposites = {(term.sense, not term.opposite) for term in wanted}
    own = [term for term in read_sentence(text).terms if (term.sense, term.opposite) not in opposites]
    return not lacking(wanted, own, text)


def _is_set_apart(sentence: Sentence, clause: Assertion, offset: int, question: str) -> bool:
    """As the last name is in "sold A and B, while retaining C" and "will close A and move its work to C"."""
    is_denied = any(cue.start < offset or not clause.after(cue)[1:] for cue in clause.negations)
    at = sentence.assertions.index(clause)
    is_taken_back = any(one.text.startswith("but") and one.negations for one in sentence.assertions[at + 1 : at + 2])
    return bool(
        (is_denied and "not" not in question.split())
        or (at and (_CONTRAST.match(clause.text) or is_taken_back))
        or _NOT_NOW.search(sentence.text, offset, clause.end)
        or _ANOTHER_ROLE.search(sentence.text, 0, offset)
    )


def _extras(members: Sequence[_Member], sentences: Sequence[Sentence], question: str) -> Iterator[str]:
    """What stands among the expected members, in short lines or within a list, and is none of them."""
    lines = [_ASIDE.sub("", one.text) for one in sentences if not one.text.endswith((".", ":"))]
    yield from (lines[at].strip(" .") for at in _strangers(lines, members, question))
    for clause in (clause for sentence in sentences for clause in sentence.assertions):
        parts = _JOINT.split(_ASIDE.sub("", clause.text))
        for at in _strangers(parts, members, question):
            is_followed = any(_is_known(part, members, question) for part in parts[at:])
            if at and (is_followed or f"and {parts[at]}" in clause.text):
                yield parts[at].strip(" .")


def _strangers(parts: Sequence[str], members: Sequence[_Member], question: str) -> Iterator[int]:
    """The positions of the parts that look like members and are none, if the parts have all the members."""
    known, are_names = [_is_known(part, members, question) for part in parts], all(map(_is_a_name, members))
    for at, part in enumerate(parts if sum(known) >= len(members) else ()):
        terms = news(read_sentence(part).terms, question)
        is_a_thing = 0 < len(terms) <= 3 and words_among(terms) == terms and not _VERB.search(part)
        if is_a_thing and not known[at] and (not are_names or part.removeprefix("the ")[:1].isupper()):
            yield at


def _is_known(part: str, members: Sequence[_Member], question: str) -> bool:
    terms = news(read_sentence(part).terms, question)
    expected, words = [term for one in members for term in one.terms], " ".join(one.text for one in members)
    return lacking(terms, expected, words) != terms or any(not lacking(one.terms, terms, part) for one in members)
