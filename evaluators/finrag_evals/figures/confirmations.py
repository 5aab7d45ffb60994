"""Figures that are just what they are called: the row and the period that are named, or the formula that is."""

from collections.abc import Mapping

from finrag_core.facts import Fact, TableFact
from finrag_core.finance.timing import PeriodMatch, best_match, order, time_between
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.cues import leaves_a_quarter
from finrag_evals.figures.named_formulas import formula_values
from finrag_evals.figures.outright import WHOLE, facts_under, is_labelled
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.recipes import DIFFERENCE, GROWTH
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value
from finrag_evals.figures.working import WorkingVerdict

CONFIRMED = "is just what it is called"


def confirmed_claims(sheet: Sheet, readings: Mapping[Claim, Reading]) -> set[Claim]:
    """An operand has no name of its own. It is confirmed with its result, or by words that name its row."""
    matches = {claim: reading.match.value for claim, reading in readings.items() if reading.match}
    results = {
        claim: value for claim, value in matches.items() if not claim.operand and _is_as_called(claim, value, sheet)
    }
    inputs = {fact for value in results.values() if value.inputs for fact in facts_under(value) if fact}
    operands = ((claim, value) for claim, value in matches.items() if claim.operand)
    called_for = (claim for claim, value in operands if _is_called_for(claim, value, inputs, sheet))
    return {*results, *called_for, *(claim for claim in matches if _is_worked_out_below(claim, readings, sheet))}


def _is_worked_out_below(claim: Claim, readings: Mapping[Claim, Reading], sheet: Sheet) -> bool:
    """A share that names a row, if the answer's last working divides that row to give it."""
    last = readings.get(sheet.claims[-1])
    if not last or last.claim is claim or not last.working or last.working.outcome is not WorkingVerdict.HOLDS:
        return False
    numerator, wording = next(facts_under(last.working.value)), sheet.rankings[claim.position].wording
    is_its_row = isinstance(numerator, TableFact) and bool(numerator.row.label) and numerator.row.label <= wording.name
    is_its_result = claim.quantity.is_share and claim.quantity == last.claim.quantity and not claim.direction
    return is_its_result and is_its_row and _is_in_time(claim, last.working.value)


def _is_as_called(claim: Claim, value: Value, sheet: Sheet) -> bool:
    facts, companies = set(facts_under(value)), claim.mention.companies
    if not all(fact and fact.basis is claim.mention.basis for fact in facts):
        return False
    if companies and any(fact and fact.company and fact.company not in companies for fact in facts):
        return False
    if value.fact:
        return _is_in_time(claim, value) and is_labelled(claim, value.fact, sheet, loosely=True)
    if all(isinstance(fact, TableFact) and is_labelled(claim, fact, sheet, loosely=True) for fact in facts):
        return _is_the_step_named(claim, value)
    named = (one for one in formula_values(claim, sheet) if one and one.item is claim.query.subject.item)
    return any(
        set(facts_under(one)) == facts and sheet.digits[claim.position].agreement(one) and _is_in_time(claim, one)
        for one in named
    )


def _is_the_step_named(claim: Claim, value: Value) -> bool:
    """Whether a calculation along a row is the average, the change or the quarter that the claim's words call for."""
    periods = [one.period for one in value.inputs]
    if Arithmetic.AVERAGE in claim.mention.arithmetic & value.arithmetic:
        return len(claim.query.when) == 1 and _is_in_time(claim, max(value.inputs, key=lambda one: order(one.period)))
    if value.recipe not in (DIFFERENCE, GROWTH):
        return False
    step = time_between(*periods)
    if step == "a longer period":
        return value.recipe is DIFFERENCE and leaves_a_quarter(periods[0], periods[1], claim.query.when)
    is_a_change = claim.direction or value.recipe is GROWTH
    return bool(is_a_change) and step == "after a year" and _is_in_time(claim, value) and len(claim.query.when) < 2


def _is_called_for(claim: Claim, value: Value, inputs: set[Fact], sheet: Sheet) -> bool:
    if inputs.issuperset(facts_under(value)):
        return True
    if not isinstance(fact := value.fact, TableFact):
        return False
    wording, label = sheet.rankings[claim.position].wording, fact.row.label - WHOLE
    return bool(label and (label <= wording.terms or wording.synonyms(fact.row))) and _is_in_time(claim, value)


def _is_in_time(claim: Claim, value: Value) -> bool:
    when = claim.query.when
    return best_match(value.period, when) <= PeriodMatch.POSSIBLE and bool(value.period) if when else claim.operand
