"""Checks the figures of an answer against passages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_evals.episode import Passage
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim, Reading, read_claims
from finrag_evals.figures.derivation import from_prose, from_rows, from_stated, quarter_from_totals
from finrag_evals.figures.digits import fit, is_share, significant_digits
from finrag_evals.figures.evidence import CellFact, Evidence
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.figures.ledger import Ledger
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.operations import COMPARING, Kind, kinds_named
from finrag_evals.figures.ratios import by_definition, computed_items, from_formulas
from finrag_evals.figures.values import Judgement, cite, describe

MOST_ROUNDS = 3

_NEVER_A_LEVEL = frozenset((Kind.CHANGE, Kind.AVERAGE, Kind.COMPOUND_GROWTH))
_ASKS_FOR_PRECISION = re.compile(r"(?i)\bround\b.{0,40}\bdecimal")


def check_figures(answer: str, passages: Sequence[Passage], question: str = "") -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    evidence = Evidence(passages)
    reading = read_claims(answer, question, evidence.issuers)
    return [judgement.finding() for judgement in _Checker(reading, Binder(evidence)).run()]


class _Checker:
    """Decides, for each claim, between the arithmetic shown for it, a printed figure, and arithmetic that it names."""

    def __init__(self, reading: Reading, binder: Binder) -> None:
        self._ledger, self._question, self._binder = Ledger(reading), reading.question, binder

    def run(self) -> list[Judgement]:
        """A conclusion often comes before its working, so what fails is tried again while others still improve."""
        ledger = self._ledger
        positions = open_ = [at for at, claim in enumerate(ledger.claims) if not claim.given]
        for round_ in range(MOST_ROUNDS):
            for at in open_:
                ledger.record(at, self._judge(at))
            settled = [at for at in open_ if ledger.judged[at].verdict.sound or (not round_ and ledger.is_result(at))]
            open_ = [at for at in open_ if not ledger.judged[at].verdict.sound]
            if not settled or not open_ or (open_[0] > settled[-1]):
                break
        return [ledger.judged[at] for at in positions]

    def _judge(self, at: int) -> Judgement:
        claim = self._ledger.claims[at]
        if working := self._ledger.working(at):
            judged = working.check(claim) or self._slip(at, working) or working.refute(claim)
            return self._as_named(judged, working)
        repeated = self._ledger.repeated(at)
        if repeated and self._answers_another_question(claim, repeated):
            return self._compute(at, self._binder.look_up(claim), None, (claim.kinds,))
        if repeated and (claim.operand or claim.asked or repeated.computed or repeated.verdict is Verdict.WRONG_MATH):
            return self._as_named(repeated.restated(claim))
        printed = self._binder.look_up(claim)
        concludes = repeated or claim.asked or Kind.AVERAGE in claim.kinds & self._question.kinds
        if printed.verdict.sound and not (concludes and _is_said_to_be_computed(printed)):
            return printed
        own = (
            claim.kinds | {Kind.RATIO} if is_share(claim.quantity) and not claim.kinds & _NEVER_A_LEVEL else claim.kinds
        )
        return self._compute(at, printed, repeated, (own, own | self._question.kinds))

    def _compute(
        self, at: int, printed: Judgement, repeated: Judgement | None, kinds: Sequence[frozenset[Kind]]
    ) -> Judgement:
        """Try the arithmetic that a claim names, and fall back on what looking it up gave."""
        claim = self._ledger.claims[at]
        likeliest, matches = None, []
        for calculation in self._calculations(at, kinds):
            if judged := calculation.check(claim):
                if judged.verdict.sound:
                    return self._as_named(judged)
                matches.append(judged)
            elif calculation.written:
                matches += filter(None, [calculation.misrounded(claim)])
            elif not likeliest and calculation.powers(claim):
                likeliest = calculation
        if matches and printed.verdict not in (Verdict.UNBOUND, Verdict.VERIFIED):
            return min(matches, key=lambda judged: judged.verdict.faulty)
        if repeated and printed.verdict in (Verdict.UNSUPPORTED, Verdict.UNBOUND):
            return repeated.restated(claim)
        named = claim.kinds - {Kind.SUM} or (claim.kinds and len(claim.span) > 1 and not claim.phrase.periods)
        if not claim.quantity.number and printed.verdict is Verdict.UNSUPPORTED and not printed.expected:
            return replace(
                printed, verdict=Verdict.UNBOUND, explanation=f"{claim.figure.text} may stand for a blank cell."
            )
        if likeliest and (named or computed_items(claim, claim.subject)):
            if printed.verdict in (Verdict.UNSUPPORTED, Verdict.VERIFIED):
                return self._slip(at, likeliest) or likeliest.refute(claim)
        return printed

    def _calculations(self, at: int, each_kinds: Sequence[frozenset[Kind]]) -> Iterator[Calculation]:
        """What a claim could be the result of, the likeliest first."""
        claim, binder = self._ledger.claims[at], self._binder
        yield from self._ledger.workings_near(at)
        items = computed_items(claim, claim.subject) or computed_items(claim, self._question.subject)
        stated = list(self._ledger.stated(at))
        for kinds in dict.fromkeys(each_kinds):
            for item in items:
                yield from from_formulas(claim, item, kinds, binder)
            if kinds:
                yield from from_stated(kinds, stated[0])
                for subject in dict.fromkeys((claim.subject, claim.background)):
                    yield from from_rows(claim, kinds, subject, binder)
                for values in stated[1:]:
                    yield from from_stated(kinds, values)
                yield from from_prose(claim, kinds, binder)
        yield from quarter_from_totals(claim, binder)

    def _answers_another_question(self, claim: Claim, repeated: Judgement) -> bool:
        """Whether an average or a total was asked for, and the answer ends on a difference."""
        asked_for = claim.kinds & {Kind.AVERAGE, Kind.SUM} and claim.kinds <= {Kind.AVERAGE, Kind.SUM}
        return bool(claim.asked and asked_for and repeated.computed and repeated.claim.kinds & COMPARING)

    def _slip(self, at: int, calculation: Calculation) -> Judgement | None:
        """A slip that does no harm: in digits that the answer then rounds away, or in the rounding of the last one."""
        claim = self._ledger.claims[at]
        for later in self._ledger.claims[at + 1 : at + 4]:
            coarser = significant_digits(later.quantity) < significant_digits(claim.quantity)
            if coarser and fit(later, claim.quantity) and (judged := calculation.check(later)) and judged.computed:
                said = (
                    f"{claim.figure.text} is {calculation}, to the digits that the answer keeps ({later.figure.text})."
                )
                return replace(judged, claim=claim, explanation=said)
        return calculation.misrounded(claim) if calculation.written else None

    def _as_named(self, judged: Judgement, working: Calculation | None = None) -> Judgement:
        """Right arithmetic is still wrong if its result is not the thing that the claim calls it."""
        claim = judged.claim
        if not judged.computed or judged.verdict.faulty or claim.operand:
            return judged
        if working and _ASKS_FOR_PRECISION.search(self._question.text) and (drift := working.drifted(claim)):
            return drift
        if (defined := by_definition(claim, self._question, self._binder)) and defined[1].is_far_from(claim):
            return defined[1].refute(claim, fault=f"is not the {defined[0].name}")
        if (cell := self._binder.printed_as(claim)) and not fit(claim, cell.quantity):
            said = f"{claim.figure.text} is computed, but {describe(cell)} is printed as {cell.quantity}{cite(cell)}."
            return replace(judged, verdict=Verdict.WRONG_MATH, explanation=said, expected=cell, computed=None)
        return judged


def _is_said_to_be_computed(printed: Judgement) -> bool:
    """Whether a claim calls its figure a change or an average, which the cell with its digits is not."""
    claim, fact = printed.claim, printed.fact
    if not isinstance(fact, CellFact) or fact.cell.change or not fact.period or len(claim.phrase.periods) == 1:
        return False
    labels = f"{fact.cell.full_label} {fact.cell.heading} {fact.line.grid.placed.table.title}"
    return len(claim.span) != 1 and bool(claim.kinds & _NEVER_A_LEVEL - kinds_named(labels))
