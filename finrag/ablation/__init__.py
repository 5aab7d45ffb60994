"""Replays the same cases under several settings, and says which settings to change."""

from finrag.ablation.advice import Recommendation, advise
from finrag.ablation.study import Study
from finrag.ablation.trials import Trial
from finrag.ablation.variants import RETRIEVAL_LADDER, Variant, grid
from finrag.ablation.verification import Verification, verify

__all__ = [
    "RETRIEVAL_LADDER",
    "Recommendation",
    "Study",
    "Trial",
    "Variant",
    "Verification",
    "advise",
    "grid",
    "verify",
]
