"""Fits the weights with which one of many candidates is chosen, knowing only which have the right value."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, sparse

from finrag_core.weights import Features

SMALLEST_WEIGHT = 0.02
NO_TARGET = -1e4


@dataclass(slots=True)
class Choice:
    """The candidates for one claim. Each is scored by the sum of some `parts`, which candidates share.

    For each candidate, `offsets` holds the log of how many it stands for, and `targets` the log of the chance that it
    gives the claim's value.
    """

    parts: list[tuple[str, Features]] = field(default_factory=list)
    members: "array[int]" = field(default_factory=lambda: array("i"))
    sizes: "array[int]" = field(default_factory=lambda: array("i"))
    offsets: "array[float]" = field(default_factory=lambda: array("f"))
    targets: "array[float]" = field(default_factory=lambda: array("f"))
    weight: float = 1.0

    def add(self, parts: Sequence[int], target: float = NO_TARGET, offset: float = 0.0) -> None:
        self.members.extend(parts)
        self.sizes.append(len(parts))
        self.offsets.append(offset)
        self.targets.append(target)


@dataclass(slots=True)
class Packed:
    """Some choices as arrays, with features numbered by their place in `names`."""

    names: list[tuple[str, str]]
    features: sparse.csr_matrix
    members: sparse.csr_matrix
    counts: np.ndarray
    offsets: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    uses: Counter[str]
    """In how many choices each feature's name occurs."""


def pack(choices: Iterable[Choice]) -> Packed:
    index: dict[str, dict[str, int]] = {}
    names: list[tuple[str, str]] = []
    columns, values, lengths = array("i"), array("f"), array("i")
    members, sizes, counts = array("i"), array("i"), array("i")
    offsets, targets, weights, uses = array("f"), array("f"), array("f"), Counter[str]()
    for choice in choices:
        members.extend([len(lengths) + part for part in choice.members])
        for group, features in choice.parts:
            known = index.setdefault(group, {})
            for name in sorted(features.keys() - known.keys()):
                known[name] = len(names)
                names.append((group, name))
            columns.extend(map(known.__getitem__, features))
            values.extend(features.values())
            lengths.append(len(features))
        uses.update(set().union(*(features for _, features in choice.parts)))
        sizes.extend(choice.sizes)
        offsets.extend(choice.offsets)
        targets.extend(choice.targets)
        counts.append(len(choice.sizes))
        weights.append(choice.weight)
    features = sparse.csr_matrix((values, columns, np.cumsum([0, *lengths])), (len(lengths), len(names)))
    features.eliminate_zeros()
    ones = np.ones(len(members), np.float32)
    incidence = sparse.csr_matrix((ones, members, np.cumsum([0, *sizes])), (len(sizes), len(lengths)))
    arrays = np.array(counts), np.array(offsets), np.array(targets), np.array(weights)
    return Packed(names, features, incidence, *arrays, uses)


def fit(packs: Sequence[Packed], penalty: float, fewest_uses: int, rounds: int) -> dict[str, dict[str, float]]:
    """The weights, by group, that make the stated values most likely. Rare features get none."""
    uses = sum((one.uses for one in packs), Counter[str]())
    names = sorted({name for one in packs for name in one.names if uses[name[1]] >= fewest_uses})
    index = {name: at for at, name in enumerate(names)}
    places = [np.array([index.get(name, len(names)) for name in one.names], int) for one in packs]
    # Common features have steep gradients. Scaling them makes the search converge in far fewer rounds.
    mass = np.zeros(len(names) + 1)
    for one, place in zip(packs, places, strict=True):
        np.add.at(mass, place, one.features.power(2).T @ (one.members.T @ _shares(one.targets, one.counts)[1]))
    scale = 1 / np.sqrt(penalty + 0.15 * mass[:-1])

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = np.append(scaled * scale, 0.0)
        total, gradient = penalty * weights @ weights / 2, penalty * weights
        for one, place in zip(packs, places, strict=True):
            scores = one.members @ (one.features @ weights[place].astype(np.float32))
            every, expected = _shares(scores + one.offsets, one.counts)
            right, seen = _shares(scores + one.targets, one.counts)
            total += float(np.sum((every - right) * one.weights, dtype=np.float64))
            np.add.at(
                gradient,
                place,
                one.features.T @ (one.members.T @ ((expected - seen) * np.repeat(one.weights, one.counts))),
            )
        return total, gradient[:-1] * scale

    found = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": rounds})
    weights: dict[str, dict[str, float]] = {}
    for (group, name), weight in zip(names, found.x * scale, strict=True):
        if abs(weight) >= SMALLEST_WEIGHT:
            weights.setdefault(group, {})[name] = round(float(weight), 2)
    return weights


def _shares(scores: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log of each choice's summed scores, and each candidate's share of its choice."""
    starts = np.cumsum(counts) - counts
    top = np.maximum.reduceat(scores, starts)
    sizes = np.exp(np.maximum(scores - np.repeat(top, counts), -60))
    sums = np.add.reduceat(sizes, starts)
    return top + np.log(sums), sizes / np.repeat(sums, counts)
