"""The fitted parts of the checker: the weights that rank candidates, and the trees that turn evidence into a risk."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp
from typing import Any

from finrag_core.weights import Features, Weights

Node = Sequence[Any]
"""A leaf is [value]. A fork is [value, evidence, limit, node if at most the limit, node if above]."""


@dataclass(frozen=True, slots=True)
class Risk:
    """The probability that a figure is faulty, and by how much each piece of evidence moved its log odds."""

    probability: float
    shifts: Features


@dataclass(frozen=True, slots=True)
class Model:
    """`start` is the log odds of a fault before any evidence."""

    candidates: Mapping[str, Weights]
    start: float
    trees: Sequence[Node]

    def risk(self, evidence: Features) -> Risk:
        """Evidence that is left out counts as 0."""
        odds, shifts, size = self.start, Features(), evidence.get
        for node in self.trees:
            while len(node) > 1:
                value, name, limit, low, high = node
                node = low if size(name, 0) <= limit else high
                shifts[name] = shifts.get(name, 0.0) + node[0] - value
            odds += node[0]
        return Risk(1 / (1 + exp(-odds)), shifts)


@cache
def fitted_model() -> Model:
    """The model that `finrag fit` wrote."""
    return Model(**json.loads(files(__package__).joinpath("model.json").read_text("utf-8")))
