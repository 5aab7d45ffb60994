"""Work that several evaluators need, done once an episode."""

import threading
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from finrag_evals.annotation import Annotation
from finrag_evals.episode import Episode

Evaluator = Callable[[Episode], Iterable[Annotation] | Annotation | None]
"""A plain function from an episode to what it has to say about it."""

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Latest(threading.local):
    """Episodes are judged one after another, so remembering a thread's latest is enough, and bounded."""

    episode: Episode | None = None
    results: dict[object, Any]


_latest = _Latest()


def once_per_episode(
    function: Callable[Concatenate[Episode, Arguments], Result],
) -> Callable[Concatenate[Episode, Arguments], Result]:
    """Remember a function's results for as long as it is given the same episode. Other arguments must hash."""

    @wraps(function)
    def remembering(episode: Episode, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if _latest.episode is not episode:
            _latest.episode, _latest.results = episode, {}
        results, key = _latest.results, (function, arguments, *named.items())
        if key not in results:
            results[key] = function(episode, *arguments, **named)
        result: Result = results[key]
        return result

    return remembering


def annotations_of(evaluator: Evaluator, episode: Episode) -> tuple[Annotation, ...]:
    """What an evaluator says of an episode, for the runner and for evaluators that build on another."""
    return _run(episode, evaluator) if callable(getattr(evaluator, "__hash__", None)) else _listed(evaluator(episode))


@once_per_episode
def _run(episode: Episode, evaluator: Evaluator) -> tuple[Annotation, ...]:
    return _listed(evaluator(episode))


def _listed(result: Iterable[Annotation] | Annotation | None) -> tuple[Annotation, ...]:
    return () if result is None else (result,) if isinstance(result, Annotation) else tuple(result)
