"""Checks the figures of an answer against passages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_evals.episode import Passage
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim, Reading, read_claims
from finrag_evals.figures.derivation import from_rows, from_stated, quarter_from_totals
from finrag_evals.figures.digits import Fit, fit, is_share
from finrag_evals.figures.equations import Equation
from finrag_evals.figures.evidence import Evidence
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.operations import Kind
from finrag_evals.figures.ratios import computed_items, from_formulas
from finrag_evals.figures.signs import currency_differs
from finrag_evals.figures.values import Judgement, Value
from finrag_evals.finance.formulas import Operand

NEAREST = 30
"""How many of the answer's figures, to either side, a claim may repeat or be computed from."""

_SURELY_COMPUTED = frozenset((Kind.CHANGE, Kind.AVERAGE, Kind.COMPOUND_GROWTH))


def check_figures(answer: str, passages: Sequence[Passage], question: str = "") -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    evidence = Evidence(passages)
    reading = read_claims(answer, question, evidence.issuers)
    return [judgement.finding() for judgement in _Checker(reading, Binder(evidence)).run()]


class _Checker:
    """Judges an answer's claims in order, each in the light of the others."""

    def __init__(self, reading: Reading, binder: Binder) -> None:
        self._claims, self._question, self._binder = reading.claims, reading.question, binder
        self._equations = reading.equations
        self._results = {equation.result: equation for equation in reading.equations}
        self._judged: dict[int, Judgement] = {}
        self._values = {
            at: Value(claim.quantity, claim.quantity.value) for at, claim in enumerate(self._claims) if claim.given
        }
        self._looked_up: dict[int, Judgement] = {}

    def run(self) -> list[Judgement]:
        """A conclusion often comes before its working, so what fails at first is tried again once the rest is known."""
        positions = [at for at, claim in enumerate(self._claims) if not claim.given]
        for _ in range(3):
            before = {at: judged.verdict for at, judged in self._judged.items()}
            for at in positions:
                if at not in self._judged or not self._judged[at].verdict.sound:
                    self._judged[at] = self._judge(at)
                    self._values[at] = self._judged[at].value
            if len(positions) < 2 or before == {at: judged.verdict for at, judged in self._judged.items()}:
                break
        return [self._judged[at] for at in positions]

    def _judge(self, at: int) -> Judgement:
        claim = self._claims[at]
        if (equation := self._results.get(at)) and (written := self._written(equation)):
            return written.check(claim) or self._slip(at, written) or written.refute(claim)
        repeated = self._repeated(at)
        if repeated and (claim.operand or claim.asked or repeated.computed):
            return repeated
        if at not in self._looked_up:
            self._looked_up[at] = self._binder.look_up(claim)
        printed = self._looked_up[at]
        if printed.verdict.sound and not self._is_said_to_be_computed(claim, printed):
            return printed
        tried, found = [], []
        for calculation in self._calculations(at):
            if (judged := calculation.check(claim)) and judged.verdict.sound:
                return judged
            found += [judged] if judged else []
            tried += [calculation] if calculation.powers(claim) and not calculation.written else []
        if printed.verdict.sound and not (tried and claim.kinds & _SURELY_COMPUTED):
            return printed
        if found and printed.verdict is not Verdict.UNBOUND:
            return min(found, key=lambda judged: judged.verdict.faulty)
        if repeated and printed.verdict in (Verdict.UNSUPPORTED, Verdict.UNBOUND):
            return repeated
        computed = claim.kinds - {Kind.SUM} or computed_items(claim, claim.subject)
        if tried and computed and printed.verdict in (Verdict.UNSUPPORTED, Verdict.VERIFIED):
            return self._slip(at, tried[0]) or tried[0].refute(claim)
        return printed

    def _is_said_to_be_computed(self, claim: Claim, printed: Judgement) -> bool:
        """Whether the claim calls its figure a change or an average, which the cell with its digits is not."""
        from finrag_evals.figures.evidence import CellFact
        from finrag_evals.figures.operations import kinds_named

        fact = printed.fact
        if claim.operand or not isinstance(fact, CellFact) or fact.cell.change or not fact.period:
            return False
        said = claim.kinds & _SURELY_COMPUTED - kinds_named(
            f"{fact.cell.full_label} {fact.cell.heading} {fact.line.grid.placed.table.title}"
        )
        return bool(said) and len(claim.phrase.periods) != 1

    def _near(self, at: int) -> list[int]:
        """The judged claims around one: those before it from the nearest, then those after it."""
        around = (*range(at - 1, max(at - NEAREST, 0) - 1, -1), *range(at + 1, at + NEAREST))
        return [other for other in around if other in self._judged]

    def _repeated(self, at: int) -> Judgement | None:
        """The verdict of another claim that this one says again, perhaps rounded or in another scale."""
        claim = self._claims[at]
        for other in self._near(at):
            judged, value = self._judged[other], self._values[other]
            if other > at and not (judged.computed or judged.verdict is Verdict.WRONG_MATH or judged.verdict.sound):
                continue
            exact = replace(value.quantity, number=value.exact.scaleb(-(value.quantity.scale or 0)))
            fits = {fit(claim, value.quantity), fit(claim, exact)}
            if fits & {Fit.SAME, Fit.UNIT_UNKNOWN} or (
                Fit.SCALE_UNKNOWN in fits and claim.quantity.number == value.quantity.number
            ):
                if not currency_differs(claim, value.quantity.currency):
                    explanation = judged.explanation.replace(judged.claim.figure.text, claim.figure.text, 1)
                    return replace(judged, claim=claim, explanation=explanation)
        return None

    def _written(self, equation: Equation) -> Calculation | None:
        if not all(at in self._values for at in equation.operands):
            return None
        values = {Operand(str(at)): self._values[at] for at in equation.operands}
        return Calculation(equation.expression, values, directed=True, written=True)

    def _slip(self, at: int, calculation: Calculation) -> Judgement | None:
        """Forgive a slip in digits that the answer then rounds away, as in "0.6638, or 0.66" for 0.66386."""
        claim = self._claims[at]
        for later in self._claims[at + 1 : at + 4]:
            coarser = len(later.quantity.number.as_tuple().digits) < len(claim.quantity.number.as_tuple().digits)
            if coarser and fit(later, claim.quantity) and (judged := calculation.check(later)) and judged.computed:
                said = (
                    f"{claim.figure.text} is {calculation}, to the digits that the answer keeps ({later.figure.text})."
                )
                return replace(judged, claim=claim, explanation=said)
        return None

    def _calculations(self, at: int) -> Iterator[Calculation]:
        """What the claim could be the result of, the likeliest first."""
        claim, question = self._claims[at], self._question
        for equation in self._equations:
            if (
                abs(equation.operands.start - at) < NEAREST
                and at not in equation.operands
                and (written := self._written(equation))
            ):
                yield from written.parts() if claim.operand else [written]
        own = claim.kinds | (
            {Kind.RATIO} if is_share(claim.quantity) and not claim.kinds & _SURELY_COMPUTED else frozenset()
        )
        for kinds in dict.fromkeys((own, own | question.kinds)):
            for item in computed_items(claim, claim.subject) or computed_items(claim, question.subject):
                yield from from_formulas(claim, item, kinds, self._binder)
            yield from from_stated(kinds, self._stated(at, before=True))
            for subject in dict.fromkeys((claim.subject, claim.background)):
                yield from from_rows(claim, kinds, subject, self._binder)
            yield from from_stated(kinds, self._stated(at, before=False))
        yield from quarter_from_totals(claim, self._binder)

    def _stated(self, at: int, before: bool) -> list[Value]:
        """The distinct figures on one side of a claim, the nearest last."""
        own = abs(self._claims[at].quantity.number)
        values = (self._values[other] for other in self._near(at) if (other < at) == before)
        distinct: dict[object, Value] = {}
        for value in values:
            if before or abs(value.quantity.number) != own:
                distinct.setdefault((value.exact, value.period), value)
        return list(distinct.values())[::-1]
