"""The summary of a conversation: how its answers fared."""

from collections import Counter
from collections.abc import Mapping

from finrag_evals.annotation import Annotation
from finrag_evals.listed_claims import overall_label

NAME = "answers"
_DECIDED = ("hallucinated", "unverified", "verified")


def session_summary(session_id: str, labels: Mapping[str, str]) -> Annotation:
    """Sum up the overall label of each answer, given by its span's id. The summary quotes nothing.

    Its label is the worst of them, and its score the share without a fault among those that could be checked.
    """
    counts = Counter(labels.values())
    checked = sum(counts[label] for label in _DECIDED)
    score = 1 - counts["hallucinated"] / checked if checked else None
    listed = ", ".join(f"{count} {label.replace('_', ' ')}" for label, count in sorted(counts.items()))
    explanation = f"{len(labels)} answer{'s' * (len(labels) != 1)}: {listed}."
    return Annotation(
        session_id, NAME, overall_label(counts), score, explanation, {"answers": dict(sorted(labels.items()))}
    )
