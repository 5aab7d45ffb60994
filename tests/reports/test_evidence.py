"""`finrag report --evidence`, against a real Phoenix, and `finrag check` on what it writes."""

import json
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest
from typer.testing import CliRunner

from finrag.cli.commands import check
from finrag.errors import InputError, ServiceError
from finrag.files.evidence_folder import changed_files, write_manifest
from finrag.monitor import annotate
from finrag.reports.traffic.page import write_evidence
from finrag.settings import load_settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import Review, decide
from finrag_core.finance.vocabulary import extend_vocabulary
from finrag_evals import versions
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import rag, store

VOCABULARY = '[net_interest_income]\nlabels = ["spread earnings"]\n'
NAMES = ("figures", "statements", "citations", "diagnosis")


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def checked(path):
    return rows(CliRunner().invoke(check.app, [str(path), "--json"], catch_exceptions=False).stdout)


@pytest.fixture(scope="module")
def reviewed(home):
    """A project that was judged at a threshold of its own, with one decision."""
    settings = load_settings(home=home, project=f"evidence-{uuid.uuid4().hex[:8]}", llm_api_key="ZEBRA-key")
    traces = [rag(answer, f"ZEBRA: {QUESTION}", [f"ZEBRA\n{INCOME}"]) for answer in (WRONG_PERIOD, SOUND)]
    store(settings, *traces)
    annotate(settings.model_copy(update={"risk_threshold": 1.0}), [trace[0].trace_id for trace in traces])
    with Phoenix.open(settings) as phoenix:
        decide(phoenix, traces[0][-1].span_id, Review(False, "Ana ZEBRA", note="ZEBRA says 4,812."))
    return settings


def test_the_evidence_gives_the_same_verdicts_without_phoenix(cli, reviewed, tmp_path):
    (vocabulary := tmp_path / "ours.toml").write_text(VOCABULARY)
    secrets = {"FINRAG_LLM_API_KEY": "hush-hush", "FINRAG_VOCABULARY": str(vocabulary)}

    run = cli("report", "--project", reviewed.project, "--evidence", "filed", "--json", env=secrets)

    folder = tmp_path / "filed"
    assert (run.rows[0]["file"], run.rows[0]["hallucinated"]) == ("filed/report.html", 1)
    assert subprocess.run(["sha256sum", "-c", "--quiet", "SHA256SUMS"], cwd=folder, check=False).returncode == 0
    assert not any("hush-hush" in file.read_text() for file in folder.iterdir())
    assert (folder / "vocabulary.toml").read_text() == VOCABULARY
    assert json.loads((folder / "evidence.json").read_text())["evaluators"]["figures"] == [versions()["figures"]]
    [decision] = rows((folder / "decisions.jsonl").read_text())
    assert (decision["decision"], decision["who"], decision["when"][:2]) == ("incorrect", "Ana ZEBRA", "20")
    assert [row["review"] for row in rows((folder / "answers.jsonl").read_text())] == ["incorrect", None]
    filed = [
        {one["name"]: (one["label"], one["explanation"]) for one in row["annotations"] if one["name"] in NAMES}
        for row in rows((folder / "verdicts.jsonl").read_text())
    ]
    assert filed[0]["figures"][0] == "unverified"
    try:
        for path in (folder, folder / "answers.jsonl"):
            again = [row["annotations"] for row in checked(path)]
            assert [{n: (row[n]["label"], row[n]["explanation"]) for n in NAMES} for row in again] == filed
    finally:
        extend_vocabulary({})
    (folder / "decisions.jsonl").write_text("")
    assert changed_files(folder) == ["decisions.jsonl"]


def test_evidence_of_version_1_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("evidence_v1.jsonl"), tmp_path / "answers.jsonl")
    (tmp_path / "evidence.json").write_text('{"finrag_evidence": 1}')
    write_manifest(tmp_path)

    assert [row["annotations"]["diagnosis"]["label"] for row in checked(tmp_path)] == ["ok", "generation", "tool_call"]


def test_privacy_mode_files_no_text(reviewed, tmp_path):
    write_evidence(reviewed.model_copy(update={"privacy": True}), tmp_path)

    assert not any(text in file.read_text() for file in tmp_path.iterdir() for text in ("ZEBRA", "4,377", "interest"))
    assert [row["counted_as"] for row in rows((tmp_path / "verdicts.jsonl").read_text())] == [
        "hallucinated",
        "verified",
    ]
    assert {row["annotations"]["figures"]["label"] for row in checked(tmp_path)} == {"not_evaluable"}


def test_leaves_no_half_folder_and_replaces_no_file(reviewed, tmp_path, monkeypatch):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for taken in (tmp_path, notes):
        with pytest.raises(InputError, match="Name a new folder"):
            write_evidence(reviewed, taken)

    def break_off(*_):
        raise ServiceError("Phoenix went away.")

    monkeypatch.setattr(Phoenix, "spans_url", break_off)
    with pytest.raises(ServiceError):
        write_evidence(reviewed, tmp_path / "filed")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(notes, "mine")]
