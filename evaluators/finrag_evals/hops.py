"""Scores each hop, and names the weakest hop of an answer that took several."""

from collections.abc import Iterator

from finrag_evals.annotation import Annotation
from finrag_evals.episode import Episode
from finrag_evals.memo import annotations_of
from finrag_evals.retrieval.searches import searches
from finrag_evals.stages import stages

_GOOD = 0.8


def hop_quality(episode: Episode) -> Iterator[Annotation]:
    """Score each hop by its weakest stage, so that a good search cannot hide a bad answer."""
    for hop, of_hop in zip(episode.hops, searches(episode), strict=True):
        judged = list(stages(episode, hop, of_hop))
        if not judged:
            yield Annotation(
                hop.span_id, "hop_quality", "weak", None, "The hop shows no search, figure or statement to judge."
            )
            continue
        weakest = min(judged, key=lambda stage: stage.score)
        label = "failed" if weakest.failed else "good" if weakest.score >= _GOOD else "weak"
        reason = judged[-1].reason if weakest.score == 1 else weakest.reason
        metadata = {"part": weakest.name, "span_id": weakest.span_id} if label != "good" else {}
        yield Annotation(hop.span_id, "hop_quality", label, weakest.score, reason, metadata)


def weakest_hop(episode: Episode) -> Iterator[Annotation]:
    """Put the lowest hop's score on the root. An average would let good hops pass a broken chain."""
    numbered = enumerate(annotations_of(hop_quality, episode), 1)
    scored = [(found.score, number, found) for number, found in numbered if found.score is not None]
    if len(episode.hops) > 1 and scored:
        score, number, found = min(scored)
        reason = f"Hop {number} of {len(episode.hops)} is {'the weakest' if score < 1 else 'as good as any'}: "
        metadata = {"span_id": found.span_id, "hop": number, "hops": len(episode.hops)}
        yield Annotation(episode.span_id, "weakest_hop", found.label, score, reason + found.explanation, metadata)
