"""Targets that make spans of their own, in this process or behind HTTP."""

import asyncio
import json
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from openinference.instrumentation import suppress_tracing
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.propagate import extract
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from finrag.replay import Case, run_cases, service_spans
from finrag.services import phoenix_url
from finrag.tracing.phoenix import Phoenix
from tests.serving import Handler, serving

REVENUE = {2024: "$391,035 million", 2023: "$383,285 million"}
KIND = "openinference.span.kind"
each_processor = pytest.mark.parametrize("processor", [SimpleSpanProcessor, BatchSpanProcessor])


def case(year, *, tools=True):
    calls = [{"name": "get_revenue", "arguments": {"year": year}}] * tools
    return Case(question=f"What was Apple's revenue in FY{year}?", expected=REVENUE[year], tools=calls)


def agent(provider, question, context=None):
    """Always looks up FY2024."""
    tracer, found = provider.get_tracer("app"), f"Apple's revenue in FY2024 was {REVENUE[2024]}."
    tool = {"tool.name": "get_revenue", "input.value": '{"year": 2024}', "output.value": found}
    messages = {"llm.input_messages.0": ("user", question), "llm.input_messages.1": ("tool", found)}
    model = {
        f"{prefix}.message.{key}": value
        for prefix, message in (messages | {"llm.output_messages.0": ("assistant", found)}).items()
        for key, value in zip(("role", "content"), message, strict=True)
    }
    with tracer.start_as_current_span("agent", context, attributes={KIND: "AGENT", "input.value": question}):
        tracer.start_span("get_revenue", attributes={KIND: "TOOL", **tool}).end()
        tracer.start_span("model", attributes={KIND: "LLM", **model}).end()
    return found


@contextmanager
def app_provider(*processors, project="app"):
    provider = TracerProvider(resource=Resource({"openinference.project.name": project}), shutdown_on_exit=False)
    for processor in processors:
        provider.add_span_processor(processor)
    yield provider
    provider.shutdown()


def to_phoenix(settings):
    return OTLPSpanExporter(f"{phoenix_url(settings)}/v1/traces")


def stored(settings, result, project=None):
    with Phoenix.open(settings.model_copy(update={"project": project or settings.project})) as phoenix:
        [trace] = phoenix.traces_by_id([result.trace_id])
    return trace


def labels_on_the_tool(trace):
    [tool] = [span for span in trace.spans if span.kind == "TOOL"]
    return [one.label for one in trace.annotations if (one.span_id, one.name) == (tool.span_id, "tool_call")]


def outcomes(run):
    assert run.problems == ()
    return [result.stage or result.status for result in run.results]


@each_processor
def test_without_tracing_only_the_cases_spans_are_kept_from_the_collector(offline, processor):
    class Collector(Handler):
        def post(self):
            self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.answer(200)

    kept = InMemorySpanExporter()
    with serving(Collector, bodies=[]) as server:
        with app_provider(processor(OTLPSpanExporter(server.url)), SimpleSpanProcessor(kept)) as provider:
            run = run_cases([case(2024), case(2023)], offline, lambda question: agent(provider, question))
            agent(provider, "Live traffic?")
        sent = b"".join(server.bodies)
    assert outcomes(run) == ["passed", "tool_call"]
    assert {"tools", "figures"} <= {check.name for check in run.results[0].checks}
    assert (b"Live traffic?" in sent, b"What was" in sent, len(kept.get_finished_spans())) == (True, False, 9)


def test_concurrent_async_cases_keep_their_own_spans_from_providers_made_on_the_way(offline):
    together = threading.Barrier(2, timeout=20)

    async def answer(question):
        with app_provider() as provider:
            together.wait()
            found = await asyncio.to_thread(agent, provider, question)
            together.wait()
            return found

    run = run_cases([case(2024), case(2023)], offline, answer, jobs=2)
    assert outcomes(run) == ["passed", "tool_call"]
    assert [len(result.episode.tool_calls) for result in run.results] == [1, 1]


GEN_AI_APP = """
import json
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

trace.set_tracer_provider(TracerProvider())

def answer(question):
    found = "Apple's revenue in FY2024 was $391,035 million."
    call = {"operation.name": "execute_tool", "tool.name": "get_revenue"}
    call |= {"tool.call.arguments": json.dumps({"year": 2024}), "tool.call.result": found}
    trace.get_tracer("app").start_span("tool", attributes={f"gen_ai.{k}": v for k, v in call.items()}).end()
    return found
"""


def test_gen_ai_spans_of_the_global_provider(tmp_path):
    (tmp_path / "app.py").write_text(GEN_AI_APP)
    (tmp_path / "cases.json").write_text(json.dumps([case(2024).to_json(), case(2023).to_json()]))
    line = "-m finrag replay cases.json --target app:answer --no-trace --out out"
    done = subprocess.run([sys.executable, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, "1 passed, 1 failed" in done.stdout) == (1, True), done.stdout + done.stderr
    assert "expected call: get_revenue(year=2023)\n  call: get_revenue(year=2024)" in done.stdout


def test_spans_that_hide_their_text_leave_the_answer_to_be_judged(offline, caplog):
    with app_provider() as provider:

        def answer(question):
            hidden = {KIND: "RETRIEVER", "retrieval.documents.0.document.content": "__REDACTED__"}
            provider.get_tracer("app").start_span("search", attributes=hidden).end()
            return REVENUE[2024]

        assert outcomes(run_cases([case(2024, tools=False)], offline, answer)) == ["passed"]
    assert "not checked against the target's spans: 1" in caplog.text


def test_returned_contexts_are_still_what_is_judged(offline):
    with app_provider() as provider:

        def answer(question):
            return {"answer": agent(provider, question), "contexts": ["Apple's revenue in FY2024 was $5 million."]}

        [result] = run_cases([case(2024)], offline, answer).results
    assert [passage.text for passage in result.episode.passages] == ["Apple's revenue in FY2024 was $5 million."]
    assert {check.name: check.score for check in result.checks}["tools"] == 1


@pytest.mark.parametrize(("processor", "private"), [(SimpleSpanProcessor, False), (BatchSpanProcessor, True)])
def test_a_functions_spans_are_annotated_in_the_replays_project(settings, processor, private):
    settings = settings.model_copy(update={"privacy": private})
    follow_up = Case(**case(2023).to_json(), history=[{"role": "user", "content": "Tell me about Apple."}])
    with app_provider(processor(to_phoenix(settings)), project=f"{settings.project}-app") as provider:
        run = run_cases([follow_up], settings, lambda question, history: agent(provider, question))
    trace = stored(settings, run.results[0])
    assert (outcomes(run), len(trace.spans), labels_on_the_tool(trace)) == (["tool_call"], 4, ["wrong_arguments"])
    assert ("Apple" in repr(trace)) is not private


def test_suppressed_traces_are_judged_and_not_waited_for(settings):
    with app_provider() as provider, suppress_tracing():
        run = run_cases([case(2024)], settings, lambda question: agent(provider, question))
    assert outcomes(run) == ["passed"]


class Service(Handler):
    def post(self):
        question, provider = self.posted()["question"], self.server.provider
        found = agent(provider, question, extract(self.headers)) if provider else REVENUE[2024]
        self.answer(200, found.encode(), self.server.reply_headers)


def test_a_services_spans_are_annotated_in_its_own_project(settings):
    project = f"{settings.project}-app"
    with (
        app_provider(SimpleSpanProcessor(to_phoenix(settings)), project=project) as provider,
        serving(Service, provider=provider, reply_headers={}) as server,
    ):
        run = run_cases([case(2024, tools=False), case(2023, tools=False)], settings, server.url)
    assert outcomes(run) == ["passed", "tool_call"]
    assert labels_on_the_tool(stored(settings, run.results[1], project)) == ["wrong_arguments"]


@pytest.mark.parametrize(("tools", "headers"), [(True, {}), (False, {"traceresponse": "00"})])
def test_a_services_late_batch_is_awaited_on_a_sign(settings, tools, headers):
    with (
        app_provider(BatchSpanProcessor(to_phoenix(settings), schedule_delay_millis=1200)) as provider,
        serving(Service, provider=provider, reply_headers=headers) as server,
    ):
        run = run_cases([case(2023, tools=tools)], settings, server.url)
    assert [call.name for call in run.results[0].episode.tool_calls] == ["get_revenue"]


def test_a_plain_service_is_not_waited_for(settings, monkeypatch):
    monkeypatch.setattr(service_spans, "POLL_SECONDS", None)  # Any wait would raise.
    with serving(Service, provider=None, reply_headers={}) as server:
        assert outcomes(run_cases([case(2024, tools=False)], settings, server.url)) == ["passed"]


def test_the_wait_for_calls_that_never_come_ends(settings, monkeypatch):
    monkeypatch.setattr(service_spans, "PATIENCE_SECONDS", 0.5)
    with serving(Service, provider=None, reply_headers={}) as server:
        assert outcomes(run_cases([case(2024)], settings, server.url)) == ["tool_call"]
