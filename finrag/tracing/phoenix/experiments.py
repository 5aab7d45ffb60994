"""Datasets, and experiments whose results are already known."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from finrag.tracing.open_span import storable
from finrag.tracing.phoenix.connection import Connection, RejectedError
from finrag_evals import Annotation

if TYPE_CHECKING:
    from phoenix.client import Client

_WRITE_ID = "write_id"
"""In an experiment's metadata. Names need not be unique, so this is how a retry knows its own experiment."""


@dataclass(frozen=True, slots=True)
class Example:
    """`span_id` links the example to its source span, if Phoenix has that span when the example is first uploaded."""

    id: str
    input: Mapping[str, Any]
    output: Mapping[str, Any]
    metadata: Mapping[str, Any]
    span_id: str | None = None


@dataclass(frozen=True, slots=True)
class ExampleRun:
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
        """Make the dataset hold these examples, one or more. Phoenix adds a version only if they changed."""
        with connection.client() as client:
            made = client.datasets.create_dataset(name=storable(name), examples=storable(list(map(asdict, examples))))
            return cls(connection, made.id, made.version_id, {row["id"]: row["node_id"] for row in made.examples})

    def add_experiment(self, name: str, metadata: Mapping[str, Any], trials: Sequence[ExampleRun]) -> str:
        """Record an experiment, and return its address."""
        experiment = self._create_experiment(name, metadata)
        with self.connection.client() as client:
            for trial in trials:
                run = self._log_run(client, experiment, trial)
                for found in trial.evaluations:
                    client.experiments.log_evaluation(
                        experiment_run_id=run,
                        annotator_kind=found.annotator,
                        start_time=trial.start,
                        end_time=trial.end,
                        **storable({key: getattr(found, key) for key in ("name", "label", "score", "explanation")}),
                    )
            return client.experiments.get_experiment_url(self.id, experiment)

    def _create_experiment(self, name: str, metadata: Mapping[str, Any]) -> str:
        write_id = uuid.uuid4().hex

        def create(client: "Client") -> str:
            return client.experiments.create(
                dataset_id=self.id,
                dataset_version_id=self.version_id,
                experiment_name=storable(name),
                experiment_metadata=storable({**metadata, _WRITE_ID: write_id}),
            )["id"]

        def find(client: "Client") -> str | None:
            listed = client.experiments.list(dataset_id=self.id)
            return next((one["id"] for one in listed if one["metadata"].get(_WRITE_ID) == write_id), None)

        return self.connection.write_once(create, find)

    def _log_run(self, client: "Client", experiment: str, trial: ExampleRun) -> str:
        """Phoenix keeps one run for an example: a retry replaces one that failed, and is refused for any other."""
        node = self.nodes[storable(trial.example_id)]
        try:
            return client.experiments.log_run(
                experiment_id=experiment,
                dataset_example_id=node,
                output=storable(trial.output),
                start_time=trial.start,
                end_time=trial.end,
                trace_id=trial.trace_id,
                error=storable(trial.error),
            )["id"]
        except RejectedError:
            for run in client.experiments.get_experiment(experiment_id=experiment)["task_runs"]:
                if run["dataset_example_id"] == node:
                    return run["id"]
            raise
