"""What speaks against some words of an answer, and how much that counts."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp

from finrag_core.facts import Fact
from finrag_core.weights import Features, Weights, weigh
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import PassageLine

_PLAIN = 0.8


@dataclass(frozen=True, slots=True)
class Doubt:
    """Evidence that the words between two offsets of the answer are wrong. `check` names the weights for it."""

    check: str
    kind: StatementKind
    verdict: StatementVerdict
    span: tuple[int, int]
    source: PassageLine | Fact | None
    explanation: str
    evidence: Features
    is_plain: bool = False
    """Whether it leaves nothing to weigh, as when a row that is named in full moved the other way."""

    def risk(self, weights: Mapping[str, Weights]) -> float:
        own = weights[self.check]
        return max(1 / (1 + exp(-own[""] - weigh(self.evidence, own))), _PLAIN * self.is_plain)


@dataclass(frozen=True, slots=True)
class Proof:
    """A passage bears out the words between two offsets of the answer. `senses` are those that this accounts for."""

    kind: StatementKind
    span: tuple[int, int]
    source: PassageLine | Fact
    explanation: str
    senses: frozenset[str] = frozenset()


@cache
def fitted_weights() -> Mapping[str, Weights]:
    """The weights that `make weights` wrote. The one without a name is the log odds before any evidence."""
    weights: Mapping[str, Weights] = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    return weights


def clipped(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))
