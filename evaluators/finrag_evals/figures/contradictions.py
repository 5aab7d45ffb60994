"""Contradictions that leave little to interpretation, because both the answer and the passage spell the matter out.

Each is rare in a corpus, too rare for trees to put it together from its parts. As evidence they share one weight.
"""

from collections.abc import Callable, Mapping

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import neighbours
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import Match, best_match, plain
from finrag_core.mentions.mention import MARK
from finrag_core.mentions.subjects import TOTAL
from finrag_core.text.words import terms_of
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.cues import SUPPOSING
from finrag_evals.figures.digits import REACH
from finrag_evals.figures.named_formulas import formula_values
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

CONTRADICTED = "plainly contradicted"
OTHER_PERIOD = "plainly of another period"
RUNNER_UP = 2.5
"""A contradiction must hold for each match that scores within this of the best."""
LIKELY, FAR_FETCHED = -0.8, -7.0
SURE = 0.8


def contradictions(reading: Reading, sheet: Sheet) -> Features:
    claim = reading.claim
    if claim.operand or SUPPOSING.search(claim.lead):
        return {}
    best = reading.match.score if reading.match else 0
    values = [one.value for one in reading.founded if one.score > best - RUNNER_UP]
    if values and not values[0].fact and (reading.certainty < SURE or reading.chance(reading.match) < FAR_FETCHED):
        values = []
    values = [reading.working.value] if reading.working and not any(one.fact for one in values) else values
    found = [name for name, test in _OF_A_MATCH.items() if values and all(test(claim, one, sheet) for one in values)]
    if misapplied_formula(reading, sheet):
        found.append("plainly not its formula")
    if _is_miscalculated(reading, sheet):
        found.append("plainly miscalculated")
    return dict.fromkeys((CONTRADICTED, *found) if found else (), 1.0)


def misapplied_formula(reading: Reading, sheet: Sheet) -> Value | None:
    """The ratio or total that a claim names, if the claim is only one of its inputs, or has them the wrong way round."""
    claim, source = reading.claim, reading.source
    if not source or not (item := claim.query.subject.item) or not item.formulas or claim.query.subject.qualifiers:
        return None
    named = [one for one in formula_values(claim, sheet) if one and one.item is item]
    if any(map(reading.digits.agreement, named)) or claim.direction or (source.fact and source.fact.subject.item is item):
        return None
    for value in named:
        used, needed = ({leaf.fact for leaf in one.leaves()} for one in (source, value))
        is_a_part = source.fact and used < needed and claim.phrase.named and not _is_labelled(claim, source.fact, sheet)
        if is_a_part or (used == needed and reading.working and not reading.working.step):
            return value
    return None


def _is_another_companys(claim: Claim, value: Value, _: Sheet) -> bool:
    owners = {leaf.fact and leaf.fact.company for leaf in value.leaves()}
    return bool(claim.mention.companies) and None not in owners and owners.isdisjoint(claim.mention.companies)


def _is_of_another_period(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """The same row or sentence has the period that is named, and the figure comes from none but other periods."""
    named, facts = _spelt_out(claim, sheet), [leaf.fact for leaf in value.leaves()]
    dated = [fact for fact in facts if fact and fact.period and _is_dated(fact)]
    if not named or len(dated) < len(facts) or any(best_match(one.period, named) < Match.OTHER for one in dated):
        return False
    return all(any(best_match(one.period, named) <= Match.POSSIBLE for one in neighbours(fact)) for fact in dated)


def _is_of_another_length(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """A quarter's flow is given as the year's, or the year's as a quarter's."""
    own, fact = claim.query.periods.get("own", ()), value.fact
    if len(own) != 1 or not fact or not fact.period or fact.period.months not in (3, 12) or claim.query.comparative:
        return False
    if not (fact.subject.item and _is_labelled(claim, fact, sheet)):
        return False
    if fact.period.months == 12:
        return own[0].months == 3 and fact.subject.item.is_flow and isinstance(fact, TableFact)
    every = (*sheet.periods, *sheet.answer.periods)
    is_spelt_out = not isinstance(fact, ProseFact) or "quarter" in fact.phrase.times
    return fact.subject.item.is_flow and is_spelt_out and all(plain(one) == Period(one.year) for one in every)


def _is_another_item(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """Its words are the name of another cell in line with its own, and have nothing of what sets its own apart."""
    fact, ranking = value.fact, sheet.rankings[claim.position]
    if not isinstance(fact, TableFact) or not (claim.phrase.named or len(sheet.claims) < 3):
        return False
    said = ranking.wording.terms
    if fact.quantity.is_share != claim.quantity.is_share or not (fact.period or fact.column_terms):
        return False
    for other in (one.fact for one in ranking.best[:8] if isinstance(one.fact, TableFact)):
        is_in_line = other.row.table is fact.row.table and other.period == fact.period and other.quantity.number
        if not is_in_line or not _is_labelled(claim, other, sheet):
            continue
        if other.row is fact.row:
            own, theirs = fact.column_terms - other.column_terms, other.column_terms - fact.column_terms
            if own and theirs and theirs <= ranking.wording.name and own.isdisjoint(said):
                return True
        elif other.cell.column == fact.cell.column and other.quantity.unit is fact.quantity.unit:
            own = fact.row.terms - other.row.terms - {TOTAL}
            if own.isdisjoint(ranking.wording.name) and not _is_labelled(claim, fact, sheet) and own.isdisjoint(said):
                return True
    return False


def _is_anothers_change(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """A sentence says how several things moved, and gives this change to another than the one that the claim names."""
    fact, name = value.fact, claim.query.subject.terms
    if not isinstance(fact, ProseFact) or not (claim.phrase.named and fact.phrase.named):
        return False
    is_unsaid = fact.subject.terms.isdisjoint(sheet.terms) and name.isdisjoint(terms_of(fact.phrase.words))
    return bool(claim.direction and fact.direction) and is_unsaid and name <= terms_of(fact.sentence)


def _is_miscalculated(reading: Reading, sheet: Sheet) -> bool:
    """A change in a row that is named outright, or a ratio of the vocabulary, is not what the rows give."""
    claim, rival = reading.claim, reading.rival
    if reading.working or not rival or not rival.value.recipe or reading.chance(rival) < LIKELY:
        return False
    if reading.chance(*reading.founded) > reading.chance(rival) - RUNNER_UP or not _spelt_out(claim, sheet):
        return False
    facts = [leaf.fact for leaf in rival.value.leaves()]
    if not all(isinstance(fact, TableFact) and fact.period for fact in facts):
        return False
    if rival.value.item:
        subject, is_near = claim.query.subject, reading.digits.distance(rival.value) < REACH
        return rival.value.item is subject.item and is_near and not (claim.direction or subject.qualifiers)
    return bool(claim.direction) and all(_is_labelled(claim, fact, sheet) for fact in facts if fact)


def _spelt_out(claim: Claim, sheet: Sheet) -> tuple[Period, ...]:
    """The periods, with their years, of a claim's own words or heading or, if the answer names none, of the question."""
    periods = claim.query.periods
    asked = () if sheet.periods or claim.query.comparative or len(sheet.claims) > 2 else sheet.answer.periods
    named = periods.get("own") or periods.get("heading") or asked
    return named if all(period.fiscal_year for period in named) else ()


def _is_dated(fact: Fact) -> bool:
    return not isinstance(fact, ProseFact) or (fact.phrase.dating.stated and MARK in fact.phrase.words)


def _is_labelled(claim: Claim, fact: Fact, sheet: Sheet) -> bool:
    """Whether a fact's label is the claim's name, or the line item that it names."""
    wording = sheet.rankings[claim.position].wording
    name = frozenset(map(sheet.ranker.lexis.spelling, claim.query.subject.terms)) - {TOTAL}
    if not isinstance(fact, TableFact):
        return bool(name) and fact.subject.terms - {TOTAL} == name
    label = fact.row.label - {TOTAL}
    rest = name - fact.column_terms - fact.row.extra
    return bool(name) and (label in (name, rest) or (rest or name) <= wording.synonyms(fact.row))


_OF_A_MATCH: Mapping[str, Callable[[Claim, Value, Sheet], bool]] = {
    "plainly another company's": _is_another_companys,
    OTHER_PERIOD: _is_of_another_period,
    "plainly of another length": _is_of_another_length,
    "plainly another item": _is_another_item,
    "plainly another's change": _is_anothers_change,
}
