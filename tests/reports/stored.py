"""Traces as Phoenix gives them back, judged by the real evaluators, for tests that need no server."""

import secrets
from dataclasses import asdict, replace

from finrag.monitor import Panel
from finrag.reports.traffic import Survey
from finrag.reports.traffic.page import write_survey
from finrag.tracing.phoenix import Phoenix, StoredAnnotation, StoredTrace
from finrag.tracing.phoenix.connection import Connection

PHOENIX = "http://127.0.0.1:6006"


def annotated(spans, *others, privacy=False):
    found = Panel(privacy=privacy).assess(spans).annotations
    ours = (StoredAnnotation("", **asdict(a), identifier="finrag", by_person=False) for a in found)
    return bare(spans, *(a for a in ours if a.document_position is None), *others)


def bare(spans, *annotations):
    return StoredTrace(spans[0].trace_id, tuple(spans), annotations)


def person(span, name, label=None, score=None, explanation="", identifier=""):
    return StoredAnnotation("", span.span_id, name, label, score, explanation, {}, None, "HUMAN", identifier, True)


def with_metadata(spans, *metadata):
    search, *rest = spans
    added = {f"retrieval.documents.{n}.document.metadata.{k}": v for n, m in enumerate(metadata) for k, v in m.items()}
    return [replace(search, attributes=search.attributes | added), *rest]


def with_attributes(spans, attributes):
    """On the root."""
    return [*spans[:-1], replace(spans[-1], attributes=spans[-1].attributes | attributes)]


def again(trace, attributes=None):
    """The same trace under new ids, without the cost of judging it."""
    trace_id, ids = secrets.token_hex(16), {span.span_id: secrets.token_hex(8) for span in trace.spans}
    spans = [replace(s, trace_id=trace_id, span_id=ids[s.span_id], parent_id=ids.get(s.parent_id)) for s in trace.spans]
    annotations = (replace(annotation, span_id=ids[annotation.span_id]) for annotation in trace.annotations)
    return bare(with_attributes(spans, attributes or {}), *annotations)


def survey_of(*traces, **options):
    survey = Survey(**options)
    for trace in traces:
        survey.add(trace)
    return survey


def write(path, *traces, project="harbor", **options):
    """PHOENIX is only linked to, and never called."""
    with Phoenix(Connection(PHOENIX), project) as phoenix:
        write_survey(survey_of(*traces, **options), phoenix, path)
    return path
