"""The rates of a set of answers. The gate, the report and the metrics all take them from here."""

from collections import Counter
from typing import Literal

from finrag_evals.rates import Rate

Decision = Literal["correct", "incorrect"]
"""What a person has said of an answer."""

NO_VERDICT = frozenset(("not_evaluable", "no_figures", "no_statements", "missing", "unknown"))
"""Labels which say that there was nothing to judge, or no way to."""


def decided(overall: str, decision: Decision | None) -> str:
    """An answer's overall label, once a person's decision has overridden it."""
    return overall if decision is None else "verified" if decision == "correct" else "hallucinated"


def rate_of(label: str, counts: Counter[str]) -> Rate:
    """The share of a label among the answers that got a verdict, so that unjudged ones cannot thin it out.

    The share of a label that is itself no verdict is of all the answers.
    """
    total = sum(count for one, count in counts.items() if label in NO_VERDICT or one not in NO_VERDICT)
    return Rate(counts[label], total)
