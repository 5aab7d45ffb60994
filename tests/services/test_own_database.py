import socket
from pathlib import Path

import pytest

from finrag import services
from finrag.engine.retrieval import FilingRetriever
from finrag.errors import ServiceError
from finrag.index import FilingIndex
from finrag.ingest import ingest
from finrag.services.postgres import Postgres
from finrag.services.server import wait_until
from finrag.settings import load_settings
from tests.ingest.made_up import report, write
from tests.services.test_postgres import run_sql

PASSWORD = "p@ss/w:rd#s3cret"


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    settings = load_settings(home=tmp_path_factory.mktemp("server"))
    yield settings
    services.down(settings)


def test_a_database_of_the_first_schema_opens_and_answers(admin):
    run_sql(services.database_url(admin), Path(__file__).with_name("database-0001.sql").read_text())
    with FilingIndex(admin) as index:
        [filing] = index.filings()
        assert (filing.metadata.issuer, filing.embedded, index.embedder()) == (
            "Harbor Quill Bancorp",
            True,
            "ollama:any",
        )
        with index.scope() as scope:
            assert scope.nearest([0, 1, 0], 1) == [0]
    with FilingIndex(admin.model_copy(update={"embed": "none"})) as index:
        retriever = FilingRetriever(index)
        assert "2031" in retriever.search("When do the Series QX-7 notes mature?")[0].text
        assert "4,812" in retriever.search("What were Harbor Quill's net sales in 2025?")[0].text


def test_tcp_with_a_password_and_no_superuser(tmp_path, monkeypatch):
    """These binaries have no TLS, so that is not tested here."""
    owner = load_settings(home=tmp_path / "server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Postgres(owner)
    try:
        run_sql(
            server.start(),
            f"CREATE EXTENSION vector; CREATE ROLE app LOGIN PASSWORD '{PASSWORD}';"
            "CREATE SCHEMA finrag AUTHORIZATION app",
        )
        server.stop()
        (server.data / "pg_hba.conf").write_text("local all all trust\nhost all app 127.0.0.1/32 scram-sha-256\n")
        spawn = server._spawn
        listen = ["--listen_addresses=127.0.0.1", f"--port={port}"]
        monkeypatch.setattr(server, "_spawn", lambda line, **how: spawn([*line[:-1], *listen, line[-1]], **how))
        server.launch()
        assert wait_until(lambda: "ready to accept" in server.log_file.read_text(), 60)

        def client(password):
            url = f"postgres://app:{password}@127.0.0.1:{port}/postgres"
            return load_settings(home=tmp_path / "client", database_url=url, embed="none")

        [outcome] = ingest(write(tmp_path / "a.htm", report()), client(PASSWORD))
        assert outcome.status == "ingested"
        assert not (tmp_path / "client" / "postgres").exists()
        with pytest.raises(ServiceError, match="password authentication failed") as refused:
            FilingIndex(client(f"{PASSWORD}!"))
        assert "s3cret" not in str(refused.value)
    finally:
        server.stop()
