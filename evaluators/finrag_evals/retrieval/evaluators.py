"""The ratings of searches as annotations."""

from collections.abc import Iterator
from statistics import fmean
from typing import Literal

from finrag_evals.annotation import Annotation
from finrag_evals.episode import Episode
from finrag_evals.retrieval.searches import RatedSearch, searches


def retrieval_precision(episode: Episode) -> Iterator[Annotation]:
    """Score each search by how high its relevant passages rank. What follows the last of them costs nothing."""
    for search in _searches(episode):
        if search.ratings:
            counts = {label: search.count(label) for label in ("relevant", "redundant", "irrelevant")}
            metadata = {"basis": search.basis, **counts, "redundancy": counts["redundant"] / len(search.ratings)}
            span_id, why = search.retrieval.span_id, _precision_reason(search)
            yield Annotation(span_id, "retrieval_precision", None, search.precision, why, metadata, None, _by(search))


def retrieval_recall(episode: Episode) -> Iterator[Annotation]:
    """Score each search by the share of its gold evidence that its passages hold between them."""
    for search in _searches(episode):
        if search.anchors:
            shares = {anchor: anchor.recall(search.retrieval.passages) for anchor in search.anchors}
            least = min(shares, key=shares.__getitem__)
            why = {0.0: f"No passage holds {least}.", 1.0: "The passages hold all of the gold evidence."}.get(
                shares[least], f"The passages hold only {shares[least]:.0%} of {least}."
            )
            score = fmean(shares.values())
            yield Annotation(search.retrieval.span_id, "retrieval_recall", None, score, why, {"basis": "gold"})


def relevance(episode: Episode) -> Iterator[Annotation]:
    """Label each retrieved passage. A redundant one is on the point, but adds nothing to those above it."""
    for search in _searches(episode):
        for position, rated in enumerate(search.ratings):
            score, why = float(rated.label != "irrelevant"), f"It {rated.reason}."
            span_id, metadata = search.retrieval.span_id, {"basis": search.basis}
            yield Annotation(span_id, "relevance", rated.label, score, why, metadata, position, _by(search))


def _searches(episode: Episode) -> Iterator[RatedSearch]:
    return (search for of_hop in searches(episode) for search in of_hop)


def _by(search: RatedSearch) -> Literal["CODE", "LLM"]:
    return "LLM" if search.basis == "judge" else "CODE"


def _precision_reason(search: RatedSearch) -> str:
    labels = [rated.label for rated in search.ratings]
    if "relevant" not in labels:
        return f"No passage of {len(labels)} is relevant: the first {search.ratings[0].reason}."
    repeats = f", with {count} more redundant" if (count := search.count("redundant")) else ""
    first = labels.index("relevant") + 1
    return f"Relevant passages: {search.count('relevant')} of {len(labels)}, the first at rank {first}{repeats}."
