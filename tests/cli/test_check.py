import json
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from finrag.cli.fail_on import FailOnGate
from finrag.errors import InputError
from finrag_evals import check, evaluate
from tests.evals.bank import (
    INCOME,
    INVENTED,
    PROPERTIES,
    QUESTION,
    RIGHT,
    episode,
    hop,
)

STALE = RIGHT.replace("4,812", "4,377")
SOUND = {"id": "a", "question": QUESTION, "answer": RIGHT, "contexts": [INCOME.text], "expected": "$4.812 billion"}
FAULTY = {"id": 7, "question": QUESTION, "answer": STALE, "contexts": [{"text": INCOME.text, "metadata": {}}], "x": 1}


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


def test_json_has_a_line_a_row_with_the_verdicts_of_the_python_call(cli, tmp_path):
    (tmp_path / "answers.jsonl").write_text(lines(SOUND, FAULTY))
    run = cli("check", "answers.jsonl", "--json")
    assert run.returncode == 0
    assert [row["id"] for row in run.rows] == ["a", 7]
    assert run.rows[1]["annotations"]["figures"]["label"] == "hallucinated"
    in_python = check(RIGHT, [INCOME.text], question=QUESTION, expected="$4.812 billion")
    assert in_python["correctness"].label == "correct"
    assert run.rows[0]["annotations"] == {
        name: {"label": a.label, "score": a.score, "explanation": a.explanation, "metadata": a.metadata}
        for name, a in in_python.items()
    }


def test_people_see_the_faulty_figure_beside_its_source_and_no_control_characters(cli):
    run = cli("check", "-", stdin=lines(FAULTY | {"answer": f"\x1b[2J{STALE}"}))
    assert "2025 was »$4,377 million«." in run.stdout
    assert "source         | Net interest income | 4,812 | »4,377« |" in run.stdout
    assert "right value    | Net interest income | »4,812« | 4,377 |" in run.stdout
    assert "wrong_period" in run.stdout
    assert "\x1b" not in run.stdout


@pytest.mark.parametrize(("limit", "code"), [("hallucinated", 1), ("hallucinated=0.5", 0), ("halucinated", 2)])
def test_fail_on_sets_the_exit_code(cli, limit, code):
    assert cli("check", "-", "--fail-on", limit, stdin=lines(SOUND, FAULTY)).returncode == code


@pytest.mark.parametrize(
    ("limit", "breached"),
    [
        ("hallucinated=0.25", False),
        ("hallucinated=24%", True),
        ("Hallucinated = 0,3", False),
        ("incorrect,hallucinated", True),
    ],
)
def test_a_rate_is_breached_only_above_it(limit, breached):
    gate = FailOnGate.parse([limit])
    gate.add("figures", "verified", 3)
    gate.add("figures", "hallucinated")
    assert bool(list(gate.breaches())) == breached


@pytest.mark.parametrize("limit", ["hallucinated=5", "hallucinated=", "hallucinated=nan", "figures:wrong"])
def test_a_limit_that_could_never_fire_is_refused(limit):
    with pytest.raises(InputError):
        FailOnGate.parse([limit])


def test_bad_rows_are_named_and_stop_no_other(cli):
    run = cli(
        "check", "-", "--json", stdin=lines('{"answer": ', {"question": "?"}, {"answer": "", "contexts": [5]}, SOUND)
    )
    assert (run.returncode, [row["id"] for row in run.rows]) == (2, ["a"])
    for problem in ("line 1: not valid JSON", "line 2, field 'answer': missing", "line 3, field 'contexts'"):
        assert problem in run.stderr


def test_a_missing_or_empty_file_is_one_line(cli):
    for run in (cli("check", "nothing.jsonl"), cli("check", "-", stdin="")):
        assert (run.returncode, run.stderr.count("\n")) == (2, 1)


def test_exported_hops_give_the_verdicts_of_the_trace(cli):
    traced = episode(hop(answer=INVENTED, shown=[PROPERTIES]))
    whole = asdict(traced)
    row = {"question": QUESTION, "answer": INVENTED, "contexts": whole["passages"], "trace": whole}
    [checked] = cli("check", "-", "--json", stdin=lines(row)).rows
    labels = {name: found["label"] for name, found in checked["annotations"].items()}
    assert labels == {name: found.label for name, found in evaluate(traced).by_name.items()}
    assert labels["diagnosis"] == "context_dropped"


def test_checking_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "finrag", "check", "-"]
    run = subprocess.run(command, input=lines(SOUND), capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "finrag_evals" in loaded
    assert loaded.isdisjoint({"llama_index", "numpy", "sqlalchemy", "httpx", "phoenix", "opentelemetry", "pandas"})


def test_python_takes_one_context_or_other_libraries_documents():
    class Document:
        page_content, metadata = INCOME.text, None

    for contexts in (INCOME.text, [Document()], ({"text": INCOME.text},), iter([None, INCOME])):
        assert check(STALE, contexts, question=QUESTION)["figures"].label == "hallucinated"
    with pytest.raises(ValueError, match="context 2 must be a string"):
        check(RIGHT, ["text", 5])


def test_the_manual_s_own_evaluator_runs_and_gates(cli, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "annotations.md").read_text("utf-8")
    snippets = re.findall(r"(?s)```(python|toml)\n(.*?)```", manual)
    for name, language in (("my_checks.py", "python"), ("finrag.toml", "toml")):
        (tmp_path / name).write_text("".join(code for kind, code in snippets if kind == language))
    run = cli("check", "-", "--json", "--fail-on", "brevity:long", stdin=lines({"answer": "word " * 151}))
    assert (run.returncode, run.rows[0]["annotations"]["brevity"]["label"]) == (1, "long")
