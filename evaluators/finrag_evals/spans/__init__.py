"""Spans of any tracing convention, finrag's or anyone's, as episodes."""

from finrag_evals.spans.episodes import VERSION, awaited, episodes_from_spans
from finrag_evals.spans.span import Span, by_trace, root_of
from finrag_evals.spans.turns import turns_in

__all__ = ["VERSION", "Span", "awaited", "by_trace", "episodes_from_spans", "root_of", "turns_in"]
