"""Workers on this machine.

Both libraries below were tried with one executor for each worker, so that a death breaks no other item.

`concurrent.futures` does not say how a worker died. Forking is unsafe beside threads, and its spawning runs the
caller's script again, which fails without a main guard.

loky (3.7) leaves a busy worker running when the caller is killed, and gives the exit code only inside a message. With
a watchdog thread and a pattern for these, it passes the tests. But it starts a worker in the caller's process group,
so an early Ctrl-C prints the worker's traceback; it warns of leaked semaphores after SIGTERM; and it restarts, with a
warning, a worker that has grown by 300 MB.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, cast

from finrag.errors import FinragError
from finrag.parallel.worker import WorkerCrashError

_WORKER = "import sys; sys.path[:] = sys.argv[1:]; from finrag.parallel.worker import serve; serve()"


class Processes:
    """One local process for each calling thread, started on first use."""

    def __init__(self) -> None:
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def cores(self) -> int:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def run(self, task: bytes) -> bytes:
        worker = self._own_worker()
        requests, replies = cast("tuple[IO[bytes], IO[bytes]]", (worker.stdin, worker.stdout))
        try:
            pickle.dump(task, requests)
            requests.flush()
            return cast("bytes", pickle.load(replies))
        except (OSError, EOFError, pickle.UnpicklingError):
            code = _end(worker)
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            raise WorkerCrashError(f"The worker process died ({cause}).") from None

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers.values():
            _end(worker)

    def _own_worker(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise FinragError("The pool is closed.")
            worker = self._workers.get(threading.get_ident())
            if worker is None or worker.returncode is not None:
                # In a session of its own, so that Ctrl-C reaches only the caller.
                worker = self._workers[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-c", _WORKER, *map(str, sys.path)],
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True,
                )  # fmt: skip
            return worker


def _end(worker: subprocess.Popen[bytes]) -> int:
    worker.kill()
    with suppress(OSError), worker:
        pass
    return worker.wait()
