"""Whether an answer gives what was asked for. Its figures may all be right, and be of other periods or rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from finrag_core.facts import Fact
from finrag_core.facts.fact_query import Query
from finrag_core.facts.ranking import line_of, neighbours
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import PeriodMatch, best_match, fits, order, time_between
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.figure_periods import times_in
from finrag_core.weights import Features
from finrag_evals.figures.answer_parser import ParsedAnswer
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.contradictions import NOT_ASKED, as_evidence
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.sheet import Sheet

PERIOD_LEFT_OUT = "a period that was asked for is left out"


@dataclass(frozen=True, slots=True)
class Missed:
    """The fact that the question points to most, and the one of those that the answer uses which comes closest."""

    fact: Fact
    used: Fact
    evidence: Features


def missed_question(sheet: Sheet, readings: Mapping[Claim, Reading]) -> Missed | None:
    """Set the facts that an answer uses beside those that its question ranks best."""
    question = sheet.answer.question
    sources = {reading: reading.source for reading in readings.values()}
    used = list(dict.fromkeys(leaf.fact for one in sources.values() if one for leaf in one.leaves() if leaf.fact))
    if not used or not question.mention.subject:
        return None
    mention = question.mention
    query = Query(mention, {"own": mention.subject}, {"own": mention.periods}, times=times_in(question.asking))
    ranking = sheet.ranker.rank(query)
    ranked = [ranking.of(fact) for fact in used]
    others = [*ranking.best, *(ranking.of(one) for fact in used for one in neighbours(fact))]
    best, own = (max(some, key=lambda one: one.name + one.time) for some in (others, ranked))
    evidence: Features = {
        "question points elsewhere": 1 + best.name + best.time - own.name - own.time,
        "question names another row": 1 + max(one.name for one in others) - max(one.name for one in ranked),
        "question names another time": 10 + best.time - max(one.time for one in ranked),
        "question names a row": best.name,
        "facts used": len(used),
        "facts of how many lengths": len({fact.period.months for fact in used if fact.period and fact.period.months}),
    }
    said = {term for claim in readings for term in claim.query.words.get("own", mention.subject).terms}
    evidence["question's words left out"] = len(mention.subject.terms - said) / len(mention.subject.terms)
    fact = best.fact
    unused = filter(None, (_left_out(period, used) for period in _needed(sheet.answer)))
    if left_out := next((one for one in unused if not _is_in_the_question(one, sheet)), None):
        evidence[PERIOD_LEFT_OUT], fact = 1 + (len(mention.periods) < 3), left_out
    if (asked := sheet.answer.periods) and sheet.periods:
        evidence["question's periods left out"] = 1 + sum(not fits(one, sheet.periods) for one in asked) / len(asked)
        unasked = sum(not fits(one, asked) for one in sheet.periods)
        evidence["question's periods exceeded"] = 1 + unasked
        is_along_a_row = len(used) == len(mention.periods) == 2 and line_of(used[0]) == line_of(used[1])
        if left_out and unasked and is_along_a_row:
            evidence |= as_evidence(NOT_ASKED)
    return Missed(fact, own.fact, evidence)


def _needed(answer: ParsedAnswer) -> Sequence[Period]:
    """A change over several years needs only the first and the last."""
    periods, kinds = sorted(answer.periods, key=order), answer.question.mention.arithmetic
    is_a_change = kinds and kinds <= {Arithmetic.CHANGE, Arithmetic.COMPOUND_GROWTH}
    return (periods[0], periods[-1]) if is_a_change and len(periods) > 2 else answer.periods


def _is_in_the_question(fact: Fact, sheet: Sheet) -> bool:
    return any(abs(one.size - abs(sheet.value(fact).size)) <= one.slack for one in sheet.supplied)


def _left_out(period: Period, used: list[Fact]) -> Fact | None:
    """A fact for a period that no fact of the answer has, from a row or a sentence that it uses.

    A printed change stands for the period before its own too.
    """
    if any(not fact.period or best_match(fact.period, [period]) <= PeriodMatch.POSSIBLE for fact in used):
        return None
    if any(fact.is_change and time_between(fact.period, period) == "after a year" for fact in used):
        return None
    beside = (one for fact in used for one in neighbours(fact))
    return next(
        (one for one in beside if one.period and best_match(one.period, [period]) <= PeriodMatch.POSSIBLE), None
    )
