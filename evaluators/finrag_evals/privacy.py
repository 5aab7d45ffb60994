"""Annotations that quote nothing, for places that must not hold questions, passages or answers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from finrag_evals.annotation import Annotation

# Text is kept only under these keys, whose values are span ids or words from fixed lists.
_FIXED_TEXT = frozenset(("span_id", "basis", "verdict", "labels", "part", "method", "version"))
_QUOTING = frozenset(("source", "operands"))


def without_text(annotation: Annotation) -> Annotation:
    """Keep the label, the score, counts, offsets, verdicts and span ids; drop every other text.

    It works by a list of what may stay, so it holds for users' own evaluators too.
    """
    metadata = _kept(annotation.metadata)
    claims = metadata.get("claims")
    verdicts = Counter(c.get("verdict") for c in claims if isinstance(c, dict)) if isinstance(claims, list) else {}
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    return replace(annotation, explanation=f"{counts}{'. ' * bool(counts)}Details are withheld.", metadata=metadata)


def _kept(fields: Mapping[str, Any]) -> dict[str, Any]:
    values = {key: _value(key, value) for key, value in fields.items() if key not in _QUOTING}
    return {key: value for key, value in values.items() if value is not None}


def _value(key: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return _kept(value)
    if isinstance(value, list | tuple):
        return [kept for item in value if (kept := _value(key, item)) is not None]
    return value if isinstance(value, bool | int | float) or key in _FIXED_TEXT else None
