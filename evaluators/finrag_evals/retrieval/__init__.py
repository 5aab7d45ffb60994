"""Rates what a search returned: against gold evidence, by a judge's word, or by estimate."""

from finrag_evals.retrieval.evaluators import relevance, retrieval_precision, retrieval_recall

__all__ = ["relevance", "retrieval_precision", "retrieval_recall"]
