"""Datasets, and experiments whose results are already known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from finrag.tracing.open_span import storable
from finrag.tracing.phoenix.connection import Connection
from finrag_evals import Annotation


@dataclass(frozen=True, slots=True)
class Example:
    """`span_id` links the example to its source span, if Phoenix has that span when the example is first uploaded."""

    id: str
    input: Mapping[str, Any]
    output: Mapping[str, Any]
    metadata: Mapping[str, Any]
    span_id: str | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """What a system made of one example."""

    example_id: str
    output: Mapping[str, Any]
    start: datetime
    end: datetime
    trace_id: str | None
    error: str | None
    evaluations: Sequence[Annotation]


@dataclass(frozen=True, slots=True)
class Dataset:
    """One version of a dataset. `nodes` maps the caller's example ids to Phoenix's, which a run must name."""

    connection: Connection
    id: str
    version_id: str
    nodes: Mapping[str, str]

    @classmethod
    def upload(cls, connection: Connection, name: str, examples: Sequence[Example]) -> "Dataset":
        """Make the dataset hold these examples. Phoenix adds a version only if they changed."""
        body = {
            "action": "update",
            "name": name,
            "example_ids": [example.id for example in examples],
            "inputs": [example.input for example in examples],
            "outputs": [example.output for example in examples],
            "metadata": [example.metadata for example in examples],
            "span_ids": [example.span_id for example in examples],
        }
        made = _post(connection, "/v1/datasets/upload?sync=true", body)
        path, version = f"/v1/datasets/{made['dataset_id']}/examples", {"version_id": made["version_id"]}
        stored = connection.json("GET", path, params=version)["data"]["examples"]
        return cls(connection, made["dataset_id"], made["version_id"], {row["id"]: row["node_id"] for row in stored})

    def add_experiment(self, name: str, metadata: Mapping[str, Any], trials: Sequence[Trial]) -> str:
        """Record an experiment, and return its address."""
        body = {"name": name, "metadata": metadata, "version_id": self.version_id}
        experiment = _post(self.connection, f"/v1/datasets/{self.id}/experiments", body)["id"]
        for trial in trials:
            self._add_trial(experiment, trial)
        return f"{self.connection.url}/datasets/{quote(self.id)}/compare?experimentId={quote(experiment)}"

    def _add_trial(self, experiment: str, trial: Trial) -> None:
        times = {"start_time": trial.start.isoformat(), "end_time": trial.end.isoformat()}
        example = {"dataset_example_id": self.nodes[storable(trial.example_id)], "repetition_number": 1}
        body = {**example, **times, "output": trial.output, "trace_id": trial.trace_id, "error": trial.error}
        run = _post(self.connection, f"/v1/experiments/{experiment}/runs", body)["id"]
        for found in trial.evaluations:
            result = {"label": found.label, "score": found.score, "explanation": found.explanation}
            said = {"name": found.name, "annotator_kind": found.annotator, "result": result}
            _post(self.connection, "/v1/experiment_evaluations", {"experiment_run_id": run, **times, **said})


def _post(connection: Connection, path: str, body: Mapping[str, Any]) -> Any:
    return connection.json("POST", path, json=storable(body))["data"]
