"""Annotating particular traces at once, such as those of questions that were just answered."""

from collections.abc import Iterable, Mapping

from finrag.monitor.outcomes import Outcome
from finrag.monitor.panel import Panel
from finrag.monitor.writing import write_outcomes
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Gold
from finrag_evals.spans import Span, by_trace


def annotate(settings: Settings, trace_ids: Iterable[str], *, panel: Panel | None = None) -> list[Outcome]:
    """Wait until Phoenix has stored these traces, read them back, judge them and write the verdicts."""
    panel, wanted = panel or Panel.of(settings), list(dict.fromkeys(trace_ids))
    with Phoenix.open(settings) as phoenix:
        stored = phoenix.spans.once_stored(wanted)
        traces = [stored[trace_id] for trace_id in wanted if trace_id in stored]
        return write_outcomes(phoenix, [(spans, panel.assess(spans, wait=True)) for spans in traces])


def annotate_spans(
    settings: Settings, spans: Iterable[Span], *, gold: Mapping[str, Gold] | None = None, panel: Panel | None = None
) -> list[Outcome]:
    """Judge spans that are in memory, as `Tracing.take` gives them, with any `gold` by trace id.

    Unless tracing is off, the verdicts are written once Phoenix has stored the spans; flush the tracer first.
    """
    panel, gold, traces = panel or Panel.of(settings), gold or {}, by_trace(spans)
    assessed = [(trace, panel.assess(trace, gold=gold.get(trace_id))) for trace_id, trace in traces.items()]
    if not settings.trace or not assessed:
        return [outcome for _, outcome in assessed]
    with Phoenix.open(settings) as phoenix:
        phoenix.spans.wait_for([span.span_id for trace in traces.values() for span in trace])
        return write_outcomes(phoenix, assessed, final=settings.privacy or bool(gold))
