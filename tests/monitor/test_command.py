"""`finrag annotate`, as a user runs it."""

import json
import os
import re
import subprocess
import sys

import httpx
import pytest
import yaml

from finrag.cli.times import duration, moment
from finrag.errors import InputError, ServiceError
from finrag.files.bundled import bundled
from finrag.monitor.watching import Metrics
from finrag.plugins import load_evaluators
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import span_filters
from finrag.tracing.phoenix.connection import Connection
from tests.serving import Handler, serving
from tests.tracing.harbor import INCOME, QUESTION, STAFF, WRONG_PERIOD
from tests.tracing.traffic import as_row, chat, labels, rag, span, store, stored

OWN_EVALUATOR = """
from finrag_evals import Annotation

def brevity(episode):
    return Annotation(episode.span_id, "brevity", "short", explanation=episode.question)
"""
FILTERED = """query ($name: String!, $condition: String!) {
  project: getProjectByName(name: $name) { spans(first: 9, filterCondition: $condition) { edges { node { spanId } } } }
}"""


def test_annotates_a_project_and_gates_a_rerun_the_same(cli, settings, tmp_path):
    wrong = rag(WRONG_PERIOD)
    store(settings, wrong, rag(), [span("EMBEDDING", {})])
    (tmp_path / "mine.py").write_text(OWN_EVALUATOR)
    (tmp_path / "finrag.toml").write_text('evaluators = ["mine:brevity"]')

    first = cli("annotate", "--since", "1d", "--add-configs", env={"PYTHONPROFILEIMPORTTIME": "1"})
    again = cli("annotate", "--since", "1d", "--json", "--fail-on", "hallucinated=0.4")

    assert first.returncode == 0
    assert "3 traces: 2 evaluated, 1 skipped." in first.stdout
    assert "»$4,377 million«" in first.stdout
    assert f"/redirects/spans/{wrong[1].span_id}" in first.stdout
    assert not re.search("llama_index|sqlalchemy|psycopg", first.stderr)
    assert again.returncode == 1
    assert again.rows == [dict.fromkeys(("traces", "evaluated", "pending", "skipped", "not_evaluable", "errors"), 0)]
    assert labels(stored(settings), "brevity") == ["short", "short"]
    with Phoenix.open(settings) as phoenix:
        configs = phoenix.connection.json("GET", phoenix.project.path("annotation_configs"))["data"]
        found = {
            name: phoenix.connection.graphql(FILTERED, name=settings.project, condition=condition)["project"]["spans"]
            for name, condition in span_filters().items()
        }
    assert [config["name"] for config in configs] == ["review"]
    assert found["hallucinated"]["edges"] == [{"node": {"spanId": wrong[-1].span_id}}]
    assert found["faulty_model_calls"]["edges"] == [{"node": {"spanId": wrong[1].span_id}}]


def test_privacy_mode_quotes_nothing_of_a_foreign_trace(cli, settings, tmp_path):
    store(settings, rag(WRONG_PERIOD, f"ZEBRA: {QUESTION}", [f"ZEBRA\n{INCOME}"]))
    (tmp_path / "mine.py").write_text(f"{OWN_EVALUATOR}\ndef crash(episode):\n    raise ValueError(episode.question)")

    run = cli("annotate", "--privacy", env={"FINRAG_EVALUATORS": '["mine:brevity", "mine:crash"]'})

    annotations = stored(settings)
    assert run.returncode == 3
    assert "crash failed with ValueError" in run.stderr
    assert labels(annotations) == ["hallucinated"]
    assert not re.search("ZEBRA|4,377", run.stdout + run.stderr + repr(annotations))


def test_check_recomputes_the_verdicts_from_exported_evidence(cli, tmp_path):
    dropped = rag()
    dropped[1] = span("LLM", chat(STAFF, dropped[-1].output), dropped[-1], at=3)
    traces = (rag(), rag(WRONG_PERIOD), dropped, rag("__REDACTED__"))
    (tmp_path / "spans.jsonl").write_text("\n".join(json.dumps(as_row(s)) for trace in traces for s in trace))
    no_services = {"FINRAG_HOME": str(tmp_path / "unused")}

    *annotated, counts = cli("annotate", "--file=spans.jsonl", "--evidence=out.jsonl", "--json", env=no_services).rows
    checked = cli("check", "out.jsonl", "--json").rows

    def verdicts(rows):
        return {
            (row["id"], name): (said["label"], said["score"], said["explanation"])
            for row in rows
            for name, said in row["annotations"].items()
        }

    assert (counts["traces"], counts["evaluated"], counts["not_evaluable"]) == (4, 3, 1)
    assert verdicts(annotated)[dropped[0].trace_id, "diagnosis"][0] == "context_dropped"
    assert verdicts(checked) == verdicts(annotated)
    assert not (tmp_path / "unused").exists()


def test_watches_a_project_that_does_not_exist_yet_and_serves_metrics(settings, tmp_path):
    command = [sys.executable, "-m", "finrag", "annotate", "--watch", "--every=0.2s", "--metrics=0", "--json"]
    own = {"FINRAG_HOME": str(settings.home), "FINRAG_PROJECT": settings.project, "FINRAG_WORKERS": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | own, **pipes) as job:
        try:
            url = next(line for line in job.stderr if "metrics at" in line).split()[-1]
            assert "Still watching" in job.stderr.readline()
            store(settings, rag(WRONG_PERIOD))
            assert json.loads(job.stdout.readline())["annotations"]["figures"]["label"] == "hallucinated"
            metrics = httpx.get(url, trust_env=False).text
        finally:
            job.terminate()
        assert json.loads(job.stdout.readlines()[-1])["evaluated"] == 1

    assert job.returncode == 0
    assert url.startswith("http://127.0.0.1:")
    assert f'answers_total{{annotation="figures",label="hallucinated",project="{settings.project}"}} 1.0' in metrics


def test_the_example_alerts_use_metrics_that_exist():
    (group,) = yaml.safe_load((bundled("dashboards") / "prometheus" / "alerts.yml").read_text())["groups"]
    served = {sample.name for family in Metrics("any").registry.collect() for sample in family.samples}

    used = {name for rule in group["rules"] for name in re.findall(r"finrag_\w+", rule["expr"])}

    assert used
    assert used <= served


def test_an_unknown_project_is_bad_input(cli):
    run = cli("annotate", "--project", "no such project")

    assert run.returncode == 2
    assert re.fullmatch(r"Error: .* has no project 'no such project'\. It has: .+\n", run.stderr)


def test_sends_the_api_key_and_names_the_cure_without_it():
    class Guarded(Handler):
        def get(self):
            self.answer(200 if self.headers["Authorization"] == "Bearer secret" else 401)

    with serving(Guarded) as server:
        url = f"{server.url}/v1/traces"
        assert Connection(url, "secret").request("GET", "/v1/projects").is_success
        with pytest.raises(ServiceError, match="Set PHOENIX_API_KEY"):
            Connection(url, "wrong").request("GET", "/v1/projects")


def test_finds_an_evaluator_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "house_rules.py").write_text(OWN_EVALUATOR)
    (package := tmp_path / "house_rules-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: house-rules\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[finrag.evaluators]\nbrevity = house_rules:brevity\n")
    monkeypatch.syspath_prepend(tmp_path)

    assert load_evaluators(["house_rules:brevity"])[-1].__name__ == "brevity"
    assert len(load_evaluators(["house_rules:brevity"])) == len(load_evaluators([]))
    with pytest.raises(InputError, match="Cannot load the evaluator house_rules:levity"):
        load_evaluators(["house_rules:levity"])


def test_reads_times_as_people_type_them():
    assert [duration(text, "--settle").total_seconds() for text in ("0", "90s", "1.5h", "2 days")] == [
        *(0, 90, 5400, 172_800)
    ]
    assert moment("2026-01-31T12:00+02:00", "--since").hour == 10
    for text in ("7", "1mo", "yesterday", "999999w"):
        with pytest.raises(InputError, match="--since"):
            moment(text, "--since")


def test_evidence_never_overwrites_the_spans(cli, tmp_path):
    (tmp_path / "spans.jsonl").write_text("spans")
    (tmp_path / "link.jsonl").symlink_to("spans.jsonl")
    run = cli("annotate", "--file=spans.jsonl", "--evidence=link.jsonl")
    assert "would overwrite" in run.stderr
    assert (tmp_path / "spans.jsonl").read_text() == "spans"
