"""Grades an answer whose point is which of two things is the greater."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, Term, read_sentence, senses_of
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.shared_words import lacking, read_all
from finrag_evals.prose import asked
from finrag_evals.refusals import YES_OR_NO

_DEGREE = lexicon.pattern("word_of_degree")
_BOTH_WAYS = re.compile(r"\b(?:\w+er|less|more|above|below) or (?:\w+ )?(?:\w+er|less|more|above|below)\b(?: than)?")
_COMPARES = re.compile(r"\bcompared? (?:with|to|against)\b")
_OR = re.compile(r" or (?!not\b|more\b|less\b)")
_BEFORE_AN_OPTION = re.compile(r"[,:—–]|\b(?:on|in|at|from|by|to|for|is|was|were|did|does)\b")
_EQUAL = re.compile(r"(?i)\b(?:the same|identical|equal|tied)\b(?! (?:period|quarter|year|time))|^neither\b")
_PASSIVE = re.compile(r" by\b")


@dataclass(frozen=True, slots=True)
class _Choice:
    """The two things that a question compares, by the terms that tell them apart. `sign` is 1 for the greater."""

    options: tuple[Sequence[Term], Sequence[Term]]
    sign: int
    names_a_way: bool
    """Whether it asks how the first stands to the second, so that "Lower" is an answer."""
    measure: frozenset[str] = frozenset()
    """The question's other words, which say in what they are compared."""


def grade_comparison(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """None unless the question sets two things against each other, and the gold says which is the greater."""
    choice = _choice(asked(question))
    says_yes_or_no = statements and YES_OR_NO.match(statements[0])
    if not choice or says_yes_or_no or (wanted := _greater([read_sentence(gold)], choice)) is None:
        return None
    words = (term for term in read_sentence(asked(question)).terms if term.text.islower() and not term.is_plain)
    choice = replace(choice, measure=senses_of(words).difference(*map(senses_of, choice.options)))
    name = " ".join(term.text for term in choice.options[wanted if choice.sign > 0 else 1 - wanted])
    if any(map(_EQUAL.search, statements[:1])):
        return Grade("incorrect", "comparison", f"The answer calls the two equal, but {name} is expected.")
    if (said := _greater(read_all(statements), choice)) is None:
        return Grade("unknown", "comparison", "The answer does not plainly say which is the greater.")
    verb = "picks" if said == wanted else "does not pick"
    return Grade(right_if(said == wanted), "comparison", f"The answer {verb} {name}.")


def _choice(question: str) -> _Choice | None:
    sentence, degree = read_sentence(question), _DEGREE.search(question)
    if joint := _BOTH_WAYS.search(question) or _COMPARES.search(question):
        second = sentence.between(joint.end(), f"{question},".index(",", joint.end()))
        return _told_apart(sentence.between(0, joint.start()), second, 1, names_a_way=True)
    if (pair := next((one for one in sentence.comparisons if one.form == "than"), None)) and not _OR.search(question):
        return _told_apart(pair.subject, pair.other, 1, names_a_way=True)
    if not degree or not (joint := _OR.search(question)):
        return None
    start = max((cut.end() for cut in _BEFORE_AN_OPTION.finditer(question, 0, joint.start())), default=0)
    start = max(start, degree.end()) if degree.end() < joint.start() else start
    end = degree.start() if degree.start() > joint.end() else f"{question},".index(",", joint.end())
    if question.endswith(",", 0, joint.start()) or question.count(",", degree.end(), joint.start()) > 1:
        return None
    first, second = sentence.between(start, joint.start()), sentence.between(joint.end(), end)
    return _told_apart(first, second, 1 if degree["more"] else -1, names_a_way=False)


def _told_apart(first: Sequence[Term], second: Sequence[Term], sign: int, names_a_way: bool) -> _Choice | None:
    """A possessive names the company, and a word that both have tells nothing."""
    common = senses_of(first) & senses_of(second)
    own = [[term for term in side if term.sense not in common] for side in (first, second)]
    own = [[term for term in side if not term.text.endswith(("'s", "grow"))] or side for side in own]
    return _Choice((own[0], own[1]), sign, names_a_way) if all(own) else None


def _greater(sentences: Sequence[Sentence], choice: _Choice) -> int | None:
    """Which option the first plain comparison makes the greater. Without one, the first option named is the pick."""
    clauses = [(sentence, clause) for sentence in sentences for clause in sentence.assertions]
    for sentence, clause in sorted(clauses, key=lambda pair: pair[1].senses.isdisjoint(choice.measure)):
        for greater in _compared(sentence, clause, choice):
            return greater if not clause.is_denied else 1 - greater
    if not sentences or choice.names_a_way:
        return None
    named = _first_option(sentences[0].terms, sentences[0].text, choice)
    return None if named is None else named if choice.sign > 0 else 1 - named


def _compared(sentence: Sentence, clause: Assertion, choice: _Choice) -> Iterator[int]:
    for one in sentence.comparisons:
        if one.form == "than" and clause.holds(one.start):
            sign = -one.sign if _PASSIVE.match(sentence.text, one.end) else one.sign
            other = _first_option(one.other, sentence.text[one.end : clause.end], choice)
            first = _first_option(one.subject, sentence.text[clause.start : one.end], choice)
            subject = first if other is None else 1 - other
            if subject is not None or choice.names_a_way:
                yield (subject or 0) if sign > 0 else 1 - (subject or 0)
    if degree := _DEGREE.search(clause.text):
        subject = _first_option(clause.terms, clause.text, choice)
        if subject is not None or choice.names_a_way:
            yield (subject or 0) if degree["more"] else 1 - (subject or 0)


def _first_option(terms: Sequence[Term], text: str, choice: _Choice) -> int | None:
    """The option that some words name more fully or, if both alike, first."""
    found = []
    for at, option in enumerate(choice.options):
        if named := len(option) - len(lacking(option, terms, text)):
            first = next((term.start for term in terms if term.sense in senses_of(option)), 0)
            found.append((first, -named, at))
    return min(found)[2] if found else None
