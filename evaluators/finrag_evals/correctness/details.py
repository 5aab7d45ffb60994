"""What a short gold says beside its figure, name or side: a brief answer that says otherwise is a near miss."""

import re
from collections.abc import Sequence
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.assertions import Mood, Sentence, Term, read_sentence, senses_of
from finrag_core.finance.allowances import stage_of
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.clashes import is_terse, opposed
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.grade_names import picks_one
from finrag_evals.correctness.grade_trends import asks_trend
from finrag_evals.correctness.itemised import Labelled, labelled_in
from finrag_evals.correctness.numbers import comparable, same_size
from finrag_evals.correctness.shared_words import lacking, news
from finrag_evals.prose import CONCLUDING, asked

_DEGREE = lexicon.pattern("word_of_degree")
_EACH = re.compile(r"\b(?:per|each|an?|every) (year|quarter|month|week|day)\b(?! (?:ago|earlier|before|of))")
_DONE_TO = re.compile(r"[\w ]{0,12} (?:was|were|is) \w+ed by ")
_ASKS_WHOM = re.compile(r"(?:was|were|is|been) (?:\w+ )?\w+ed\b|target")
_CONTRAST = re.compile(r"\b(?:but|while|whereas)\b")
_OF_TWO = re.compile(r"(?i)\b(?:or|how|why|what (?:was|were|is|are) .* and)\b")
_DEED = re.compile(r" (?:(?:was|were|has|had|is) (?:been )?)?(?P<verb>[a-z]+) (?P<by>by )?")
_OFFICER = re.compile(r"\bC[EFOT]O\b")
_PAST = lexicon.pattern("past_tense")
_LOOSE = re.compile(r"(?i)^(?:less than|under|below|outside)\b|\b\d{4} or (?:\w+ )?\d")
_ASKS_A_RATING = re.compile(r"(?i)\brat(?:ings?|e[sd]?)\b")
_RATING = re.compile(r"\b(?:A{1,3}|B{1,3}|C{1,3})[+-]?(?![\w-])")
_WORD = re.compile(r"[a-z]+(?:-tax)?")
_ALTERNATIVES = [[frozenset(member.lower().split()) for member in group] for group in lexicon.groups("alternatives")]


def other_details(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if not said or not is_terse(said, gold[:1]):
        return None
    if reason := _other_alternative(" ".join(said), gold[0], question):
        return Grade("incorrect", "key_words", reason)
    return (
        _other_role(said[0], gold[0], question)
        or _swapped(said[0], gold[0])
        or _other_title(" ".join(said), question)
        or _other_end(said, question)
        or _other_figure(said, gold, question)
        or _qualified(said[0], gold[0], question)
        or _unsettled(said[0], gold[0], question)
    )


def _swapped(answer: str, gold: str) -> Grade | None:
    """The gold's two names change places around its verb, or keep them around its passive."""
    ours, theirs = _deed(read_sentence(gold)), _deed(read_sentence(answer))
    if ours and theirs and ours[1] & theirs[1] and ours[0] == theirs[2] != theirs[0] == ours[2]:
        return Grade("incorrect", "key_words", "The answer has the two parties the other way round.")
    return None


def _deed(sentence: Sentence) -> tuple[frozenset[str], frozenset[str], frozenset[str]] | None:
    """Who did what to whom, where a verb alone stands between two names."""
    for first, second in pairwise(sentence.names):
        if verb := _DEED.fullmatch(sentence.text, first.end, second.start):
            agent, patient = (second, first) if verb["by"] else (first, second)
            return agent.senses, senses_of(verb["verb"]), patient.senses
    return None


def _other_title(answer: str, question: str) -> Grade | None:
    wanted, given = ({title[0].upper() for title in _OFFICER.finditer(text)} for text in (question, answer))
    if wanted and given and wanted.isdisjoint(given) and picks_one(question) and "chief" not in answer.lower():
        return Grade("incorrect", "name", f"The answer names the {min(given)}, but the {min(wanted)} is asked for.")
    return None


def _unsettled(answer: str, gold: str, question: str) -> Grade | None:
    """The answer offers a choice, an upper limit or a forecast, where the gold gives one thing as a fact."""
    asked_or_expected, first = read_sentence(f"{question} {gold}"), read_sentence(answer).assertions[:1]
    is_past = _PAST.search(gold) and not any(one.hedges for one in asked_or_expected.assertions)
    is_to_come = is_past and any(one.mood in (Mood.CERTAIN, Mood.PLANNED) for one in first)
    if is_to_come or (_LOOSE.search(answer) and not _LOOSE.search(asked_or_expected.text)):
        return Grade("unknown", "key_words", "The answer is less definite than the expected one.")
    return None


def _qualified(answer: str, gold: str, question: str) -> Grade | None:
    """Part of what was asked is only in a contrast, as in "It did in the baseline, but not in the adverse case"."""
    clauses = read_sentence(answer).assertions
    if _CONTRAST.search(gold) or _OF_TWO.search(question) or any(one.negations for one in clauses[:1]):
        return None
    asked_of = senses_of(term for term in read_sentence(asked(question)).terms if not term.is_plain)
    for clause in (one for one in clauses[1:] if _CONTRAST.match(one.text)):
        if clause.senses & asked_of - senses_of(answer[: clause.start]):
            return Grade("unknown", "key_words", f'The answer makes an exception: "{clause.text.strip(" .")}".')
    return None


def _other_role(answer: str, gold: str, question: str) -> Grade | None:
    """Asked who did something, the answer has the gold's name as the subject of a passive."""
    _, name, rest = answer.partition(gold.rstrip(".") or gold)
    if name and _DONE_TO.match(rest) and not _ASKS_WHOM.search(question):
        return Grade("incorrect", "name", f"The answer has {name} as the one that it was done to.")
    return None


def _other_end(said: Sequence[str], question: str) -> Grade | None:
    """Asked for the largest, the answer speaks only of the smallest."""
    wanted = _DEGREE.search(asked(question))
    if not wanted or len(said) > 1 or not picks_one(question) or " or " in question:
        return None
    if {bool(one["more"]) for one in _DEGREE.finditer(said[0])} == {not wanted["more"]}:
        return Grade("incorrect", "comparison", f'The answer speaks of the other end than "{wanted[0]}".')
    return None


def _other_figure(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    expected, given = labelled_in(gold[:1], question), labelled_in(said, question)
    concludes = len(said) > 2 or any(CONCLUDING.search(text) or "=" in text for text in said)
    is_bare = len(expected) == 1 and not expected[0].senses and not concludes
    rivals = [one for one in given if is_bare and not same_size(one.stated, expected[0].stated, question)]
    for wanted in expected:
        holders = [one for one in given if same_size(one.stated, wanted.stated, question)]
        if holders and (use := _other_use(wanted, holders, question) or _outdone(wanted, holders, rivals, question)):
            return Grade("incorrect", "figure", f"The answer gives {wanted.stated.figure.text} {use}.")
    if expected and asks_trend(question) and opposed(said, gold, question):
        return Grade("incorrect", "direction", "The answer has the change going another way.")
    return None


def _other_alternative(answer: str, gold: str, question: str) -> str | None:
    """The gold says "last", and the answer says "first" and not "last"."""
    said, wanted, given = (frozenset(_WORD.findall(text.lower())) for text in (answer, gold, question))
    spans = [set(_EACH.findall(text)) for text in (answer, gold)]
    if all(spans) and spans[0].isdisjoint(spans[1]):
        return f"The answer is for each {min(spans[0])}, but each {min(spans[1])} is expected."
    ratings = [set(_RATING.findall(text.replace("−", "-"))) for text in (answer, gold)]
    if _ASKS_A_RATING.search(question) and all(ratings) and ratings[0].isdisjoint(ratings[1]):
        return f"The answer gives {min(ratings[0])}, but {min(ratings[1])} is expected."
    for group in _ALTERNATIVES:
        ours = [member for member in group if member & wanted]
        theirs = [word for member in group if member not in ours for word in sorted(member & said - given)]
        if ours and theirs and not any(member & said for member in ours):
            return f'The answer says "{theirs[0]}", but "{min(ours[0] & wanted)}" is expected.'
    return None


def _other_use(wanted: Labelled, holders: Sequence[Labelled], question: str) -> str | None:
    """How every figure that has the expected value is put to another use."""
    if all(one.bound * wanted.bound < 0 for one in holders):
        return "as a limit on the other side"
    if all(_other_alternative(_unit(one), _unit(wanted), "") for one in holders):
        return "in another unit"
    if wanted.stated.is_level and not wanted.stated.is_a_start and all(one.stated.is_a_start for one in holders):
        return "as an earlier level"
    if (base := news(wanted.base, "")) and all(_has_another_base(one, base, question) for one in holders):
        return "as a share of something else"
    named = wanted.subject if wanted.subject.items else read_question(question).mention.subject
    kin = (one.subject for one in holders)
    if len(named.items) == 1 and all(
        len(one.items) == 1 and one.is_other_than(named) and one.terms & named.terms for one in kin
    ):
        return f"for {holders[0].subject.name}"
    return None


def _unit(one: Labelled) -> str:
    return "".join(one.stated.sentence[one.stated.figure.end :].split()[:1])


def _has_another_base(one: Labelled, base: list[Term], question: str) -> bool:
    text = " ".join(term.text for term in one.base)
    return bool(text) and lacking(base, one.base, text) == base and senses_of(one.base).isdisjoint(senses_of(question))


def _outdone(wanted: Labelled, holders: Sequence[Labelled], rivals: Sequence[Labelled], question: str) -> str | None:
    """How another figure of the answer fits the question better than the expected one does."""
    rivals = [one for one in rivals if comparable(one.stated, wanted.stated) and not one.is_compared]
    stage = wanted.stage or stage_of(asked(question))
    if stage and all(one.stage is not stage for one in holders) and any(one.stage is stage for one in rivals):
        return f"for something other than what is {stage}"
    topic = senses_of(term for term in read_sentence(asked(question)).terms if term.text.islower())
    theirs, ours = (max((len(one.senses & topic) for one in some), default=0) for some in (rivals, holders))
    return "for something other than what was asked" if theirs > ours and any(one.senses for one in holders) else None
