"""Annotation configs, which let people give finrag's labels in Phoenix's own interface, and filters to find them."""

import tomllib
from contextlib import suppress
from typing import Any

from finrag.files.bundled import bundled
from finrag.files.text import read_text
from finrag.tracing.phoenix.connection import RejectedError
from finrag.tracing.phoenix.project import Project


def built_in_labels(name: str) -> list[str]:
    return [value["label"] for value in _read("annotation_configs.toml")[name]["values"]]


def span_filters() -> dict[str, str]:
    """Expressions for the filter box of a project's page, by what they find."""
    return _read("filters.toml")


def add_configs(project: Project) -> list[str]:
    """Give the project a config for each annotation, and return their names. One of that name is kept as it is."""
    configs = _read("annotation_configs.toml")
    project.require()
    # The client has no annotation configs.
    for name, config in configs.items():
        with suppress(RejectedError):
            project.connection.request("POST", "/v1/annotation_configs", json={"name": name, **config})
        project.connection.request("PUT", project.path(f"annotation_configs/{name}"))
    return list(configs)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("dashboards") / "phoenix" / name))
