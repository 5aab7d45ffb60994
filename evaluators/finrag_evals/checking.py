"""Checking one answer that comes without a trace."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from finrag_evals.annotation import Annotation
from finrag_evals.conversation import in_context
from finrag_evals.episode import Episode, Gold, Passage
from finrag_evals.memo import annotations_of
from finrag_evals.spans import turns_in
from finrag_evals.suite import EVALUATORS

Context = str | Mapping[str, Any] | Passage
_TEXT_KEYS = ("text", "page_content", "content")


def check(
    answer: str,
    contexts: Iterable[Context] | Context | None = (),
    question: str = "",
    expected: str | None = None,
    *,
    risk_threshold: float | None = None,
    history: Iterable[Mapping[str, Any]] = (),
) -> dict[str, Annotation]:
    """Check an answer against the passages that it was written from and, if given, the expected answer.

    A follow-up is read with its `history`, the earlier turns as `{"role", "content"}`.
    A figure is called faulty from a risk of `risk_threshold`. Raises ValueError unless that is above 0 and at most 1.

    >>> check("Revenue was $5 million.", ["Revenue was $4 million."])["figures"].label
    'hallucinated'
    """
    gold = None if expected is None else Gold(str(expected))
    episode = Episode(question or "", answer, to_passages(contexts), gold=gold, risk_threshold=risk_threshold)
    episode = in_context(replace(episode, history=turns_in(list(history))))
    return {found.name: found for evaluator in EVALUATORS for found in annotations_of(evaluator, episode)}


def to_passages(contexts: Iterable[Context] | Context | None) -> tuple[Passage, ...]:
    """Read one context or several, each a string or `{"text", "metadata"}`. Raises ValueError on any other."""
    if isinstance(contexts, str | Mapping | Passage):
        contexts = [contexts]
    return tuple(_passage(context, number) for number, context in enumerate(contexts or (), 1) if context is not None)


def _passage(context: object, number: int) -> Passage:
    if isinstance(context, Passage):
        return context
    if isinstance(context, str):
        return Passage(context)
    # LlamaIndex's nodes and LangChain's documents have the same fields, as attributes.
    fields = context if isinstance(context, Mapping) else _attributes(context)
    text = next((fields[key] for key in _TEXT_KEYS if isinstance(fields.get(key), str)), None)
    metadata = fields.get("metadata") or {}
    if text is None or not isinstance(metadata, Mapping):
        raise ValueError(f'context {number} must be a string or {{"text": "...", "metadata": {{...}}}}')
    return Passage(text, metadata)


def _attributes(context: object) -> dict[str, Any]:
    return {key: getattr(context, key, None) for key in (*_TEXT_KEYS, "metadata")}
