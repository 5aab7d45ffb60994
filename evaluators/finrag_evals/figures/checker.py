"""Checks the figures of an answer against passages."""

from collections.abc import Sequence

from finrag_core.facts import Facts
from finrag_core.facts.ranking import Ranker
from finrag_core.weights import Weights
from finrag_evals.episode import Passage
from finrag_evals.figures.absent import absent_companies
from finrag_evals.figures.answers import read_answer
from finrag_evals.figures.evidence import Evidence
from finrag_evals.figures.findings import Finding
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.model import fitted_model
from finrag_evals.figures.readings import Reading, read_figures
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.verdicts import DEFAULT_THRESHOLD, decide


def lay_out(answer: str, passages: Sequence[Passage], question: str, weights: Weights | None = None) -> Sheet:
    require_checkable(answer, passages, question)
    facts = Facts(passages)
    claims = read_answer(answer, question, [*facts.companies, *absent_companies(question, answer, facts)])
    return Sheet(claims, Ranker(facts, weights))


def check_figures(
    answer: str, passages: Sequence[Passage], question: str = "", threshold: float | None = None
) -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits.

    A figure is called faulty from a risk of `threshold`, which must be above 0 and at most 1.
    """
    return [finding for _, finding in examine(answer, passages, question, threshold)]


def examine(
    answer: str, passages: Sequence[Passage], question: str, threshold: float | None
) -> list[tuple[Reading, Finding]]:
    """Return each figure's finding with the reading that led to it."""
    if threshold is not None and not 0 < threshold <= 1:
        raise ValueError(f"The risk threshold must be above 0 and at most 1, not {threshold}.")
    sheet, model = lay_out(answer, passages, question), fitted_model()
    readings = read_figures(sheet, model.candidates)
    findings = decide(readings, Evidence(sheet, readings, model.candidates), model, threshold or DEFAULT_THRESHOLD)
    return list(zip(readings.values(), findings, strict=True))
