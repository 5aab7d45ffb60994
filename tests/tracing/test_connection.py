"""Which server is talked to, with which headers, and what is said of one that will not do."""

import json
from pathlib import Path

import pytest

from finrag.doctor import examine
from finrag.errors import InputError, ServiceError
from finrag.monitor import Job
from finrag.settings import load_settings
from finrag.tracing import Tracing
from finrag.tracing.phoenix.connection import Connection
from finrag.tracing.sender import Sender
from tests.serving import Handler, serving

pytestmark = pytest.mark.usefixtures("workplace")

ENDPOINT, TRACES_ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
HEADERS, TRACES_HEADERS = "OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"


class EmptyPhoenix(Handler):
    def get(self):
        self.server.headers = self.headers
        if self.path == "/arize_phoenix_version":
            return self.answer(200, self.server.version.encode()) if self.server.version else self.answer(404)
        return self.answer(200, json.dumps({"data": [], "next_cursor": None}).encode())

    post = get


@pytest.mark.parametrize(
    ("setting", "names"),
    [
        (
            "phoenix_url",
            ["FINRAG_PHOENIX_URL", "PHOENIX_ENDPOINT", "PHOENIX_COLLECTOR_ENDPOINT", TRACES_ENDPOINT, ENDPOINT],
        ),
        ("project", ["FINRAG_PROJECT", "PHOENIX_PROJECT", "PHOENIX_PROJECT_NAME"]),
    ],
)
def test_each_variable_wins_over_the_next(setting, names, monkeypatch):
    for name in reversed(names):
        monkeypatch.setenv(name, name.lower())
        if name == names[-1]:
            monkeypatch.delenv("FINRAG_PROJECT")
        assert getattr(load_settings(), setting) == name.lower()


def test_another_program_s_variables_yield_to_finrag_s_files(monkeypatch):
    monkeypatch.delenv("FINRAG_PROJECT")
    monkeypatch.setenv(ENDPOINT, "theirs")
    monkeypatch.setenv("PHOENIX_PROJECT", "theirs")
    Path("finrag.toml").write_text('phoenix_url = "ours"')
    Path(".env").write_text("FINRAG_PROJECT=ours")
    assert (load_settings().phoenix_url, load_settings().project) == ("ours", "ours")


def test_spans_carry_the_resource_that_is_set(monkeypatch):
    sent = []
    monkeypatch.setattr(Sender, "send", lambda _, span: sent.append(dict(span.resource.attributes)))
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", "team=credit%20risk,service.name=a,openinference.project.name=p")
    with Tracing(load_settings(project="ours")).span("query", "CHAIN"):
        monkeypatch.setenv("OTEL_SERVICE_NAME", "b")
        monkeypatch.delenv("FINRAG_PROJECT")
    with Tracing(load_settings()).span("query", "CHAIN"):
        pass
    assert sent == [
        {"team": "credit risk", "service.name": service, "openinference.project.name": project}
        for service, project in (("a", "ours"), ("b", "p"))
    ]


@pytest.mark.parametrize(
    ("variables", "in_file", "expected"),
    [
        ({ENDPOINT: "{url}/", HEADERS: "X-Key=a%20b"}, "", "a b"),
        ({TRACES_ENDPOINT: "{url}/v1/traces", HEADERS: "x-key=a", TRACES_HEADERS: "x-key=b"}, "", "b"),
        ({ENDPOINT: "{url}", HEADERS: "x-key=a", "PHOENIX_CLIENT_HEADERS": "X-Key=b"}, "", "b"),
        ({}, "PHOENIX_CLIENT_HEADERS=x-key=a", "a"),
        ({HEADERS: "x-key=a"}, "", None),
        ({ENDPOINT: "{url}/vendor", HEADERS: "x-key=a", TRACES_HEADERS: "x-key=b"}, "", None),
        ({ENDPOINT: "{url}/vendor", TRACES_ENDPOINT: "{url}/v1/traces", HEADERS: "x-key=a"}, "", None),
        ({ENDPOINT: "{url}"}, f"{ENDPOINT}={{url}}/vendor\n{HEADERS}=x-key=a", None),
    ],
)
def test_otel_headers_go_only_to_the_server_that_they_were_set_for(variables, in_file, expected, monkeypatch):
    with serving(EmptyPhoenix) as server:
        Path(".env").write_text(in_file.format(url=server.url))
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(url=server.url))
        with Connection(server.url).client() as client:
            client.projects.list()
    assert server.headers["x-key"] == expected


@pytest.mark.parametrize(("own_key", "expected"), [(None, "Basic gate"), ("own", "Bearer own")])
def test_an_authorization_header_wins_over_phoenix_s_key_but_not_over_finrag_s(own_key, expected, monkeypatch):
    monkeypatch.setenv("PHOENIX_CLIENT_HEADERS", "Authorization=Basic gate")
    monkeypatch.setenv("PHOENIX_API_KEY", "key")
    with serving(EmptyPhoenix) as server:
        Connection.open(load_settings(phoenix_url=server.url, phoenix_api_key=own_key)).send_spans([])
    assert server.headers["authorization"] == expected


@pytest.mark.parametrize("url", ["127.0.0.1:4317", "http://127.0.0.1:4317/v1/traces", "grpc://127.0.0.1"])
def test_a_grpc_address_is_refused_with_the_http_port(url):
    with pytest.raises(InputError, match=r"gRPC.*6006"):
        Connection(url)


def test_a_server_that_answers_in_http2_is_taken_for_grpc():
    class Http2(Handler):
        def get(self):
            self.wfile.write(bytes.fromhex("000000040000000000"))  # An empty SETTINGS frame.

    with serving(Http2) as server:
        [finding] = examine(load_settings(phoenix_url=server.url), ["phoenix"])
    assert (finding.state, "gRPC" in finding.message, "6006" in finding.message) == ("failed", True, True)


@pytest.mark.parametrize("version", ["20.14.0", "9.20.0"])
def test_a_phoenix_that_cannot_list_spans_in_order_is_refused(version):
    with serving(EmptyPhoenix, version=version) as server:
        settings = load_settings(phoenix_url=server.url, workers=1)
        [finding] = examine(settings, ["phoenix"])
        with pytest.raises(ServiceError, match=rf"version {version}.*20\.16 or later") as refusal, Job(settings) as job:
            job.run()
    assert (finding.state, finding.message, finding.exit_code) == ("failed", str(refusal.value), 3)


@pytest.mark.parametrize("version", ["20.16.0", "100.0.0rc1", None])
def test_a_later_phoenix_is_taken_and_a_hidden_version_gets_a_warning(version, caplog):
    with serving(EmptyPhoenix, version=version) as server:
        [finding] = examine(load_settings(phoenix_url=server.url), ["phoenix"])
    assert (finding.state, "20.16 or later" in caplog.text) == ("ok", version is None)
