"""The grade as an annotation."""

from collections.abc import Iterator

from finrag_evals.annotation import Annotation
from finrag_evals.episode import Episode
from finrag_evals.refusals import refused


def correctness(episode: Episode) -> Iterator[Annotation]:
    """Grade the answer against the gold one."""
    if episode.gold and episode.gold.refusal:
        right = refused(episode)
        yield Annotation(episode.span_id, "correctness", "correct" if right else "incorrect", float(right))
    elif episode.gold and episode.gold.answer:
        yield Annotation(episode.span_id, "correctness", "refusal" if refused(episode) else "unknown")
