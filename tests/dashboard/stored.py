"""Traces as Phoenix gives them back, judged by the real evaluators, for tests that need no server."""

from dataclasses import asdict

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
