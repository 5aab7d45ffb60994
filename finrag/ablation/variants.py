"""The settings to compare."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

from finrag.errors import InputError
from finrag.settings import Settings, load_settings

INDEX_SETTINGS = ("chunk_size", "chunk_overlap", "embed", "parser")
"""Changing one of these means ingesting the filings again."""

_FIXED = (
    "home",
    "cache",
    "database_url",
    "phoenix_url",
    "phoenix_api_key",
    "llm_api_key",
    "project",
    "trace",
    "privacy",
)
_YARDSTICKS = ("judge", "evaluators", "thresholds", "risk_threshold")


@dataclass(frozen=True, slots=True)
class Variant:
    """Some changes to the user's settings."""

    name: str
    changes: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, **changes: Any) -> Self:
        """Named after its changes."""
        shown = {name: str(value).lower() if isinstance(value, bool) else value for name, value in changes.items()}
        return cls(" ".join(f"{name}={value}" for name, value in shown.items()), changes)

    @property
    def reindexes(self) -> bool:
        return any(name in self.changes for name in INDEX_SETTINGS)

    def over(self, settings: Settings) -> Settings:
        """Raises InputError on a name or a value that the settings do not take."""
        for name in self.changes:
            if name in (*_FIXED, *_YARDSTICKS):
                why = "it is what they are judged by" if name in _YARDSTICKS else "it changes no answer"
                raise InputError(f"The setting {name} cannot differ between variants: {why}.")
        try:
            checked = load_settings(**settings.model_dump(exclude_unset=True) | dict(self.changes))
        except InputError as error:
            raise InputError(f"{self.name}: {str(error).removeprefix('load_settings: ')}") from error
        return settings.model_copy(update={name: getattr(checked, name) for name in self.changes})


CURRENT = Variant("current")
RETRIEVAL_LADDER = (
    Variant("raw", {"routing": False, "merge_overlaps": False}),
    Variant("deduplicated", {"routing": False, "merge_overlaps": True}),
    Variant("routed", {"routing": True, "merge_overlaps": True}),
)


def grid(axes: Iterable[str]) -> list[Variant]:
    """Every combination of axes such as `top_k=2,8` and `routing=true,false`."""
    values: dict[str, list[str]] = {}
    for axis in axes:
        name, _, listed = axis.partition("=")
        given = [value.strip() for value in listed.split(",")]
        if not name.strip() or not all(given):
            raise InputError(f"--grid {axis}: give a setting and its values, as in top_k=2,8.")
        values.setdefault(name.strip().lower().replace("-", "_"), []).extend(given)
    combinations = product(*map(dict.fromkeys, values.values()))
    return [Variant.of(**dict(zip(values, combination, strict=True))) for combination in combinations]
