"""Builds the episode of a trace."""

from collections.abc import Sequence

from finrag_evals.episode import Citation, Episode, Hop, Passage, Retrieval, Routing, Step
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.span import Span, mapping_at, parse_json, under


def episode_from_spans(spans: Sequence[Span]) -> Episode:
    spans = sorted(spans, key=lambda span: span.start)
    by_id = {span.span_id: span for span in spans}
    root = next(span for span in spans if span.parent_id not in by_id)

    def owner(span: Span) -> Span:
        while keys.HOP not in span.attributes and span.parent_id in by_id:
            span = by_id[span.parent_id]
        return span

    def steps(of: Span) -> tuple[Step, ...]:
        return tuple(
            Step(
                span.span_id,
                of.input,
                span.output,
                tuple(Passage(**passage) for passage in parse_json(span.text(keys.PASSAGES))),
                span.text(keys.STEP_MODEL) or None,
                span.error,
            )
            for span in spans
            if keys.PASSAGES in span.attributes and owner(span) is of
        )

    def hop(of: Span) -> Hop:
        inside = [span for span in spans if owner(span) is of]
        routings = [Routing(span.span_id, **at) for span in inside if (at := under(span.attributes, keys.ROUTING))]
        searches = [Retrieval(s.span_id, s.input, _documents(s), s.error) for s in inside if s.kind == "RETRIEVER"]
        return Hop(of.span_id, of.input, of.output, next(iter(routings), None), tuple(searches), steps(of), of.error)

    hops = tuple(hop(span) for span in spans if keys.HOP in span.attributes)
    every_step = (*(step for hop in hops for step in hop.steps), *steps(root))
    return Episode(
        root.input,
        root.output,
        tuple({passage.text: passage for step in every_step for passage in step.passages}.values()),
        hops,
        steps(root),
        citations=tuple(Citation(**citation) for citation in parse_json(root.text(keys.CITATIONS) or "[]")),
        span_id=root.span_id,
        trace_id=root.trace_id,
        started=root.start,
        refused=root.attributes.get(keys.REFUSED),
        error=root.error,
    )


def _documents(span: Span) -> tuple[Passage, ...]:
    return tuple(
        Passage(
            item.get("document.content", ""),
            mapping_at(item, "document.metadata"),
            item.get("document.id"),
            item.get("document.score"),
        )
        for item in span.items(keys.DOCUMENTS).values()
    )


VERSION = "1"


def episodes_from_spans(spans: Sequence[Span]) -> list[Episode]:
    return [episode_from_spans(spans)]


def awaited(spans: Sequence[Span], episodes: Sequence[Episode]) -> str | None:
    return None if all(episode.answer for episode in episodes) else "The answer has not arrived."
