"""Checks what an answer says in words: its trends, comparisons, quotations, dates, names, denials and causes."""

from finrag_evals.statements.checker import check_statements
from finrag_evals.statements.evaluators import statements, statements_of_step

__all__ = ["check_statements", "statements", "statements_of_step"]
