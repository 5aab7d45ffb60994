import json

import pytest

from finrag.benchmarks.erc.challenge_scores import match, reference_credit, score
from finrag.benchmarks.erc.formats import (
    ChallengeQuestion,
    ChallengeTruth,
    ReportPage,
    SubmittedAnswer,
    read_key,
    read_submission,
)
from finrag.errors import InputError


def truth(kind, *accepted, round=2, pools=()):
    return ChallengeTruth(ChallengeQuestion(f"{kind} {accepted}?", kind, round), accepted, pools)


def test_the_published_scores_are_reproduced(cli, shared_data):
    erc = shared_data / "erc"
    expected = json.loads((erc / "expected_scores.json").read_text())
    files = [erc / "submissions" / f"{name}.json" for name in expected]
    run = cli("bench", "erc-score", erc / "answers.json", *files, "--json")
    assert [{name: row[name] for name in ("G", "R", "score")} for row in run.rows] == list(expected.values())
    assert [row["file"] for row in run.rows] == list(map(str, files))


def test_round_1_is_scored_by_its_own_rules(shared_data):
    folder = shared_data / "erc" / "round1"
    assert score(read_key(folder / "answers.json"), read_submission(folder / "submission_scoring_84.json")).score == 84


@pytest.mark.parametrize(
    ("key", "value", "credit"),
    [
        (truth("number", "200.0"), 201.9, 1),
        (truth("number", "200.0"), "199", 1),
        (truth("number", "200.0"), 202, 0),
        (truth("number", "200.0"), "about 200", 0),
        (truth("number", "1.0"), True, 0),
        (truth("number", "-200.0"), -200, 0),
        (truth("number", "200.0", "N/A"), "N/A", 1),
        (truth("number", "-200", round=1), -201, 1),
        (truth("number", "200", round=1), 215, 0.5),
        (truth("number", "200", round=1), 225, 0),
        (truth("number", "0", round=1), 0, 1),
        (truth("number", "N/A", round=1), None, 0),
        (truth("name", "None"), None, 0),
        (truth("boolean", "True"), True, 1),
        (truth("boolean", "False"), "N/A", 0),
        (truth("boolean", "N/A"), False, 0),
        (truth("name", "Lumen Works"), " LUMEN WORKS", 1),
        (truth("names", "Chair, Treasurer"), ["treasurer", "Secretary"], 1 / 3),
        (truth("names", "Chair,Treasurer"), "Treasurer, Chair", 1),
        (truth("names", "Chair"), [], 0),
    ],
)
def test_a_value_is_matched_by_its_kind(key, value, credit):
    assert match(key, value) == pytest.approx(credit)


@pytest.mark.parametrize(("pages", "credit"), [([1, 2, 7], 1), ([2], 0.75), ([1, 7, 9], 0.9), (range(20, 40), 0)])
def test_stray_pages_and_missed_pools_cost(pages, credit):
    key = truth(
        "number", "1", pools=(frozenset({ReportPage("a", 1), ReportPage("a", 2)}), frozenset({ReportPage("a", 7)}))
    )
    assert reference_credit(key, SubmittedAnswer(1, tuple(ReportPage("a", page) for page in pages))) == pytest.approx(
        credit
    )


def test_a_question_left_out_earns_nothing_and_a_guess_is_counted():
    key = [truth("number", "N/A"), truth("boolean", "False")]
    result = score(key, [SubmittedAnswer(5, question=key[0].question.text)])
    assert (result.score, result.maximum, result.missing, result.wrong_numbers) == (0.5, 3, 1, 1)


@pytest.mark.parametrize(
    ("text", "points"), [("Who  leads?", 1.5), ("Who leads?", 0), ("Who  leads? ", 0), ("", 0), (None, 0)]
)
def test_round_2_pairs_by_the_exact_text(tmp_path, text, points):
    path = tmp_path / "entry.json"
    path.write_text(json.dumps({"answers": [{"question_text": text, "value": "A"}]}))
    result = score([ChallengeTruth(ChallengeQuestion("Who  leads?", "name"), ("A",))], read_submission(path))
    assert (result.score, result.missing) == (points, 0 if points else 1)


def test_round_1_pairs_by_position_and_gives_null_nothing(tmp_path):
    accepted = {"Withdrawn?": [], "Sales?": [7], "Debt?": ["N/A"], "Cash?": ["N/A"]}
    key = [{"question": text, "schema": "number", "answer": answers} for text, answers in accepted.items()]
    given = [{"question": "Sales?", "answer": 1}, {"question": "Reworded?", "answer": 7}, {"answer": None}]
    (tmp_path / "key.json").write_text(json.dumps(key))
    (tmp_path / "entry.json").write_text(json.dumps(given))
    result = score(read_key(tmp_path / "key.json"), read_submission(tmp_path / "entry.json"))
    assert (result.score, result.missing, result.wrong_numbers) == (50, 1, 0)


@pytest.mark.parametrize("content", ["", '{"submission_name": "x", "answers": []}'])
def test_an_empty_submission_is_refused(tmp_path, content):
    (tmp_path / "entry.json").write_text(content)
    with pytest.raises(InputError, match="holds no answer"):
        read_submission(tmp_path / "entry.json")


def test_a_withdrawn_question_does_not_count(tmp_path):
    path = tmp_path / "answers.json"
    path.write_text(json.dumps({"Old?": {"kind": "name", "answers": []}, "Who?": {"kind": "name", "answers": ["A"]}}))
    assert [one.question.text for one in read_key(path)] == ["Who?"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"answers": [{"question_text": "Who?", "kind": "name", "value": "A"}]}, "this is a submission"),
        ([{"text": "Who?", "kind": "name"}], "accepts no answer"),
        ({"Who?": {"kind": "date", "answers": ["A"]}}, "must be one of number"),
        ({"Who?": {"kind": "name", "answers": ["A"], "reference_pools": [["abc"]]}}, "a whole number"),
    ],
)
def test_a_faulty_key_is_refused(tmp_path, content, message):
    path = tmp_path / "answers.json"
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        read_key(path)


def test_a_broken_submission_stops_no_other(cli, tmp_path):
    (tmp_path / "key.json").write_text(json.dumps({"Who?": {"kind": "name", "answers": ["A"]}}))
    (tmp_path / "broken.json").write_text('{"answers": [')
    (tmp_path / "good.json").write_text(json.dumps({"answers": [{"question_text": "Who?", "value": "a"}]}))
    run = cli("bench", "erc-score", "key.json", "broken.json", "good.json")
    assert run.returncode == 2
    assert "broken.json, line 1" in run.stderr
    assert run.stdout.startswith("good.json: 1.5 of 1.5")
