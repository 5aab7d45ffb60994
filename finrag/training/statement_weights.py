"""Fits the statement checker: for each check, a logistic regression of whether a doubt is a fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context

import numpy as np
from scipy import optimize, special

from finrag.training.labelled_pairs import WORD_FAULTS, LabelledAnswer, changed_spans
from finrag_core.weights import Features, Weights
from finrag_evals import to_passages
from finrag_evals.statements.checker import Examination
from finrag_evals.statements.clauses import read_clauses
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.findings import StatementKind
from finrag_evals.statements.grounds import Grounds

PENALTY = 1.0
_INTERCEPT_PENALTY = 0.0025
_OTHER_PAIRS = 0.5
"""What a doubt counts for in a pair whose fault is in a figure. Those pairs show few faults of words."""
_MARGIN = 3
_FINDS = {
    StatementKind.QUOTATION: {"quote"},
    StatementKind.DATE: {"date"},
    StatementKind.NAME: {"name", "cause", "comparison"},
    StatementKind.POLARITY: {"polarity", "modality"},
    StatementKind.MODALITY: {"modality"},
    StatementKind.CAUSE: {"cause", "name"},
    StatementKind.TREND: {"trend", "direction", "comparison", "cause", "polarity"},
    StatementKind.COMPARISON: {"comparison"},
}
"""The faults that a doubt of each kind can rightly find."""


@dataclass(frozen=True, slots=True)
class Lesson:
    check: str
    evidence: Features
    is_a_fault: bool
    weight: float


def fit_statements(examples: Sequence[LabelledAnswer], workers: int | None = None) -> dict[str, Weights]:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        doubts = list(pool.map(doubts_of, examples, chunksize=40))
    return fit_weights(list(lessons(examples, doubts)))


def doubts_of(example: LabelledAnswer) -> list[Doubt]:
    grounds = Grounds(to_passages(example.contexts), example.question)
    return [replace(doubt, source=None) for doubt in Examination(read_clauses(example.answer), grounds).doubts]


def lessons(examples: Sequence[LabelledAnswer], doubts: Sequence[Sequence[Doubt]]) -> Iterator[Lesson]:
    """Each doubt about a sound answer is no fault. One about its faulty twin is, if the changed words raised it."""
    sound = {one.pair: (one, own) for one, own in zip(examples, doubts, strict=True) if not one.fault}
    for example, own in zip(examples, doubts, strict=True):
        weight = 1.0 if example.kind in WORD_FAULTS else _OTHER_PAIRS
        if not example.fault:
            yield from (Lesson(doubt.check, doubt.evidence, False, weight) for doubt in own)
            continue
        twin, innocent = sound[example.pair]
        changed = changed_spans(twin.answer, example.answer)
        for doubt in own:
            is_there = any(
                doubt.span[0] - _MARGIN <= end and start <= doubt.span[1] + _MARGIN for start, end in changed
            )
            is_new = all((one.check, one.evidence) != (doubt.check, doubt.evidence) for one in innocent)
            if is_there and is_new and example.fault in _FINDS[doubt.kind]:
                yield Lesson(doubt.check, doubt.evidence, True, weight)


def fit_weights(found: Sequence[Lesson]) -> dict[str, Weights]:
    by_check = defaultdict(list)
    for lesson in found:
        by_check[lesson.check].append(lesson)
    return {check: _regression(by_check[check]) for check in sorted(by_check)}


def _regression(found: Sequence[Lesson]) -> Weights:
    """The weight without a name is the intercept."""
    names = ["", *sorted({name for one in found for name in one.evidence})]
    rows = np.array([[1.0, *(one.evidence.get(name, 0.0) for name in names[1:])] for one in found])
    faults, counts = np.array([one.is_a_fault for one in found]), np.array([one.weight for one in found])
    penalties = np.array([PENALTY if name else _INTERCEPT_PENALTY for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        total = counts @ (np.logaddexp(0, odds) - faults * odds) + penalties @ weights**2 / 2
        return total, rows.T @ (counts * (special.expit(odds) - faults)) + penalties * weights

    fitted = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}
