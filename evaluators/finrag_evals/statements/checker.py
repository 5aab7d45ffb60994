"""Checks the statements of an answer against passages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

from finrag_core.facts import Fact
from finrag_core.passages import Passage
from finrag_evals.figures.limits import require_checkable
from finrag_evals.refusals import YES_OR_NO
from finrag_evals.statements.check_causes import check_causes
from finrag_evals.statements.check_comparisons import check_comparisons
from finrag_evals.statements.check_dates import check_dates
from finrag_evals.statements.check_names import check_names
from finrag_evals.statements.check_trends import check_trends
from finrag_evals.statements.clauses import AnswerClauses, Clause, read_clauses
from finrag_evals.statements.counterparts import Counterpart, counterparts
from finrag_evals.statements.doubts import Doubt, Proof, fitted_weights
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import StatementFinding, StatementKind, StatementSource, StatementVerdict
from finrag_evals.statements.grounds import Grounds, PassageLine
from finrag_evals.statements.modality import check_modality
from finrag_evals.statements.polarity import check_polarity
from finrag_evals.statements.quotations import check_quotations
from finrag_evals.statements.support import is_a_statement, verbatim, whole_proof
from finrag_evals.statements.winners import check_winners

FAULTY_FROM = 0.75
"""The risk from which a statement is called faulty."""
SUPPORTED_BELOW = 0.15
"""With a greater risk than this, only the very words of a passage support a statement."""

_USUAL_LENGTH = 4
_OF_THE_ANSWER = (
    check_quotations,
    check_dates,
    check_names,
    check_trends,
    check_comparisons,
    check_winners,
    check_causes,
)
_OF_A_CLAUSE = (check_polarity, check_modality)


def check_statements(answer: str, passages: Sequence[Passage], question: str = "") -> list[StatementFinding]:
    """Return a finding for each clause that states something in words. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    examination = Examination(read_clauses(answer), Grounds(passages, question))
    findings = list(dict.fromkeys(filter(None, map(examination.finding, examination.answer.clauses))))
    if not findings and (side := YES_OR_NO.match(answer)) and len(answer.split()) < 3:
        return [
            StatementFinding(
                side[1],
                *side.span(1),
                StatementKind.POLARITY,
                StatementVerdict.UNDECIDED,
                "A bare yes or no is not checked.",
            )
        ]
    return findings


class Examination:
    """All that speaks for and against the words of one answer."""

    def __init__(self, answer: AnswerClauses, grounds: Grounds) -> None:
        self.answer, self._grounds = answer, grounds
        self._counterparts: dict[Clause, list[Counterpart]] = {
            one: counterparts(one, grounds) for one in answer.clauses
        }
        outcomes = list(self._outcomes())
        # In a long answer each clause is less likely to be the faulty one, and as likely to be misread.
        length = log(max(len(answer.clauses), 1) / _USUAL_LENGTH)
        context = {
            "the answer is long": max(length, 0),
            "the answer is short": max(-length, 0),
            "the answer has working": answer.is_worked,
        }
        self.doubts = [replace(one, evidence=one.evidence | context) for one in outcomes if isinstance(one, Doubt)]
        self._proofs = [one for one in outcomes if isinstance(one, Proof)]

    def finding(self, clause: Clause) -> StatementFinding | None:
        """The clause's likeliest fault or, if it has none and states something, whether it is borne out."""
        span, weights, found = clause.span(), fitted_weights(), self._counterparts[clause]
        doubts = (one for one in self.doubts if _overlap(one.span, span))
        doubt = max(doubts, key=lambda one: one.risk(weights), default=None)
        risk, proof = doubt.risk(weights) if doubt else 0.0, verbatim(clause, found, self._grounds)
        if doubt and risk >= FAULTY_FROM and not proof:
            return self._finding(doubt.span, doubt.kind, doubt.verdict, doubt.explanation, doubt.source)
        proofs = [one for one in self._proofs if _overlap(one.span, span)]
        if not is_a_statement(clause) and not any(one.kind is StatementKind.QUOTATION for one in proofs):
            return None
        if risk < SUPPORTED_BELOW:
            doubt, proof = None, whole_proof(clause, proofs, self._grounds) or proof
        if proof and risk < FAULTY_FROM:
            return self._finding(span, proof.kind, StatementVerdict.SUPPORTED, proof.explanation, proof.source)
        explanation = f"The passages neither plainly confirm nor contradict {quoted(clause.text)}."
        if doubt:
            return self._finding(span, doubt.kind, StatementVerdict.UNDECIDED, explanation, doubt.source)
        return self._finding(
            span, StatementKind.WORDING, StatementVerdict.UNDECIDED, explanation, found[0].line if found else None
        )

    def _outcomes(self) -> Iterator[Doubt | Proof]:
        for check in _OF_THE_ANSWER if self.answer.clauses else ():
            yield from check(self.answer, self._grounds)
        for clause, found in self._counterparts.items():
            for check_clause in _OF_A_CLAUSE:
                yield from check_clause(clause, found, self.answer, self._grounds)

    def _finding(
        self,
        span: tuple[int, int],
        kind: StatementKind,
        verdict: StatementVerdict,
        explanation: str,
        place: PassageLine | Fact | None,
    ) -> StatementFinding:
        source = None
        if place:
            position = place.passage if isinstance(place, PassageLine) else place.origin.position
            source = StatementSource.at(self._grounds.passages, position, place.start, place.end)
        return StatementFinding(self.answer.text[slice(*span)], *span, kind, verdict, explanation, source)


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]
