"""Keeps workers busy, results in order, and memory bounded."""

import pickle
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar, cast

import cloudpickle  # type: ignore[import-untyped]

from finrag.parallel.cluster import Cluster
from finrag.parallel.processes import Processes
from finrag.parallel.worker import WorkerCrashError

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 3
ITEMS_AHEAD = 3
"""How many items for each worker may be taken from the input before their results are consumed."""


class Pool:
    """Workers that serve many calls of `map`. Each runs `initializer` before its first item."""

    def __init__(
        self, *, workers: int | None = None, ray: str | None = None, initializer: Callable[[], object] | None = None
    ) -> None:
        self._backend = Cluster(ray) if ray else Processes()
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
