"""Grades an answer whose point is a list, as a set: with no member missing, and none added."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, Term, read_sentence, senses_of
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.wording import lacking, news, read_all

LONGEST_LIST = 8
"""A longer list is seldom meant to be given whole, so one that lacks members is not decided."""
_LONGEST_MEMBER = 6
_BRIEF = 4
_JOINT = lexicon.pattern("joint_of_a_list")
_GOLD_JOINT = re.compile(rf"{lexicon.fragment('joint_of_a_list')}| ?> ?| / ")
_CONTRAST = re.compile(r"(?i)(?:but|while|whereas|although|though|having|after|however)\b")
_ANOTHER_ROLE = re.compile(
    r"\b(?:and (?:\w+ing|\w+ed|move|shift|keep|retain|transfer)\b[^,]*\b(?:to|into)|but|except|(?:kept|keep|retain|exit)\w*) "
)
_NOT_NOW = re.compile(r" (?:is|are|remains?) still | no longer ")
_ASIDE = re.compile(r"\([^()]*\)")
_AUXILIARY = lexicon.pattern("auxiliary")
_PRESENT = re.compile(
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
    if (
        len(members) < 2
        or (" or " in gold[0] and "," not in gold[0])
        or not all(map(_is_a_thing, members))
        or read_question(question).asks_for_words
    ):
        return None
    sentences = read_all(statements)
    places = [next(_places(one, sentences, question), None) for one in members]
    if missing := [one for one, place in zip(members, places, strict=True) if not place]:
        is_absent = any(
            _is_a_name(one)
            or any(not lacking(one.terms, text.terms, text.text) for text in sentences)
            or all(_is_left_out(one, text) for text in sentences)
            for one in missing
        )
        is_sure = is_absent and (len(members) <= LONGEST_LIST or len(missing) == len(members))
        return Grade(
            "incorrect" if is_sure else "unknown",
            "list",
            f"The answer lacks {', '.join(one.text for one in missing[:5])}.",
        )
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
    if len(alone) != 1 or len(sentences) > _BRIEF:
        return None
    known = senses_of(question).union(*(clause.senses for clause in clauses if clause is not clauses[alone[0]]))
    verbs = [term for term in clauses[alone[0]].terms if _VERB.fullmatch(term.text)]
    return (
        members[alone[0]]
        if verbs
        and alone[0] != clauses.index(min(clauses, key=lambda one: places[clauses.index(one)]))
        and known.isdisjoint(senses_of(verbs))
        else None
    )


def _members(gold: Sequence[str], question: str) -> Iterator[_Member]:
    """Those of the lines under a colon, or else of the first sentence. With commas or semicolons, "and" may be in one."""
    lines = gold[1:] if gold[0].endswith(":") or (len(gold) > 1 and not gold[0].endswith(".")) else []
    lines = gold if lines and not gold[0].endswith(":") else lines
    text = _ASIDE.sub("", gold[0].rpartition(": ")[2])
    for part in lines or (text.split(";") if ";" in text else _GOLD_JOINT.split(text)):
        sentence = read_sentence(_ASIDE.sub("", part).strip())
        if terms := news(sentence.terms, question):
            yield _Member(sentence.text.rstrip("."), terms)


def _is_a_thing(member: _Member) -> bool:
    """A clause, a denial or an amount is no member of a list."""
    sentence = read_sentence(member.text)
    is_a_clause = (
        any(one.negations for one in sentence.assertions)
        or _AUXILIARY.search(member.text)
        or any(one.text != "growth" for one in sentence.changes)
        or sentence.comparisons
    )
    return (
        len(member.terms) <= _LONGEST_MEMBER
        and not is_a_clause
        and not any(
            one.quantity.currency or one.quantity.is_share
            for one in sentence.figures
            if not _COUPON.match(member.text, one.end)
        )
        and not _PRESENT.search(member.text)
    )


def _is_left_out(member: _Member, sentence: Sentence) -> bool:
    """Whether a sentence has none of its words or, of two, lacks one."""
    left = lacking(member.terms, sentence.terms, sentence.text)
    return (
        len(left) == len(member.terms)
        or (len(member.terms) == 2 and bool(left))
        or any(term.is_number for term in left)
    )


def _is_a_name(member: _Member) -> bool:
    return not any(term.text.islower() for term in member.terms)


def _places(member: _Member, sentences: Sequence[Sentence], question: str) -> Iterator[tuple[int, int]]:
    """The sentence and the offset of each clause that counts a member in."""
    wanted = [term for term in member.terms if not (term.is_plain and term.text.islower())] or member.terms
    for at, sentence in enumerate(sentences):
        for clause in sentence.assertions:
            if any(
                _names(part, wanted)
                for part in (
                    [clause.text]
                    if _JOINT.search(member.text) or "&" in member.text or any(term.text.isupper() for term in wanted)
                    else _JOINT.split(clause.text)
                )
            ):
                first = next((term.start for term in clause.terms if term.sense == wanted[0].sense), clause.start)
                if not _is_set_apart(sentence, clause, first, question):
                    yield at, first


def _names(text: str, wanted: Sequence[Term]) -> bool:
    """ "Life" does not name "Non-Life"."""
    terms = read_sentence(text).terms
    own = [
        term for term in terms if not any(term.sense == one.sense and term.opposite != one.opposite for one in wanted)
    ]
    return not lacking(wanted, own, text)


def _is_set_apart(sentence: Sentence, clause: Assertion, offset: int, question: str) -> bool:
    """As the last name is in "sold A and B, while retaining C" and "will close A and move its work to C"."""
    is_denied = (
        any(cue.start < offset or not clause.after(cue)[1:] for cue in clause.negations)
        and "not" not in question.split()
    )
    in_contrast = (clause is not sentence.assertions[0] and _CONTRAST.match(clause.text)) or _NOT_NOW.search(
        sentence.text, offset, clause.end
    )
    later = sentence.assertions[sentence.assertions.index(clause) + 1 :][:1]
    is_taken_back = (
        any(one.text.startswith("but") and one.negations for one in later) and clause is not sentence.assertions[0]
    )
    return bool(is_denied or in_contrast or is_taken_back or _ANOTHER_ROLE.search(sentence.text, 0, offset))


def _extras(members: Sequence[_Member], sentences: Sequence[Sentence], question: str) -> Iterator[str]:
    """What stands in a list or in short lines beside the expected members, and is none of them."""
    expected = [term for one in members for term in one.terms]
    words, are_names = " ".join(one.text for one in members), all(map(_is_a_name, members))
    lists = [_JOINT.split(_ASIDE.sub("", clause.text)) for sentence in sentences for clause in sentence.assertions]
    lines = [_ASIDE.sub("", one.text) for one in sentences if not one.text.endswith((".", ":"))]
    for parts in (*lists, lines):
        own = [news(read_sentence(part).terms, question) for part in parts]
        known = [
            len(lacking(terms, expected, words)) < len(terms)
            or any(not lacking(one.terms, terms, part) for one in members)
            for part, terms in zip(parts, own, strict=True)
        ]
        if sum(known) >= len(members):
            for at, (part, terms) in enumerate(zip(parts, own, strict=True)):
                is_alike = (
                    0 < len(terms) <= 3
                    and not _VERB.search(part)
                    and (not are_names or part.removeprefix("the ")[:1].isupper())
                )
                if (
                    is_alike
                    and not known[at]
                    and not any(term.is_number for term in terms)
                    and (at or parts is lines)
                    and (any(known[at:]) or f"and {part}" in " ".join(one.text for one in sentences) or parts is lines)
                ):
                    yield part.strip(" .")
