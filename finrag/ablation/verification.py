"""Tries a recommendation, alone, against the current settings."""

from dataclasses import dataclass
from typing import Literal

from finrag.ablation.advice import Recommendation
from finrag.ablation.study import Study
from finrag.ablation.trials import LOWER_IS_BETTER, Trial
from finrag.errors import FinragError
from finrag.plurals import first_few

SMALLEST_GAIN = 0.02

Outcome = Literal["confirmed", "rejected", "untried", "error"]


@dataclass(frozen=True, slots=True)
class Verification:
    outcome: Outcome
    reason: str


def verify(study: Study, recommendation: Recommendation) -> Verification:
    """Confirmed if it loses no case, and either wins one or improves the measure that it was meant for."""
    if recommendation.variant.reindexes and not study.has_files:
        return Verification("untried", "It needs the filings ingested again: name their files with --filings PATH.")
    try:
        before, after = study.trial(), study.trial(recommendation.variant)
    except FinragError as error:
        return Verification("error", str(error))
    if before.run.broken or after.run.broken:
        return Verification("error", "A run had errors, so the two cannot be compared.")
    won, lost = after.won(before), after.lost(before)
    gain, movement = _movement(recommendation.measure, before, after)
    helps = not lost and (bool(won) or gain >= SMALLEST_GAIN)
    return Verification("confirmed" if helps else "rejected", f"Won {_listed(won)}, lost {_listed(lost)}{movement}.")


def _movement(measure: str, before: Trial, after: Trial) -> tuple[float, str]:
    old, new = before.mean(measure), after.mean(measure)
    if old is None or new is None:
        return 0, ""
    return old - new if measure in LOWER_IS_BETTER else new - old, f"; {measure} went from {old:.2f} to {new:.2f}"


def _listed(ids: list[str]) -> str:
    return f"{len(ids)} ({first_few(ids)})" if ids else "0"
