"""Grades an answer whose point is a day, a month, a quarter or a year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, read_sentence, senses_of
from finrag_core.finance.dates import Date, DateMention
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.grade_names import picks_one
from finrag_evals.correctness.shared_words import news, outside, read_all
from finrag_evals.prose import asked

_ASKS_WHEN = lexicon.pattern("asks_when")
_DISOWNED = lexicon.pattern("before_a_disowned_date")
_ENDS = senses_of("begin, finish")
_ANNOUNCED = senses_of("announced, declared, signed, filed, notified")
_DENIED = re.compile(r"(?:\bnot|n't) (?:\w+ )?(?:on|in) $")
_BEFORE = re.compile(r"(?i)\b(?:before|prior to) $")


def grade_date(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """Of the answer's dates, the one whose words fit the question best must be the gold's."""
    sentence = read_sentence(gold)
    wanted = _new_dates(sentence, question)
    rest = outside(news(sentence.terms, question), sentence.dates)
    if not wanted or sentence.figures or (rest and not _ASKS_WHEN.search(asked(question))):
        return None
    said = [one for text in read_all(statements) for one in _dated(text, gold, question)]
    if len(wanted) == 1 and (not picks_one(question) or _ASKS_WHEN.search(question)):
        said.sort(key=lambda pair: -pair[0])
    best = [one for _, one in (said if len(wanted) > 1 else said[:1])]
    missing = [one for one in wanted if not any(_gives(other.date, one.date) for other in best)]
    reason = f"The answer {'does not give' if missing else 'gives'} the expected {(missing or wanted)[0].text}."
    return Grade(right_if(not missing), "date", reason)


def _gives(said: Date, gold: Date) -> bool:
    """The day may be left out, but not the month."""
    is_another_year = gold.year and said.year and gold.year != said.year
    return said.gives(gold if said.day else replace(gold, day=None)) and not is_another_year


def _new_dates(sentence: Sentence, question: str) -> list[DateMention]:
    given = [one.date for one in read_sentence(question).dates]
    return [one for one in sentence.dates if one.date not in given]


def _dated(sentence: Sentence, gold: str, question: str) -> Iterator[tuple[int, DateMention]]:
    """Each date, with how many of the question's words lead to it. Names stand at the start of any sentence."""
    wanted = senses_of(term for term in read_sentence(f"{asked(question)} {gold}").terms if term.text.islower())
    dates, reached = _new_dates(sentence, question), 0
    for one in dates:
        before, clause = sentence.text[reached : one.start], sentence.assertion_at(one.start)
        is_its_only_date = sum(clause.holds(other.start) for other in dates) == 1
        own = senses_of(clause.terms if is_its_only_date else sentence.between(max(reached, clause.start), one.start))
        last = senses_of(sentence.between(reached, one.start)[-1:])
        fit = len(wanted & own) + 3 * len(wanted & last) - 2 * bool(_ANNOUNCED & last - wanted)
        fit -= 9 * bool(_DISOWNED.search(before)) + 4 * bool(wanted & _ENDS and own & _ENDS - wanted)
        is_only_a_limit = _BEFORE.search(before) and "before" not in gold.lower()
        is_denied = _DENIED.search(before)
        if (
            not is_only_a_limit
            and not is_denied
            and (wanted & clause.senses or not wanted & _undated_events(sentence, clause))
        ):
            yield fit, one
        reached = one.end


def _undated_events(sentence: Sentence, after: Assertion) -> frozenset[str]:
    """The verbs of later clauses without a date, such as "closed" in "It was signed in May, and closed later"."""
    later = (one for one in sentence.assertions if one.start > after.start)
    undated = (one for one in later if not any(one.holds(date.start) for date in sentence.dates))
    return senses_of(term for clause in undated for term in clause.terms if term.text.endswith("ed"))
