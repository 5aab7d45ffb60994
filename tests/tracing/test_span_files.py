"""One trace, as each exporter writes it."""

import csv
import io
import json

import pytest
from google.protobuf.json_format import MessageToJson
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from finrag.errors import InputError
from finrag.tracing.span_files import read_span_file
from finrag.tracing.tracer import as_span
from finrag_evals.spans import episodes_from_spans
from tests.tracing.harbor import INCOME, QUESTION, SOUND, STAFF
from tests.tracing.traffic import as_row, rag


@pytest.fixture(scope="module")
def emitted():
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer = provider.get_tracer("app")
    search, model, root = ({"openinference.span.kind": span.kind, **span.attributes} for span in rag())
    with tracer.start_as_current_span("query", attributes=root):
        tracer.start_span("search", attributes=search).end()
        tracer.start_span("model", attributes=model).end()
    return exporter.get_finished_spans()


def frame_rows(spans):
    """As in Phoenix's data frames: a column for each attribute, but one for a whole list."""
    for row in map(as_row, map(as_span, spans)):
        columns = {f"context.{name}": value for name, value in row.pop("context").items()}
        for key, value in row.pop("attributes").items():
            name, listed, rest = key.replace(".1.", ".0.").partition(".0.")
            if not listed:
                columns[f"attributes.{key}"] = value
                continue
            items = columns.setdefault(f"attributes.{name}", [])
            items += [{}] * (not items or ".1." in key)
            items[-1][rest] = value
        yield row | columns


def frame_csv(spans):
    rows, text = list(frame_rows(spans)), io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


FORMATS = {
    "api.json": lambda spans: json.dumps({"data": [as_row(as_span(s)) for s in spans], "next_cursor": None}),
    "twice.jsonl": lambda spans: "\n".join(json.dumps(as_row(as_span(span))) for span in spans * 2),
    "frame.json": lambda spans: json.dumps([row | {"start_time": 1790000000000} for row in frame_rows(spans)]),
    "frame.csv": frame_csv,
    "console.log": lambda spans: "\n".join(span.to_json() for span in spans),
    "otlp.json": lambda spans: MessageToJson(encode_spans(spans)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_reads(emitted, tmp_path, name):
    (tmp_path / name).write_text(FORMATS[name](emitted))

    spans = read_span_file(tmp_path / name)

    (episode,) = episodes_from_spans(spans)
    assert (len(spans), episode.span_id) == (3, as_span(emitted[-1]).span_id)
    assert (episode.question, episode.answer, episode.started.year > 2020) == (QUESTION, SOUND, True)
    assert [passage.text for passage in episode.retrievals[0].passages] == [INCOME, STAFF]
    assert [passage.text for passage in episode.all_steps[0].passages] == [INCOME, STAFF]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no spans"),
        ('{"question": "?"}', "line 1: not a span: a span needs"),
        (json.dumps(as_row(rag()[0])) + '\n{"name": "cut', "line 2: not a span: not valid JSON"),
        ("PAR1\0\0", "is not text"),
    ],
)
def test_names_what_is_wrong_with_a_file(tmp_path, text, message):
    (tmp_path / "spans.jsonl").write_text(text)

    with pytest.raises(InputError, match=message):
        read_span_file(tmp_path / "spans.jsonl")
