"""Grades an answer whose point is a day, a month, a quarter or a year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_core.assertions import Sentence, read_sentence, senses_of
from finrag_core.finance.dates import Date, DateMention
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.names import picks_one
from finrag_evals.correctness.wording import news, read_all
from finrag_evals.prose import asked

_ASKS_WHEN = re.compile(
    r"(?i)(?:^|, )(?:\w+ )?when\b|\b(?:what|which) (?:[\w'-]+ ){0,4}(?:date|day|month|year|period|deadline)\b(?![- ]\w*(?:end|over|on)\b)"
)
_DISOWNED = re.compile(
    r"(?i)\b(?:original(?:ly)?|previous(?:ly)?|initial(?:ly)?|not|rather than|instead of|(?:ed|back|up)\b[\w ]{0,20} from)\b[^,;]{0,30}$"
)
_START, _END = (min(senses_of(word)) for word in ("begin", "finish"))
_OTHER_END = {_START: _END, _END: _START}
_ANNOUNCED = senses_of("announced, declared, signed, filed, notified")
_BEFORE = re.compile(r"(?i)\b(?:before|prior to) $")


def grade_date(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """Of the answer's dates, the one whose words fit the question best must be the gold's."""
    sentence = read_sentence(gold)
    wanted = _new_dates(sentence, question)
    rest = [
        term
        for term in news(sentence.terms, question)
        if not any(one.start <= term.start < one.end for one in sentence.dates)
    ]
    if not wanted or sentence.figures or (rest and not _ASKS_WHEN.search(asked(question))):
        return None
    said = [(fit, one) for text in read_all(statements) for fit, one in _dated(text, gold, question)]
    said = said[:1] if picks_one(question) and not _ASKS_WHEN.search(question) else said
    best = [one for _, one in said] if len(wanted) > 1 else [max(said, key=lambda pair: pair[0])[1]] if said else []
    missing = [one for one in wanted if not any(_gives(other.date, one.date) for other in best)]
    reason = f"The answer {'does not give' if missing else 'gives'} the expected {(missing or wanted)[0].text}."
    return Grade(right_if(not missing), "date", reason)


def _gives(said: Date, gold: Date) -> bool:
    """The day may be left out, but not the month."""
    return said.gives(gold if said.day else replace(gold, day=None)) and not (
        gold.year and said.year and gold.year != said.year
    )


def _new_dates(sentence: Sentence, question: str) -> list[DateMention]:
    given = [one.date for one in read_sentence(question).dates]
    return [one for one in sentence.dates if one.date not in given]


def _dated(sentence: Sentence, gold: str, question: str) -> Iterator[tuple[int, DateMention]]:
    """Each date, with how many of the question's words lead to it. Names stand at the start of any sentence."""
    wanted, reached = (
        senses_of(term for term in read_sentence(f"{asked(question)} {gold}").terms if term.text.islower()),
        0,
    )
    dates = _new_dates(sentence, question)
    for one in dates:
        before, clause = sentence.text[reached : one.start], sentence.assertion_at(one.start)
        is_its_only_date = sum(clause.holds(other.start) for other in dates) == 1
        own = clause.terms if is_its_only_date else sentence.between(max(reached, clause.start), one.start)
        is_disowned = _DISOWNED.search(before)
        near = sentence.between(reached, one.start)[-1:]
        elsewhere = senses_of(
            term
            for other in sentence.assertions
            if other.start > clause.start and not any(other.holds(date.start) for date in dates)
            for term in other.terms
            if term.text.endswith("ed")
        )
        is_another_event = bool(wanted & elsewhere) and not wanted & clause.senses
        if is_another_event:
            continue
        if not _BEFORE.search(before) or "before" in gold.lower():
            yield (
                len(wanted & senses_of(own))
                + 3 * len(wanted & senses_of(near))
                - 2 * bool(_ANNOUNCED & senses_of(near) - wanted)
                - 9 * bool(is_disowned)
                - 4 * bool(_OTHER_END.get(next(iter(wanted & _OTHER_END.keys()), ""), "") in senses_of(own) - wanted),
                one,
            )
        reached = one.end
