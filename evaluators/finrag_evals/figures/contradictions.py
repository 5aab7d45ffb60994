"""Contradictions that leave little to interpretation, because both the answer and the passage spell the matter out.

Each is too rare in a corpus for trees to put it together from its parts. So they share one weight, and a least risk.
"""

import re
from collections.abc import Callable, Mapping

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import line_of, neighbours
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import PeriodMatch, best_match, fits, plain, time_between
from finrag_core.mentions.arithmetic import Arithmetic, arithmetic_named
from finrag_core.mentions.mention import MARK
from finrag_core.mentions.subjects import TOTAL
from finrag_core.text.words import terms_of
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.cues import SUPPOSING
from finrag_evals.figures.digits import A_SLIP, PRECISE, REACH
from finrag_evals.figures.named_formulas import formula_values
from finrag_evals.figures.outright import WHOLE, cells_of_a_row, facts_under, is_labelled, item_of, spelt_out
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.recipes import GROWTH, SUM
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.signs import AGAINST_CHANGE, AGAINST_RESULT, AGAINST_WORDS, is_good, is_loss
from finrag_evals.figures.values import Value
from finrag_evals.figures.working import WorkingVerdict

CONTRADICTED = "plainly contradicted"
OTHER_PERIOD = "plainly of another period"
OTHER_ITEM = "plainly another item"
NOT_ASKED = "plainly not what was asked"
NO_AVERAGE = "plainly no average"
PRINTED_OTHERWISE = "plainly printed otherwise"
RUNNER_UP = 2.0
"""A contradiction must hold for each match that scores within this of the best."""
LIKELY, FAR_FETCHED = -0.8, -7.0
SURE = 0.8

_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d)|(?:(?<=FY)|(?<=[Q'’/-]))\d\d\b")
_NET = terms_of("net")


def contradictions(reading: Reading, sheet: Sheet) -> Features:
    claim = reading.claim
    if claim.operand or SUPPOSING.search(claim.lead):
        return {}
    best = reading.match.score if reading.match else 0
    values = [one.value for one in reading.founded if one.score > best - RUNNER_UP]
    values[1:] = [value for value in values[1:] if not any(one.inputs for one in value.inputs)]
    if values and not values[0].fact and (reading.certainty < SURE or reading.chance(reading.match) < FAR_FETCHED):
        values = []
    values = [reading.working.value] if reading.working and not any(one.fact for one in values) else values
    found = [name for name, test in _OF_A_MATCH.items() if values and all(test(claim, one, sheet) for one in values)]
    if misapplied_formula(reading, sheet):
        found.append("plainly not its formula")
    found += [name for name, check in _OF_A_READING.items() if check(reading, sheet)]
    return as_evidence(*found)


def as_evidence(*names: str) -> Features:
    return dict.fromkeys((CONTRADICTED, *names) if names else (), 1.0)


def misapplied_formula(reading: Reading, sheet: Sheet) -> Value | None:
    """The ratio or total that a claim names, if the claim is one of its inputs, or puts them together wrongly."""
    claim, source = reading.claim, reading.source
    if not source or not (item := item_of(claim)) or not item.formulas or claim.direction:
        return None
    named = [one for one in formula_values(claim, sheet) if one and one.item is item]
    if any(map(reading.digits.states, named)):
        return None
    used = set(facts_under(source))
    is_worked_out = reading.working and not reading.working.step
    for value in named:
        needed = set(facts_under(value))
        if source.fact and used < needed and claim.phrase.named and not _is_the_item(claim, source.fact):
            return value
        if (
            is_worked_out
            and len(used) == len(needed)
            and _lines(used) == _lines(needed)
            and _is_as_dated(value, claim, used == needed)
        ):
            return value
    return None


def _is_the_item(claim: Claim, fact: Fact) -> bool:
    """ "Debt" may mean long-term debt. "Total debt" does not."""
    subject = claim.query.subject
    return fact.subject.item is subject.item or subject.terms <= fact.subject.terms


def _lines(facts: set[Fact | None]) -> set[object]:
    return {fact and line_of(fact) for fact in facts}


def _is_as_dated(value: Value, claim: Claim, has_its_cells: bool) -> bool:
    """Rows of other columns are wrong only for a formula of one period. An average of two may stand in for one."""
    periods = {leaf.period for leaf in value.leaves()}
    is_named = best_match(value.period, claim.query.when) <= PeriodMatch.POSSIBLE and len(claim.span) == 1
    return has_its_cells or (len(periods) == 1 and is_named)


def _is_another_companys(claim: Claim, value: Value, _: Sheet) -> bool:
    """A line of working need not be about the company that was named last."""
    named = (claim.phrase.mention if value.inputs else claim.mention).companies
    owners = {leaf.fact and leaf.fact.company for leaf in value.leaves()}
    return bool(named) and None not in owners and owners.isdisjoint(named)


def _is_of_another_period(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """The same row or sentence has the period that is named, and the figure comes from others.

    A change needs an earlier period too. A sum of several rows does not.
    """
    named, facts = spelt_out(claim, sheet), list(facts_under(value))
    dated = [fact for fact in facts if fact and fact.period and _is_dated(fact)]
    if not named or len(dated) < len(facts) or len({one.period.months or 12 for one in dated if one.period}) > 1:
        return False  # A year less nine months is a quarter.
    astray = [fact for fact in dated if best_match(fact.period, named) is PeriodMatch.OTHER]
    astray = [fact for fact in astray if not (fact.is_change and claim.span and fits(fact.period, claim.span))]
    adds_rows = value.recipe is SUM and not cells_of_a_row(value) and len(claim.span) == 1
    if not astray or (len(astray) < len(dated) and not adds_rows):
        return False
    fitting = (PeriodMatch.SAME, PeriodMatch.POSSIBLE, PeriodMatch.RENUMBERED)
    return all(any(best_match(one.period, named) in fitting for one in neighbours(fact)) for fact in astray)


def _is_of_a_year_that_no_passage_has(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """The passage prints the figure for one year, and the claim gives it to another, which no passage names."""
    named, fact = spelt_out(claim, sheet), value.fact
    if (
        not (named and fact and fact.period and _is_dated(fact))
        or best_match(fact.period, named) is not PeriodMatch.OTHER
    ):
        return False
    years = {str(period.fiscal_year)[-2:] for period in named}
    printed = (year[-2:] for one in sheet.ranker.facts.passages for year in _YEAR.findall(one.passage.text))
    return fact.basis.is_reported and sheet.digits[claim.position].width <= PRECISE and years.isdisjoint(printed)


def _is_of_another_length(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """A quarter's flow is given as the year's, or the year's as a quarter's."""
    own, fact = claim.query.periods.get("own", ()), value.fact
    if len(own) != 1 or not fact or not fact.period or fact.period.months not in (3, 12) or claim.query.comparative:
        return False
    if not (fact.subject.item and is_labelled(claim, fact, sheet)):
        return False
    if fact.period.months == 12:
        return own[0].months == 3 and fact.subject.item.is_flow and isinstance(fact, TableFact)
    every = (*sheet.periods, *sheet.answer.periods)
    is_spelt_out = not isinstance(fact, ProseFact) or "quarter" in fact.phrase.times
    return fact.subject.item.is_flow and is_spelt_out and all(plain(one) == Period(one.year) for one in every)


def _is_another_item(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """Its words are the name of another cell in line with its own, and have nothing of what sets its own apart."""
    ranking, cells = sheet.rankings[claim.position], cells_of_a_row(value)
    if not cells or not (claim.phrase.named or len(sheet.claims) < 3) or not (cells[0].period or cells[0].column_terms):
        return False
    fact, name = cells[0], ranking.wording.name
    if is_labelled(claim, fact, sheet) and not any(one.column_terms for one in fact.row.facts):
        return False
    if not value.inputs and fact.quantity.is_share != claim.quantity.is_share:
        return False
    said = {term for term, place in ranking.wording.places.items() if place != "question" or not claim.phrase.named}
    rows = dict.fromkeys(one.fact.row for one in ranking.best[:8] if isinstance(one.fact, TableFact))
    alike = (one for row in rows if row.table is fact.row.table for one in row.facts if one.period == fact.period)

    def is_meant(other: TableFact) -> bool:
        if other.row is fact.row:
            own, theirs = fact.column_terms - other.column_terms, other.column_terms - fact.column_terms
            return (
                bool(theirs)
                and theirs <= name - fact.row.terms
                and own.isdisjoint(said)
                and is_labelled(claim, other, sheet)
            )
        if other.cell.column != fact.cell.column or other.quantity.unit is not fact.quantity.unit:
            return False
        own, theirs = (one.row.terms - two.row.terms - WHOLE for one, two in ((fact, other), (other, fact)))
        is_its_change = (value.inputs or fact.is_change) and own and theirs - _NET and theirs <= name
        is_named = is_its_change or is_labelled(claim, other, sheet)
        is_a_part = (
            TOTAL in other.row.label and other.row.label - WHOLE < fact.row.label and own.isdisjoint(sheet.terms)
        )
        has_the_name = name - WHOLE <= fact.row.terms | fact.column_terms
        return bool(is_named) and own.isdisjoint({*said, *name}) and (is_a_part or not has_the_name)

    return any(is_meant(other) for other in alike if other.quantity.number)


def _is_another_known_item(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """The passage gives the figure to a line item of the vocabulary, of which the answer has not a word."""
    fact, ranking, subject = value.fact, sheet.rankings[claim.position], claim.query.subject
    if not (fact and fact.subject.item and claim.phrase.named) or claim.direction or fact.direction:
        return False
    if fact.quantity.is_share != claim.quantity.is_share or sheet.digits[claim.position].width > PRECISE:
        return False
    if isinstance(fact, TableFact):
        is_unsaid = (fact.row.terms | fact.column_terms).isdisjoint(sheet.terms - WHOLE) and not claim.column
        is_plain = bool(subject.terms - WHOLE) and not ranking.wording.unknown_share
        return is_unsaid and is_plain and not ranking.wording.synonyms(fact.row)
    assert isinstance(fact, ProseFact)
    is_beside_another = any(is_labelled(claim, one.fact, sheet) for one in ranking.best[:3])
    is_unsaid = fact.subject.terms.isdisjoint(sheet.terms) and subject.terms.isdisjoint(terms_of(fact.sentence))
    is_printed_elsewhere = any(subject.terms and subject.terms <= one.fact.subject.terms for one in ranking.best[:1])
    is_another_known = bool(subject.item) and subject.is_other_than(fact.subject)
    return (is_another_known and is_beside_another) or (is_unsaid and is_printed_elsewhere and len(sheet.claims) == 1)


def _is_no_average(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """One of a row's periods is given as the average that was asked for."""
    named = claim.mention.arithmetic & sheet.answer.question.mention.arithmetic
    if Arithmetic.AVERAGE not in named - value.arithmetic or not isinstance(fact := value.fact, TableFact):
        return False
    is_precise = sheet.digits[claim.position].width < PRECISE
    return (
        is_precise
        and not (claim.direction or claim.query.stated)
        and any(one.period != fact.period for one in fact.siblings)
    )


def _is_anothers_change(claim: Claim, value: Value, sheet: Sheet) -> bool:
    """A sentence says how several things moved, and gives this change to another than the one that the claim names."""
    fact, name = value.fact, claim.query.subject.terms
    if not isinstance(fact, ProseFact) or not (claim.phrase.named and fact.phrase.named):
        return False
    is_unsaid = fact.subject.terms.isdisjoint(sheet.terms) and name.isdisjoint(terms_of(fact.phrase.words))
    return bool(claim.direction and fact.direction) and is_unsaid and name <= terms_of(fact.sentence)


def _is_miscalculated(reading: Reading, sheet: Sheet) -> bool:
    """A change in a row that is named outright, or a ratio of the vocabulary, is not what the rows give."""
    claim, rival = reading.claim, next((one for one in reading.candidates.rivals if one.value.recipe), None)
    if reading.working or not rival or reading.chance(rival) < LIKELY:
        return False
    if reading.chance(*reading.founded) > reading.chance(rival) - RUNNER_UP:
        return False
    if not (named := spelt_out(claim, sheet)) or best_match(rival.value.period, named) > PeriodMatch.POSSIBLE:
        return False
    facts = list(facts_under(rival.value))
    if not all(isinstance(fact, TableFact) and fact.period for fact in facts):
        return False
    if rival.value.item:
        is_near = A_SLIP < reading.digits.distance(rival.value) < REACH
        return rival.value.item is item_of(claim) and is_near and not claim.direction
    is_a_change = claim.direction or (
        rival.value.recipe is GROWTH and Arithmetic.CHANGE in arithmetic_named(claim.phrase.before)
    )
    return bool(is_a_change) and all(is_labelled(claim, fact, sheet, loosely=True) for fact in facts if fact)


def _is_turned_round(reading: Reading, sheet: Sheet) -> bool:
    """A row that is named outright moved by the claim's figure from one year to the next, and the other way."""
    claim, match = reading.claim, reading.match
    turned = next((one for one in reading.candidates.matches if one.sign == AGAINST_CHANGE), None)
    cells = cells_of_a_row(turned.value) if turned else []
    if not turned or len(cells) != 2 or time_between(cells[0].period, cells[1].period) != "after a year":
        return False
    is_all_there_is = not match or (match.score < turned.score and set(facts_under(match.value)) == set(cells))
    is_positive = all(cell.quantity.number > 0 for cell in cells)
    return is_all_there_is and is_positive and claim.phrase.named and is_labelled(claim, cells[0], sheet)


def _is_on_another_base(reading: Reading, _: Sheet) -> bool:
    """A percentage change is taken of the later figure."""
    rival, match = reading.rival, reading.match
    if not (rival and match and rival.value.recipe is match.value.recipe is GROWTH) or reading.working:
        return False
    is_reversed = list(rival.value.inputs) == list(match.value.inputs)[::-1]
    return is_reversed and reading.chance(rival) > max(LIKELY, reading.chance(*reading.founded) + RUNNER_UP)


def _is_printed_otherwise(reading: Reading, sheet: Sheet) -> bool:
    """A row that is named outright has another figure for the period, so no calculation can give this one."""
    claim, rival, source = reading.claim, reading.rival, reading.source
    if not rival or not isinstance(fact := rival.value.fact, TableFact) or (source and source.fact):
        return False
    is_a_level = claim.phrase.named or (reading.working and not reading.working.step)
    is_a_gap = claim.direction or "by" in claim.phrase.before.split()[-2:]
    if not is_a_level or is_a_gap or claim.mention.arithmetic - {Arithmetic.SUM}:
        return False
    if fact.quantity.is_share != claim.quantity.is_share or fact.basis is not claim.mention.basis:
        return False
    is_alike = reading.chance(rival) > LIKELY and A_SLIP < reading.digits.distance(rival.value) < REACH
    is_dated = len(claim.span) < 2 and best_match(fact.period, claim.query.when) <= PeriodMatch.POSSIBLE
    is_the_only_one = (
        not fact.column_terms - WHOLE and sum(one.label == fact.row.label for one in fact.row.table.rows) == 1
    )
    return is_alike and is_dated and is_the_only_one and is_labelled(claim, fact, sheet)


def _is_against_its_working(reading: Reading, _: Sheet) -> bool:
    return bool(
        reading.working and reading.working.outcome in (WorkingVerdict.OTHER_SCALE, WorkingVerdict.OTHER_DIRECTION)
    )


def _is_the_opposite(reading: Reading, _: Sheet) -> bool:
    """As a gain is of a loss in the one sentence that has the figure, or "income was -$5 million" of a profit."""
    claim, conflicts = reading.claim, {one.sign for one in reading.founded}
    if reading.digits.width > 2 * PRECISE or reading.chance(reading.match) < LIKELY:
        return False
    if conflicts == {AGAINST_RESULT}:
        return claim.quantity.number < 0 and claim.query.past and not claim.column
    return conflicts == {AGAINST_WORDS} and (is_good(claim.phrase.words) or is_loss(claim.phrase.words))


def _is_dated(fact: Fact) -> bool:
    return not isinstance(fact, ProseFact) or (fact.phrase.dating.stated and MARK in fact.phrase.words)


_OF_A_MATCH: Mapping[str, Callable[[Claim, Value, Sheet], bool]] = {
    "plainly another company's": _is_another_companys,
    OTHER_PERIOD: _is_of_another_period,
    "plainly of an absent year": _is_of_a_year_that_no_passage_has,
    "plainly of another length": _is_of_another_length,
    OTHER_ITEM: _is_another_item,
    "plainly another known item": _is_another_known_item,
    NO_AVERAGE: _is_no_average,
    "plainly another's change": _is_anothers_change,
}
_OF_A_READING: Mapping[str, Callable[[Reading, Sheet], bool]] = {
    "plainly miscalculated": _is_miscalculated,
    "plainly against its working": _is_against_its_working,
    "plainly turned round": _is_turned_round,
    "plainly the opposite": _is_the_opposite,
    "plainly on another base": _is_on_another_base,
    PRINTED_OTHERWISE: _is_printed_otherwise,
}
