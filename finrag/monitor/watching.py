"""Runs the job again and again, and tells Prometheus how it goes."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from prometheus_client import CollectorRegistry, Counter, Gauge, start_http_server

from finrag.errors import InputError
from finrag.monitor.job import Job
from finrag.monitor.outcomes import STATUSES, Observer, Outcome
from finrag.tracing.phoenix.configs import built_in_labels
from finrag.tracing.phoenix.connection import UnreachableError
from finrag.tracing.phoenix.project import NoProjectError
from finrag_evals.listed_claims import CHECKS, OVERALL
from finrag_evals.tally import NO_VERDICT

log = logging.getLogger(__name__)


class Metrics:
    """Counts and labels only: no text of a trace."""

    def __init__(self, project: str) -> None:
        self._project = project
        self.registry = CollectorRegistry()
        self._traces = Counter("finrag_traces", "Traces dealt with.", ["project", "status"], registry=self.registry)
        self._answers = Counter(
            "finrag_answers", "Answers judged.", ["project", "annotation", "label"], registry=self.registry
        )
        self._verdicts = Counter(
            "finrag_verdicts", "Answers that got a verdict.", ["project", "annotation"], registry=self.registry
        )
        self._pending = self._gauge("finrag_pending_traces", "Traces that wait for more spans.")
        self._last_pass = self._gauge("finrag_last_pass_timestamp_seconds", "When the job last caught up.")
        # A series must start at zero, or Prometheus misses its first increase.
        for status in set(STATUSES) - {"pending"}:
            self._traces.labels(project, status)
        for name in (*CHECKS, OVERALL, "diagnosis"):
            self._verdicts.labels(project, name)
            for label in built_in_labels("figures" if name == OVERALL else name):
                self._answers.labels(project, name, label)

    def count(self, outcome: Outcome) -> None:
        if outcome.status != "pending":
            self._traces.labels(self._project, outcome.status).inc()
        for name, label in outcome.labels if outcome.status in ("evaluated", "not_evaluable") else ():
            self._answers.labels(self._project, name, label).inc()
            self._verdicts.labels(self._project, name).inc(label not in NO_VERDICT)

    def caught_up(self, pending: int) -> None:
        self._pending.set(pending)
        self._last_pass.set_to_current_time()

    @contextmanager
    def served(self, address: str) -> Iterator[str]:
        """Serve at `PORT` on loopback, or at `HOST:PORT`, and yield the URL."""
        host, _, port = address.rpartition(":")
        host = host or "127.0.0.1"
        try:
            server, _ = start_http_server(int(port), host.strip("[]"), self.registry)
        except (ValueError, OverflowError, OSError) as error:
            raise InputError(f"Cannot serve metrics at {address}: {error}. Give a free PORT or HOST:PORT.") from error
        with server:
            try:
                yield f"http://{host}:{server.server_port}/metrics"
            finally:
                server.shutdown()

    def _gauge(self, name: str, description: str) -> Gauge:
        return Gauge(name, description, ["project"], registry=self.registry).labels(self._project)


def watch(job: Job, every: float, observe: Observer, metrics: Metrics) -> NoReturn:
    """Make a pass every so many seconds. It outlasts an outage, and waits for a project that has no spans yet."""
    trouble = None
    while True:
        try:
            for outcome in job.outcomes():
                metrics.count(outcome)
                observe(outcome)
        except (UnreachableError, NoProjectError) as error:
            if str(error) != trouble:
                log.warning("%s Still watching.", error)
            trouble = str(error)
        else:
            trouble = None
            metrics.caught_up(job.waiting())
        time.sleep(every)
