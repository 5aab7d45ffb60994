"""A second look at a computed figure: right arithmetic is still wrong if its result is not what the claim calls it."""

import re
from dataclasses import replace

from finrag_core.finance.timing import Match, best_match, fits
from finrag_core.finance.vocabulary import Measure
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.digits import fit, is_share
from finrag_evals.figures.evidence import CellFact
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.numbers import is_bare
from finrag_evals.figures.operations import Kind
from finrag_evals.figures.ratios import by_definition
from finrag_evals.figures.topics import Topic
from finrag_evals.figures.values import Judgement, cite, describe

_ASKS_FOR_PRECISION = re.compile(r"(?i)\bround\b.{0,40}\bdecimal")
_ASKS_FOR_AN_AMOUNT = re.compile(r"(?i)\bwhat (?:is|was) the (?:net )?(?:change|increase|decrease|difference)\b")


def audit(judged: Judgement, question: Topic, binder: Binder, working: Calculation | None = None) -> Judgement:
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
    if len(named) != 1 or named[0].quarter or not claim.firm or claim.kinds - {Kind.RATIO} or len(claim.span) > 1:
        return None
    cells = [fact for fact in judged.operands if isinstance(fact, CellFact) and fact.period]
    timely = {cell.line.label for cell in cells if best_match(cell.period, named) <= Match.RENUMBERED}
    for cell in (cell for cell in cells if cell.line.label not in timely):
        if right := next((other for other in cell.siblings if fits(other.period, named)), None):
            said = f"{claim.figure.text} uses {describe(cell)}; {right.period} is {right.quantity}{cite(right)}."
            return replace(judged, verdict=Verdict.WRONG_PERIOD, explanation=said, computed=None)
    return None


def _by_another_formula(judged: Judgement, question: Topic, binder: Binder) -> Judgement | None:
    item, calculation = by_definition(judged.claim, question, binder) or (None, None)
    if item and calculation and calculation.is_far_from(judged.claim):
        return calculation.refute(judged.claim, fault=f"is not the {item.name}")
    return None


def _printed_otherwise(judged: Judgement, binder: Binder) -> Judgement | None:
    claim = judged.claim
    is_ratio = judged.computed and is_bare(judged.computed) and any(fact.quantity.scale for fact in judged.operands)
    if claim.named and not is_ratio and (cell := binder.printed_as(claim)) and not fit(claim, cell.quantity):
        said = f"{claim.figure.text} is computed, but {describe(cell)} is printed as {cell.quantity}{cite(cell)}."
        return replace(judged, verdict=Verdict.WRONG_MATH, explanation=said, expected=cell, computed=None)
    return None


def _in_another_unit(judged: Judgement, question: Topic) -> Judgement | None:
    """A bare percentage, where the question asks for the change in an amount."""
    claim = judged.claim
    if not claim.asked or not is_share(claim.quantity) or any(is_share(fact.quantity) for fact in judged.operands):
        return None
    of_a_ratio = any(item.measure is not Measure.MONEY for item, _ in question.subject.items)
    if of_a_ratio or Kind.RATIO in question.kinds or not _ASKS_FOR_AN_AMOUNT.search(question.text):
        return None
    said = f"{judged.explanation.removesuffix('.')}, but the question seems to ask for an amount."
    return replace(judged, verdict=Verdict.UNBOUND, explanation=said)
