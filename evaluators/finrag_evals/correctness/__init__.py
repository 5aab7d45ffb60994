"""Grades an answer against the expected one."""

from finrag_evals.correctness.evaluator import correctness

__all__ = ["correctness"]
