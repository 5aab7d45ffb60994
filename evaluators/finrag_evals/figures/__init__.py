"""Binds each figure of an answer to the cell or sentence that it came from."""

from finrag_evals.figures.checker import check_figures
from finrag_evals.figures.evaluators import figures, step_figures
from finrag_evals.figures.findings import Finding, Source, Verdict
from finrag_evals.figures.limits import TooLargeError
from finrag_evals.figures.verdicts import DEFAULT_THRESHOLD

__all__ = [
    "DEFAULT_THRESHOLD",
    "Finding",
    "Source",
    "TooLargeError",
    "Verdict",
    "check_figures",
    "figures",
    "step_figures",
]
