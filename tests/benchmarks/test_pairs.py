"""`finrag bench checker` on labelled pairs."""

import hashlib
import json

import pytest

from finrag.benchmarks.checker import calibration, judge_file, rates
from finrag.benchmarks.pairs import read_pairs
from finrag.errors import InputError
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD

NO_FIGURES = "It was high."


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def pair(name, passage, faulty=WRONG_PERIOD):
    labels = {"kind": "tables", "fault": "period", "wrong": [0, 5]}
    return {"id": name, "question": QUESTION, "passages": [passage], "sound": SOUND, "faulty": faulty, **labels}


@pytest.fixture
def corpus(tmp_path):
    """Two batches, each with a pair that is caught, one that slips, and one that points into `data`."""
    write(tmp_path / "data/real.jsonl", {"id": "a", "contexts": [INCOME]})
    pointer = {"id": "r", "file": "real.jsonl", "row": "a", "digest": hashlib.sha256(INCOME.encode()).hexdigest()[:12]}
    for batch in (tmp_path / "corpus/01", tmp_path / "corpus/02"):
        write(batch / "passages.jsonl", {"id": "i", "text": INCOME}, pointer)
        write(batch / "pairs.jsonl", pair("1", "i"), pair("2", "i", NO_FIGURES), pair("3", "r"))
    return tmp_path / "corpus"


def counts(rate):
    return rate["hits"], rate["total"]


def test_batches_are_measured_together_and_each_alone(cli, corpus):
    run = cli("bench", "checker", corpus, corpus / "01", "--data", "data", "--json")
    assert {row["rows"]: counts(row["both_right"]) for row in run.rows} == {"all": (4, 6), "01": (2, 3), "02": (2, 3)}
    assert run.stderr == ""


def test_pairs_on_real_filings_are_left_out_and_counted_without_the_data(cli, corpus):
    run = cli("bench", "checker", corpus, "--thresholds", "1")
    assert "Left out 2 pairs" in run.stderr
    assert all(part in run.stdout for part in ("both right 0.50", "at threshold 1: caught 0.00", "0.8-1.0"))


def test_each_threshold_is_measured_and_the_risks_are_banded(cli, corpus):
    (row,) = cli("bench", "checker", corpus / "01", "--thresholds", "1,0.3", "--json").rows
    assert [(one["threshold"], counts(one["caught"])) for one in row["thresholds"]] == [(0.3, (1, 2)), (1, (0, 2))]
    assert all({"slipped", "false_alarms"} <= one.keys() for one in row["thresholds"])
    bands = [band for band in row["calibration"] if band["count"]]
    assert (len(row["calibration"]), sum(band["count"] for band in bands)) == (5, 4)
    assert all(band["low"] <= band["mean_risk"] <= band["high"] for band in bands)
    assert sum(band["count"] * band["share_faulty"] for band in bands) == pytest.approx(2)


def test_written_rows_can_be_checked_and_measure_the_same(cli, corpus):
    (from_folder,) = cli("bench", "checker", corpus / "01", "--rows", "rows.jsonl", "--json").rows
    assert cli("bench", "checker", "rows.jsonl", "--json").rows[0] == from_folder | {"file": "rows.jsonl"}
    assert [row["id"] for row in cli("check", "rows.jsonl", "--json").rows][:2] == [
        "corpus-01-1/sound",
        "corpus-01-1/faulty",
    ]


def test_a_pair_needs_both_twins_and_a_false_alarm_spoils_it(tmp_path):
    twins = [(0, SOUND, "sound"), (0, WRONG_PERIOD, "faulty"), (1, WRONG_PERIOD, "sound"), (1, WRONG_PERIOD, "faulty")]
    answers = [*twins, (2, SOUND, "sound"), (None, SOUND, "sound"), (None, WRONG_PERIOD, "faulty")]
    rows = ({"pair": p, "question": QUESTION, "answer": a, "contexts": [INCOME], "truth": t} for p, a, t in answers)
    both_right = rates(judge_file(write(tmp_path / "a.jsonl", *rows)))["both_right"]
    assert (both_right.hits, both_right.total) == (1, 2)


def test_answers_without_a_risk_have_no_calibration(tmp_path):
    rows = {"answer": SOUND, "truth": "sound"}, {"answer": SOUND, "expected": SOUND, "truth": "correct"}
    assert calibration(judge_file(write(tmp_path / "a.jsonl", *rows))) == []


@pytest.mark.parametrize("flags", [("--thresholds", "0.5,high"), ("--thresholds", "0"), ("--rows", "rows.jsonl")])
def test_bad_flags_are_refused(cli, flags):
    run = cli("bench", "checker", "a.jsonl", *flags)
    assert (run.returncode, flags[0] in run.stderr) == (2, True)


def test_a_bad_folder_is_refused(corpus, tmp_path):
    with pytest.raises(InputError, match=r"holds no pairs\.jsonl"):
        read_pairs([tmp_path / "data"])
    write(tmp_path / "changed/real.jsonl", {"id": "a", "contexts": ["Other text."]})
    with pytest.raises(InputError, match="no longer gives the text"):
        read_pairs([corpus], tmp_path / "changed")
    write(corpus / "01/pairs.jsonl", pair("1", "lost"))
    with pytest.raises(InputError, match="'lost' is missing"):
        read_pairs([corpus])
