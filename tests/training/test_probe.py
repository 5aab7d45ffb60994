"""`finrag probe`."""

import json
import random
from pathlib import Path

import pytest

from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import Review, decide
from finrag.training.planting import word_faults
from tests.evals.statements.northwind import MARGIN_QUESTION, REVIEW, WIDENED
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import rag, store, stored

RIGHT = {"id": "right", "question": QUESTION, "answer": SOUND, "contexts": [INCOME]}
WORDS = {"id": "words", "question": MARGIN_QUESTION, "answer": WIDENED, "contexts": [REVIEW.text]}
WRONG = RIGHT | {"id": "wrong", "answer": WRONG_PERIOD}


def write(*rows):
    Path("a.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_faults_go_into_verified_answers_once_and_are_judged_as_check_would(finrag):
    write(RIGHT, RIGHT, WORDS, WRONG, RIGHT | {"id": "rejected", "question": "", "review": "incorrect"})
    *trials, last = finrag("probe a.jsonl --json").rows
    assert {trial["id"] for trial in trials} == {"right", "words"}
    assert {"period", "scale", "trend"} <= last["by_kind"].keys()
    assert last["planted"] == len(trials) == sum(kind["planted"] for kind in last["by_kind"].values())
    assert last["by_kind"]["period"] == {"planted": 1, "caught": 1, "share": 1, "interval": [0.2065, 1]}
    write(*({"right": RIGHT, "words": WORDS}[trial["id"]] | {"answer": trial["answer"]} for trial in trials))
    labels = [{one["label"] for one in row["annotations"].values()} for row in finrag("check a.jsonl --json").rows]
    assert last["caught"] == sum("hallucinated" in some for some in labels)


def test_the_seed_decides_and_the_limit_holds(finrag):
    write(RIGHT, WORDS)
    first, again, other = (finrag(f"probe a.jsonl --json --seed {seed}").rows for seed in (1, 1, 2))
    assert first == again != other
    assert len({trial["id"] for trial in finrag("probe a.jsonl --json --limit 1").rows[:-1]}) == 1


def test_misses_are_shown_as_text_unless_privacy_is_on(finrag):
    write(RIGHT | {"id": "\x1b[2J"})
    shown, private = (finrag(f"probe a.jsonl --risk-threshold 1 {flag}").out for flag in ("", "--privacy"))
    assert ("Net interest" in shown, "\x1b" in shown, "upper bound" in shown) == (True, False, True)
    assert "Net interest" not in private + finrag("probe a.jsonl --privacy --json").out
    assert json.loads(private.splitlines()[-1])["planted"] > 0


def test_with_no_verified_answer_nothing_is_measured(finrag):
    write(WRONG)
    run = finrag("probe a.jsonl --json")
    assert (run.code, run.rows[-1]["planted"], "1 hallucinated" in run.err) == (3, 0, True)


def test_a_project_is_only_read(finrag, settings):
    right, rejected = rag(), rag(f"{SOUND} ", f"Again: {QUESTION}")
    store(settings, right, rejected, rag(WRONG_PERIOD))
    with Phoenix.open(settings) as phoenix:
        decide(phoenix, rejected[-1].span_id, Review(False, "ada"))
    before = stored(settings)
    *trials, last = finrag(f"probe --project {settings.project} --json").rows
    assert {trial["id"] for trial in trials} == {right[0].trace_id}
    assert last["by_kind"]["period"]["caught"] == 1
    assert stored(settings) == before


@pytest.mark.parametrize(
    ("kind", "sound", "faulty"),
    [
        ("comparison", "Asia had the lowest sales.", "Asia had the highest sales."),
        ("polarity", "It did not breach a covenant.", "It did breach a covenant."),
        ("polarity", "It is in compliance.", "It is not in compliance."),
        ("modality", "Tariffs may raise costs.", "Tariffs will raise costs."),
        ("month", "They mature on June 30, 2027.", "They mature on March 30, 2027."),
        ("name", "Its auditor is Halloran Pike LLP.", "Its auditor is Marlow Quince LLP."),
        ("cause", "It rose due to lower freight costs.", "It rose due to a strike at a port."),
        ("quote", 'She said "we remain cautious".', 'She said "we have never seen a stronger start to a year".'),
    ],
)
def test_faults_in_words(kind, sound, faulty):
    assert {one.kind: one.answer for one in word_faults(sound, [(0, len(sound))], random.Random(0))}[kind] == faulty
