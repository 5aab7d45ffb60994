"""finrag's own spans: what is recorded, what reaches Phoenix, and what happens when Phoenix is down."""

import socket
import time

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider

from finrag.monitor import Job, annotate, annotate_spans
from finrag.tracing import Tracing, sender
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Gold, Passage
from finrag_evals.episode import Citation, Routing
from finrag_evals.spans import episodes_from_spans
from tests.serving import Handler, serving
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import labels, stored

PAGE = Passage(INCOME, {"document": "harbor.pdf", "page_index": 40, "issuer": "Harbor Quill Bancorp"}, "c1", 0.5)


def answer(tracing, text=SOUND, question=QUESTION, passages=(PAGE,)):
    with tracing.span("query", "CHAIN", question) as root:
        with tracing.span("hop", "CHAIN", question) as hop:
            hop.hop()
            with tracing.span("route", "CHAIN", question) as route:
                route.routing(Routing("", issuers=("Harbor Quill Bancorp",), fiscal_years=(2025,)))
            with tracing.span("retrieve", "RETRIEVER", question) as search:
                search.documents(passages)
            with tracing.span("read", "CHAIN", question) as reading:
                reading.step(passages, "reader")
                reading.output(text)
            hop.output(text)
        root.answer(text, [Citation("harbor.pdf", 40)])
    return root.trace_id


def run_job(settings):
    with Job(settings.model_copy(update={"workers": 1})) as job:
        return job.run().as_json()


def test_verdicts_are_read_back_from_the_spans_that_they_are_about(settings):
    settings = settings.model_copy(update={"project": f"team/{settings.project}?"})
    with Tracing(settings) as tracing:
        trace_id = answer(tracing, WRONG_PERIOD)

    (outcome,) = annotate(settings, [trace_id])

    with Phoenix.open(settings) as phoenix:
        (trace,) = phoenix.traces()
        assert phoenix.trace_url(trace_id) == f"{phoenix.connection.url}/redirects/traces/{trace_id}"
    names = {span.span_id: span.name for span in trace.spans}
    assert {(names[a.span_id], a.name, a.label) for a in trace.annotations} >= {
        ("query", "figures", "hallucinated"),
        ("query", "diagnosis", "generation"),
        ("hop", "hop_quality", "failed"),
        ("retrieve", "retrieval_precision", None),
        ("retrieve", "relevance", "relevant"),
        ("read", "step_figures", "hallucinated"),
    }
    assert {(a.annotator, a.ours) for a in trace.annotations} == {("CODE", True)}
    (in_memory,) = episodes_from_spans(tracing.take(trace_id))
    assert outcome.verdicts[0].episode.hops == in_memory.hops
    assert in_memory.hops[0].routing.fiscal_years == (2025,)


def test_our_tracer_keeps_forty_documents_and_a_capped_span_is_not_evaluable(settings):
    passages = [PAGE, *(Passage(f"Branch {n}\0 is open.", {"page_index": n}, str(n), 0.1) for n in range(39))]
    with Tracing(settings) as ours:
        whole = answer(ours, passages=passages)
    with Tracing(settings) as theirs:
        capped = TracerProvider(resource=Resource({"openinference.project.name": settings.project}))
        capped.add_span_processor(theirs._recorder)
        theirs._tracer = capped.get_tracer("app")
        with theirs.span("query", "CHAIN", QUESTION) as root:
            with theirs.span("retrieve", "RETRIEVER", QUESTION) as search:
                search.documents(passages[::-1])
            root.output(SOUND)

    kept, lost = annotate(settings, [whole, root.trace_id])

    assert (kept.status, len(kept.verdicts[0].episode.retrievals[0].passages)) == ("evaluated", 40)
    assert lost.status == "not_evaluable"
    assert "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT" in lost.reason


def test_privacy_mode_stores_verdicts_but_no_text_and_the_job_keeps_them(settings):
    private = settings.model_copy(update={"privacy": True})
    marked = Passage(f"{INCOME}\nZEBRA", {**PAGE.metadata, "section": "ZEBRA"})
    with Tracing(private) as tracing:
        trace_id = answer(tracing, f"ZEBRA: {WRONG_PERIOD}", f"ZEBRA: {QUESTION}", [marked])
        with pytest.raises(ValueError, match="ZEBRA"), tracing.span("query", "CHAIN", "ZEBRA"):
            raise ValueError("ZEBRA")

    annotate_spans(private, tracing.take(trace_id))
    run_job(private)

    with Phoenix.open(settings) as phoenix:
        raw = phoenix.connection.request("GET", phoenix.project.path("spans")).text
    annotations = stored(settings)
    assert labels(annotations)[0] == "hallucinated"
    assert "harbor.pdf" in raw
    for secret in ("ZEBRA", "4,377", "interest income"):
        assert secret not in raw + repr(annotations)


def test_verdicts_against_gold_outlast_the_job(settings):
    with Tracing(settings) as tracing:
        trace_id = answer(tracing)
    annotate_spans(settings, tracing.take(trace_id), gold={trace_id: Gold("$4,812 million")})

    assert run_job(settings)["skipped"] == 1
    assert labels(stored(settings), "correctness") == ["correct"]


@pytest.mark.parametrize("listening", [False, True], ids=["refuses", "hangs"])
def test_a_phoenix_that_is_down_costs_one_warning_and_no_answer(settings, caplog, monkeypatch, listening):
    monkeypatch.setattr(sender, "FIRST_REPLY_PATIENCE_SECONDS", 0.5)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        down = settings.model_copy(update={"phoenix_url": f"http://127.0.0.1:{port.getsockname()[1]}"})
        with Tracing(down) as tracing:
            trace_ids = [answer(tracing), answer(tracing)]
            assert not tracing.flush()

    assert [episodes_from_spans(tracing.take(trace_id))[0].answer for trace_id in trace_ids] == [SOUND, SOUND]
    assert caplog.text.count("Answers are not affected") == 1


def test_a_phoenix_that_is_busy_for_longer_than_a_reply_may_take_loses_no_span(settings, monkeypatch):
    class Busy(Handler):
        def post(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            if time.monotonic() < self.server.busy_until:
                return self.answer(503)
            self.server.spans += request.resource_spans[0].scope_spans[0].spans
            return self.answer(200)

    monkeypatch.setattr(sender, "FIRST_REPLY_PATIENCE_SECONDS", 2)
    with (
        serving(Busy, spans=[], busy_until=time.monotonic() + 4) as phoenix,
        Tracing(settings.model_copy(update={"phoenix_url": phoenix.url})) as tracing,
    ):
        trace_id = answer(tracing)
        assert tracing.flush()

    assert len(phoenix.spans) == len(tracing.take(trace_id))


def test_without_tracing_spans_are_still_judged_and_nothing_is_started(settings, tmp_path):
    offline = settings.model_copy(update={"trace": False, "home": tmp_path / "unused"})
    with Tracing(offline) as tracing:
        (outcome,) = annotate_spans(offline, tracing.take(answer(tracing)))

    assert ("figures", "verified") in outcome.labels
    assert not offline.home.exists()
