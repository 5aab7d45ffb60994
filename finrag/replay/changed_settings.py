"""The settings that a baseline keeps of its run, and how those of a later run differ."""

import json
from collections.abc import Mapping

from finrag.settings import Settings

OF_THE_SEARCH = ("routing", "top_k", "merge_overlaps", "embed", "parser", "chunk_size", "chunk_overlap")
_OF_THE_ENGINE = (*OF_THE_SEARCH, "llm", "guard", "context_window", "max_tokens", "temperature", "thinking")
_OF_THE_SCORING = ("judge", "risk_threshold")


def kept_settings(settings: Settings, setup: Mapping[str, object]) -> dict[str, object]:
    """Only settings that are named here, so that no secret is committed. A target has no `setup`, nor an engine's."""
    names = (*(_OF_THE_ENGINE if setup else ()), *_OF_THE_SCORING)
    thresholds = {f"thresholds.{kind}": threshold for kind, threshold in sorted(settings.thresholds.items())}
    return {name: setup.get(name, getattr(settings, name)) for name in names} | thresholds


def changed_settings(before: Mapping[str, object], now: Mapping[str, object]) -> dict[str, str]:
    """A clause such as "routing was turned off" for each setting that both runs have, with different values."""
    return {name: _change(name, before[name], new) for name, new in now.items() if before.get(name, new) != new}


def _change(name: str, old: object, new: object) -> str:
    if isinstance(new, bool):
        return f"{name} was turned {'on' if new else 'off'}"
    old, new = ("unset" if value is None else json.dumps(value) for value in (old, new))
    return f"{name} went from {old} to {new}"
