"""What a short gold says beside its figure, name or side: a brief answer that says otherwise is a near miss."""

import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.assertions import Term, read_sentence, senses_of
from finrag_core.finance.stages import stage_of
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.clashes import is_terse, opposed
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.itemised import Labelled, labelled_in
from finrag_evals.correctness.names import picks_one
from finrag_evals.correctness.numbers import comparable, same_size
from finrag_evals.correctness.trends import asks_trend
from finrag_evals.correctness.wording import lacking, news
from finrag_evals.prose import CONCLUDING, asked
from finrag_evals.refusals import has_doubts

_DEGREE = lexicon.pattern("word_of_degree")
_EACH = re.compile(r"\b(?:per|each|an?|every) (year|quarter|month|week|day)\b(?! (?:ago|earlier|before|of))")
_DONE_TO = re.compile(r"[\w ]{0,12} (?:was|were|is) \w+ed by ")
_ASKS_WHOM = re.compile(r"(?:was|were|is|been) (?:\w+ )?\w+ed\b|target")
_CONTRAST = re.compile(r"\b(?:but|while|whereas)\b")
_OF_TWO = re.compile(r"(?i)\b(?:or|how|why|what (?:was|were|is|are) .* and)\b")
_WORD = re.compile(r"[a-z]+(?:-tax)?")
_ALTERNATIVES = [[frozenset(member.lower().split()) for member in group] for group in lexicon.groups("alternatives")]


def other_details(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if not said or not is_terse(said, gold[:1]):
        return None
    if reason := _other_alternative(" ".join(said), gold[0], question):
        return Grade("incorrect", "key_words", reason)
    wrong = _other_role(said[0], gold[0], question) or _other_end(said, question) or _other_figure(said, gold, question)
    return wrong or _qualified(said[0], gold[0], question)


def _qualified(answer: str, gold: str, question: str) -> Grade | None:
    """Part of what was asked is only in a contrast, as in "It did in the baseline, but not in the adverse case"."""
    if _CONTRAST.search(gold) or _OF_TWO.search(question) or has_doubts(answer):
        return None
    asked_of = senses_of(term for term in read_sentence(asked(question)).terms if not term.is_plain)
    for clause in (one for one in read_sentence(answer).assertions[1:] if _CONTRAST.match(one.text)):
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
