"""A second look at a computed figure: right arithmetic is still wrong if its result is not what the claim calls it."""

import re
from dataclasses import replace

from finrag_core.facts import TableFact
from finrag_core.finance.timing import Match, best_match, fits
from finrag_core.finance.vocabulary import Measure
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.questions import Question
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.digits import fit
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.ratios import by_definition
from finrag_evals.figures.sources import cite, describe
from finrag_evals.figures.values import Judgement

_ASKS_FOR_PRECISION = re.compile(r"(?i)\bround\b.{0,40}\bdecimal")
_ASKS_FOR_AN_AMOUNT = re.compile(r"(?i)\bwhat (?:is|was) the (?:net )?(?:change|increase|decrease|difference)\b")


def audit(judged: Judgement, question: Question, binder: Binder, working: Calculation | None = None) -> Judgement:
    """Return the judgement, or the fault that the arithmetic itself does not show."""
    if not judged.computed or judged.verdict.faulty or judged.claim.operand:
        return judged
    drifted = working.drifted(judged.claim) if working and _ASKS_FOR_PRECISION.search(question.text) else None
    return (
        drifted
        or _of_another_period(judged)
        or _by_another_formula(judged, question, binder)
        or _printed_otherwise(judged, binder)
        or _in_another_unit(judged, question)
        or judged
    )


def _of_another_period(judged: Judgement) -> Judgement | None:
    """A figure for one period that takes only other periods' cells from a row, though the row has that period."""
    claim, named = judged.claim, judged.claim.periods
    if len(named) != 1 or named[0].quarter or not claim.firm or claim.kinds - {Arithmetic.RATIO} or len(claim.span) > 1:
        return None
    cells = [fact for fact in judged.operands if isinstance(fact, TableFact) and fact.period]
    timely = {cell.row.label for cell in cells if best_match(cell.period, named) <= Match.RENUMBERED}
    for cell in (cell for cell in cells if cell.row.label not in timely):
        if right := next((other for other in cell.siblings if fits(other.period, named)), None):
            said = f"{claim.figure.text} uses {describe(cell)}; {right.period} is {right.quantity}{cite(right)}."
            return replace(judged, verdict=Verdict.WRONG_PERIOD, explanation=said, computed=None)
    return None


def _by_another_formula(judged: Judgement, question: Question, binder: Binder) -> Judgement | None:
    item, calculation = by_definition(judged.claim, question, binder) or (None, None)
    if item and calculation and calculation.is_far_from(judged.claim):
        return calculation.refute(judged.claim, fault=f"is not the {item.name}")
    return None


def _printed_otherwise(judged: Judgement, binder: Binder) -> Judgement | None:
    claim = judged.claim
    is_ratio = judged.computed and judged.computed.is_bare and any(fact.quantity.scale for fact in judged.operands)
    if claim.named and not is_ratio and (cell := binder.printed_as(claim)) and not fit(claim, cell.quantity):
        said = f"{claim.figure.text} is computed, but {describe(cell)} is printed as {cell.quantity}{cite(cell)}."
        return replace(judged, verdict=Verdict.WRONG_MATH, explanation=said, expected=cell, computed=None)
    return None


def _in_another_unit(judged: Judgement, question: Question) -> Judgement | None:
    """A bare percentage, where the question asks for the change in an amount."""
    claim = judged.claim
    if not claim.asked or not claim.quantity.is_share or any(fact.quantity.is_share for fact in judged.operands):
        return None
    of_a_ratio = any(item.measure is not Measure.MONEY for item, _ in question.mention.subject.items)
    if of_a_ratio or Arithmetic.RATIO in question.mention.arithmetic or not _ASKS_FOR_AN_AMOUNT.search(question.text):
        return None
    said = f"{judged.explanation.removesuffix('.')}, but the question seems to ask for an amount."
    return replace(judged, verdict=Verdict.UNBOUND, explanation=said)
