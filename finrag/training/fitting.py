"""Fits the checker's three models in turn: the ranker of facts, the ranker of candidates, and the trees of the risk.

The trees learn from rankings of answers that the candidates' weights were not fitted on, as new answers will be.
"""

import json
import logging
import random
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from math import log
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy import optimize

from finrag.training import choices, trees
from finrag.training.drills import drills_on
from finrag.training.labelled_pairs import WORD_FAULTS, LabelledAnswer
from finrag.training.observations import Observed, candidate_choices, fact_choices, observe, sheet_of
from finrag.training.planting import Planter
from finrag_core.weights import Weights
from finrag_evals.figures.risk_model import least_risk

FOLDS = 3
CHUNK = 60
DRILLS_A_PASSAGE = 3
RANKED_DRILLS = 500
"""Drills are plain, so the rankers see only this many of them."""
PLANTED_WEIGHT, DRILL_WEIGHT = 0.2, 0.5
"""How much an example made by program counts, beside one that a model wrote."""
SHORT_ANSWER = 9
"""An answer with fewer figures than this gets three planted twins, and a longer one gets one."""

log_ = logging.getLogger(__name__)
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Fitted:
    """The weights, and for each written pair's answers the risks of its claims by trees that had not seen it."""

    ranking: Weights
    model: Mapping[str, Any]
    held_out: Sequence[tuple[LabelledAnswer, np.ndarray]]

    def save(self, ranking: Path, model: Path) -> None:
        ranking.write_text(json.dumps(self.ranking, indent=0, sort_keys=True) + "\n", "utf-8")
        model.write_text(json.dumps(self.model, separators=(",", ":"), sort_keys=True) + "\n", "utf-8")


@dataclass(frozen=True, slots=True)
class Rankers:
    """The weights that rank facts, and those that rank candidates: without each fold in turn, and last with all."""

    ranking: Weights
    candidates: Sequence[Mapping[str, Weights]]


def fit_checker(examples: Sequence[LabelledAnswer], workers: int | None = None) -> Fitted:
    """Fit on labelled answers, and on drills and planted faults made from them. The result is the same each time."""
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        drills = drills_for(examples)
        rankers = fit_rankers(pool, examples, drills)
        planted = plant_faults(pool, [*examples, *drills], rankers)
        return fit_risk(pool, gather_evidence(pool, [*examples, *drills, *planted], rankers), rankers)


def drills_for(examples: Sequence[LabelledAnswer]) -> list[LabelledAnswer]:
    passages = dict.fromkeys(text for example in examples if example.pair for text in example.contexts)
    return [one for at, text in enumerate(passages) for one in drills_on(text, f"drill {at}", DRILLS_A_PASSAGE)]


def fit_rankers(pool: Executor, examples: Sequence[LabelledAnswer], drills: Sequence[LabelledAnswer]) -> Rankers:
    plain = [one for one in drills if not one.fault]
    sound = [one for one in examples if not one.fault] + random.Random(0).sample(plain, min(len(plain), RANKED_DRILLS))
    log_.info("Fitting the ranker of facts on %d answers.", len(sound))
    ranking = choices.fit(list(pool.map(_pack_facts, _chunks(sound))), penalty=1.0, fewest_uses=8, rounds=100)[""]
    log_.info("Fitting the ranker of candidates.")
    by_fold = _by_fold(pool, sound, lambda _: partial(_pack_candidates, ranking=ranking))
    others = ([pack for fold, pack in by_fold if fold != left_out] for left_out in range(FOLDS + 1))
    return Rankers(ranking, list(pool.map(partial(choices.fit, penalty=1.5, fewest_uses=12, rounds=70), others)))


def plant_faults(pool: Executor, examples: Sequence[LabelledAnswer], rankers: Rankers) -> list[LabelledAnswer]:
    sound = [one for one in examples if not one.fault and (one.pair or one.kind in ("drill", "program"))]
    return list(chain.from_iterable(pool.map(partial(_plant, ranking=rankers.ranking), _chunks(sound))))


def gather_evidence(pool: Executor, examples: Sequence[LabelledAnswer], rankers: Rankers) -> list[Observed]:
    log_.info("Gathering the evidence on %d answers.", len(examples))
    jobs = [partial(_observe, ranking=rankers.ranking, candidates=weights) for weights in rankers.candidates]
    return [one for _, some in _by_fold(pool, examples, jobs.__getitem__) for one in some]


def fit_risk(pool: Executor, observed: Sequence[Observed], rankers: Rankers) -> Fitted:
    log_.info("Fitting the trees.")
    seen = ([one for one in observed if _fold(one.example) != left_out] for left_out in range(FOLDS + 1))
    forests = list(pool.map(_fit_forest, seen))
    pairs = [one for one in observed if one.example.pair]
    odds = [forests[_fold(one.example)].odds(one.evidence) for one in pairs]
    factor = _calibration(odds, [bool(one.example.fault) for one in pairs])
    start = round(trees.START + log(factor), 3)
    model = {"candidates": rankers.candidates[FOLDS], "start": start, "trees": forests[FOLDS].nodes()}
    held_out = [
        (one.example, np.maximum(some * factor / (1 + some * factor), list(map(least_risk, one.evidence))))
        for one, some in zip(pairs, odds, strict=True)
    ]
    return Fitted(rankers.ranking, model, held_out)


def _fold(example: LabelledAnswer) -> int:
    """Answers on one passage fall together."""
    return zlib.crc32("".join(example.contexts[:1]).encode()) % FOLDS


def _chunks(examples: Sequence[LabelledAnswer]) -> list[Sequence[LabelledAnswer]]:
    """Answers on one passage stay side by side, so that it is read once."""
    ordered = sorted(examples, key=lambda example: example.contexts)
    return [ordered[start : start + CHUNK] for start in range(0, len(ordered), CHUNK)]


def _by_fold(
    pool: Executor,
    examples: Sequence[LabelledAnswer],
    job: Callable[[int], Callable[[Sequence[LabelledAnswer]], Result]],
) -> list[tuple[int, Result]]:
    folds = ((fold, [one for one in examples if _fold(one) == fold]) for fold in range(FOLDS))
    running = [(fold, pool.submit(job(fold), chunk)) for fold, some in folds for chunk in _chunks(some)]
    return [(fold, future.result()) for fold, future in running]


def _pack_facts(examples: Sequence[LabelledAnswer]) -> choices.Packed:
    return choices.pack(choice for example in examples for choice in fact_choices(example))


def _pack_candidates(examples: Sequence[LabelledAnswer], ranking: Weights) -> choices.Packed:
    return choices.pack(choice for example in examples for choice in candidate_choices(example, ranking))


def _observe(examples: Sequence[LabelledAnswer], ranking: Weights, candidates: Mapping[str, Weights]) -> list[Observed]:
    return [observe(example, ranking, candidates) for example in examples]


def _plant(examples: Sequence[LabelledAnswer], ranking: Weights) -> list[LabelledAnswer]:
    return [twin for example in examples for twin in _twins(example, ranking)]


def _twins(example: LabelledAnswer, ranking: Weights) -> Iterator[LabelledAnswer]:
    sheet = sheet_of(example, ranking)
    count = 3 if len(sheet.claims) < SHORT_ANSWER else 1
    planter, twin = (
        Planter(example.answer, sheet, random.Random(example.id)),
        partial(replace, pair=None, kind="planted"),
    )
    if example.pair and (question := planter.other_question()):
        yield twin(example, id=f"{example.id}/asked", question=question, fault="asked")
    for one in islice(planter.faults(), count):
        yield twin(example, id=f"{example.id}/{one.kind}", answer=one.answer, fault=one.kind, wrong=one.spans)


def _fit_forest(observed: Sequence[Observed]) -> trees.Forest:
    kinds = {"planted": PLANTED_WEIGHT, "drill": DRILL_WEIGHT, **dict.fromkeys(WORD_FAULTS, 1.0)}
    weights = [1.0 if one.example.pair else kinds.get(one.example.kind, DRILL_WEIGHT) for one in observed]
    return trees.fit_forest(observed, weights)


def _calibration(odds: Sequence[np.ndarray], faulty: Sequence[bool]) -> float:
    """Planted faults make faults look commoner than they are. This factor on the odds best fits the written pairs."""

    def loss(power: float) -> float:
        sound = np.array([np.exp(-np.log1p(some * np.exp(power)).sum()) for some in odds])
        return -float(np.log(np.clip(np.where(faulty, 1 - sound, sound), 1e-3, 1)).sum())

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 3), method="bounded").x))
