"""The built-in evaluators, and the version of each."""

from collections.abc import Iterable

from finrag_evals.citations import citations
from finrag_evals.correctness import correctness
from finrag_evals.diagnosis import diagnosis
from finrag_evals.figures import figures, step_figures
from finrag_evals.hops import hop_quality, weakest_hop
from finrag_evals.memo import Evaluator
from finrag_evals.retrieval import relevance, retrieval_precision, retrieval_recall
from finrag_evals.statements import statements
from finrag_evals.tools.evaluators import tool_call

# Raise a version whenever a change can alter a verdict: stored traces are then evaluated again.
_VERSIONS: dict[Evaluator, str] = {
    figures: "5",
    step_figures: "5",
    statements: "1",
    retrieval_precision: "4",
    retrieval_recall: "4",
    relevance: "4",
    hop_quality: "4",
    weakest_hop: "4",
    citations: "5",
    correctness: "5",
    tool_call: "1",
    diagnosis: "6",
}
EVALUATORS = tuple(_VERSIONS)


def name_of(evaluator: Evaluator) -> str:
    return str(getattr(evaluator, "__name__", type(evaluator).__name__))


def versions(evaluators: Iterable[Evaluator] = EVALUATORS) -> dict[str, str]:
    """Each evaluator's version by its name. One of your own states it in a `version` attribute."""
    built_in = {name_of(evaluator): version for evaluator, version in _VERSIONS.items()}
    return {name_of(e): str(getattr(e, "version", built_in.get(name_of(e), "1"))) for e in evaluators}
