"""How far the job has read, and how each trace stands. It is SQLite, so it survives a kill and stays out of memory."""

import json
import logging
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from finrag.errors import InputError
from finrag.monitor.outcomes import Outcome, Summary
from finrag.tracing.phoenix.spans import Position
from finrag_evals.spans import Span
from finrag_evals.tally import Decision, decided_labels

VERSION = 2
ROWS_AT_ONCE = 500

_SCHEMA = f"""
BEGIN;
CREATE TABLE scan (fingerprint TEXT NOT NULL, since REAL, cursor TEXT, span_id TEXT);
CREATE TABLE traces (
    trace_id TEXT PRIMARY KEY,
    started REAL NOT NULL,
    lot REAL NOT NULL,                    -- From 0 to 1; a sample takes those below its share.
    revision INTEGER NOT NULL DEFAULT 1,  -- Counts the pages that held spans of it.
    touched REAL NOT NULL,                -- When the job last saw a new span of it, or it last failed.
    status TEXT NOT NULL DEFAULT 'open',  -- 'open' until its latest spans are judged; then as in an Outcome.
    labels TEXT NOT NULL DEFAULT '{{}}'     -- By each answer's span. Version 1 wrote one list for the trace.
);
CREATE INDEX by_status ON traces (status, trace_id);
PRAGMA user_version = {VERSION};
COMMIT;
"""
# Version 1 did not tell a trace's answers apart, so a trace with several is judged again.
_FROM_VERSION_1 = f"""
BEGIN;
UPDATE traces SET status = 'open', labels = '[]' WHERE labels LIKE '%"overall"%"overall"%';
PRAGMA user_version = {VERSION};
COMMIT;
"""
_NOTE = """
INSERT INTO traces (trace_id, started, lot, touched) VALUES (?, ?, ?, ?)
ON CONFLICT (trace_id) DO UPDATE
SET started = min(started, excluded.started), revision = revision + 1, touched = excluded.touched, status = 'open'
"""
# A trace that is seen again with nothing new keeps its first count.
_COUNT = """
INSERT INTO seen VALUES (:id, :status)
ON CONFLICT (trace_id) DO UPDATE SET status = :status WHERE :status != 'skipped' OR status IN ('pending', 'errors')
"""
_OPEN = """
SELECT trace_id, revision, touched, started FROM traces
WHERE status = 'open' AND trace_id > ? AND started >= ? AND lot < ? ORDER BY trace_id LIMIT ?
"""
_STATUSES = """
SELECT CASE WHEN lot >= ? THEN 'skipped' WHEN status = 'open' THEN 'pending' ELSE status END, count(*)
FROM traces WHERE started >= ? GROUP BY 1
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Scope:
    """Which traces to judge, and how long to wait for the rest of one that looks unfinished."""

    since: datetime | None = None
    sample: float = 1.0
    settle: timedelta = timedelta(minutes=10)

    @property
    def start(self) -> float:
        return self.since.timestamp() if self.since else float("-inf")

    def samples(self, trace_id: str) -> bool:
        """The same for every run, so that a larger sample holds a smaller one."""
        return _lot(trace_id) < self.sample


@dataclass(frozen=True, slots=True)
class CheckpointEntry:
    """A trace as the checkpoint knew it at one moment."""

    trace_id: str
    revision: int
    touched: float
    started: float


class Checkpoint:
    """A trace is noted as open in the same transaction that moves the position past its spans, so none is lost."""

    def __init__(self, path: Path | None) -> None:
        """Without a path, it lasts only until it is closed."""
        if path and _is_damaged(path):
            log.warning("The checkpoint %s is damaged, so the project is read again.", path)
            path.unlink()
        self._db = _connect(path)

    def close(self) -> None:
        self._db.close()

    @property
    def position(self) -> Position | None:
        row = self._db.execute("SELECT cursor, span_id FROM scan WHERE cursor IS NOT NULL").fetchone()
        return Position(*row) if row else None

    @property
    def since(self) -> datetime | None:
        """From when on spans are being read."""
        (since,) = self._db.execute("SELECT since FROM scan").fetchone()
        return None if since is None else datetime.fromtimestamp(since, UTC)

    def covers(self, fingerprint: str, scope: Scope) -> bool:
        """Whether what was read so far was judged by the same evaluators, and reaches back far enough."""
        query = "SELECT 1 FROM scan WHERE fingerprint = ? AND (since IS NULL OR since <= ?)"
        return self._db.execute(query, (fingerprint, scope.start)).fetchone() is not None

    def restart(self, fingerprint: str, scope: Scope) -> None:
        with self._db:
            self._db.execute("DELETE FROM traces")
            self._db.execute("DELETE FROM scan")
            self._db.execute("INSERT INTO scan VALUES (?, ?, NULL, NULL)", (fingerprint, scope.since and scope.start))

    def note(self, traces: Mapping[str, Sequence[Span]], position: Position) -> list[CheckpointEntry]:
        """Record that a page held spans of these traces."""
        now, entries = time.time(), []
        with self._db:
            for trace_id, spans in traces.items():
                self._db.execute(_NOTE, (trace_id, min(span.start for span in spans).timestamp(), _lot(trace_id), now))
                query = "SELECT trace_id, revision, touched, started FROM traces WHERE trace_id = ?"
                entries.append(CheckpointEntry(*self._db.execute(query, (trace_id,)).fetchone()))
            self._db.execute("UPDATE scan SET cursor = ?, span_id = ?", (position.cursor, position.span_id))
        return entries

    def reopen(self, scope: Scope, *, everything: bool) -> None:
        """Open pending and failed traces again: `everything`, or those that have had their time to settle."""
        settled = time.time() - scope.settle.total_seconds()
        query = "UPDATE traces SET status = 'open' WHERE status IN ('pending', 'errors') AND (? OR touched <= ?)"
        with self._db:
            self._db.execute(query, (everything, settled))

    def open_entries(self, scope: Scope) -> Iterator[CheckpointEntry]:
        after = ""
        while rows := self._db.execute(_OPEN, (after, scope.start, scope.sample, ROWS_AT_ONCE)).fetchall():
            yield from (CheckpointEntry(*row) for row in rows)
            after = rows[-1][0]

    def finish(self, results: Iterable[tuple[CheckpointEntry, Outcome]]) -> None:
        """Record outcomes. A trace that has had new spans since its entry was made stays open."""
        query = "UPDATE traces SET status = ?, labels = ?, touched = ? WHERE trace_id = ? AND revision = ?"
        with self._db:
            for entry, outcome in results:
                touched = time.time() if outcome.status == "errors" else entry.touched
                labels = json.dumps(outcome.answers)
                self._db.execute(query, (outcome.status, labels, touched, entry.trace_id, entry.revision))
                self._db.execute(_COUNT, {"id": outcome.trace_id, "status": outcome.status})

    def pass_over(self, entries: Iterable[CheckpointEntry]) -> None:
        """Count traces as skipped, and leave them open for a run that samples more."""
        with self._db:
            self._db.executemany(_COUNT, ({"id": entry.trace_id, "status": "skipped"} for entry in entries))

    def summary(self, scope: Scope) -> Summary:
        """The traces seen since it was opened, and the labels of all in scope."""
        statuses = self._db.execute("SELECT status, count(*) FROM seen GROUP BY status")
        return Summary(Counter(dict(statuses.fetchall())), self._labels(scope, {}))

    def standing(self, scope: Scope, decisions: Iterable[tuple[str, str, Decision]]) -> Summary:
        """Every trace in scope, so that a rerun gates the same. Each decision names its trace and its answer's span."""
        by_trace: dict[str, dict[str, Decision]] = {}
        for trace_id, span_id, decision in decisions:
            by_trace.setdefault(trace_id, {})[span_id] = decision
        statuses = self._db.execute(_STATUSES, (scope.sample, scope.start))
        return Summary(Counter(dict(statuses.fetchall())), self._labels(scope, by_trace))

    def _labels(self, scope: Scope, decisions: Mapping[str, Mapping[str, Decision]]) -> Counter[tuple[str, str]]:
        counts: Counter[tuple[str, str]] = Counter()
        query = "SELECT trace_id, labels FROM traces WHERE started >= ? AND lot < ?"
        for trace_id, text in self._db.execute(query, (scope.start, scope.sample)):
            answers, decided = json.loads(text), decisions.get(trace_id, {})
            if isinstance(answers, list):
                answers = {next(iter(decided), ""): answers} if answers else {}
            for span_id, labels in answers.items():
                counts.update(decided_labels(map(tuple, labels), decided.get(span_id)))
        return counts

    def waiting(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM traces WHERE status = 'pending'").fetchone()[0])


def _is_damaged(path: Path) -> bool:
    """Every page is checked, since SQLite would find a bad one only halfway through a run."""
    try:
        with closing(sqlite3.connect(path)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise
        return True


def _connect(path: Path | None) -> sqlite3.Connection:
    db = sqlite3.connect(path or "")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        db.close()
        raise InputError(f"The checkpoint {path} is from a newer finrag. Upgrade, or delete it to start again.")
    if version < VERSION:
        db.executescript(_FROM_VERSION_1 if version else _SCHEMA)
    db.execute("CREATE TEMPORARY TABLE seen (trace_id TEXT PRIMARY KEY, status TEXT NOT NULL)")
    return db


def _lot(trace_id: str) -> float:
    return zlib.crc32(trace_id.encode()) / 2**32
