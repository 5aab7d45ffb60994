"""What runs inside a worker, be it a local process or Ray's."""

import os
import pickle
import queue
import threading
import traceback
from contextlib import suppress
from typing import cast

import cloudpickle  # type: ignore[import-untyped]

from finrag.errors import FinragError

_initialized_for: str | None = None


class WorkerCrashError(FinragError):
    """The worker died on every attempt at one item."""


def execute(task: bytes) -> bytes:
    """Run one task in a worker, and return its result or its exception."""
    global _initialized_for
    try:
        (pool, initializer), function, item = pickle.loads(task)
        if _initialized_for != pool and (initialize := pickle.loads(initializer)):
            initialize()
        _initialized_for = pool
        return cast("bytes", cloudpickle.dumps((function(item), None)))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        try:
            outcome = cloudpickle.dumps((None, error))
            pickle.loads(outcome)
        except Exception:
            outcome = cloudpickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return cast("bytes", outcome)


def serve() -> None:
    """A local worker: tasks on standard input, outcomes on standard output. It ends as soon as the caller does."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(requests))
        os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(execute(tasks.get()), replies)
            replies.flush()
    os._exit(0)
