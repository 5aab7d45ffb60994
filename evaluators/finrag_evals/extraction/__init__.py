"""How well tables were extracted: scores against known cells, and checks that need no truth."""

from finrag_evals.extraction.cell_scores import ExtractionScore, FlatCell, Miss, score_cells
from finrag_evals.extraction.checks import Check, Outcome, check_balance, check_totals

__all__ = [
    "Check",
    "ExtractionScore",
    "FlatCell",
    "Miss",
    "Outcome",
    "check_balance",
    "check_totals",
    "score_cells",
]
