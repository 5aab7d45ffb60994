"""Turns a claim's risk into a verdict. A weak reading is `unbound`, never an accusation."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import log

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.mentions.figures import in_a_row
from finrag_core.mentions.subjects import subject_of
from finrag_core.text.words import terms_of
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.confirmations import CONFIRMED
from finrag_evals.figures.contradictions import RUNNER_UP
from finrag_evals.figures.digits import ScaleFit
from finrag_evals.figures.fact_display import cite, cite_inputs, describe, source_of
from finrag_evals.figures.faults import Fault, as_stated, faults_of, worked
from finrag_evals.figures.findings import Finding, Source, Verdict
from finrag_evals.figures.readings import Reading, claims_under
from finrag_evals.figures.reasons import reasons_for
from finrag_evals.figures.risk_features import RiskFeatures
from finrag_evals.figures.risk_model import Hazard, RiskModel
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.signs import currency_differs
from finrag_evals.figures.values import Value
from finrag_evals.figures.working import Working, WorkingVerdict

DEFAULT_THRESHOLD = 0.6
"""The risk from which a figure is called faulty."""
SOUND_BELOW = 0.15
"""The risk under which a figure that is printed or derived is called sound."""
BY_CHANCE = log(0.01)
"""A calculation that the words make less likely than this is not offered for a doubtful figure."""


def decide(
    readings: Mapping[Claim, Reading], evidence: RiskFeatures, model: RiskModel, threshold: float
) -> list[Finding]:
    """A finding for each reading. What rests on a figure that is not sound is not sound either."""
    findings = {claim: _finding(reading, evidence, model, threshold) for claim, reading in readings.items()}
    for _ in range(2):
        for claim, reading in readings.items():
            if reading.repeats:
                findings[claim] = _restated(findings[reading.repeats], findings[claim])
            elif findings[claim].verdict is Verdict.DERIVED and reading.source:
                findings[claim] = _inherited(findings[claim], reading.source, findings)
            elif reading.working and reading.working.stands and findings[claim].verdict.faulty:
                findings[claim] = _blamed_on_an_operand(findings[claim], reading.working.value, findings)
    return list(findings.values())


def _finding(reading: Reading, evidence: RiskFeatures, model: RiskModel, threshold: float) -> Finding:
    found = evidence.on(reading)
    risk = model.risk(found)
    is_doubtful = risk.apart_from(*_ruled_out(reading, found)) >= SOUND_BELOW or risk.probability >= threshold
    faults = list(faults_of(reading, found, evidence)) if is_doubtful else []
    fault = max(faults, key=lambda one: risk.odds[one.hazard], default=None)
    if fault and risk.probability >= threshold and not _is_converted(reading):
        finding = _accusation(reading, fault)
    else:
        finding = _acquittal(reading, evidence.sheet)
        if is_doubtful and finding.operands and not reading.working and reading.chance(reading.match) < BY_CHANCE:
            finding = _unexplained(reading)
        elif is_doubtful and finding.verdict.sound:
            said = f"{finding.explanation.removesuffix('.')}, which may not be what the answer says it is."
            finding = replace(finding, verdict=Verdict.UNBOUND, explanation=said)
    return replace(finding, risk=round(risk.probability, 4), reasons=reasons_for(risk, is_doubtful))


def _is_converted(reading: Reading) -> bool:
    """Whether an amount in another currency, at a printed rate, gives the claim. Its words cannot point to that."""
    value = reading.match.value if reading.match else None
    return value is not None and value.may_be_converted and currency_differs(reading.claim, value.currency)


def _ruled_out(reading: Reading, found: Features) -> Iterator[Hazard]:
    """The hazards that a figure has been checked for directly, and that alone should leave no doubt."""
    if found.get(CONFIRMED):
        yield Hazard.MISPLACED
    if reading.working and reading.working.outcome is WorkingVerdict.HOLDS and not reading.working.step:
        yield Hazard.SCALE


def _accusation(reading: Reading, fault: Fault) -> Finding:
    expected, actual = fault.expected, fault.actual
    printed = expected if isinstance(expected, Fact) else expected.fact if expected and not expected.inputs else None
    result = expected if isinstance(expected, Value) and expected.inputs else None
    return Finding(
        reading.claim.figure,
        fault.verdict,
        fault.explanation,
        source_of(actual.fact) if actual and actual.fact else None,
        str(printed.quantity) if printed else str(as_stated(result, reading)) if result else None,
        source_of(printed) if printed else None,
        _operands(result),
    )


def _acquittal(reading: Reading, sheet: Sheet) -> Finding:
    """Sound, unless nothing explains the figure, or the passage leaves its period, its scale or its item open."""
    figure, working = reading.claim.figure, reading.working
    text = figure.text
    if working and reading.source is working.value:
        return _worked_out(reading, working)
    # A change that is printed as well as computed is taken to be quoted.
    best = [one for one in reading.founded if one.score > reading.founded[0].score - 2 * RUNNER_UP]
    match = next((one for one in best if one.value.fact and one.value.fact.is_change), reading.match)
    if not (match and match.agreement and (reading.grounded or match.value.fact)):
        return _unexplained(reading)
    value = match.value
    facts = [leaf.fact for leaf in value.leaves() if leaf.fact]
    verdict, caveat = Verdict.VERIFIED if value.fact else Verdict.DERIVED, ""
    if any(map(_is_undated, facts)):
        verdict, caveat = Verdict.UNBOUND, ", but nothing says for which period"
    elif match.agreement.fit is ScaleFit.SCALE_UNKNOWN and not _has_implied_scale(
        match.agreement.power - reading.digits.natural, facts
    ):
        verdict, caveat = Verdict.UNBOUND, ", but nothing says in which scale"
    elif value.fact and _is_called_otherwise(reading.claim, value.fact, sheet):
        verdict, caveat = Verdict.UNBOUND, ", but nothing says that it is what the answer calls it"
    if not (fact := value.fact):
        return Finding(figure, verdict, f"{text} is {value}{cite_inputs(value)}{caveat}.", operands=_operands(value))
    stated = figure.quantity
    is_unscaled = fact.quantity.scale and stated.scale is None and stated.number == abs(fact.quantity.number)
    meaning = f", that is {fact.quantity}" if is_unscaled else ""
    return Finding(figure, verdict, f"{text} is {describe(fact)}{meaning}{cite(fact)}{caveat}.", source_of(fact))


def _worked_out(reading: Reading, working: Working) -> Finding:
    figure, value = reading.claim.figure, working.value
    if working.outcome is WorkingVerdict.HOLDS:
        said = f"{figure.text} is {value}{cite_inputs(value)}."
        return Finding(figure, Verdict.DERIVED, said, operands=_operands(value))
    how = "is slightly off" if working.outcome is WorkingVerdict.SLIGHTLY_OFF else "may not follow"
    said, expected = f"{figure.text} {how}: {worked(value, reading)}.", str(as_stated(value, reading))
    return Finding(figure, Verdict.UNBOUND, said, expected=expected, operands=_operands(value))


def _unexplained(reading: Reading) -> Finding:
    figure = reading.claim.figure
    return Finding(figure, Verdict.UNBOUND, f"{figure.text} is not printed, and no likely calculation gives it.")


def _inherited(finding: Finding, value: Value, findings: Mapping[Claim, Finding]) -> Finding:
    """A repeat has the verdict of what it repeats. A result is undecided if an operand is not sound."""
    under = [findings[claim] for claim in claims_under(value) if claim in findings]
    if under and not value.inputs:
        return _restated(under[0], finding)
    if weak := next((one for one in under if not one.verdict.sound), None):
        said = f"{finding.explanation.removesuffix('.')}, but {weak.claim.text} is {weak.verdict.replace('_', ' ')}."
        return replace(finding, verdict=Verdict.UNBOUND, explanation=said)
    return finding


def _blamed_on_an_operand(finding: Finding, working: Value, findings: Mapping[Claim, Finding]) -> Finding:
    """Where the arithmetic holds and an operand is faulty, the operand alone carries the fault."""
    if not any(findings[claim].verdict.faulty for claim in claims_under(working) if claim in findings):
        return finding
    said = f"{finding.claim.text} is {working}{cite_inputs(working)}."
    derived = replace(finding, explanation=said, source=None, operands=_operands(working))
    return _inherited(derived, working, findings)


def _restated(first: Finding, repeat: Finding) -> Finding:
    return replace(
        first, claim=repeat.claim, explanation=first.explanation.replace(first.claim.text, repeat.claim.text, 1)
    )


def _operands(value: Value | None) -> tuple[Source, ...]:
    facts = dict.fromkeys(leaf.fact for leaf in value.leaves() if leaf.fact) if value else ()
    return tuple(map(source_of, facts))


def _has_implied_scale(off: int, facts: list[Fact]) -> bool:
    """`off` is the power of ten by which the claim is larger than the printed digits."""
    return off < 0 or any(isinstance(fact, TableFact) and fact.row.table.implied_scale == off for fact in facts)


def _is_called_otherwise(claim: Claim, fact: Fact, sheet: Sheet) -> bool:
    """Whether a claim and a sentence's figure each have a name, with no word or line item in common.

    A word that another sentence holds may carry over to this one, but a line item is named where its figure is.
    """
    if not (claim.phrase.named and isinstance(fact, ProseFact) and fact.phrase.named):
        return False
    wording = sheet.rankings[claim.position].wording
    subjects = claim.phrase.mention.subject, subject_of(fact.sentence)
    claimed, said = ({item.key for item, _ in subject.items} for subject in subjects)
    is_foreign = claimed.isdisjoint(said) if claimed else wording.unknown_share == 1
    return is_foreign and wording.terms.isdisjoint(terms_of(fact.sentence))


def _is_undated(fact: Fact) -> bool:
    """Whether a figure stands in a row of figures with nothing to tell them apart."""
    if isinstance(fact, TableFact):
        return fact.period is None and not fact.cell.heading and len(fact.row.facts) > 1
    return fact.period is None and isinstance(fact, ProseFact) and in_a_row(fact.sentence, fact.phrase.figure)
