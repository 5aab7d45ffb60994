"""Checks what an answer says in words: its trends, comparisons, quotations, dates, names, denials and causes."""
