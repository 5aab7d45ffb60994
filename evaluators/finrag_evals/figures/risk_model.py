"""The fitted parts of the checker: the weights that rank candidates, and the trees that turn evidence into a risk."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from math import exp
from typing import Any

from finrag_core.weights import Features, Weights
from finrag_evals.figures.contradictions import CONTRADICTED, NOT_ASKED

PLAIN_ODDS = 7.0
"""The least odds of a plain contradiction in an answer of one figure. More adds false alarms on held-out pairs."""

Node = Sequence[Any]
"""A leaf is [value, null]. A fork is [value, evidence, limit, node if at most the limit, node if above]."""


class Hazard(StrEnum):
    """The ways in which a figure can be wrong. Each has trees of its own."""

    DIRECTION = "direction"
    SCALE = "scale"
    UNFOUNDED = "unfounded"
    MISPLACED = "misplaced"
    NOT_ASKED = "not asked"


@dataclass(frozen=True, slots=True)
class Risk:
    """The odds of each hazard, and by how much each piece of evidence moved the log odds of the likeliest."""

    odds: Mapping[Hazard, float]
    shifts: Features
    least: float = 0.0

    @property
    def probability(self) -> float:
        """That the figure is faulty in any way."""
        return self.apart_from()

    def apart_from(self, *hazards: Hazard) -> float:
        """The probability that the figure is faulty in any other way."""
        total = sum(odds for hazard, odds in self.odds.items() if hazard not in hazards)
        return max(total / (1 + total), self.least)


@dataclass(frozen=True, slots=True)
class RiskModel:
    """`start` is the log odds of a hazard before any evidence."""

    candidates: Mapping[str, Weights]
    start: float
    trees: Mapping[str, Sequence[Node]]

    def risk(self, evidence: Features) -> Risk:
        """Evidence that is left out counts as 0."""
        known = defaultdict(float, evidence)
        odds = {hazard: exp(self.start + _score(self.trees[hazard], known)) for hazard in Hazard}
        shifts = _shifts(self.trees[max(odds, key=odds.__getitem__)], known)
        if not known[CONTRADICTED]:
            return Risk(odds, shifts)
        return Risk(odds, {**shifts, CONTRADICTED: max(shifts.values()) + 1}, least_risk(evidence))


def least_risk(evidence: Features) -> float:
    """In a longer answer each figure is less likely to be the faulty one, and as likely to be misread.

    But it still has only one conclusion.
    """
    figures = 1 if NOT_ASKED in evidence else evidence["claims"]
    return PLAIN_ODDS / (PLAIN_ODDS + figures) if CONTRADICTED in evidence else 0.0


def _score(trees: Sequence[Node], evidence: Mapping[str, float]) -> float:
    total = 0.0
    for tree in trees:
        node = tree
        while node[1]:
            node = node[3] if evidence[node[1]] <= node[2] else node[4]
        total += node[0]
    return total


def _shifts(trees: Sequence[Node], evidence: Mapping[str, float]) -> Features:
    shifts: Features = defaultdict(float)
    for tree in trees:
        node = tree
        while node[1]:
            value, name, limit, low, high = node
            node = low if evidence[name] <= limit else high
            shifts[name] += node[0] - value
    return shifts


@cache
def fitted_model() -> RiskModel:
    """The model that `make weights` wrote."""
    return RiskModel(**json.loads(files(__package__).joinpath("model.json").read_text("utf-8")))
