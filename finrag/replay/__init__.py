"""Replays golden cases against finrag or any other system, and gates a change on the result."""

from finrag.replay.baselines import Baseline
from finrag.replay.cases import Case
from finrag.replay.corpus import prepare_collection
from finrag.replay.datasets import append_cases, load_cases
from finrag.replay.gate import Gate
from finrag.replay.outputs import write_outputs
from finrag.replay.replaying import run_cases
from finrag.replay.results import CaseResult, Run

__all__ = [
    "Baseline",
    "Case",
    "CaseResult",
    "Gate",
    "Run",
    "append_cases",
    "load_cases",
    "prepare_collection",
    "run_cases",
    "write_outputs",
]
