"""OpenInference spans, finrag's or anyone's, as episodes."""

from finrag_evals.spans.episodes import episode_from_spans
from finrag_evals.spans.span import Span

__all__ = ["Span", "episode_from_spans"]
