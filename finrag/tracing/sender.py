"""Sends spans to Phoenix from a background thread.

OpenTelemetry's BatchSpanProcessor with its OTLP HTTP exporter (1.46) lacks three things, seen with 500 spans:

- It drops a batch once the exporter's timeout is spent. After 15 s of 503, as from a Phoenix whose queue is full,
  300 spans had arrived with the default timeout of 10 s, and none with 4 s. Here all do.
- `force_flush` ignores its own timeout, and waits out the exporter's for each batch. On a hung server it took 50 s
  and 20 s, so no one timeout serves both cases. Here `flush` takes 4 s.
- `force_flush` returns True though spans were lost. A wrapper around the exporter cures only this.
"""

import atexit
import logging
import threading
import time
from collections import deque
from itertools import islice

from opentelemetry.sdk.trace import ReadableSpan

from finrag.errors import FinragError
from finrag.settings import Settings
from finrag.tracing.phoenix.connection import BusyError, Connection, UnreachableError

MAX_WAITING_SPANS = 20_000
BATCH_SPANS = 100
GATHER_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 10
START_PATIENCE_SECONDS = 90
"""How long `flush` waits for the embedded Phoenix to start."""
FIRST_REPLY_PATIENCE_SECONDS = 4
NEXT_REPLY_PATIENCE_SECONDS = 15
BUSY_PATIENCE_SECONDS = 120
"""How long `flush` waits on a Phoenix that answers, but whose queue stays full."""

log = logging.getLogger(__name__)


class Sender:
    """Keeps spans until Phoenix accepts them, and warns once if it does not."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._waiting: deque[ReadableSpan] = deque()
        self._changed = threading.Condition()
        self._hurry = threading.Event()
        self._thread: threading.Thread | None = None
        self._deadline = 0.0
        self._failures = 0
        self._lost = self._warned = self._closed = self._answered = False
        self._connection: Connection | None = None

    def send(self, span: ReadableSpan) -> None:
        with self._changed:
            if self._closed or len(self._waiting) >= MAX_WAITING_SPANS:
                self._lost = True
                self._warn("Tracing was closed." if self._closed else "Phoenix has fallen too far behind.")
                return
            if not self._waiting:
                self._expect_reply()
            self._waiting.append(span)
            self._changed.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="finrag-spans", daemon=True)
                self._thread.start()
                atexit.register(self.close)

    def flush(self) -> bool:
        """Wait while Phoenix makes progress: until all is sent, an attempt fails or a reply is overdue."""
        with self._changed:
            failures = self._failures
            self._hurry.set()
            if failures:
                self._deadline = time.monotonic() + FIRST_REPLY_PATIENCE_SECONDS
            while self._waiting and not self._closed and self._failures <= failures:
                if (patience := self._deadline - time.monotonic()) <= 0:
                    self._warn("Phoenix does not answer.")
                    break
                self._changed.wait(patience)
            return not self._waiting and not self._lost

    def close(self) -> None:
        self.flush()
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._hurry.set()
        atexit.unregister(self.close)

    def _run(self) -> None:
        pause, busy_since = GATHER_SECONDS, None
        while batch := self._next_batch(pause):
            try:
                self._post(batch)
            except BusyError:
                pause, busy_since = 1, busy_since or time.monotonic()
                self._deadline = busy_since + BUSY_PATIENCE_SECONDS
            except Exception as error:  # Whatever goes wrong, starting Phoenix included, an answer must not suffer.
                pause = min(2**self._failures, LONGEST_PAUSE_SECONDS)
                refused = self._connection is not None and not isinstance(error, UnreachableError)
                self._failed(error, drop=len(batch) if refused else 0)
            else:
                pause, busy_since = GATHER_SECONDS, None
                self._sent(len(batch))
        if self._connection:
            self._connection.close()

    def _next_batch(self, pause: float) -> list[ReadableSpan]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
        if pause > GATHER_SECONDS or len(self._waiting) < BATCH_SPANS:
            self._hurry.wait(pause)
            self._hurry.clear()
        with self._changed:
            return [] if self._closed else list(islice(self._waiting, BATCH_SPANS))

    def _post(self, batch: list[ReadableSpan]) -> None:
        if self._connection is None:
            self._connection = Connection.open(self._settings, patience=0)
            with self._changed:
                self._expect_reply()
                self._changed.notify_all()
        self._connection.send_spans(batch)

    def _expect_reply(self) -> None:
        if self._connection is None and not self._settings.phoenix_url:
            patience = START_PATIENCE_SECONDS
        else:
            patience = NEXT_REPLY_PATIENCE_SECONDS if self._answered else FIRST_REPLY_PATIENCE_SECONDS
        self._deadline = time.monotonic() + patience

    def _sent(self, count: int) -> None:
        with self._changed:
            self._answered, self._failures = True, 0
            self._forget(count)
            self._expect_reply()

    def _failed(self, error: Exception, drop: int) -> None:
        with self._changed:
            self._failures += 1
            self._lost |= drop > 0
            self._warn(str(error) if isinstance(error, FinragError) else f"Sending failed ({type(error).__name__}).")
            self._forget(drop)

    def _forget(self, count: int) -> None:
        for _ in range(count):
            self._waiting.popleft()
        self._changed.notify_all()

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("%s Answers are not affected, but their traces may be missing.", reason)
