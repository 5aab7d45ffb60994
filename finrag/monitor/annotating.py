"""Annotating particular traces at once, such as those of questions that were just answered."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from finrag.monitor.outcomes import Outcome
from finrag.monitor.panel import Panel
from finrag.monitor.writing import Assessed, write_outcomes
from finrag.settings import Settings
from finrag.tracing.hiding import WITHHELD
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Gold, without_text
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
    If the tracer kept text from Phoenix, the verdicts that are written quote nothing.
    """
    panel, gold, traces = panel or Panel.of(settings), gold or {}, by_trace(spans)
    assessed = [(trace, panel.assess(trace, gold=gold.get(trace_id))) for trace_id, trace in traces.items()]
    outcomes = {outcome.trace_id: outcome for _, outcome in assessed}
    sent = [(spans, outcome) for spans, outcome in assessed if _sent(spans)]
    if not settings.trace or not sent:
        return list(outcomes.values())
    whole = [(spans, outcome) for spans, outcome in sent if not _withheld(spans)]
    redacted = [_quoting_nothing(_sent(spans), outcome) for spans, outcome in sent if _withheld(spans)]
    with Phoenix.open(settings) as phoenix:
        phoenix.spans.wait_for([span.span_id for spans, _ in sent for span in _sent(spans)])
        written = write_outcomes(phoenix, whole, final=settings.privacy or bool(gold))
        written += write_outcomes(phoenix, redacted, final=True)
    for outcome in written:
        outcomes[outcome.trace_id] = replace(outcome, verdicts=outcome.verdicts and outcomes[outcome.trace_id].verdicts)
    return list(outcomes.values())


def _sent(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.attributes.get(WITHHELD) != "span"]


def _withheld(spans: Sequence[Span]) -> bool:
    return any(WITHHELD in span.attributes for span in spans)


def _quoting_nothing(spans: Sequence[Span], outcome: Outcome) -> Assessed:
    """The outcome with only the annotations on these spans, each without its text."""
    span_ids = {span.span_id for span in spans}
    verdicts = []
    for verdict in outcome.verdicts:
        kept = tuple(without_text(one) for one in verdict.evaluation.annotations if one.span_id in span_ids)
        verdicts.append(replace(verdict, evaluation=replace(verdict.evaluation, annotations=kept)))
    return spans, replace(outcome, verdicts=tuple(verdicts))
