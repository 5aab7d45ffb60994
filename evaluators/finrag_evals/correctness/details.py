"""What a short gold says beside its figure, name or side: a brief answer that says otherwise is a near miss."""

import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.assertions import read_sentence, senses_of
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

_DEGREE = lexicon.pattern("word_of_degree")
_EACH = re.compile(r"\b(?:per|each|an?|every) (year|quarter|month|week|day)\b(?! (?:ago|earlier|before|of))")
_WORD = re.compile(r"[a-z]+(?:-tax)?")
_ALTERNATIVES = [[frozenset(member.lower().split()) for member in group] for group in lexicon.groups("alternatives")]


def other_details(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    if not is_terse(said, gold[:1]):
        return None
    if reason := _other_alternative(" ".join(said), gold[0], question):
        return Grade("incorrect", "key_words", reason)
    if re.search(
        rf"{re.escape(gold[0].rstrip('.'))}[\w ]{{0,12}} (?:was|were|is) \w+ed by ", said[0] if said else ""
    ) and not re.search(r"(?:was|were|is|been) (?:\w+ )?\w+ed\b|target", question):
        return Grade("incorrect", "name", f"The answer has {gold[0]} as the one that it was done to.")
    if (
        picks_one(question)
        and (wanted_end := _DEGREE.search(asked(question)))
        and {bool(one["more"]) for one in _DEGREE.finditer(said[0] if said else "")} == {not wanted_end["more"]}
        and " or " not in question
        and len(said) == 1
    ):
        return Grade("incorrect", "comparison", f'The answer speaks of the other end than "{wanted_end[0]}".')
    expected, given = labelled_in(gold[:1], question), labelled_in(said, question)
    is_bare = (
        len(expected) == 1
        and not expected[0].senses
        and len(said) <= 2
        and not any(CONCLUDING.search(text) or "=" in text for text in said)
    )
    for wanted in expected:
        holders = [one for one in given if same_size(one.stated, wanted.stated, question)]
        rivals = [one for one in given if not any(same_size(one.stated, other.stated, question) for other in expected)]
        if holders and (reason := _other_use(wanted, holders, rivals if is_bare else [], question)):
            return Grade("incorrect", "figure", f"The answer gives {wanted.stated.figure.text} {reason}.")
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


def _other_use(wanted: Labelled, holders: Sequence[Labelled], rivals: Sequence[Labelled], question: str) -> str | None:
    """How every figure that has the expected value is put to another use."""
    if all(one.bound * wanted.bound < 0 for one in holders):
        return "as a limit on the other side"
    if wanted.stated.is_level and not wanted.stated.is_a_start and all(one.stated.is_a_start for one in holders):
        return "as an earlier level"
    if (
        (base := news(wanted.base, ""))
        and all(
            one.base and len(lacking(base, one.base, " ".join(term.text for term in one.base))) == len(base)
            for one in holders
        )
        and wanted.stated.figure.quantity.is_share
        and not any(senses_of(one.base) & senses_of(question) for one in holders)
    ):
        return "as a share of something else"
    named = wanted.subject if wanted.subject.items else read_question(question).mention.subject
    if len(named.items) == 1 and all(
        len(one.subject.items) == 1 and one.subject.is_other_than(named) and one.subject.terms & named.terms
        for one in holders
    ):
        return f"for {holders[0].subject.name}"
    rivals = [one for one in rivals if comparable(one.stated, wanted.stated) and not one.is_compared]
    stage = wanted.stage or stage_of(asked(question))
    if stage and all(one.stage is not stage for one in holders) and any(one.stage is stage for one in rivals):
        return f"for something other than what is {stage}"
    topic = senses_of(term for term in read_sentence(asked(question)).terms if term.text.islower())
    if any(one.senses for one in holders) and max((len(one.senses & topic) for one in rivals), default=0) > max(
        len(one.senses & topic) for one in holders
    ):
        return "for something other than what was asked"
    return None
