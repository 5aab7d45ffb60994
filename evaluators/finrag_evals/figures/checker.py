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
from finrag_evals.figures.issuers import absent_companies
from finrag_evals.figures.ledger import Ledger
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.operations import COMPARING, Kind, kinds_named
from finrag_evals.figures.ratios import by_definition, computed_items, from_formulas
from finrag_evals.figures.timing import fits, may_fit
from finrag_evals.figures.values import Judgement, cite, describe

MOST_ROUNDS = 3
FURTHER_FIGURES = 4

_NEVER_A_LEVEL = frozenset((Kind.CHANGE, Kind.AVERAGE, Kind.COMPOUND_GROWTH))
_SHARES = frozenset((Kind.RATIO, Kind.COMPOUND_GROWTH))
_ASKS_FOR_PRECISION = re.compile(r"(?i)\bround\b.{0,40}\bdecimal")


def check_figures(answer: str, passages: Sequence[Passage], question: str = "") -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    evidence = Evidence(passages)
    absent = absent_companies(f"{question}\n{answer}", passages, evidence.issuers)
    reading = read_claims(answer, question, [*evidence.issuers, *absent])
    return [judgement.finding() for judgement in _Checker(reading, Binder(evidence)).run()]


class _Checker:
    """Decides, for each claim, between the arithmetic shown for it, a printed figure, and arithmetic that it names."""

    def __init__(self, reading: Reading, binder: Binder) -> None:
        self._ledger, self._question, self._binder = Ledger(reading), reading.question, binder

    def run(self) -> list[Judgement]:
        """A conclusion often comes before its working, so what fails is tried again while others still improve."""
        ledger = self._ledger
        positions = open_ = [at for at, claim in enumerate(ledger.claims) if not claim.given]
        for _ in range(MOST_ROUNDS):
            for at in open_:
                ledger.record(at, self._judge(at))
            news = {at for at in open_ if ledger.judged[at].verdict.sound or ledger.is_result(at)}
            open_ = [at for at in open_ if not ledger.judged[at].verdict.sound and ledger.could_learn(at, news)]
        return [ledger.judged[at] for at in positions]

    def _judge(self, at: int) -> Judgement:
        claim = self._ledger.claims[at]
        if working := self._ledger.working(at):
            judged = working.check(claim) or self._slip(at, working) or working.refute(claim)
            return self._as_named(judged, working)
        repeated = self._ledger.repeated(at)
        if repeated and self._answers_another_question(claim, repeated):
            return self._compute(at, self._binder.look_up(claim), None, (claim.kinds,))
        if repeated and claim.asked and not claim.operand and repeated.verdict is Verdict.VERIFIED:
            # The figure is what its own sentence says, but is it what was asked for?
            answered = self._binder.look_up(claim)
            if answered.verdict in (Verdict.WRONG_PERIOD, Verdict.WRONG_ITEM):
                return answered
        if repeated and (claim.operand or claim.asked or repeated.computed or repeated.verdict is Verdict.WRONG_MATH):
            return self._as_named(repeated.restated(claim))
        printed = self._binder.look_up(claim)
        concludes = repeated or claim.asked or Kind.AVERAGE in claim.kinds & self._question.kinds
        if printed.verdict.sound and (claim.operand or not concludes or not _is_said_to_be_computed(printed)):
            return printed
        own = (
            claim.kinds | {Kind.RATIO} if is_share(claim.quantity) and not claim.kinds & _NEVER_A_LEVEL else claim.kinds
        )
        on_topic = not claim.named or claim.subject.terms & self._question.subject.terms
        return self._compute(at, printed, repeated, (own, self._question.kinds - own) if on_topic else (own,))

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
        if repeated and (
            printed.verdict is Verdict.UNSUPPORTED or (printed.verdict is Verdict.UNBOUND and not printed.expected)
        ):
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
        for item in computed_items(claim, claim.subject) or computed_items(claim, self._question.subject):
            yield from from_formulas(claim, item, each_kinds[0], binder)
        money = claim.quantity.currency or claim.quantity.scale
        for kinds in filter(None, (kinds - _SHARES if money else kinds for kinds in each_kinds)):
            stated = self._ledger.stated(at)
            yield from from_stated(kinds, next(stated, []))
            for subject in dict.fromkeys((claim.subject, claim.background)):
                yield from from_rows(claim, kinds, subject, binder)
            for values in stated:
                yield from from_stated(kinds, values[-FURTHER_FIGURES:])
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
        if stale := _of_another_period(judged):
            return stale
        if (defined := by_definition(claim, self._question, self._binder)) and defined[1].is_far_from(claim):
            return defined[1].refute(claim, fault=f"is not the {defined[0].name}")
        if claim.named and (cell := self._binder.printed_as(claim)) and not fit(claim, cell.quantity):
            said = f"{claim.figure.text} is computed, but {describe(cell)} is printed as {cell.quantity}{cite(cell)}."
            return replace(judged, verdict=Verdict.WRONG_MATH, explanation=said, expected=cell, computed=None)
        return judged


def _is_said_to_be_computed(printed: Judgement) -> bool:
    """Whether a claim calls its figure a change or an average, which the cell with its digits is not."""
    claim, fact = printed.claim, printed.fact
    if not isinstance(fact, CellFact) or fact.cell.change or not fact.period or len(claim.phrase.periods) == 1:
        return False
    labels = f"{fact.cell.full_label} {fact.cell.heading} {fact.line.grid.table.title}"
    return len(claim.span) != 1 and bool(claim.kinds & _NEVER_A_LEVEL - kinds_named(labels))


def _of_another_period(judged: Judgement) -> Judgement | None:
    """Whether a figure for one period is computed from a row's cells for others only, though the row has that period."""
    claim = judged.claim
    if len(claim.periods) != 1 or not claim.firm or claim.kinds - {Kind.RATIO} or len(claim.span) > 1:
        return None
    cells = [fact for fact in judged.operands if isinstance(fact, CellFact) and fact.period]
    timely = {cell.line for cell in cells if fits(cell.period, claim.periods) or may_fit(cell.period, claim.periods)}
    for cell in (cell for cell in cells if cell.line not in timely and not claim.periods[0].quarter):
        if right := next((other for other in cell.line.cells if fits(other.period, claim.periods)), None):
            said = f"{claim.figure.text} uses {describe(cell)}; {right.period} is {right.quantity}{cite(right)}."
            return replace(judged, verdict=Verdict.WRONG_PERIOD, explanation=said, computed=None)
    return None
