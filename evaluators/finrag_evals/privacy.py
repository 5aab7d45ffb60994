"""Annotations that quote nothing, for places that must not hold questions, passages or answers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from finrag_evals.annotation import Annotation

# Text is kept only under these keys, whose values are span ids or words from fixed lists.
_FIXED_TEXT = frozenset(("span_id", "basis", "verdict", "labels", "part", "method", "version", "tool"))
_QUOTING = frozenset(("source", "operands"))
# In the checkers' claims, these are from fixed lists too. Another evaluator's may quote anything.
_OF_CLAIMS = frozenset(("reasons", "kind", "by"))
_CHECKERS = ("figures", "step_figures", "statements")


def without_text(annotation: Annotation) -> Annotation:
    """Keep the label, the score, numbers, verdicts, span ids and the checker's reasons; drop every other text.

    It works by a list of what may stay, so it holds for users' own evaluators too.
    """
    fixed = _FIXED_TEXT | _OF_CLAIMS if annotation.name in _CHECKERS else _FIXED_TEXT
    metadata = _kept(annotation.metadata, fixed)
    claims = metadata.get("claims")
    verdicts = Counter(c.get("verdict") for c in claims if isinstance(c, dict)) if isinstance(claims, list) else {}
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    return replace(annotation, explanation=f"{counts}{'. ' * bool(counts)}Details are withheld.", metadata=metadata)


def _kept(fields: Mapping[str, Any], fixed: frozenset[str]) -> dict[str, Any]:
    values = {key: _value(key, value, fixed) for key, value in fields.items() if key not in _QUOTING}
    return {key: value for key, value in values.items() if value is not None}


def _value(key: str, value: Any, fixed: frozenset[str]) -> Any:
    if isinstance(value, Mapping):
        return _kept(value, fixed)
    if isinstance(value, list | tuple):
        return [kept for item in value if (kept := _value(key, item, fixed)) is not None]
    return value if isinstance(value, bool | int | float) or key in fixed else None
