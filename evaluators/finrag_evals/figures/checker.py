"""Checks the figures of an answer against passages."""

from collections.abc import Sequence

from finrag_core.facts import Facts
from finrag_core.facts.ranking import Ranker
from finrag_core.weights import Weights
from finrag_evals.episode import Passage
from finrag_evals.figures.absent import absent_companies
from finrag_evals.figures.answer_parser import read_answer
from finrag_evals.figures.findings import Finding
from finrag_evals.figures.limits import require_checkable
from finrag_evals.figures.premises import counts, takes_over
from finrag_evals.figures.readings import Reading, read_figures
from finrag_evals.figures.risk_features import RiskFeatures
from finrag_evals.figures.risk_model import fitted_model
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.verdicts import DEFAULT_THRESHOLD, decide


def lay_out(
    answer: str, passages: Sequence[Passage], question: str, weights: Weights | None = None, *, trusting: bool = True
) -> Sheet:
    require_checkable(answer, passages, question)
    facts = Facts(passages)
    companies = [*facts.companies, *absent_companies(question, answer, facts)]
    return Sheet(read_answer(answer, question, companies, trusting=trusting), Ranker(facts, weights))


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
    sheet = lay_out(answer, passages, question)
    found = _examined(sheet, threshold)
    if takes_over(answer, sheet.answer):
        trusted = [finding for _, finding in found]
        again = _examined(lay_out(answer, passages, question, trusting=False), threshold)
        found += [(reading, finding) for reading, finding in again if counts(finding, question, trusted)]
        found.sort(key=lambda pair: pair[1].claim.start)
    return found


def _examined(sheet: Sheet, threshold: float | None) -> list[tuple[Reading, Finding]]:
    model = fitted_model()
    readings = read_figures(sheet, model.candidates)
    findings = decide(readings, RiskFeatures(sheet, readings, model.candidates), model, threshold or DEFAULT_THRESHOLD)
    return list(zip(readings.values(), findings, strict=True))
