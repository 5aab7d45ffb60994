"""Grades an answer whose point is which way something went."""

import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.assertions import Sentence, read_sentence, senses_of
from finrag_core.assertions.changes import Change
from finrag_core.finance.dates import Date
from finrag_core.finance.directions import directions
from finrag_core.mentions.trends import trends_in
from finrag_core.text.words import key_words
from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.shared_words import news, outside, read_all
from finrag_evals.prose import CONCLUDING, asked

ASKS_HOW = re.compile(r"(?i)\bhow (?:did|has|have|does)\b|\btrend\b|\bwhat happened to\b|\bwhich (?:way|direction)\b")
_EITHER_WAY = re.compile(r"(?i)\b\w{1,20} or \w{1,20}")
_ASIDE = lexicon.pattern("opens_an_aside")
_WAYS = {1: "went up", -1: "went down", 0: "was flat"}
_LOOSENESS = 0.15


def takes_direction(question: str) -> bool:
    """Whether a question offers a choice such as "increase or decrease"."""
    return any(sorted(directions(choice[0])) == [-1, 1] for choice in _EITHER_WAY.finditer(question))


def asks_trend(question: str) -> bool:
    """Whether a question is about a rise, a fall or a change."""
    text = asked(question)
    return bool(directions(text) or key_words("change move") & key_words(text) or ASKS_HOW.search(text))


def is_only_a_trend(gold: str, question: str) -> bool:
    """Whether the gold says which way something went, and at most when."""
    sentence = read_sentence(gold)
    rest = outside(news(sentence.terms, question), (*sentence.changes, *sentence.dates))
    return bool(sentence.changes) and not sentence.figures and all(term.is_plain or len(term.text) < 4 for term in rest)


def grade_trend(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """Each of the gold's changes is set beside the answer's change of the same thing. None if either has none."""
    sentence = read_sentence(gold)
    on_the_point = dict.fromkeys((*ranked(statements, question), *filter(CONCLUDING.search, statements)))
    sentences = read_all(list(on_the_point) or statements)
    said = [(text, one) for text in sentences for one in text.changes or _between_levels(text)]
    wanted = [one for one in sentence.changes if not one.describes or len(sentence.changes) == 1]
    if not wanted or not said:
        return None
    for change in wanted:
        text, given = max(said, key=lambda pair: _fit(pair[0], pair[1], sentence, change, question))
        is_denied = any(cue.start < given.start for cue in text.assertion_at(given.start).negations)
        if (given.way == change.way) == is_denied or not _has_the_factor(text, given, change):
            words = f"{'not ' * is_denied}{given.text}"
            return Grade("incorrect", "direction", f'The answer says "{words}", but "{change.text}" is expected.')
        subject = senses_of(term for term in given.subject if not term.is_plain or len(given.subject) == 1)
        if change.subject and subject and len(said) == 1 and subject.isdisjoint(senses_of(f"{gold} {question}")):
            return Grade("unknown", "direction", "The answer speaks of a change in something else.")
    return Grade("correct", "direction", f"The answer says that it {_WAYS[wanted[0].way]}.")


def _between_levels(sentence: Sentence) -> list[Change]:
    """The change that "$4 million, against $5 million a year earlier" leaves to be understood."""
    for trend in trends_in(sentence.phrases):
        if trend.old is not None:
            new, old = (sentence.phrases[at].figure for at in (trend.new, trend.old))
            way = int(abs(new.quantity.value).compare(abs(old.quantity.value)))
            subject = tuple(sentence.between(0, new.start))
            return [Change(sentence.text[new.start : old.end], new.start, new.end, way, subject)]
    return []


def _fit(text: Sentence, given: Change, gold: Sentence, change: Change, question: str) -> float:
    """How surely a change is of the gold's subject, or else the question's, and of the same time."""
    own, topic = senses_of(change.subject), senses_of(asked(question))
    earlier = [one.subject for one in text.changes if one.start < given.start and one.subject]
    subject = senses_of(given.subject or (earlier[-1] if earlier else ()))
    ours, theirs = _when(text, given), _when(gold, change)
    return (
        2 * len(subject & own)
        + len(subject & topic)
        + bool(CONCLUDING.search(text.text))
        + 0.1 * (given.text == change.text)
        - 0.3 * min(len(subject - topic - own), 3)
        - 0.4 * given.describes
        - 0.5 * bool(_ASIDE.match(text.assertion_at(given.start).text))
        - 3 * bool(ours and theirs and ours.conflicts(theirs))
    )


def _when(sentence: Sentence, change: Change) -> Date | None:
    """The first date after a change, and before the next."""
    end = min((one.start for one in sentence.changes if one.start > change.start), default=len(sentence.text))
    return next((one.date for one in sentence.dates if change.end <= one.start < end), None)


def _has_the_factor(text: Sentence, given: Change, change: Change) -> bool:
    """A doubling may be given as a rise of about 100%."""
    if not change.factor or given.factor:
        return change.factor in (None, given.factor)
    percents = (one.quantity for one in text.figures if one.quantity.is_share and one.start > given.start)
    ratios = [1 + given.way * float(abs(one.number)) / 100 for one in percents][:1]
    return all(abs(ratio / change.factor - 1) <= _LOOSENESS for ratio in ratios)
