"""The annotation config that lets people review answers in Phoenix's own form, and filters to find answers."""

import logging
import tomllib
from contextlib import suppress
from typing import Any

from finrag.files.bundled import bundled
from finrag.files.text import read_text
from finrag.tracing.phoenix.connection import NotFoundError, RejectedError
from finrag.tracing.phoenix.project import Project
from finrag.tracing.phoenix.reviews import NAME

log = logging.getLogger(__name__)


def built_in_labels(name: str) -> list[str]:
    return list(_read("annotation_configs.toml")["verdicts"][name]["labels"])


def span_filters() -> dict[str, str]:
    """Expressions for the filter box of a project's page, by what they find."""
    return _read("filters.toml")


def add_configs(project: Project) -> list[str]:
    """Offer `review` in the project's form, and stop offering finrag's verdicts. Return the names that it then offers.

    No config is changed or deleted, since other projects may use it, and someone else's stays on the project.
    """
    known, connection = _read("annotation_configs.toml"), project.connection
    project.require()
    # The client has no annotation configs.
    with suppress(RejectedError):
        connection.request("POST", "/v1/annotation_configs", json={"name": NAME, **known[NAME]})
    connection.request("PUT", project.path(f"annotation_configs/{NAME}"))
    offered = []
    for config in [config for page in project.pages("annotation_configs") for config in page]:
        name, labels = config["name"], {value["label"] for value in config.get("values", ())}
        ours = known["verdicts"].get(name)
        if ours and config.get("description") in ours["descriptions"] and labels <= set(ours["labels"]):
            with suppress(NotFoundError):
                connection.request("DELETE", project.path(f"annotation_configs/{name}"))
            continue
        offered.append(name)
        if name == NAME and not {"correct", "incorrect"} <= {label.strip().lower() for label in labels}:
            log.warning("Phoenix already has a config %r. Add the labels correct and incorrect to it.", NAME)
    return offered


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("dashboards") / "phoenix" / name))
