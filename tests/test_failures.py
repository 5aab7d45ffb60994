"""Each expected failure, in each command that can meet it: one line, the right exit code, and no secret."""

import errno
import json
import os
import pkgutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from finrag.cli import commands
from finrag.files.bundled import bundled
from finrag.tracing.phoenix import connection
from tests.tracing.traffic import as_row, rag, store

SECRET = "hunter2"
ASK = "ask 'What was the revenue of Apple in FY2024?'"
TRACE = "a" * 32
READ_THE_INDEX = [ASK, "ask --batch cases.csv", "replay cases.csv", "ablate cases.csv", "generate --seed 1"]
READ_PHOENIX = ["annotate", "report", "review", f"promote {TRACE}"]


@pytest.fixture
def closed_address():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"me:{SECRET}@127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def fails(finrag, workplace, monkeypatch):
    """Returns the exit code and the one error of a command, which is run with --json."""
    monkeypatch.setenv("FINRAG_EMBED", "none")
    monkeypatch.setenv("FINRAG_WORKERS", "1")
    Path("cases.csv").write_text("question,expected,answer\nWhat was Apple's revenue in FY2024?,$5,$5\n")
    Path("spans.jsonl").write_text("\n".join(json.dumps(as_row(span)) for span in rag()))
    Path("a.html").symlink_to(bundled("datasets") / "samples" / "apple_fy2024_10k_sample.html")

    def run(line):
        done = finrag(f"{line} --json")
        reports = "".join(path.read_text("utf-8") for path in workplace.glob("reports/*"))
        assert SECRET not in done.out + done.err + reports
        [error] = [line for line in done.err.splitlines() if line.startswith("Error: ")]
        return done.code, error.removeprefix("Error: ")

    return run


@pytest.mark.parametrize("line", [*READ_THE_INDEX, "ingest a.html", "filings", "filings remove a.html", "demo"])
def test_postgres_is_down(fails, line, closed_address, monkeypatch):
    monkeypatch.setenv("FINRAG_DATABASE_URL", f"postgresql://{closed_address}/finrag")
    code, error = fails(line)
    assert (code, error.endswith("check FINRAG_DATABASE_URL.")) == (3, True)


@pytest.mark.parametrize("line", READ_PHOENIX)
def test_phoenix_is_down(fails, line, closed_address, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_PATIENCE_SECONDS", 0)
    monkeypatch.setenv("PHOENIX_COLLECTOR_ENDPOINT", f"http://{closed_address}")
    monkeypatch.setenv("PHOENIX_API_KEY", SECRET)
    code, error = fails(line)
    assert (code, error.startswith("Cannot reach Phoenix")) == (3, True)


@pytest.mark.parametrize(
    "line",
    [
        f"{ASK} --llm ollama:m",
        "ask --batch cases.csv --llm ollama:m",
        "replay cases.csv --out reports --no-trace --llm ollama:m",
        "replay cases.csv --out reports --no-trace --judge ollama:m",
        "annotate --file spans.jsonl --judge ollama:m",
    ],
)
def test_the_model_is_down(fails, line, samples, closed_address, monkeypatch):
    monkeypatch.setenv("FINRAG_COLLECTION", samples.collection)
    monkeypatch.setenv("FINRAG_OLLAMA_URL", f"http://{closed_address}")
    code, error = fails(line)
    assert (code, "Run `ollama serve`" in error) == (3, True)


@pytest.mark.parametrize("line", READ_THE_INDEX)
def test_the_index_is_empty(fails, line, settings):
    assert fails(line) == (2, f"The collection {settings.collection!r} is empty. Add filings with `finrag ingest`.")


@pytest.mark.parametrize(
    "line",
    [
        *READ_THE_INDEX, *READ_PHOENIX, "check cases.csv", "ingest a.html", "filings", "tables a.html", "fetch 7",
        "score-tables a.html", "demo", "doctor", "up", "status", "bench speed", "bench reading a.html",
    ],
)  # fmt: skip
def test_a_typo_in_the_settings(fails, line):
    Path("finrag.toml").write_text("topk = 3")
    assert fails(line) == (2, "finrag.toml: there is no setting 'topk'. Did you mean 'top_k'?")


@pytest.mark.parametrize(
    "line",
    [
        "ingest lost", "ingest a.html --manifest lost", "ask --batch lost", "check lost", "tables lost", "ablate lost",
        "score-tables a.html --truth lost", "annotate --file lost", "replay lost", "replay cases.csv --baseline lost",
        "replay cases.csv --filings lost", "replay cases.csv --filings a.html --llm ollama:m --recording lost",
        "bench checker lost", "bench erc lost --out s.json", "bench financebench lost", "bench speed lost",
    ],
)  # fmt: skip
def test_a_file_is_missing(fails, line):
    code, error = fails(line)
    assert (code, "lost" in error) == (2, True)


def test_a_benchmark_that_cannot_read_a_filing_does_not_pass(finrag):
    assert finrag("bench reading lost.pdf").code == 2


WRITERS = [
    "report --out {}",
    "generate --seed 1 --count 1 --out {}",
    "annotate --file spans.jsonl --evidence {}",
    "replay cases.csv --no-trace --out {}",
]


@pytest.fixture
def something_to_write(workplace, settings, samples, monkeypatch):
    store(settings, rag())
    monkeypatch.setenv("FINRAG_COLLECTION", samples.collection)


@pytest.mark.usefixtures("something_to_write")
def test_a_file_cannot_be_written(fails):
    for line in WRITERS:
        code, error = fails(line.format("cases.csv/out.jsonl"))
        assert (code, error.startswith("Cannot write cases.csv/out.jsonl: ")) == (2, True), error


@pytest.mark.usefixtures("something_to_write")
def test_the_disk_is_full(fails, workplace, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    for line in WRITERS:
        code, error = fails(line.format("out.jsonl"))
        assert (code, error.startswith("Cannot use out.jsonl"), error.endswith("Free some disk space.")) == (
            3,
            True,
            True,
        )
    assert [path for path in workplace.rglob("*") if "partial" in path.name] == []


@pytest.mark.usefixtures("something_to_write")
def test_the_checkpoint_cannot_be_opened(fails, workplace, monkeypatch):
    (folder := workplace / "checkpoint").mkdir()
    monkeypatch.setattr("finrag.monitor.job.checkpoint_path", lambda *_: folder)
    code, error = fails("annotate")
    assert (code, error.startswith("The checkpoint cannot be used")) == (3, True)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_silent_and_is_no_failed_gate(flags):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "finrag", "check", "-", *flags]
    done = subprocess.run(command, input=b'{"answer": "$5"}', stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_help_lists_every_command(finrag):
    listed = finrag("-h").out
    assert [module.name for module in pkgutil.iter_modules(commands.__path__) if f" {module.name} " not in listed] == []
    assert finrag("--version").out.startswith("finrag 0.")


@pytest.mark.parametrize("arguments", [["--help"], ["check", "-"]])
def test_the_light_commands_load_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "finrag", *arguments]
    done = subprocess.run(command, input='{"answer": "$5"}', capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert loaded & {"finrag.cli", "llama_index", "numpy", "opentelemetry", "phoenix", "sqlalchemy"} == {"finrag.cli"}
    assert ("finrag_evals" in loaded) == ("check" in arguments)
