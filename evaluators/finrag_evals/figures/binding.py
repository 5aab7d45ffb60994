"""Binds a claim to the cell or the sentence that holds its digits, and judges whether that is the figure it names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from finrag_core.facts import FactRow, Facts, PassageFacts, ProseFact, TableFact
from finrag_core.facts.ranker import Naming, name_fact, name_row, rank_rows
from finrag_core.facts.rows import item_rank
from finrag_core.finance.quantities import SCALES, Quantity
from finrag_core.finance.timing import Match, best_match, fits, order
from finrag_core.finance.vocabulary import Item, Measure, vocabulary
from finrag_core.mentions.arithmetic import Arithmetic, arithmetic_named
from finrag_core.mentions.subjects import TOTAL, Subject
from finrag_core.text.words import terms_of, weight
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import SCALE_SLIPS, Fit, fit, rough_reach
from finrag_evals.figures.faults import compare, is_another_issuers
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.sources import cite, describe, name_of
from finrag_evals.figures.values import Judgement

MAX_CANDIDATES = 200
CLEAR_LEAD = 0.25
"""How much better another row must be named for the figure to count as that of the wrong one."""

QUALIFIERS = terms_of("adjusted organic core underlying excluding segment pro forma constant normalized")
"""Words that make an item another than the one that is printed or defined under its name."""
_VARIANTS = QUALIFIERS | terms_of("gross net")
_SCALES = sorted({0, *SCALES.values()})
_PREFERENCE = (
    *(Verdict.VERIFIED, Verdict.WRONG_SIGN, Verdict.WRONG_CURRENCY, Verdict.WRONG_SCALE, Verdict.WRONG_PERIOD),
    *(Verdict.UNBOUND, Verdict.WRONG_ENTITY, Verdict.WRONG_ITEM),
)


class Binder:
    """Looks claims up in some facts."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._named: dict[Subject, list[tuple[FactRow, Naming]]] = {}
        self._rows: dict[str, list[FactRow]] = {}
        self._rivals: dict[object, tuple[TableFact, Naming] | None] = {}
        self._looked_up: dict[Claim, Judgement] = {}

    def look_up(self, claim: Claim) -> Judgement:
        """Of all the places where the claim's digits stand, the one that does it most justice decides."""
        if claim not in self._looked_up:
            self._looked_up[claim] = self._look_up(claim)
        return self._looked_up[claim]

    def _look_up(self, claim: Claim) -> Judgement:
        found = []
        for fact, how in self._candidates(claim):
            judged = (
                self._judge_cell(claim, fact, how)
                if isinstance(fact, TableFact)
                else self._judge_prose(claim, fact, how)
            )
            if judged and judged.verdict is Verdict.VERIFIED:
                return judged
            found += [judged] if judged else []
        if found:
            return min(found, key=lambda judged: _PREFERENCE.index(judged.verdict))
        right = self.best_cell(claim)
        cure = f"; {describe(right)} is {right.quantity}{cite(right)}" if right else ""
        return Judgement(
            claim, Verdict.UNSUPPORTED, f"{claim.figure.text} is in none of the passages{cure}.", expected=right
        )

    @cached_property
    def marked_prose(self) -> list[tuple[PassageFacts, int, frozenset[str]]]:
        """The sentences that have a figure with a currency, a scale or a unit, with their terms."""
        return [
            (passage, at, terms_of(passage.contents.text[slice(*passage.contents.sentences[at])]))
            for passage in self.facts.passages
            for at in dict.fromkeys(
                passage.contents.sentence_at(one.start) for one in passage.contents.numbers if not one.quantity.is_bare
            )
        ]

    def lines(self, claim: Claim, subject: Subject) -> list[tuple[FactRow, Naming]]:
        """The rows of the claim's issuer that a subject touches, best first."""
        if subject not in self._named:
            self._named[subject] = rank_rows(subject, self.facts.rows)
        if not claim.issuer:
            return self._named[subject][:MAX_CANDIDATES]
        own = (pair for pair in self._named[subject] if not is_another_issuers(claim, pair[0]))
        return list(islice(own, MAX_CANDIDATES))

    def rows_of(self, claim: Claim, item: Item) -> list[FactRow]:
        """The rows of the claim's issuer that are an item of the vocabulary, best first."""
        if item.key not in self._rows:
            ranks = {line: rank for line in self.facts.rows if (rank := item_rank(item, line)) is not None}
            self._rows[item.key] = sorted(ranks, key=ranks.__getitem__)
        return list(
            islice((line for line in self._rows[item.key] if not is_another_issuers(claim, line)), MAX_CANDIDATES)
        )

    def names_a_row(self, claim: Claim) -> bool:
        """Whether the claim's own words name some row in full, so that the text around it has nothing to add."""
        return claim.named and any(row.complete for _, row in self.lines(claim, claim.subject)[:1])

    def best_cell(self, claim: Claim) -> TableFact | None:
        """The cell that the claim names, if it names one well."""
        cell, naming = self._rival(claim) or (None, None)
        return cell if cell and naming and naming.named and weight(naming.unnamed) < weight(naming.named) else None

    def fully_named(self, claim: Claim) -> TableFact | None:
        """The cell whose label says all that the claim's subject says, and no more."""
        cell, naming = self._rival(claim) or (None, None)
        exact = naming and naming.complete and naming.named >= claim.subject.terms and naming.named != {TOTAL}
        return cell if exact else None

    def printed_as(self, claim: Claim) -> TableFact | None:
        """The cell that a claim names word for word, for one whole period, and as no more than a total."""
        periods = claim.periods
        if (
            claim.kinds - {Arithmetic.SUM}
            or len(periods) != 1
            or periods[0].quarter
            or (claim.kinds and claim.span[1:])
        ):
            return None
        cell = self.fully_named(claim)
        # "Services" alone is no name: under one heading it is revenue, and under another a margin.
        if not cell or not cell.period or (len(cell.row.label) < 2 and cell.row.extra - claim.background.terms):
            return None
        return None if best_match(cell.period, periods) is Match.PART else cell

    def _rival(self, claim: Claim) -> tuple[TableFact, Naming] | None:
        key = claim.subject, claim.periods, claim.issuer, claim.quantity.is_share
        if key not in self._rivals:
            self._rivals[key] = self._best_named(claim)
        return self._rivals[key]

    def _best_named(self, claim: Claim) -> tuple[TableFact, Naming] | None:
        cells = [
            (cell, name_fact(claim.subject, cell, row))
            for line, row in self.lines(claim, claim.subject)[:8]
            for cell in line.facts
            if _is_alike(claim.quantity, cell.quantity) and not cell.cell.change
            if not claim.periods or cell.period is None or best_match(cell.period, claim.periods) <= Match.RENUMBERED
        ]
        return max(
            cells,
            default=None,
            key=lambda pair: (
                pair[1].score,
                fits(pair[0].period, claim.periods),
                best_match(pair[0].period, claim.periods) is not Match.PART,
                order(pair[0].period),
            ),
        )

    def _candidates(self, claim: Claim) -> Iterator[tuple[TableFact | ProseFact, Fit]]:
        low, high = rough_reach(claim)
        powers = dict.fromkeys((*SCALE_SLIPS, 2, -2, *((claim.quantity.scale or 0) - scale for scale in _SCALES)))
        ranges = [(low * 10**power, high * 10**power) for power in powers]
        for facts in (self.facts.cells_within(ranges), self.facts.prose_within(ranges)):
            yield from islice(((fact, how) for fact in facts if (how := fit(claim, fact.quantity))), MAX_CANDIDATES)

    def _judge_cell(self, claim: Claim, cell: TableFact, how: Fit) -> Judgement | None:
        if how is Fit.SCALE_UNKNOWN and (scale := cell.row.table.implied_scale):
            cell = replace(cell, quantity=replace(cell.quantity, scale=scale))
            how = fit(claim, cell.quantity) or Fit.OTHER_SCALE
        subject = _with_inputs(claim.background) if claim.operand else claim.subject
        own = name_fact(subject, cell, name_row(subject, cell.row))
        if own.complete and own.named >= subject.terms:
            return compare(claim, cell, how, self.best_cell)
        if how is Fit.UNIT_UNKNOWN and cell.quantity.scale and not own.complete:
            return None  # That 70% and 70 million have the same digits is chance.
        wider = name_fact(claim.background, cell, name_row(claim.background, cell.row))
        rival = None if claim.operand else self._rival(claim)
        if rival and cell.row.label == {TOTAL} and not claim.asked and (subject.terms & _VARIANTS) - rival[1].explained:
            rival = None  # A total without a name may well be the "gross" or "adjusted" kind of the row that has one.
        if rival and rival[0].quantity.value != cell.quantity.value and _outnames(rival[1], own, wider, claim):
            if how is not Fit.SAME and how is not Fit.SCALE_UNKNOWN:
                return None
            right = rival[0]
            said = f"{claim.figure.text} is {describe(cell)}; {describe(right)} is {right.quantity}{cite(right)}."
            return Judgement(claim, Verdict.WRONG_ITEM, said, cell, right)
        if claim.phrase.mention.direction and not claim.operand and not own.complete and not _is_a_change(cell):
            return None
        elsewhere = not claim.operand and self.names_a_row(claim)
        if not (
            _names(own)
            or (wider.complete and own.explained if elsewhere else _names(wider))
            or (claim.operand and weight(own.explained) >= 2)
        ):
            if elsewhere and claim.phrase.mention.direction:
                return None
            said = f"{claim.figure.text} is {describe(cell)}{cite(cell)}, which the answer does not name."
            return Judgement(claim, Verdict.UNBOUND, said, cell) if how in (Fit.SAME, Fit.SCALE_UNKNOWN) else None
        return compare(claim, cell, how, self.best_cell)

    def _judge_prose(self, claim: Claim, fact: ProseFact, how: Fit) -> Judgement | None:
        if how is Fit.UNIT_UNKNOWN and claim.quantity.is_share:
            return None
        if how is not Fit.SAME and abs(claim.quantity.number) != abs(fact.quantity.number):
            return None
        subject = claim.background if claim.operand else claim.subject
        near, terms = fact.subject, terms_of(fact.sentence)
        shared = subject.terms & terms | subject.terms_also_in(near)
        rival = None if claim.operand else self._rival(claim)
        outnamed = rival and rival[1].complete and rival[1].named - shared - {TOTAL}
        is_a_base = claim.quantity.is_share and any(item.measure is Measure.MONEY for item, _ in near.items)
        if not claim.operand and not is_a_base and subject.is_other_than(near):
            said = f"{claim.figure.text} is {near.items[0][0].name}, not {subject.items[0][0].name}: {name_of(fact)}"
            judged = Judgement(claim, Verdict.WRONG_ITEM, f"{said}{cite(fact)}.", fact, self.best_cell(claim))
        elif not claim.operand and (right := _named_instead(claim, fact)):
            said = f"{claim.figure.text} is {describe(fact)}; the item named is {right.quantity}{cite(right)}."
            judged = Judgement(claim, Verdict.WRONG_ITEM, said, fact, right)
        elif outnamed or not (shared or claim.background.terms & terms):
            said = f"{claim.figure.text} is {describe(fact)}{cite(fact)}, which is not what the answer calls it."
            judged = Judgement(claim, Verdict.WRONG_ITEM if outnamed and claim.asked else Verdict.UNBOUND, said, fact)
        else:
            return compare(claim, fact, how, self.best_cell)
        return judged if how is Fit.SAME else None


def _named_instead(claim: Claim, fact: ProseFact) -> ProseFact | None:
    """Another figure of a fact's sentence whose own words hold the claim's name, where the fact's hold none of it."""
    subject = claim.subject
    if not (claim.named and fact.phrase.named and fact.subject.items) or name_fact(claim.background, fact).named:
        return None
    others = (one for one in fact.origin.beside(fact) if one.phrase.named and one.quantity.unit is fact.quantity.unit)
    alike = (one for one in others if bool(one.direction) == bool(fact.direction) and one.period == fact.period)
    return next((one for one in alike if subject and name_fact(subject, one).named >= subject.terms), None)


def _is_alike(said: Quantity, printed: Quantity) -> bool:
    """Whether both are percentages or neither is. A fraction may be quoted as one."""
    is_a_fraction = not printed.scale and not printed.currency and 0 < abs(printed.number) < 1
    return said.is_share == printed.is_share or (said.is_share and is_a_fraction)


def _is_a_change(cell: TableFact) -> bool:
    """Whether anything about a cell could make it the size of a change rather than a level."""
    words = f"{cell.cell.full_label} {cell.cell.heading} {cell.row.table.printed.title}"
    return cell.cell.change or not cell.period or Arithmetic.CHANGE in arithmetic_named(words)


def _with_inputs(subject: Subject) -> Subject:
    """A subject together with the rows that its ratios are computed from."""
    parts = (part for item, _ in subject.items if item.formulas for part in vocabulary().inputs(item))
    return subject | Subject(frozenset(), tuple((part, terms_of(part.name)) for part in parts))


def _names(naming: Naming) -> bool:
    return bool(naming.named) or (not naming.unnamed and bool(naming.explained))


def _outnames(rival: Naming, own: Naming, wider: Naming, claim: Claim) -> bool:
    """Whether the claim names another cell so much better than the one with its digits that it must mean the other."""
    if rival.complete and own.named and rival.explained - rival.titled > own.explained - own.titled:
        return bool(rival.named - own.named - {TOTAL}) or rival.score >= own.score + CLEAR_LEAD
    if rival.score < own.score + CLEAR_LEAD or not _names(rival):
        return False
    if own.complete and own.named != {TOTAL}:
        return rival.complete and (rival.explained > own.explained or rival.named > own.named)
    if weight(rival.named) < weight(own.named):
        return False
    if claim.asked:
        return weight(rival.unnamed) <= weight(rival.explained)
    if claim.kinds & {Arithmetic.CHANGE, Arithmetic.DIFFERENCE}:
        return False
    return (
        rival.complete
        and rival.explained >= own.explained
        and not (own.explained and wider.complete and wider.score > rival.score)
    )
