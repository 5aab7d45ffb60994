"""The annotate job: reads what is new in a project, judges it, and writes the verdicts. Safe to rerun or kill."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from finrag.errors import FinragError
from finrag.monitor.checkpoint import Checkpoint, Scope
from finrag.monitor.keeping import Keeper
from finrag.monitor.outcomes import Observer, Outcome, Summary
from finrag.monitor.panel import Panel
from finrag.monitor.trace_reader import NotedTrace, TraceReader
from finrag.monitor.workers import Workers
from finrag.monitor.writing import write_outcomes
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import decisions
from finrag_evals import Annotation
from finrag_evals.listed_claims import labels_of

LOCK_PATIENCE_SECONDS = 600

log = logging.getLogger(__name__)


class Job:
    """A `dry_run` writes nothing, to Phoenix or to the checkpoint. With `again`, the checkpoint starts afresh."""

    def __init__(
        self,
        settings: Settings,
        scope: Scope | None = None,
        *,
        panel: Panel | None = None,
        dry_run: bool = False,
        again: bool = False,
    ) -> None:
        self._scope = scope or Scope()
        self._panel = panel or Panel.of(settings)
        self._dry_run, self._again, self._first_pass = dry_run, again, True
        with ExitStack() as stack:
            self.phoenix = stack.enter_context(Phoenix.open(settings))
            path = self._path = None if dry_run else checkpoint_path(settings, self.phoenix)
            if path:
                stack.enter_context(_acquired(path, settings.project))
            try:
                self._checkpoint = stack.enter_context(closing(Checkpoint(path)))
            except sqlite3.Error as error:
                raise self._unusable(error) from error
            self._workers = stack.enter_context(closing(Workers(settings, self._panel)))
            self._keeper = Keeper(self.phoenix, self._workers, settings.privacy)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._resources.close()
        if isinstance(error, sqlite3.Error):
            raise self._unusable(error) from error

    def run(self, observe: Observer | None = None) -> Summary:
        """Make one pass. `observe` is told of each trace once its verdicts are stored."""
        for outcome in self.outcomes():
            if observe:
                observe(outcome)
        return self.summary()

    def outcomes(self) -> Iterator[Outcome]:
        """Make one pass, over new spans and then over traces that are left from this pass or from earlier ones."""
        self._check_position()
        reader = TraceReader(self.phoenix, self._checkpoint, self._scope)
        self._checkpoint.reopen(self._scope, everything=self._first_pass)
        yield from self._process(reader.new_traces())
        yield from self._process(reader.open_traces())
        if not self._dry_run:
            self._keeper.run()
        self._first_pass = False

    def summary(self) -> Summary:
        """The traces that this job has looked at, and the labels of all in its scope, whichever run judged them."""
        return self._checkpoint.summary(self._scope)

    def standing(self) -> Summary:
        """What a gate counts: every trace in scope, with the labels overridden by people's decisions as of now."""
        return self._checkpoint.standing(self._scope, decisions(self.phoenix, self._scope.since))

    def waiting(self) -> int:
        """How many traces are pending."""
        return self._checkpoint.waiting()

    def _unusable(self, error: sqlite3.Error) -> FinragError:
        cure = f"Free some disk space, or delete {self._path}." if self._path else "Free some disk space."
        return FinragError(f"The checkpoint cannot be used: {error}. {cure}")

    def _check_position(self) -> None:
        position, fingerprint = self._checkpoint.position, self._panel.fingerprint
        if self._again or not self._checkpoint.covers(fingerprint, self._scope):
            self._checkpoint.restart(fingerprint, self._scope)
        elif position and not self.phoenix.spans.holds(position):
            log.info("Spans were deleted from the project, so it is read again.")
            self._checkpoint.restart(fingerprint, self._scope)
        self._again = False

    def _process(self, traces: Iterable[NotedTrace]) -> Iterator[Outcome]:
        for batch, outcomes in self._workers.assess(traces):
            if not self._dry_run:
                outcomes = self._write(batch, outcomes)
            self._checkpoint.finish(zip((trace.entry for trace in batch), outcomes, strict=True))
            yield from outcomes

    def _write(self, batch: Sequence[NotedTrace], outcomes: Sequence[Outcome]) -> list[Outcome]:
        """Final verdicts are not written over, so their labels are read back, for the gate to count."""
        written = write_outcomes(self.phoenix, [(trace.spans, o) for trace, o in zip(batch, outcomes, strict=True)])
        final = {
            outcome.trace_id: list(outcome.answers)
            for outcome, now in zip(outcomes, written, strict=True)
            if now.status == "skipped" and not now.verdicts
        }
        held: dict[str, dict[str, Annotation]] = {span_id: {} for span_ids in final.values() for span_id in span_ids}
        for one in self.phoenix.annotations.of_spans(list(held)):
            if one.ours:
                held[one.span_id][one.name] = Annotation(one.span_id, one.name, one.label)
        return [replace(o, stored={at: labels_of(held[at]) for at in final.get(o.trace_id, ())}) for o in written]


def checkpoint_path(settings: Settings, phoenix: Phoenix) -> Path:
    """One for each server and project. The embedded server is the same whichever port it has."""
    server = phoenix.connection.url if settings.phoenix_url else "embedded"
    name = hashlib.sha256(f"{server} {settings.project}".encode()).hexdigest()[:16]
    return settings.home / "checkpoints" / f"{name}.sqlite"


def _acquired(checkpoint: Path, project: str) -> ExitStack:
    """Two jobs on one project take turns."""
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    lock, stack = FileLock(checkpoint.with_suffix(".lock")), ExitStack()
    try:
        stack.enter_context(lock.acquire(timeout=1))
    except Timeout:
        log.info("Waiting for another finrag annotate to finish with project %r.", project)
        try:
            stack.enter_context(lock.acquire(timeout=LOCK_PATIENCE_SECONDS))
        except Timeout:
            raise FinragError(
                f"Another finrag annotate is at work on {project!r}. Stop it, or use --dry-run."
            ) from None
    return stack
