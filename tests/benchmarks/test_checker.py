"""`finrag bench checker`, and the checker's part of `finrag bench speed`."""

import json
from functools import cache

import pytest

from finrag.benchmarks.checker import judge_file, rates
from finrag.benchmarks.split import held_out
from tests.evals.figures.bank import table


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def labelled(answer, truth, question="What was net interest income in 2025?"):
    return {"question": question, "answer": answer, "contexts": [table()], "truth": truth}


def test_rates_show_their_counts_and_the_third_set_aside(cli, tmp_path):
    questions = [f"What was net interest income in 2025{'?' * marks}" for marks in range(1, 20)]
    aside, tuned = (next(text for text in questions if held_out(text) is side) for side in (True, False))
    rows = [
        labelled("$4,812 million", "sound", tuned),
        labelled("$4,377 million", "faulty", tuned),
        labelled("It was high.", "faulty", aside),
        {"question": aside, "answer": "$5 million", "expected": "$5 million", "truth": "incorrect"},
    ]
    by_rows = {row["rows"]: row for row in cli("bench", "checker", write(tmp_path / "a.jsonl", rows), "--json").rows}
    assert by_rows["all"]["caught"] == {
        "share": 0.5,
        "hits": 1,
        "total": 2,
        "interval": pytest.approx([0.095, 0.905], abs=1e-3),
    }
    assert by_rows["tuned on"]["cleared"]["hits"] == 1
    assert by_rows["set aside"]["slipped"]["share"] == by_rows["set aside"]["wrong_passed"]["share"] == 1
    assert "cleared" not in by_rows["set aside"]


def test_an_unknown_label_is_refused_with_its_line(cli, tmp_path):
    run = cli("bench", "checker", write(tmp_path / "a.jsonl", [labelled("$1", "sound"), labelled("$1", "good")]))
    assert run.returncode == 2
    assert "line 2, field 'truth': must be one of sound, faulty" in run.stderr


def test_verdicts_that_moved_are_listed_and_counted(cli, tmp_path):
    right, wrong = "$4,812 million", "$4,377 million"

    def answers(**rows):
        return write(tmp_path / "a.jsonl", [{"id": name, **labelled(*row)} for name, row in rows.items()])

    before = answers(a=(wrong, "sound"), b=(wrong, "faulty"), c=(right, "sound"), d=(right, "faulty"))
    assert cli("bench", "checker", before, "--save", "saved.jsonl").returncode == 0
    assert "4,377" not in (tmp_path / "saved.jsonl").read_text()
    after = answers(
        a=(right, "sound"), b=(right, "faulty"), c=(right, "sound"), d=("It was high.", "faulty"), e=(right, "sound")
    )
    run = cli("bench", "checker", after, "--against", "saved.jsonl", "--json")
    moved = [row for row in run.rows if "direction" in row]
    assert [(row["id"], row["truth"], row["old"], row["new"], row["direction"]) for row in moved] == [
        ("a", "sound", "hallucinated", "verified", "better"),
        ("b", "faulty", "hallucinated", "verified", "worse"),
        ("d", "faulty", "verified", "no_figures", "neither"),
    ]
    assert moved[0]["claims"] == [{"start": 0, "end": 14, "old": "wrong_period", "new": "verified"}]
    assert run.rows[-1] == {"file": "a.jsonl", "compared": 4, "better": 1, "worse": 1, "neither": 1}
    assert "lacks 1 of the rows" in run.stderr
    assert "moved of 4: 1 better, 1 worse" in cli("bench", "checker", after, "--against", "saved.jsonl").stdout


def test_a_file_that_holds_no_verdicts_is_refused(cli, tmp_path):
    path = write(tmp_path / "a.jsonl", [labelled("$1", "sound")])
    run = cli("bench", "checker", path, "--against", path)
    assert (run.returncode, run.stdout) == (2, "")
    assert "line 1, field 'file': missing" in run.stderr


def test_groundlens_is_measured_on_the_same_answers(cli, tmp_path):
    pytest.importorskip("groundlens")
    rows = [labelled(f"It was {figure}.", "faulty") for figure in ("4,377", "9,999")]
    run = cli("bench", "checker", write(tmp_path / "a.jsonl", rows), "--groundlens", "--json")
    caught = {row["rows"]: row["caught"]["hits"] for row in run.rows}
    assert (caught["all"], caught["groundlens"]) == (2, 1)


def test_speed_is_measured_beside_groundlens(cli, tmp_path):
    pytest.importorskip("groundlens")
    path = write(tmp_path / "a.jsonl", [labelled("$4,812 million", "sound")] * 3)
    rows = cli("bench", "speed", path, "--part", "checker", "--json").rows
    assert [row["baseline_name"] for row in rows] == [
        "10 times as many answers",
        *["10 passages of 40"] * 2,
        "the same with its line breaks",
        *["groundlens"] * 2,
    ]
    assert rows[4]["name"] == "finrag on 3 answers"


@cache
def rates_without_the_third_set_aside(path):
    return rates([outcome for outcome in judge_file(path) if not outcome.set_aside])


MISSED = pytest.mark.xfail(
    strict=True, reason="It catches 0.68, and misses most wrong methods that are rightly computed."
)


@pytest.mark.parametrize(
    ("name", "caught", "false_alarms"),
    [pytest.param("real", 0.80, 0.07, marks=MISSED), ("real", 0.66, 0.05), ("planted", 0.97, 0.01)],
)
def test_accuracy_on_the_labelled_answers_that_it_was_tuned_on(shared_data, name, caught, false_alarms):
    measured = rates_without_the_third_set_aside(shared_data / "answers" / f"{name}.jsonl")
    assert measured["caught"].share >= caught
    assert measured["false_alarms"].share <= false_alarms
