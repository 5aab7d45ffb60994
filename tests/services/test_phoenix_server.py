import os
import re
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psutil
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from finrag import services
from finrag.errors import ServiceError
from finrag.services.environment import REQUIREMENTS, server_python
from finrag.settings import load_settings

SPANS = 1500
"""More than Phoenix stores in the five seconds that it would allow itself."""


def listening(pid):
    server = psutil.Process(pid)
    return [
        connection.laddr.ip.removeprefix("::ffff:")
        for process in (server, *server.children(recursive=True))
        for connection in process.net_connections("inet")
        if connection.status == psutil.CONN_LISTEN
    ]


def send_spans(url, count):
    request = ExportTraceServiceRequest()
    spans = request.resource_spans.add().scope_spans.add().spans
    for _ in range(count):
        now = time.time_ns()
        spans.add(
            trace_id=os.urandom(16), span_id=os.urandom(8), name="hop", start_time_unix_nano=now, end_time_unix_nano=now
        )
    headers = {"content-type": "application/x-protobuf"}
    httpx.post(f"{url}/v1/traces", content=request.SerializeToString(), headers=headers, timeout=60).raise_for_status()


def test_the_life_of_a_second_home(settings, cli, tmp_path):
    """One story, since each start of Phoenix takes a quarter of a minute."""
    home = tmp_path / "O'Dell's files? 100% #2" / ("long" * 40)
    own = {"FINRAG_HOME": str(home), "PHOENIX_ENABLE_AUTH": "true", "OPENAI_API_KEY": "not for Phoenix"}
    # As a first start leaves it when the disk fills up.
    (home / "phoenix" / "data").mkdir(parents=True)
    (home / "phoenix" / "data" / "phoenix.db").write_text("Half a database.")
    (unused := home / "phoenix" / "unused").touch()
    try:
        # The commands return only if the servers hold none of their pipes.
        with ThreadPoolExecutor() as threads:
            neighbour = threads.submit(services.phoenix_url, settings)
            first, second = threads.map(lambda _: cli("up", "--json", env=own), range(2))
        assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
        assert first.rows == second.rows == cli("status", "--json", env=own).rows
        assert not unused.exists(), "the next start would discard the traces"
        [up] = first.rows
        assert up["phoenix_url"] != neighbour.result()
        assert httpx.get(f"{up['phoenix_url']}/v1/projects", timeout=60).status_code == 200
        assert listening(up["phoenix_pid"]) == ["127.0.0.1", "127.0.0.1"], "HTTP and gRPC"
        environment = psutil.Process(up["phoenix_pid"]).environ()
        assert environment["PHOENIX_TELEMETRY_ENABLED"] == "false"
        assert "OPENAI_API_KEY" not in environment

        psutil.Process(up["phoenix_pid"]).kill()
        assert cli("status", "--json", env=own).rows[0]["phoenix_url"] is None
        [again] = cli("up", "--json", env=own).rows
        assert again["database_pid"] == up["database_pid"]

        send_spans(again["phoenix_url"], SPANS)
    finally:
        [down] = cli("down", "--json", env=own).rows
    assert (down["phoenix_url"], down["database_url"]) == (None, None)
    with closing(sqlite3.connect(home / "phoenix" / "data" / "phoenix.db")) as stored:
        assert stored.execute("SELECT count(*) FROM spans").fetchone() == (SPANS,)
    assert services.status(settings)[1].state == "running"


def test_own_servers_are_used_as_they_are_and_their_passwords_never_shown(cli, tmp_path):
    own = {
        "FINRAG_HOME": str(tmp_path / "home"),
        "FINRAG_DATABASE_URL": "postgresql://ann:s3cret@x@127.0.0.1/filings?password=s3cret&sslmode=require",
        "PHOENIX_COLLECTOR_ENDPOINT": "http://127.0.0.1/phoenix/v1/traces/",
    }
    [up] = cli("up", "--json", env=own).rows
    assert up["database_url"] == "postgresql://ann:***@127.0.0.1/filings?password=***&sslmode=require"
    assert up["phoenix_url"] == "http://127.0.0.1/phoenix"
    assert cli("down", env=own).returncode == 0
    assert not (tmp_path / "home").exists()


def test_the_shipped_requirements_are_all_pinned_and_name_no_host():
    lines = [line for line in REQUIREMENTS.read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; .*)?", line)] == []


def test_the_environment_is_built_once_and_a_failed_build_leaves_none(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_NO_CACHE", "1")
    cache, requirements = tmp_path / "a user's cache", tmp_path / "some requirements.txt"
    requirements.write_text("six==1.16.0\n")
    with pytest.raises(ServiceError, match=r"^Cannot install the Phoenix server: [^\n]*six[^\n]*$"):
        server_python(cache, requirements)
    assert [path for path in (cache / "phoenix").iterdir() if path.is_dir()] == []

    requirements.write_text("")
    with ThreadPoolExecutor() as threads:
        built = set(threads.map(lambda _: server_python(cache, requirements).lstat().st_ino, range(3)))
    assert len(built) == 1
    python = server_python(cache, requirements)
    prefix = subprocess.run([python, "-c", "import sys; print(sys.prefix)"], capture_output=True, text=True).stdout
    assert prefix.strip() == str(python.parents[1]) != sys.prefix


def test_status_starts_nothing(tmp_path):
    assert [service.state for service in services.status(load_settings(home=tmp_path))] == ["stopped", "stopped"]
    assert list(tmp_path.iterdir()) == []
