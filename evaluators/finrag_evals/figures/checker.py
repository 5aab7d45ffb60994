"""Checks the figures of an answer against passages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_core.facts import Facts, TableFact
from finrag_core.mentions.arithmetic import COMPARING, GIVING_SHARES, NEVER_A_LEVEL, Arithmetic, arithmetic_named
from finrag_evals.episode import Passage
from finrag_evals.figures.absent import absent_companies
from finrag_evals.figures.audits import audit
from finrag_evals.figures.binding import Binder
from finrag_evals.figures.calculations import Calculation
from finrag_evals.figures.claims import Claim, Reading, read_claims
from finrag_evals.figures.derivation import from_prose, from_rows, from_stated, quarter_from_totals
from finrag_evals.figures.digits import fit, significant_digits
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.figures.ledger import Ledger
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.ratios import computed_items, from_formulas, is_narrowed
from finrag_evals.figures.values import Judgement

MOST_ROUNDS = 3
FURTHER_FIGURES = 4
FEW_FIGURES = 4
"""With no more figures than this stated before it, it is plain what a claim was meant to be computed from."""

_PLAIN_STEPS = frozenset((Arithmetic.SUM, Arithmetic.DIFFERENCE, Arithmetic.RATIO))
_RELATIVE_CHANGE = re.compile(r"(?i)\bpercent(?:age)? (?:change|increase|decrease) (?:is|was)\b")
_AN_INPUT = re.compile(r"(?i)\bthe (?:average|mean) of\b")


def check_figures(answer: str, passages: Sequence[Passage], question: str = "") -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    facts = Facts(passages)
    reading = read_claims(answer, question, [*facts.companies, *absent_companies(question, answer, facts)])
    return [judgement.finding() for judgement in _Checker(reading, Binder(facts)).run()]


class _Checker:
    """Decides, for each claim, between the working shown for it, a printed figure, and arithmetic that it names."""

    def __init__(self, reading: Reading, binder: Binder) -> None:
        self._ledger, self._question, self._binder = Ledger(reading), reading.question, binder

    def run(self) -> list[Judgement]:
        """A conclusion often comes before its working, so what fails is tried again once more is known."""
        ledger = self._ledger
        positions = unsettled = [at for at, claim in enumerate(ledger.claims) if not claim.given]
        for _ in range(MOST_ROUNDS):
            for at in unsettled:
                ledger.record(at, self._judge(at))
            sound = {at for at in unsettled if ledger.judged[at].verdict.sound}
            news = sound.union(filter(ledger.is_result, unsettled))
            unsettled = [at for at in unsettled if at not in sound and ledger.could_learn(at, news)]
        return [ledger.judged[at] for at in positions]

    def _judge(self, at: int) -> Judgement:
        claim = self._ledger.claims[at]
        if working := self._ledger.working(at):
            judged = working.check(claim) or self._slip(at, working) or working.refute(claim)
            return judged if self._explains_earlier(at) else audit(judged, self._question, self._binder, working)
        repeated = self._ledger.repeated(at)
        if repeated and _answers_another_question(claim, repeated):
            return self._compute(at, self._binder.look_up(claim), None, (claim.kinds,))
        if repeated and (claim.operand or claim.asked or repeated.computed or repeated.verdict is Verdict.WRONG_MATH):
            return self._restated(claim, repeated)
        printed = self._binder.look_up(claim)
        concludes = repeated or claim.asked or Arithmetic.AVERAGE in claim.kinds & self._question.mention.arithmetic
        if printed.verdict.sound and not (concludes and _is_said_to_be_computed(printed)):
            return printed
        return self._compute(at, printed, repeated, self._operations(claim))

    def _explains_earlier(self, at: int) -> bool:
        """Whether an undated result only shows the working of a figure that an earlier sentence has dated."""
        claim = self._ledger.claims[at]
        other = None if claim.phrase.mention.periods else self._ledger.repeated(at)
        return bool(other and other.claim.phrase.mention.periods and other.claim.figure.start < claim.figure.start)

    def _restated(self, claim: Claim, repeated: Judgement) -> Judgement:
        if claim.asked and not claim.operand and repeated.verdict is Verdict.VERIFIED:
            # The figure is what its first sentence says, but is it what was asked for?
            answered = self._binder.look_up(claim)
            if answered.verdict in (Verdict.WRONG_PERIOD, Verdict.WRONG_ITEM) and not claim.kinds - {Arithmetic.SUM}:
                return answered
        return audit(repeated.restated(claim), self._question, self._binder)

    def _operations(self, claim: Claim) -> tuple[frozenset[Arithmetic], ...]:
        """The kinds of arithmetic that a claim names, then those that the question adds if it is on the same topic."""
        own = claim.kinds
        if len(claim.span) < 2 and (cell := self._binder.fully_named(claim)):
            own -= arithmetic_named(cell.cell.label)  # "Increase in cash" is a row, not a calculation.
        if claim.quantity.is_share and not own & NEVER_A_LEVEL:
            own |= {Arithmetic.RATIO}
        elif _RELATIVE_CHANGE.search(claim.phrase.words):
            own -= {Arithmetic.RATIO}  # It is a share of the earlier figure, and of no other.
        on_topic = not claim.named or claim.subject.terms & self._question.mention.subject.terms
        each = (own, self._question.mention.arithmetic - claim.kinds - own) if on_topic else (own,)
        is_money = claim.quantity.currency or claim.quantity.scale
        return tuple(kinds - GIVING_SHARES for kinds in each) if is_money else each

    def _compute(
        self, at: int, printed: Judgement, repeated: Judgement | None, operations: Sequence[frozenset[Arithmetic]]
    ) -> Judgement:
        """Try the arithmetic that a claim names, and fall back on what looking it up gave."""
        claim = self._ledger.claims[at]
        meant, matches = None, []
        for calculation in self._calculations(at, operations):
            judged = calculation.check(claim) or calculation.misrounded(claim)
            if judged and judged.verdict.sound:
                return audit(judged, self._question, self._binder)
            if judged:
                matches.append(judged)
            elif not meant and calculation.evident and calculation.powers(claim):
                meant = calculation
        unplaced = printed.verdict is Verdict.UNSUPPORTED
        if matches and printed.verdict.faulty:
            return min(matches, key=lambda match: match.verdict.faulty)
        if repeated and (unplaced or (printed.verdict is Verdict.UNBOUND and not printed.expected)):
            return repeated.restated(claim)
        if (
            unplaced
            and not claim.quantity.number
            and not (isinstance(printed.expected, TableFact) and printed.expected.period)
        ):
            return replace(printed, verdict=Verdict.UNBOUND, explanation=f"{claim.figure.text} may be a blank cell.")
        if meant and (unplaced or printed.verdict.sound) and self._is_a_result(claim, operations[0]):
            return self._slip(at, meant) or meant.refute(claim)
        return (self._guess(at) if unplaced else None) or printed

    def _guess(self, at: int) -> Judgement | None:
        """Undecided, if a figure whose words name no arithmetic could be a plain step from its sound neighbours."""
        claim = self._ledger.claims[at]
        if claim.kinds & NEVER_A_LEVEL or significant_digits(claim.quantity) < 3:
            return None
        for values in self._ledger.stated(at):
            for calculation in from_stated(_PLAIN_STEPS, values[-FURTHER_FIGURES:]):
                if (judged := calculation.check(claim)) and judged.verdict.sound:
                    said = f"{claim.figure.text} could be {calculation}, but the answer does not say so."
                    return replace(judged, verdict=Verdict.UNBOUND, explanation=said)
        return None

    def _is_a_result(self, claim: Claim, kinds: frozenset[Arithmetic]) -> bool:
        """Whether a claim's words make it the result of arithmetic. "Total" alone does not: most totals are printed."""
        over_periods = len(claim.span) > 1 and not claim.phrase.mention.periods
        named = claim.kinds & kinds if over_periods else claim.kinds & kinds - {Arithmetic.SUM}
        by_formula = computed_items(claim, claim.subject) and not self._binder.fully_named(claim)
        return not claim.operand and bool(named or by_formula)

    def _calculations(self, at: int, operations: Sequence[frozenset[Arithmetic]]) -> Iterator[Calculation]:
        """What a claim could be the result of, the likeliest first."""
        claim, binder = self._ledger.claims[at], self._binder
        yield from self._ledger.workings_near(at)
        items = computed_items(claim, claim.subject) or computed_items(claim, self._question.mention.subject)
        for item in items if items and not is_narrowed(claim.subject, binder) else ():
            for calculation in from_formulas(claim, item, operations[0], binder):
                yield from calculation.steps() if claim.operand else [calculation]
        for kinds in filter(None, operations):
            stated = self._ledger.stated(at)
            nearest = next(stated, [])
            for calculation in from_stated(kinds, nearest):
                calculation.evident = len(nearest) <= FEW_FIGURES and not any(one.doubt for one in calculation.inputs)
                yield calculation
            for subject in dict.fromkeys(
                (claim.subject, claim.subject if binder.names_a_row(claim) and kinds <= COMPARING else claim.background)
            ):
                yield from from_rows(claim, kinds, subject, binder)
            for values in stated:
                yield from from_stated(kinds, values[-FURTHER_FIGURES:])
            yield from from_prose(claim, kinds, binder)
        yield from quarter_from_totals(claim, binder)

    def _slip(self, at: int, calculation: Calculation) -> Judgement | None:
        """A slip that does no harm: in digits that the answer then rounds away, or in the rounding of the last one."""
        claim = self._ledger.claims[at]
        for later in self._ledger.claims[at + 1 : at + 4]:
            coarser = significant_digits(later.quantity) < significant_digits(claim.quantity)
            if coarser and fit(later, claim.quantity) and (judged := calculation.check(later)) and judged.computed:
                said = f"{claim.figure.text} is {calculation}, to the digits that are kept ({later.figure.text})."
                return replace(judged, claim=claim, explanation=said)
        return calculation.misrounded(claim)


def _answers_another_question(claim: Claim, repeated: Judgement) -> bool:
    """Whether an average or a total was asked for, and the answer ends on a difference."""
    asked_for = claim.asked and claim.kinds and claim.kinds <= {Arithmetic.AVERAGE, Arithmetic.SUM}
    return bool(asked_for and repeated.computed and repeated.claim.kinds & COMPARING)


def _is_said_to_be_computed(printed: Judgement) -> bool:
    """Whether a claim calls its figure a change or an average, which the cell with its digits is not."""
    claim, fact = printed.claim, printed.fact
    if (
        claim.operand
        or len(claim.phrase.mention.periods) == 1
        or len(claim.span) == 1
        or _AN_INPUT.search(claim.phrase.before)
    ):
        return False
    if not isinstance(fact, TableFact) or not fact.period or fact.cell.change:
        return False
    labels = f"{fact.cell.full_label} {fact.cell.heading} {fact.row.table.printed.title}"
    return bool(claim.kinds & NEVER_A_LEVEL - arithmetic_named(labels))
