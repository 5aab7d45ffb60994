"""Workers on a Ray cluster."""

import logging
import os
import socket
from typing import Any, cast
from urllib.parse import urlsplit

from finrag.errors import InputError, ServiceError
from finrag.parallel.worker import WorkerCrashError, execute

MAX_RAY_TASKS = 256
RAY_CONNECT_SECONDS = 5


class Cluster:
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
        self._task = self._ray.remote(max_retries=0)(execute)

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
