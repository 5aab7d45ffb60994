"""Binds a claim to the cell or the sentence that holds its digits, and judges whether that is the figure it names."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from finrag_core.finance.timing import Match, best_match, fits, order
from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_core.text.words import terms_of, weight
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import SCALE_SLIPS, Fit, fit, is_share, rough_reach
from finrag_evals.figures.evidence import CellFact, Evidence, Fact, Line, ProseFact
from finrag_evals.figures.faults import compare, is_another_issuers
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.naming import Naming, item_rank, name_cell, name_line, named_lines
from finrag_evals.figures.operations import Kind, kinds_named
from finrag_evals.figures.terms import QUALIFIERS, TOTAL, Subject, subject_of
from finrag_evals.figures.values import Judgement, cite, describe

MAX_CANDIDATES = 200
CLEAR_LEAD = 0.25
"""How much better another row must be named for the figure to count as that of the wrong one."""

_VARIANTS = QUALIFIERS | terms_of("gross net")
_PREFERENCE = (
    *(Verdict.VERIFIED, Verdict.WRONG_SIGN, Verdict.WRONG_CURRENCY, Verdict.WRONG_SCALE, Verdict.WRONG_PERIOD),
    *(Verdict.UNBOUND, Verdict.WRONG_ENTITY, Verdict.WRONG_ITEM),
)


class Binder:
    """Looks claims up in some evidence."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._named: dict[Subject, list[tuple[Line, Naming]]] = {}
        self._rows: dict[str, list[Line]] = {}
        self._rivals: dict[object, tuple[CellFact, Naming] | None] = {}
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
                if isinstance(fact, CellFact)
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

    def lines(self, claim: Claim, subject: Subject) -> list[tuple[Line, Naming]]:
        """The rows of the claim's issuer that a subject touches, best first."""
        if subject not in self._named:
            self._named[subject] = sorted(named_lines(subject, self.evidence.lines), key=lambda pair: -pair[1].score)
        if not claim.issuer:
            return self._named[subject][:MAX_CANDIDATES]
        own = (pair for pair in self._named[subject] if not is_another_issuers(claim, pair[0]))
        return list(islice(own, MAX_CANDIDATES))

    def rows_of(self, claim: Claim, item: Item) -> list[Line]:
        """The rows of the claim's issuer that are an item of the vocabulary, best first."""
        if item.key not in self._rows:
            ranks = {line: rank for line in self.evidence.lines if (rank := item_rank(item, line)) is not None}
            self._rows[item.key] = sorted(ranks, key=ranks.__getitem__)
        return list(
            islice((line for line in self._rows[item.key] if not is_another_issuers(claim, line)), MAX_CANDIDATES)
        )

    def names_a_row(self, claim: Claim) -> bool:
        """Whether the claim's own words name some row in full, so that the text around it has nothing to add."""
        return claim.named and any(row.complete for _, row in self.lines(claim, claim.subject)[:1])

    def best_cell(self, claim: Claim) -> CellFact | None:
        """The cell that the claim names, if it names one well."""
        cell, naming = self._rival(claim) or (None, None)
        return cell if cell and naming and naming.named and weight(naming.unnamed) < weight(naming.named) else None

    def fully_named(self, claim: Claim) -> CellFact | None:
        """The cell whose label says all that the claim's subject says, and no more."""
        cell, naming = self._rival(claim) or (None, None)
        exact = naming and naming.complete and naming.named >= claim.subject.terms and naming.named != {TOTAL}
        return cell if exact else None

    def printed_as(self, claim: Claim) -> CellFact | None:
        """The cell that a claim names word for word, for one whole period, and as no more than a total."""
        periods = claim.periods
        if claim.kinds - {Kind.SUM} or len(periods) != 1 or periods[0].quarter or (claim.kinds and claim.span[1:]):
            return None
        cell = self.fully_named(claim)
        # "Services" alone is no name: under one heading it is revenue, and under another a margin.
        if not cell or not cell.period or (len(cell.line.label) < 2 and cell.line.extra - claim.background.terms):
            return None
        return None if best_match(cell.period, periods) is Match.PART else cell

    def _rival(self, claim: Claim) -> tuple[CellFact, Naming] | None:
        key = claim.subject, claim.periods, claim.issuer, is_share(claim.quantity)
        if key not in self._rivals:
            self._rivals[key] = self._best_named(claim)
        return self._rivals[key]

    def _best_named(self, claim: Claim) -> tuple[CellFact, Naming] | None:
        cells = [
            (cell, name_cell(claim.subject, cell, row))
            for line, row in self.lines(claim, claim.subject)[:8]
            for cell in line.cells
            if is_share(cell.quantity) == is_share(claim.quantity) and not cell.cell.change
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

    def _candidates(self, claim: Claim) -> Iterator[tuple[Fact, Fit]]:
        low, high = rough_reach(claim)
        powers = dict.fromkeys((*SCALE_SLIPS, 2, -2, *((claim.quantity.scale or 0) - scale for scale in (0, 3, 6, 9))))
        ranges = [(low * 10**power, high * 10**power) for power in powers]
        for facts in (self.evidence.cells_within(ranges), self.evidence.prose_within(ranges)):
            yield from islice(((fact, how) for fact in facts if (how := fit(claim, fact.quantity))), MAX_CANDIDATES)

    def _judge_cell(self, claim: Claim, cell: CellFact, how: Fit) -> Judgement | None:
        if how is Fit.SCALE_UNKNOWN and (scale := self.evidence.implied_scale(cell.line.grid)):
            cell = replace(cell, quantity=replace(cell.quantity, scale=scale))
            how = fit(claim, cell.quantity) or Fit.OTHER_SCALE
        subject = _with_inputs(claim.background) if claim.operand else claim.subject
        own = name_cell(subject, cell, name_line(subject, cell.line))
        if own.complete and own.named >= subject.terms:
            return compare(claim, cell, how, self.best_cell)
        if how is Fit.UNIT_UNKNOWN and cell.quantity.scale and not own.complete:
            return None  # That 70% and 70 million have the same digits is chance.
        wider = name_cell(claim.background, cell, name_line(claim.background, cell.line))
        rival = None if claim.operand else self._rival(claim)
        if (
            rival
            and cell.line.label == {TOTAL}
            and not claim.asked
            and (subject.terms & _VARIANTS) - rival[1].explained
        ):
            rival = None  # A total without a name may well be the "gross" or "adjusted" kind of the row that has one.
        if rival and rival[0].quantity.value != cell.quantity.value and _outnames(rival[1], own, wider, claim):
            if how is not Fit.SAME and how is not Fit.SCALE_UNKNOWN:
                return None
            right = rival[0]
            said = f"{claim.figure.text} is {describe(cell)}; {describe(right)} is {right.quantity}{cite(right)}."
            return Judgement(claim, Verdict.WRONG_ITEM, said, cell, right)
        if claim.phrase.direction and not claim.operand and not own.complete and not _is_a_change(cell):
            return None
        elsewhere = not claim.operand and self.names_a_row(claim)
        if not (
            _names(own)
            or (wider.complete and own.explained if elsewhere else _names(wider))
            or (claim.operand and weight(own.explained) >= 2)
        ):
            if elsewhere and claim.phrase.direction:
                return None
            said = f"{claim.figure.text} is {describe(cell)}{cite(cell)}, which the answer does not name."
            return Judgement(claim, Verdict.UNBOUND, said, cell) if how in (Fit.SAME, Fit.SCALE_UNKNOWN) else None
        return compare(claim, cell, how, self.best_cell)

    def _judge_prose(self, claim: Claim, fact: ProseFact, how: Fit) -> Judgement | None:
        if not fact.phrase or (how is Fit.UNIT_UNKNOWN and is_share(claim.quantity)):
            return None
        if how is not Fit.SAME and abs(claim.quantity.number) != abs(fact.quantity.number):
            return None
        subject = claim.background if claim.operand else claim.subject
        near = subject_of(fact.phrase.words)
        shared = subject.terms & fact.terms | subject.terms_also_in(near)
        rival = None if claim.operand else self._rival(claim)
        outnamed = rival and rival[1].complete and rival[1].named - shared - {TOTAL}
        if not claim.operand and subject.is_other_than(near):
            said = f"{claim.figure.text} is {near.items[0][0].name}, not {subject.items[0][0].name}: {fact.name}"
            judged = Judgement(claim, Verdict.WRONG_ITEM, f"{said}{cite(fact)}.", fact, self.best_cell(claim))
        elif outnamed or not (shared or claim.background.terms & fact.terms):
            said = f"{claim.figure.text} is {describe(fact)}{cite(fact)}, which is not what the answer calls it."
            judged = Judgement(claim, Verdict.WRONG_ITEM if outnamed and claim.asked else Verdict.UNBOUND, said, fact)
        else:
            return compare(claim, fact, how, self.best_cell)
        return judged if how is Fit.SAME else None


def _is_a_change(cell: CellFact) -> bool:
    """Whether anything about a cell could make it the size of a change rather than a level."""
    words = f"{cell.cell.full_label} {cell.cell.heading} {cell.line.grid.table.title}"
    return cell.cell.change or not cell.period or Kind.CHANGE in kinds_named(words)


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
    if claim.kinds & {Kind.CHANGE, Kind.DIFFERENCE}:
        return False
    return (
        rival.complete
        and rival.explained >= own.explained
        and not (own.explained and wider.complete and wider.score > rival.score)
    )
