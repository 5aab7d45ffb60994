"""Fits the trees that turn a claim's evidence into a risk. Of a faulty answer, one suspect or more is wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import copysign
from typing import Any

import lightgbm
import numpy as np

from finrag.training.observations import Observed
from finrag_evals.figures.risk_model import Hazard, Node

START = -3.0
"""The log odds of a claim before any evidence."""
ROUNDS = 220
SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 7,
    "max_depth": 6,
    "min_data_in_leaf": 12,
    "min_sum_hessian_in_leaf": 0.05,
    "lambda_l2": 1.0,
    "extra_trees": True,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_row_wise": True,
    "seed": 1,
    "num_threads": 1,
    "verbose": -1,
}
HAZARDS = {
    **dict.fromkeys(("math", "invented", "digits", "unfounded"), Hazard.UNFOUNDED),
    "direction": Hazard.DIRECTION,
    "scale": Hazard.SCALE,
    "asked": Hazard.NOT_ASKED,
}
"""The hazard of each kind of fault. Any other kind is a misplaced figure."""
RAISING = (
    *(
        "gap",
        "rival name",
        "rival of",
        "gain from",
        "digits are nowhere",
        "others are nowhere",
        "words gain",
        "other ",
        "verb against",
        "scale is",
        "question points",
        "question leads",
        "plainly",
        "question asks",
        "question's periods",
        "words against",
        "words favour",
        "words for the rival",
        "best word for the rival",
        "unsaid words of the match",
        "average is only",
        "match runs",
        "asked value over",
    ),
    *("question names another", "a period that", "working fails", "working other", "match is loose", "match fit"),
    *("others build on the rival", "guidance as"),
)
LOWERING = (
    *(
        "printed as",
        "is just what",
        "digits stand",
        "calculation among",
        "calculation on",
        "words for the match",
        "best word for the match",
        "unsaid words of the rival",
        "conclusion is as asked",
        "follows",
        "match against",
        "value against",
        "is grounded",
        "match name",
        "match time",
        "match kind",
    ),
    *(
        "working holds",
        "only repeats",
        "others build on it",
        "one step",
        "two steps",
        "is supposed",
        "others have",
        "claims",
    ),
)
"""Evidence whose name starts with one of these can only raise the risk, or only lower it."""


def matrix(evidence: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[one.get(name, 0.0) for name in names] for one in evidence], dtype=float).reshape(-1, len(names))


@dataclass(frozen=True, slots=True)
class Forest:
    """For each hazard, its trees and the names of the evidence that they take."""

    boosters: Mapping[Hazard, tuple[lightgbm.Booster, list[str]]]

    def odds(self, evidence: Sequence[Mapping[str, float]]) -> np.ndarray:
        """The odds that each claim is faulty in any way."""
        if not evidence:
            return np.zeros(0)
        scores = (booster.predict(matrix(evidence, names), raw_score=True) for booster, names in self.boosters.values())
        return np.asarray(sum(np.exp(START + np.asarray(some)) for some in scores))

    def nodes(self) -> dict[str, list[Node]]:
        return {hazard: as_nodes(*fitted) for hazard, fitted in self.boosters.items()}


def fit_forest(observed: Sequence[Observed], weights: Sequence[float]) -> Forest:
    """Each hazard's trees learn from its own faults and from every sound answer."""

    def fitted(hazard: Hazard) -> tuple[lightgbm.Booster, list[str]]:
        faults = (one.example.fault for one in observed)
        kept = [at for at, fault in enumerate(faults) if not fault or HAZARDS.get(fault, Hazard.MISPLACED) is hazard]
        return fit_trees([observed[at] for at in kept], [weights[at] for at in kept])

    return Forest({hazard: fitted(hazard) for hazard in Hazard})


def fit_trees(
    observed: Sequence[Observed], weights: Sequence[float], **changes: Any
) -> tuple[lightgbm.Booster, list[str]]:
    """Each claim of a sound answer is sound. A faulty answer's claims outside its suspects are left out."""
    evidence: list[Mapping[str, float]] = []
    bags, sizes = [], []
    for one, weight in zip(observed, weights, strict=True):
        for group in one.suspects if one.example.fault else [range(len(one.evidence))]:
            bags += [len(evidence) if one.example.fault else -1] * len(group)
            evidence += [one.evidence[place] for place in group]
            sizes += [weight / max(len(one.suspects) / 2, 1)] * len(group)
    names = sorted({name for one in evidence for name in one})
    bag, size = np.array(bags), np.array(sizes)
    is_faulty = bag >= 0

    def objective(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        risk = np.clip(1 / (1 + np.exp(-START - scores)), 1e-6, 1 - 1e-6)
        none = np.exp(np.bincount(bag[is_faulty], np.log1p(-risk[is_faulty]), len(bag)))[bag]
        gradient = np.where(is_faulty, -risk * none / (1 - none + 1e-12), risk)
        return gradient * size, np.maximum(risk * (1 - risk), np.abs(gradient) / 4) * size

    directions = [name.startswith(RAISING) - name.startswith(LOWERING) for name in names]
    settings = {**SETTINGS, **changes, "objective": objective, "monotone_constraints": directions}
    rounds = settings.pop("rounds", ROUNDS)
    return lightgbm.train(settings, lightgbm.Dataset(matrix(evidence, names)), rounds), names


def as_nodes(booster: lightgbm.Booster, names: Sequence[str]) -> list[Node]:
    """The trees in the form that the checker reads."""

    def node(tree: Mapping[str, Any]) -> Node:
        if "leaf_value" in tree:
            return [round(tree["leaf_value"], 4), None]
        fork = (
            round(tree["internal_value"], 4),
            names[tree["split_feature"]],
            round(tree["threshold"], 5) or copysign(1e-9, tree["threshold"]),
        )
        return [*fork, node(tree["left_child"]), node(tree["right_child"])]

    return [node(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
