"""Whether the date of an event or a maturity is the one that a passage gives it."""

import re
from collections.abc import Iterator

from finrag_core import lexicon
from finrag_core.assertions import Sentence
from finrag_core.finance.dates import Date, DateMention, find_dates
from finrag_core.finance.periods import MONTHS
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import around
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds
from finrag_evals.statements.placing import (
    Placed,
    best_placed,
    contest,
    is_contested,
    lines_for,
    placed,
    surroundings,
)

_OF_A_PERIOD = lexicon.pattern("before_a_reporting_date")
_OF_AN_EVENT = lexicon.pattern("dated_happening")
_VERB = lexicon.pattern("verb")
_DURATION = re.compile(r"\b(?:days|months|half)\b")


def check_dates(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt]:
    said = [(clause, mention) for clause in answer.clauses for mention in clause.dates]
    if not said:
        return
    printed = {one.date for passage in grounds.passages for one in find_dates(" ".join(passage.text.split()))}
    given = [one.date for sentence in (grounds.question, grounds.metadata) for one in sentence.dates]
    for clause, mention in said:
        if not any(date.gives(mention.date) for date in given) and not _is_a_figures_period(clause, mention):
            others = [one.date for _, one in said if one is not mention]
            yield from _doubts(clause, mention, printed, others, grounds)


def _doubts(
    clause: Clause, said: DateMention, printed: set[Date], others: list[Date], grounds: Grounds
) -> Iterator[Doubt]:
    date, wanted = said.date, surroundings(clause, said, clause.sentence.dates, grounds)
    own_words = dict.fromkeys(grounds.senses(clause.sentence.between(said.start, said.end)), 1.0)
    lines = lines_for(wanted, own_words, grounds)
    found = [one for line in lines for one in placed(line, line.sentence.dates, wanted, parting=True)]
    own = best_placed(one for one in found if _could_be(one.mention.date, date))
    rival = best_placed(one for one in found if _is_a_rival(one.mention.date, date))
    is_printed = any(one.gives(date) for one in printed) or _stands_in_pieces(date, grounds.text)
    is_plain = _is_displaced(clause, said, own, rival)
    if is_printed and not is_plain and not is_contested(own, rival):
        return
    evidence = contest(own, rival, wanted) | {
        f"is a {date.grain}": 1.0,
        "stands with a duration": bool(_DURATION.search(clause.sentence.text)),
        "lacks its year": not date.year,
        "dates a report": _dates_a_report(clause.sentence, said),
        "dates an event": bool(_OF_AN_EVENT.search(clause.text)),
        "stands with a figure": bool(clause.figures),
        "a passage has a date that could be it": any(_could_be(one, date) for one in printed),
    }
    verdict, explanation = StatementVerdict.UNSUPPORTED, f"No passage gives the date {said.text}."
    if rival:
        evidence |= _of_the_rival(rival, date, others)
        shown = around(rival.line, rival.mention.start, rival.mention.end)
        verdict, explanation = (
            StatementVerdict.CONTRADICTED,
            f"The passage gives {rival.mention.text}, not {said.text}: {shown}.",
        )
    check, span = "other date" if is_printed else "unknown date", clause.span(said.start, said.end)
    yield Doubt(
        check, StatementKind.DATE, verdict, span, rival.line if rival else None, explanation, evidence, is_plain
    )


def _is_displaced(
    clause: Clause, said: DateMention, own: Placed[DateMention] | None, rival: Placed[DateMention] | None
) -> bool:
    """Whether one sentence has both dates, the rival after the statement's verb and its own after another."""
    if not (own and rival and own.line is rival.line and said.date.month) or clause.dates != [said]:
        return False
    printed = own.line.sentence
    leads = (clause.sentence.between(0, said.start), *(printed.between(0, one.mention.start) for one in (own, rival)))
    ours, its_own, theirs = ([term.sense for term in terms[-1:] if _VERB.fullmatch(term.text)] for terms in leads)
    return bool(ours and its_own) and ours == theirs != its_own


def _of_the_rival(rival: Placed[DateMention], date: Date, others: list[Date]) -> Features:
    printed = rival.mention.date
    return {
        "the answer gives the rival too": any(printed.gives(one) or one.gives(printed) for one in others),
        "the rival is as exact": printed.grain == date.grain,
        "the rival dates a report": _dates_a_report(rival.line.sentence, rival.mention),
        "the rival is in a table": "|" in rival.line.sentence.text,
    }


def _dates_a_report(sentence: Sentence, mention: DateMention) -> bool:
    return bool(_OF_A_PERIOD.search(sentence.text[: mention.start][-40:]))


def _is_a_figures_period(clause: Clause, said: DateMention) -> bool:
    """As the date of "$5 million as of June 30" is. That is for the figure checker."""
    is_a_period = _dates_a_report(clause.sentence, said) or said.date.grain in ("year", "quarter")
    return bool(clause.sentence.figures and is_a_period and not _OF_AN_EVENT.search(clause.text))


def _stands_in_pieces(date: Date, text: str) -> bool:
    """As "June 30, 2023" does in a heading "June 30, 2024 2023", or where a PDF's words have run together."""
    if not (date.month and date.year):
        return False
    day = rf"\W*{date.day}(?!\d)" if date.day else r"\W*(?:\d\d?(?!\d))?"
    return bool(re.search(rf"{MONTHS[date.month - 1]}[a-z]*{day}(?:\W|and|\d{{4}}){{0,30}}?{date.year}", text))


def _could_be(printed: Date, said: Date) -> bool:
    """A year alone does not bear out a day, but a month may be in any fiscal quarter."""
    return printed.gives(said) or (not printed.conflicts(said) and printed.grain != "year" != said.grain)


def _is_a_rival(printed: Date, said: Date) -> bool:
    """Only a date about as exact can stand in its place. A month is taken to be in its calendar quarter."""
    if printed.grain == "year" != said.grain:
        return False
    return printed.conflicts(said) or bool(said.quarters and printed.month and not printed.gives(said))
