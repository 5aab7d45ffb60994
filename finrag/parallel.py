"""Maps a function over items, in worker processes or on a Ray cluster, with the same results.

The function, the items and the results travel by cloudpickle. A Ray worker may be on another machine, so pass
it contents, not paths. An item whose worker dies is tried again, and never takes another item down with it.
"""

import logging
import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, Self, TypeVar, cast
from urllib.parse import urlsplit

import cloudpickle

from finrag.errors import FinragError, InputError, ServiceError

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 3
ITEMS_AHEAD = 3
"""How many items for each worker may be taken from the input before their results are consumed."""
MAX_RAY_TASKS = 256
RAY_CONNECT_SECONDS = 5

# Not multiprocessing: forking is unsafe beside threads, and spawning runs the caller's script again.
_WORKER = "import sys; sys.path[:] = sys.argv[1:]; from finrag.parallel import _serve; _serve()"


class WorkerCrashError(FinragError):
    """The worker died on every attempt at one item."""


class Pool:
    """Workers that serve many calls of `map`. Each runs `initializer` before its first item."""

    def __init__(
        self, *, workers: int | None = None, ray: str | None = None, initializer: Callable[[], object] | None = None
    ) -> None:
        self._backend = _Ray(ray) if ray else _Processes()
        self.workers = workers or self._backend.cores()
        self._setup = (uuid.uuid4().hex, cloudpickle.dumps(initializer))
        self._threads = ThreadPoolExecutor(self.workers, thread_name_prefix="finrag-pool")

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        on_crash: Callable[[Item, WorkerCrashError], Result] | None = None,
    ) -> Generator[Result, None, None]:
        """Yield results in the order of `items`. What `function` raises is raised here, in its turn.

        `on_crash` gives the result for an item that keeps killing its worker; without it, the error is raised.
        """
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(self._threads.submit(self._call, function, item, on_crash))
                if len(pending) >= self.workers * ITEMS_AHEAD:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def close(self) -> None:
        """End the workers, without waiting for items in progress."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(
        self,
        function: Callable[[Item], Result],
        item: Item,
        on_crash: Callable[[Item, WorkerCrashError], Result] | None,
    ) -> Result:
        task = cloudpickle.dumps((self._setup, function, item))
        try:
            result, error = pickle.loads(self._run_with_retries(task))
        except WorkerCrashError as crash:
            if on_crash:
                return on_crash(item, crash)
            raise
        if error:
            raise error
        return cast("Result", result)

    def _run_with_retries(self, task: bytes) -> bytes:
        for _ in range(ATTEMPTS - 1):
            with suppress(WorkerCrashError):
                return self._backend.run(task)
        return self._backend.run(task)


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = None,
    ray: str | None = None,
    initializer: Callable[[], object] | None = None,
    on_crash: Callable[[Item, WorkerCrashError], Result] | None = None,
) -> Generator[Result, None, None]:
    """`Pool.map` on a pool of its own."""
    with Pool(workers=workers, ray=ray, initializer=initializer) as pool:
        yield from pool.map(function, items, on_crash=on_crash)


class _Processes:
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


class _Ray:
    """One Ray task for each item. A connection that the caller made is used and left open."""

    def __init__(self, address: str) -> None:
        if address == "local":
            raise InputError("--ray takes the address of a running cluster. Without it, all local cores are used.")
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise InputError("Running on Ray needs finrag's extra `ray`: pip install '.[ray]'.") from None
        self._ray: Any = ray
        self._connected_here = not ray.is_initialized()
        if self._connected_here:
            try:
                _knock(address)
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, RuntimeError, ValueError) as error:
                raise ServiceError(f"Cannot reach Ray at {address}: {_first_line(error)}") from error
        self._task = self._ray.remote(max_retries=0)(_execute)

    def cores(self) -> int:
        return max(1, min(int(self._ray.cluster_resources().get("CPU", 1)), MAX_RAY_TASKS))

    def run(self, task: bytes) -> bytes:
        errors = self._ray.exceptions
        try:
            return cast("bytes", self._ray.get(self._task.remote(task)))
        except (errors.WorkerCrashedError, errors.NodeDiedError, errors.OutOfMemoryError, errors.ObjectLostError) as e:
            raise WorkerCrashError(f"The worker process died ({type(e).__name__}).") from None
        except errors.RayError as error:
            cause = _first_line(getattr(error, "cause", error))
            raise ServiceError(f"Ray cannot run the task; is finrag installed on every node? {cause}") from error

    def close(self) -> None:
        if self._connected_here:
            self._ray.shutdown()


def _knock(address: str) -> None:
    """Fail at once if nothing listens there, as Ray itself retries for many minutes."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.port:
        socket.create_connection((parts.hostname, parts.port), RAY_CONNECT_SECONDS).close()


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


_initialized_for: str | None = None


def _execute(task: bytes) -> bytes:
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


def _serve() -> None:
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
            pickle.dump(_execute(tasks.get()), replies)
            replies.flush()
    os._exit(0)
