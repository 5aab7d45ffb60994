"""Evaluators for answers about financial filings. They need no model, no network and no service."""

from finrag_evals.annotation import Annotation
from finrag_evals.checking import check, to_passages
from finrag_evals.episode import Episode, Gold, Passage
from finrag_evals.judging import Judge
from finrag_evals.memo import Evaluator
from finrag_evals.opinions import ClaimJudge
from finrag_evals.privacy import without_text
from finrag_evals.runner import Evaluation, EvaluatorError, evaluate
from finrag_evals.suite import EVALUATORS, versions

__all__ = [
    "EVALUATORS",
    "Annotation",
    "ClaimJudge",
    "Episode",
    "Evaluation",
    "Evaluator",
    "EvaluatorError",
    "Gold",
    "Judge",
    "Passage",
    "check",
    "evaluate",
    "to_passages",
    "versions",
    "without_text",
]
