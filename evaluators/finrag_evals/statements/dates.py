"""Whether the date of an event or a maturity is the one that a passage gives it."""

import re
from collections.abc import Iterator

from finrag_core import lexicon
from finrag_core.finance.dates import Date, DateMention, find_dates
from finrag_core.finance.periods import MONTHS
from finrag_evals.statements.clauses import Answer, Clause
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import around
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds
from finrag_evals.statements.placing import Placed, contest, placed, surroundings

MOST_HOLDERS = 12

_OF_A_PERIOD = lexicon.pattern("before_a_reporting_date")
_OF_AN_EVENT = lexicon.pattern("dated_happening")


def check_dates(answer: Answer, grounds: Grounds) -> Iterator[Doubt]:
    said = [
        (clause, one) for clause in answer.clauses for one in clause.sentence.dates if clause.assertion.holds(one.start)
    ]
    if not said:
        return
    printed = {one.date for passage in grounds.passages for one in find_dates(" ".join(passage.text.split()))}
    given = [one.date for sentence in (grounds.question, grounds.metadata) for one in sentence.dates]
    for clause, mention in said:
        if not any(_is_same(date, mention.date) for date in given) and not _is_a_figures_period(clause, mention):
            others = [one.date for _, one in said if one is not mention]
            yield from _doubts(clause, mention, printed, others, grounds)


def _doubts(
    clause: Clause, said: DateMention, printed: set[Date], others: list[Date], grounds: Grounds
) -> Iterator[Doubt]:
    date, wanted = said.date, surroundings(clause, said, clause.sentence.dates, grounds)
    own_words = dict.fromkeys(grounds.senses(clause.sentence.between(said.start, said.end)), 1.0)
    lines = dict.fromkeys((*grounds.closest(wanted), *grounds.closest(wanted | own_words, MOST_HOLDERS)))
    found = [one for line in lines for one in placed(line, line.sentence.dates, wanted, parting=True)]
    own = max((one for one in found if _could_be(one.mention.date, date)), key=_fit, default=None)
    rivals = (one for one in found if _is_a_rival(one.mention.date, date))
    rival = max(rivals, key=_fit, default=None)
    is_printed = any(_is_same(one, date) for one in printed) or _stands_in_pieces(date, grounds.text)
    if is_printed and not (rival and rival.fit > 0.8 * (own.fit if own else 0)):
        return
    before = clause.sentence.text[: said.start]
    evidence = contest(own, rival, wanted) | {
        f"is a {date.grain}": 1.0,
        "stands with a duration": bool(re.search(r"\b(?:days|months|half)\b", clause.sentence.text)),
        "lacks its year": not date.year,
        "dates a report": bool(_OF_A_PERIOD.search(before[-40:])),
        "dates an event": bool(_OF_AN_EVENT.search(clause.assertion.text)),
        "stands with a figure": bool(clause.figures),
        "a passage has a date that could be it": any(_could_be(one, date) for one in printed),
    }
    if rival:
        other = rival.mention.date
        evidence |= {
            "the answer gives the rival too": any(_is_same(other, one) or _is_same(one, other) for one in others),
            "the rival is as exact": other.grain == date.grain,
            "the rival dates a report": bool(
                _OF_A_PERIOD.search(rival.line.sentence.text[: rival.mention.start][-40:])
            ),
            "the rival is in a table": "|" in rival.line.sentence.text,
        }
        shown = around(rival.line, rival.mention.start, rival.mention.end)
        explanation = f"The passage gives {rival.mention.text}, not {said.text}: {shown}."
    else:
        explanation = f"No passage gives the date {said.text}."
    verdict = Verdict.CONTRADICTED if rival else Verdict.UNSUPPORTED
    check, span = "other date" if is_printed else "unknown date", clause.span(said.start, said.end)
    yield Doubt(check, Kind.DATE, verdict, span, rival and rival.line, explanation, evidence)


def _is_a_figures_period(clause: Clause, said: DateMention) -> bool:
    """As the date of "$5 million as of June 30" is. That is for the figure checker."""
    is_reported = _OF_A_PERIOD.search(clause.sentence.text[: said.start][-40:]) or said.date.grain in (
        "year",
        "quarter",
    )
    return bool(clause.sentence.figures and is_reported and not _OF_AN_EVENT.search(clause.assertion.text))


def _stands_in_pieces(date: Date, text: str) -> bool:
    """As "June 30, 2023" does in a heading "June 30, 2024 2023", or where a PDF's words have run together."""
    if not (date.month and date.year):
        return False
    day = rf"\W*{date.day}(?!\d)" if date.day else r"\W*(?:\d\d?(?!\d))?"
    return bool(re.search(rf"{MONTHS[date.month - 1]}[a-z]*{day}(?:\W|and|\d{{4}}){{0,30}}?{date.year}", text))


def _fit(one: Placed[DateMention]) -> float:
    return one.fit


def _is_same(printed: Date, said: Date) -> bool:
    return printed.gives(said)


def _could_be(printed: Date, said: Date) -> bool:
    """A year alone does not bear out a day, but a month may be in any fiscal quarter."""
    return printed.gives(said) or (not printed.conflicts(said) and printed.grain != "year" != said.grain)


def _is_a_rival(printed: Date, said: Date) -> bool:
    """Only a date about as exact can stand in its place. A month is taken to be in its calendar quarter."""
    if printed.grain == "year" != said.grain:
        return False
    return printed.conflicts(said) or bool(said.quarters and printed.month and not printed.gives(said))
