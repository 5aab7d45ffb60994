"""Fitting, on a few invented pairs."""

import json
import random
from itertools import islice

import pytest

from finrag.files.bundled import bundled
from finrag.training.drills import drills_on
from finrag.training.fitting import fit_checker
from finrag.training.labelled_pairs import LabelledAnswer, changed_spans, read_batch
from finrag.training.observations import observe, sheet_of
from finrag.training.planting import Planter
from finrag_evals.figures.risk_model import RiskModel
from tests.evals.figures.bank import findings
from tests.evals.figures.test_answers import MAKER


@pytest.fixture(scope="module")
def examples():
    short = (one for one in read_batch(bundled("datasets") / "pairs" / "01", None) if len(one.answer) < 160)
    return list(islice(short, 40))


@pytest.fixture(scope="module")
def fitted(examples):
    return fit_checker(examples, workers=1)


def test_the_saved_model_gives_its_faulty_examples_the_higher_risk(examples, fitted, tmp_path):
    fitted.save(tmp_path / "ranking.json", tmp_path / "model.json")
    ranking, saved = (json.loads((tmp_path / name).read_text()) for name in ("ranking.json", "model.json"))
    model, risks = RiskModel(**saved), {True: [], False: []}
    for example in examples:
        evidence = observe(example, ranking, model.candidates).evidence
        risks[bool(example.fault)].append(max((model.risk(one).probability for one in evidence), default=0))
    assert sum(risks[True]) / len(risks[True]) > sum(risks[False]) / len(risks[False]) + 0.2


def test_sound_drills_are_not_accused():
    sound = [one for seed in "abc" for one in drills_on(MAKER, seed, 5) if not one.fault]
    assert len(sound) == 15
    for drill in sound:
        assert not any(one.verdict.faulty for one in findings(drill.answer, MAKER, question=drill.question)), drill


def test_a_planted_twin_differs_only_where_it_says():
    answer = "Revenue rose 7.1% to $8,440 million in 2025, from $7,880 million in 2024."
    sheet = sheet_of(LabelledAnswer("a", "", answer, (MAKER,)), {})
    twins = list(Planter(answer, sheet, random.Random(0)).faults())
    assert {"direction", "math", "period", "scale", "swap"} <= {twin.kind for twin in twins}
    for twin in twins:
        changed = changed_spans(answer, twin.answer)
        assert changed
        assert all(any(low < end and start < high for low, high in twin.spans) for start, end in changed)
