"""What can be shown to be wrong with a claim. A high risk becomes an accusation only through one of these."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf, log

from finrag_core.facts import Fact, TableFact
from finrag_core.facts.ranking import line_of
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import PeriodMatch, best_match
from finrag_core.weights import Features
from finrag_evals.figures import contradictions, levels, signs
from finrag_evals.figures.asked import Missed
from finrag_evals.figures.candidates import Candidate
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import PRECISE, ScaleFit
from finrag_evals.figures.fact_display import cite, cite_inputs, describe
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.outright import WHOLE, facts_under, shares_a_word
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.risk_features import RiskFeatures
from finrag_evals.figures.risk_model import Hazard
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value
from finrag_evals.figures.working import WorkingVerdict

EVIDENT = log(0.08)
"""A candidate that is at least this likely by the words is named as what the answer should have given."""
NEAR, VERY_NEAR = 0.7, 0.1
"""How many powers of ten a printed candidate and a computed one may be from the claim, unless it is far likelier."""

_FAILED = {
    WorkingVerdict.FAILS: (Verdict.WRONG_MATH, "does not follow"),
    WorkingVerdict.OTHER_SCALE: (Verdict.WRONG_SCALE, "has the wrong scale"),
    WorkingVerdict.OTHER_DIRECTION: (Verdict.WRONG_SIGN, "has the wrong direction"),
}


@dataclass(frozen=True, slots=True)
class Fault:
    """`actual` is what the claim's figure really is, and `expected` what the answer should have given."""

    hazard: Hazard
    verdict: Verdict
    explanation: str
    actual: Value | None = None
    expected: Value | Fact | None = None


def faults_of(reading: Reading, found: Features, evidence: RiskFeatures) -> Iterator[Fault]:
    """Yield each fault that a reading and its evidence could bear out."""
    text, working, sheet = reading.claim.figure.text, reading.working, evidence.sheet
    if working and working.outcome in _FAILED:
        verdict, fault = _FAILED[working.outcome]
        yield Fault(
            Hazard.UNFOUNDED, verdict, f"{text} {fault}: {worked(working.value, reading)}.", None, working.value
        )
        return
    if contradictions.CONTRADICTED in found and (plain := _contradicted(reading, found, sheet)):
        yield plain
        return
    yield from _conflicts(reading, found)
    yield from _against_its_verb(reading, found, evidence)
    is_as_named = not reading.rival or (reading.match and reading.match.score >= reading.rival.score)
    if evidence.conclusion and evidence.conclusion.claim is reading.claim and (is_as_named or working):
        missed = None if contradictions.NOT_ASKED in evidence.conclusion.evidence else evidence.missed
        yield from _not_asked_for(reading, missed, evidence.conclusion.wanted)
    match = reading.match
    if match and match.value.fact and (reading.certainty > 0.1 or reading.digits.width < PRECISE):
        faults = _misplaced(reading, match.value, match.value.fact, sheet)
        is_excused = _could_be_its_name(reading.claim, match.value.fact, sheet)
        yield from (one for one in faults if not (is_excused and one.verdict is Verdict.WRONG_ITEM))
    elif not (working and working.stands):
        yield from _unexplained(reading, found, sheet)


def worked(value: Value, reading: Reading) -> str:
    """A value with its source or its working."""
    if value.fact and not value.inputs:
        return f"{describe(value.fact)} is {value.fact.quantity}{cite(value.fact)}"
    return f"{value} = {as_stated(value, reading)}{cite_inputs(value)}"


def as_stated(value: Value, reading: Reading) -> Quantity:
    """A result in the claim's own unit, scale and precision."""
    said, digits = reading.claim.quantity, reading.digits
    is_open = value.scale is None or said.scale is None or (value.recipe and value.recipe.name == "working")
    powers = [digits.natural + step for step in ((0, -2, 2) if said.is_share else (0, 3, -3, 6, -6, -9))]
    if said.is_bare:
        powers.append(2)
    nearest = min(powers, key=lambda power: abs(power - digits.power_for(value.size)))
    is_written_share = said.is_share and value.recipe and value.recipe.name == "working"
    keeps = said.is_share and not is_written_share and value.kind.name != "AMOUNT"
    is_a_sum = bool(said.scale) and all(leaf.scale for leaf in value.leaves())
    number = Decimal(repr(value.size)).scaleb(nearest if is_open and not keeps and not is_a_sum else digits.natural)
    places = min(max(-int(said.number.as_tuple().exponent), 1 - number.adjusted() if number else 0, 0), 8)
    return replace(said, number=Decimal(f"{number:.{places}f}"))


def _contradicted(reading: Reading, found: Features, sheet: Sheet) -> Fault | None:
    """The arithmetic may hold, but is not that of the ratio, the row or the period named."""
    claim, source, text = reading.claim, reading.source, reading.claim.figure.text
    rival = reading.rival.value if reading.rival else None
    if source and source.inputs and contradictions.OTHER_PERIOD in found:
        used = " and ".join(dict.fromkeys(str(leaf.period) for leaf in source.leaves()))
        said = f"{text} is {source}, from {used}{cite_inputs(source)}, not {' or '.join(map(str, claim.query.when))}."
        expected = _expected(reading, sheet)
        return Fault(Hazard.MISPLACED, Verdict.WRONG_PERIOD, said, source, expected.value if expected else None)
    if source and (formula := contradictions.misapplied_formula(reading, sheet)):
        has_its_cells = set(facts_under(source)) == set(facts_under(formula))
        verdict = Verdict.WRONG_ITEM if source.fact else Verdict.WRONG_MATH if has_its_cells else Verdict.WRONG_PERIOD
        said = f"{text} is not the {formula.item and formula.item.name}: {worked(formula, reading)}."
        return Fault(Hazard.MISPLACED, verdict, said, source, formula)
    if source and source.fact and contradictions.NO_AVERAGE in found:
        said = f"{text} is no average: it is {describe(source.fact)}{cite(source.fact)}."
        return Fault(Hazard.MISPLACED, Verdict.WRONG_MATH, said, source)
    if source and source.inputs and contradictions.OTHER_ITEM in found and (row := next(facts_under(source))):
        said = f"{text} is {source}, from {describe(row)}{cite(row)}, which is another item."
        return Fault(Hazard.MISPLACED, Verdict.WRONG_MATH, said, source)
    if reading.working and rival and contradictions.PRINTED_OTHERWISE in found:
        return Fault(
            Hazard.MISPLACED, Verdict.WRONG_MATH, f"{text} is {source}, but {worked(rival, reading)}.", source, rival
        )
    return None


def _conflicts(reading: Reading, found: Features) -> Iterator[Fault]:
    text, match, matches = reading.claim.figure.text, reading.match, reading.candidates.matches

    def fault(hazard: Hazard, verdict: Verdict, part: str, value: Value) -> Fault:
        return Fault(hazard, verdict, f"{text} has the wrong {part}: {worked(value, reading)}.", value, value)

    lead = match.score if match else reading.by_chance
    for one in (one for one in matches if one.score > lead - 1 and one.agreement and not one.agrees):
        if one.agreement and one.agreement.fit is ScaleFit.OTHER_SCALE:
            yield fault(Hazard.SCALE, Verdict.WRONG_SCALE, "scale", one.value)
        else:
            yield fault(Hazard.DIRECTION, Verdict.WRONG_SIGN, "direction", one.value)
    if match and (found.get("scale is implausible", 0) > 4 or found.get("scale is left out", 0) > 1):
        yield fault(Hazard.SCALE, Verdict.WRONG_SCALE, "scale", match.value)
    if match and (match.other_currency or found.get("other currency than any passage")):
        where = f", in {match.value.currency}" if match.other_currency else ", and no passage has that currency"
        said = f"{text} is in the wrong currency: {worked(match.value, reading)}{where}."
        yield Fault(Hazard.SCALE, Verdict.WRONG_CURRENCY, said, match.value, match.value)
    if match and (match.sign or any(found.get(doubt, 0) > 0 for doubt in signs.DOUBTS)):
        yield fault(Hazard.DIRECTION, Verdict.WRONG_SIGN, "sign", match.value)


def _against_its_verb(reading: Reading, found: Features, evidence: RiskFeatures) -> Iterator[Fault]:
    claim, match = reading.claim, reading.match
    actual = match.value if match else None
    for comparison in (one for one in evidence.comparisons if claim is one.new and one.trend.direction):
        new, old, word = comparison.new.figure.text, comparison.old, comparison.trend.word
        other = "lower" if comparison.trend.direction > 0 else "higher"
        if old and found.get(levels.AGAINST_FIGURES, 0) > 0:
            said = f'The answer says "{word}", but {new} is {other} than {old.figure.text}.'
            yield Fault(Hazard.DIRECTION, Verdict.WRONG_SIGN, said, actual)
        elif actual and actual.fact and found.get(levels.AGAINST_PASSAGE, 0) > 0:
            said = f'The answer says "{word}", but {new} is {other} than before: {describe(actual.fact)}'
            yield Fault(Hazard.DIRECTION, Verdict.WRONG_SIGN, f"{said}{cite(actual.fact)}.", actual)


def _not_asked_for(reading: Reading, missed: Missed | None, wanted: Value | None) -> Iterator[Fault]:
    said = f"{reading.claim.figure.text} is not what was asked for"
    if missed and (fact := missed.fact) is not missed.used:
        verdict = Verdict.WRONG_PERIOD if line_of(fact) == line_of(missed.used) else Verdict.WRONG_ITEM
        said = f"{said}: the answer leaves out {describe(fact)}, which is {fact.quantity}{cite(fact)}."
        yield Fault(Hazard.NOT_ASKED, verdict, said, None, fact)
    elif wanted:
        verdict = Verdict.WRONG_MATH if wanted.inputs else Verdict.WRONG_ITEM
        yield Fault(Hazard.NOT_ASKED, verdict, f"{said}: {worked(wanted, reading)}.", None, wanted)


def _misplaced(reading: Reading, value: Value, fact: Fact, sheet: Sheet) -> Iterator[Fault]:
    """The figure is printed, for another company, period, basis or item."""
    claim, text = reading.claim, reading.claim.figure.text
    rival = _expected(reading, sheet)
    right = rival.value.fact if rival and not rival.value.inputs else None
    companies, when, what = claim.mention.companies, claim.query.when, describe(fact)
    cure = f"; {worked(rival.value, reading)}" if rival else cite(fact)
    expected = rival.value if rival else None
    is_beside = right and line_of(right) == line_of(fact) and right.period and right.period != fact.period
    if companies and fact.company and fact.company not in companies:
        cure = f", whose figure is {right.quantity}{cite(right)}" if right else cite(fact)
        said = f"{text} is {what} of {fact.company.name}, not of {companies[0].name}{cure}."
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_ENTITY, said, value, expected)
    elif rival and not is_beside and (not right or line_of(right) != line_of(fact)) and _is_outnamed(reading, rival):
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_ITEM, f"{text} is {what}{cure}.", value, expected)
    elif fact.period and (is_beside or (when and best_match(fact.period, when) >= PeriodMatch.PART)):
        wanted = " or ".join(filter(None, map(str, when))) or str(right and right.period)
        what = what if isinstance(fact, TableFact) else f"for {fact.period} {what}"
        cure = f"; {right.period} is {right.quantity}{cite(right)}" if right and is_beside else cure
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_PERIOD, f"{text} is {what}, not {wanted}{cure}.", value, expected)
    elif fact.basis is not claim.mention.basis and not fact.basis.is_reported:
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_ITEM, f"{text} is {fact.basis}: {what}{cure}.", value, expected)
    elif rival:
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_ITEM, f"{text} is {what}{cure}.", value, expected)
    elif claim.query.subject:
        yield Fault(Hazard.MISPLACED, Verdict.WRONG_ITEM, f"{text} is {what}{cure}, which is another item.", value)


def _could_be_its_name(claim: Claim, fact: Fact, sheet: Sheet) -> bool:
    """A total without a label may well be what the answer calls it in words of its own, such as "gross"."""
    is_nameless = isinstance(fact, TableFact) and fact.row.label <= WHOLE
    return is_nameless and sheet.rankings[claim.position].wording.unknown_share > 0


def _name_score(candidate: Candidate) -> float:
    return next((cue.features["name"] for cue in candidate.cues if cue.group == "fact"), inf)


def _is_outnamed(reading: Reading, rival: Candidate) -> bool:
    assert reading.match
    return _name_score(rival) > _name_score(reading.match) + 0.25


def _unexplained(reading: Reading, found: Features, sheet: Sheet) -> Iterator[Fault]:
    """The figure is not printed. Either the words point to another value, or they give it as reported."""
    text, rival = reading.claim.figure.text, _expected(reading, sheet)
    if rival and rival.value.inputs:
        said = f"{text} does not follow: {worked(rival.value, reading)}."
        yield Fault(Hazard.UNFOUNDED, Verdict.WRONG_MATH, said, None, rival.value)
    elif rival or found["seems printed"] > log(0.15) or not (found["is inferred"] or found["is supposed"]):
        cure = f"; {worked(rival.value, reading)}" if rival and rival.value.fact else ""
        said = f"{text} is in none of the passages{cure}."
        yield Fault(Hazard.UNFOUNDED, Verdict.UNSUPPORTED, said, None, rival.value if cure and rival else None)


def _expected(reading: Reading, sheet: Sheet) -> Candidate | None:
    """What the words most likely mean, if that is plain enough to show. An operand's words say little."""
    claim, quoted, when = reading.claim, reading.match and reading.match.value.fact, reading.claim.query.when
    for rival in reading.candidates.rivals:
        fact, chance, distance = rival.value.fact, reading.chance(rival), reading.digits.distance(rival.value)
        if claim.operand:
            is_plain = line_of(fact) == line_of(quoted) if fact and quoted else distance < VERY_NEAR
        else:
            is_plain = chance > log(0.5) or distance < (NEAR if fact else VERY_NEAR)
        is_elsewhen = fact and fact.period and when and best_match(fact.period, when) >= PeriodMatch.OTHER
        if is_plain and chance > EVIDENT and not is_elsewhen:
            return rival if (fact or rival.value.inputs) and _is_spoken_of(claim, rival.value, sheet) else None
    return None


def _is_spoken_of(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """The best of some unrelated figures is still unrelated."""
    if not claim.query.subject or value.item or (value.inputs and any(leaf.claim for leaf in value.leaves())):
        return True
    return any(fact and shares_a_word(claim, fact, sheet) for fact in facts_under(value))
