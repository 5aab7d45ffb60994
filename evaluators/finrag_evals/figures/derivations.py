"""Accepts a judge's reading of a figure only if its facts are printed, and its formula gives what it says."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from string import ascii_lowercase

from finrag_core.facts import Fact, Facts
from finrag_core.finance.formulas import Expression, Operand, Operation, compute, operands, parse_formula, render
from finrag_core.finance.quantities import Quantity, Unit, find_figures
from finrag_core.passages import Passage
from finrag_evals.figures.fact_display import describe, source_of
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.opinions import Derivation, Opinion, Printed, find_in_passages

MOST_FACTS = 8
LONGEST_FORMULA = 80
CONSTANTS = frozenset(map(Decimal, (1, 2, 3, 4, 5, 12, 52, 100, 360, 365, 1_000, 10_000)))
"""Any other number in a formula could be the figure itself, smuggled in."""
MOST_CONSTANTS = 3
_SCALES = (3, 6, 9)


def with_derivations(findings: Sequence[Finding], opinion: Opinion, passages: Sequence[Passage]) -> list[Finding]:
    """What the rules decided stands."""
    facts = Facts(passages)
    proposed = (
        (one, opinion.figures.get(one.claim.start) if one.verdict is Verdict.UNBOUND else None) for one in findings
    )
    return [_derived(one, derivation, facts) if derivation else one for one, derivation in proposed]


def _derived(finding: Finding, derivation: Derivation, facts: Facts) -> Finding:
    if not 0 < len(derivation.facts) <= MOST_FACTS or len(derivation.formula) > LONGEST_FORMULA:
        return finding
    located = [_locate(one, facts) for one in derivation.facts]
    inputs = {Operand(name): fact for name, fact in zip(ascii_lowercase, located, strict=False) if fact}
    try:
        formula = parse_formula(derivation.formula)
        if len(inputs) < len(located) or set(operands(formula)) != inputs.keys() or not _rests_on(formula, inputs):
            return finding
        result = compute(formula, lambda operand: inputs[operand].quantity.value)
    except (ValueError, ArithmeticError):
        return finding
    if _agrees(finding.claim.quantity, result, list(inputs.values())) != derivation.holds:
        return finding
    return _decided(finding, formula, inputs, derivation.holds)


def _locate(printed: Printed, facts: Facts) -> Fact | None:
    """The fact within a quotation that has a figure's digits."""
    place = find_in_passages(printed.quotation, [one.passage for one in facts.passages])
    figure = next(find_figures(printed.figure), None)
    if not place or not figure:
        return None
    size = [(float(abs(figure.quantity.number)),) * 2]
    alike: list[Fact] = [*facts.cells_within(size), *facts.prose_within(size)]
    position, start, end = place
    return next((one for one in alike if one.origin.position == position and one.start < end and start < one.end), None)


def _rests_on(formula: Expression, inputs: dict[Operand, Fact]) -> bool:
    """Whether a formula has only a few everyday constants, and changes with each of its facts."""
    constants = _constants(formula)
    if len(constants) > MOST_CONSTANTS or not CONSTANTS.issuperset(constants):
        return False

    def doubling(doubled: Operand | None) -> Decimal:
        return compute(formula, lambda operand: inputs[operand].quantity.value * (2 if operand == doubled else 1))

    return all(doubling(operand) != doubling(None) for operand in inputs)


def _constants(formula: Expression) -> list[Decimal]:
    if isinstance(formula, Operation):
        return [*_constants(formula.left), *_constants(formula.right)]
    return [formula] if isinstance(formula, Decimal) else []


def _agrees(said: Quantity, result: Decimal, inputs: Sequence[Fact]) -> bool:
    """A share may be computed as a fraction, and a scale that either side leaves out may be any. Signs are in words."""
    powers = [0, *([2, 4] if said.unit is Unit.BASIS_POINTS else [2] if said.is_share else [])]
    if not said.is_share and said.scale is None:
        powers += [-scale for one in inputs if (scale := one.quantity.scale)]
    elif not said.is_share and all(one.quantity.scale is None for one in inputs):
        powers += _SCALES
    size = replace(said, number=abs(said.number))
    return any(size.shows(abs(result).scaleb(power)) for power in powers)


def _decided(finding: Finding, formula: Expression, inputs: dict[Operand, Fact], holds: bool) -> Finding:
    text, sources = finding.claim.text, tuple(map(source_of, inputs.values()))
    judged = Finding(finding.claim, finding.verdict, "", risk=finding.risk, reasons=finding.reasons, by="judge")
    if not isinstance(formula, Operand):
        working = render(formula, lambda operand: str(inputs[operand].quantity))
        verdict, verb = (Verdict.DERIVED, "is") if holds else (Verdict.WRONG_MATH, "should be, and is not,")
        explanation = f"By the judge's reading, {text} {verb} {working}."
        return replace(judged, verdict=verdict, explanation=explanation, operands=sources)
    fact = inputs[formula]
    if holds:
        explanation = f"By the judge's reading, {text} is {describe(fact)}."
        return replace(judged, verdict=Verdict.VERIFIED, explanation=explanation, source=sources[0])
    explanation = f"By the judge's reading, {text} should be {fact.quantity}, which is {describe(fact)}."
    judged = replace(judged, verdict=Verdict.UNSUPPORTED, explanation=explanation)
    return replace(judged, expected=str(fact.quantity), expected_source=sources[0])
