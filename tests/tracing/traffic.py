"""Hand-made OpenInference traces, and a way to get them into Phoenix."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from finrag.tracing.phoenix import Phoenix
from finrag_evals.spans import Span, by_trace
from tests.tracing.harbor import INCOME, QUESTION, SOUND, STAFF


def span(kind, attributes, parent=None, at=0, seconds=1, age=timedelta(minutes=1)):
    """A span that starts `at` seconds after its parent."""
    start = parent.start + timedelta(seconds=at) if parent else datetime.now(UTC) - age
    trace_id = parent.trace_id if parent else secrets.token_hex(16)
    end = start + timedelta(seconds=seconds)
    return Span(trace_id, secrets.token_hex(8), parent and parent.span_id, "work", kind, start, end, attributes)


def said(question=None, answer=None):
    return {key: text for key, text in (("input.value", question), ("output.value", answer)) if text is not None}


def documents(*texts, prefix="retrieval.documents"):
    return {f"{prefix}.{position}.document.content": text for position, text in enumerate(texts)}


def chat(prompt, reply):
    return {
        "llm.model_name": "scripted",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": prompt,
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": reply,
    }


def rag(answer=SOUND, question=QUESTION, passages=(INCOME, STAFF), padding=0, **timing):
    """A retriever, a model, `padding` other spans and the root, in the order that they end."""
    root = span("CHAIN", said(question, answer), seconds=10, **timing)
    search = span("RETRIEVER", said(question) | documents(*passages), root, at=1)
    model = span("LLM", chat("\n\n".join((*passages, question)), answer), root, at=3)
    return [search, model, *(span("CHAIN", {}, root, at=5) for _ in range(padding)), root]


def without(span, *keys):
    return replace(span, attributes={key: value for key, value in span.attributes.items() if key not in keys})


def as_row(span):
    """A span as Phoenix's API takes and gives it."""
    return {
        "name": span.name,
        "context": {"trace_id": span.trace_id, "span_id": span.span_id},
        "parent_id": span.parent_id,
        "span_kind": span.kind,
        "start_time": span.start.isoformat(),
        "end_time": span.end.isoformat(),
        "status_code": "ERROR" if span.error else "OK",
        "status_message": span.error or "",
        "attributes": dict(span.attributes),
    }


def store(settings, *traces):
    spans = [span for trace in traces for span in trace]
    with Phoenix.open(settings) as phoenix:
        phoenix.connection.request("POST", phoenix.project.path("spans"), json={"data": list(map(as_row, spans))})
        phoenix.spans.wait_for([span.span_id for span in spans], patience=300)


def stored(settings, *traces):
    """The annotations of some traces or, with none given, of the whole project."""
    with Phoenix.open(settings) as phoenix:
        ids = by_trace(span for trace in traces for span in trace)
        found = phoenix.traces_by_id(ids) if ids else phoenix.traces()
        return [annotation for trace in found for annotation in trace.annotations]


def labels(annotations, name="figures"):
    return [annotation.label for annotation in annotations if annotation.name == name and annotation.ours]
