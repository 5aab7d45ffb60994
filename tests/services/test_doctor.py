import socket

import pytest

from finrag.doctor import examine
from finrag.errors import InputError
from finrag.index import FilingIndex
from tests.index.invented import filing, prose, store


@pytest.fixture
def nobody_listens():
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unserved.getsockname()[1]}"


def test_all_is_well_with_the_embedded_servers(cli):
    done = cli("doctor", "--embed", "none", "--json")
    assert done.returncode == 0, done.stdout
    found = {row["check"]: row for row in done.rows}
    assert [found[name]["state"] for name in ("postgres", "phoenix", "collection")] == ["ok", "ok", "warning"]
    assert "pgvector" in found["postgres"]["message"]


def test_each_service_that_is_down_gets_its_cure_and_no_secret_is_shown(cli, nobody_listens, tmp_path):
    (tmp_path / "file").touch()
    broken = {
        "FINRAG_CACHE": str(tmp_path / "file" / "cache"),
        "FINRAG_DATABASE_URL": f"postgresql://ann:p@s3cret/#@{nobody_listens}/filings",
        "PHOENIX_COLLECTOR_ENDPOINT": f"http://ann:s3cret@{nobody_listens}",
        "PHOENIX_API_KEY": "s3cret",
        "FINRAG_OLLAMA_URL": f"http://ann:s3cret@{nobody_listens}",
    }
    done = cli("doctor", "--embed", "ollama:any", "--llm", "ollama:any", "--json", env=broken)
    cures = {
        "cache": "FINRAG_CACHE",
        "postgres": "FINRAG_DATABASE_URL",
        "phoenix": "PHOENIX_COLLECTOR_ENDPOINT",
        "embedder": "ollama serve",
        "llm": "ollama serve",
    }
    failures = {row["check"]: row["message"] for row in done.rows if row["state"] == "failed"}
    assert (done.returncode, done.stderr, list(failures)) == (3, "", list(cures))
    assert [name for name, cure in cures.items() if cure not in failures[name]] == []
    assert "s3cret" not in done.stdout


def test_missing_vectors_and_another_embedder_are_told(settings):
    with FilingIndex(settings.model_copy(update={"embed": "ollama:any"})) as index:
        store(index, filing("a", prose("One page.", "Another.")))
    [unfinished] = examine(settings.model_copy(update={"embed": None}), ["collection"])
    assert (unfinished.state, "2 chunks lack vectors" in unfinished.message) == ("warning", True)
    [mismatch] = examine(settings.model_copy(update={"embed": "minilm"}), ["collection"])
    assert (mismatch.exit_code, "Use --embed ollama:any" in mismatch.message) == (2, True)


def test_a_first_download_without_a_network_is_one_line(cli, nobody_listens, tmp_path):
    (tmp_path / "a.txt").write_text("Net interest income was $4,812 million.")
    offline = {
        "FINRAG_CACHE": str(tmp_path / "cache"),
        "HF_ENDPOINT": f"http://{nobody_listens}",
        "HF_HUB_OFFLINE": "1",
    }
    done = cli("ingest", "a.txt", "--json", env=offline)
    assert (done.returncode, done.rows[0]["status"]) == (3, "ingested")
    assert done.stderr.splitlines()[-1].startswith("Error: Could not download")
    assert "Traceback" not in done.stderr


def test_an_unknown_check_is_refused(settings):
    with pytest.raises(InputError, match=r"no check 'redis'.*postgres"):
        list(examine(settings, ["redis"]))
