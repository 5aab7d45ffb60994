"""Turns the evidence on some candidates into the chance that each is the answer, and not none of them."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp

from finrag_core.weights import Features, Weights, weigh


@cache
def fitted_weights() -> dict[str, Weights]:
    """What `make weights ONLY=reader` wrote, for "figures" and for "quotes"."""
    weights: dict[str, Weights] = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    return weights


def chances(group: str, evidence: Sequence[Features]) -> list[float]:
    """They add up to less than 1, since a refusal, which has no evidence, is a candidate too."""
    odds = [exp(min(weigh(one, fitted_weights()[group]), 50)) for one in evidence]
    whole = 1 + sum(odds)
    return [one / whole for one in odds]
