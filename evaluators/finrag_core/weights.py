"""Fitted weights: numbers by name, held as JSON beside the code that uses them."""

from collections.abc import Mapping

Features = dict[str, float]
Weights = Mapping[str, float]


def weigh(features: Features, weights: Weights) -> float:
    """The weighted sum of some features. One without a weight counts for nothing."""
    weight = weights.get
    return sum([weight(name, 0.0) * value for name, value in features.items()])
