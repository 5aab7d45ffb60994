"""Checks the statements of an answer against passages."""

from collections.abc import Iterator

from finrag_evals.statements.causes import check_causes
from finrag_evals.statements.clauses import Answer
from finrag_evals.statements.comparisons import check_comparisons
from finrag_evals.statements.counterparts import counterparts
from finrag_evals.statements.dates import check_dates
from finrag_evals.statements.doubts import Doubt, Proof
from finrag_evals.statements.grounds import Grounds
from finrag_evals.statements.modality import check_modality
from finrag_evals.statements.names import check_names
from finrag_evals.statements.polarity import check_polarity
from finrag_evals.statements.quotations import check_quotations
from finrag_evals.statements.trends import check_trends


def examine(answer: Answer, grounds: Grounds) -> Iterator[Doubt | Proof]:
    for check in (check_quotations, check_dates, check_names, check_trends, check_comparisons, check_causes):
        yield from check(answer, grounds)
    for clause in answer.clauses:
        found = counterparts(clause, grounds)
        yield from check_polarity(clause, found, grounds)
        yield from check_modality(clause, found, grounds)
