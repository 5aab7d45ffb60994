"""finrag's metrics as evaluators for Phoenix's `run_experiment`."""

from collections.abc import Callable, Mapping
from typing import Any

from finrag.adapters.metrics import NAMES, episode_of, measure, require_metric
from finrag.errors import InputError
from finrag.replay import Case
from finrag.replay.datasets import OTHER_NAMES
from finrag.replay.targets import read_reply
from finrag.settings import read_settings
from finrag_evals import Gold

__all__ = ["evaluators"]

Fields = Mapping[str, Any] | None


def evaluators(*names: str, risk_threshold: float | None = None) -> dict[str, Callable[..., dict[str, Any]]]:
    """The named metrics, or all. The task returns what a replay's target does.

    `risk_threshold` overrides the setting of that name.
    """
    threshold = read_settings(risk_threshold=risk_threshold).risk_threshold
    return {name: _evaluator(require_metric(name), threshold) for name in names or NAMES}


def _evaluator(name: str, risk_threshold: float | None) -> Callable[..., dict[str, Any]]:
    # Phoenix binds arguments by these names.
    def evaluate(input: Fields, output: Any, expected: Fields = None, metadata: Fields = None) -> dict[str, Any]:
        question, reply = _field(input, "question"), read_reply(output)
        if not question:
            raise InputError('The example\'s input needs a "question".')
        gold = _gold(str(question), expected or {}, metadata or {})
        episode = episode_of(str(question), reply.answer, reply.passages, gold, reply.citations)
        found = measure(name, episode, risk_threshold)
        said = {"label": found.label, "score": found.score, "explanation": found.explanation}
        return {key: value for key, value in said.items() if value is not None} | {"metadata": dict(found.metadata)}

    return evaluate


def _gold(question: str, expected: Mapping[str, Any], metadata: Mapping[str, Any]) -> Gold:
    """Read as a golden case is. A rubric stands in where the example has no answer, which a case must have."""
    given = {name: {**metadata, **expected}.get(name) for name in ("expect_refusal", "evidence", "hops")}
    fields = {
        name: value for name, value in (given | {"expected": _field(expected, "expected")}).items() if value is not None
    }
    return Case.model_validate({"question": question, "rubric": "none", **fields}).gold


def _field(fields: Fields, name: str) -> Any:
    fields = fields or {}
    return next((fields[key] for key in (name, *OTHER_NAMES[name]) if key in fields), None)
