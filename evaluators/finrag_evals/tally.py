"""The rates of a set of answers. The gate, the report and the metrics all take them from here."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from finrag_evals.listed_claims import CHECKS, OVERALL
from finrag_evals.rates import Rate

Decision = Literal["correct", "incorrect"]
"""What a person has said of an answer."""

NO_VERDICT = frozenset(("not_evaluable", "no_figures", "no_statements", "missing", "unknown"))
"""Labels which say that there was nothing to judge, or no way to."""


def decided(overall: str, decision: Decision | None) -> str:
    """An answer's overall label, once a person's decision has overridden it."""
    return overall if decision is None else "verified" if decision == "correct" else "hallucinated"


def decided_labels(labels: Iterable[tuple[str, str]], decision: Decision | None) -> list[tuple[str, str]]:
    """One answer's names and labels, as `labels_of` gives them, once a person's decision has overridden them.

    Either decision sets the overall label and `correctness`. "correct" also clears `figures`, `statements` and
    `diagnosis`. "incorrect" leaves those, since it does not say where the fault is.
    """
    if decision is None:
        return list(labels)
    found = dict(labels)
    if decision == "correct":
        found |= {name: "verified" for name in CHECKS if name in found and found[name] not in NO_VERDICT}
        found |= {"diagnosis": "ok"} if "diagnosis" in found else {}
    return list((found | {OVERALL: decided("", decision), "correctness": decision}).items())


def rate_of(label: str, counts: Counter[str]) -> Rate:
    """The share of a label among the answers that got a verdict, so that unjudged ones cannot thin it out.

    The share of a label that is itself no verdict is of all the answers.
    """
    total = sum(count for one, count in counts.items() if label in NO_VERDICT or one not in NO_VERDICT)
    return Rate(counts[label], total)
