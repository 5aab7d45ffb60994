"""The life of an embedded server: found, started and stopped by any command, and outliving them all."""

import logging
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import psutil
from filelock import FileLock

from finrag.errors import ServiceError
from finrag.settings import Settings

START_SECONDS = 300
STOP_SECONDS = 660
_POLL_SECONDS = 0.05
_FULL_BYTES = 16 * 2**20
"""With less free than one of Postgres's log files, a server may not even have logged why it failed."""
_TELLING = re.compile(r"error|fatal|panic|\bcause", re.IGNORECASE)

log = logging.getLogger(__name__)


class Server(ABC):
    """A server with a folder of its own in the home.

    There is no pid file to go stale: the server carries `tag` on its command line, and is found by that.
    """

    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, settings: Settings) -> None:
        if os.name != "posix":
            raise ServiceError(
                "The embedded servers need Linux, macOS or WSL. "
                "Set FINRAG_DATABASE_URL and PHOENIX_COLLECTOR_ENDPOINT to use your own."
            )
        self.settings = settings
        self.folder = settings.home / self.name.lower()
        self.log_file = self.folder / "server.log"

    @abstractmethod
    def url(self) -> str | None:
        """Where the server answers, or None while it does not."""

    @abstractmethod
    def _launch(self) -> None:
        """Prepare the folder and call `_spawn`. Runs under the lock, and only when there is no server."""

    def _clean_up(self) -> None:  # noqa: B027
        """Remove what only a running server needs."""

    @property
    def tag(self) -> str:
        """Names the folder by its inode, so that a renamed home keeps its server and a copied one does not."""
        stat = self.folder.stat()
        return f"finrag-{stat.st_dev:x}-{stat.st_ino:x}"

    def find(self) -> psutil.Process | None:
        if not self.folder.is_dir():
            return None
        ending = f"={self.tag}"
        for process, command in self._processes():
            with suppress(ProcessLookupError):
                # A child that has only just been forked shows the same command, but leads no session.
                if command[-1].endswith(ending) and os.getsid(process.pid) == process.pid:
                    return process
        return None

    def launch(self) -> None:
        """Make sure that there is a server process, without waiting for it to answer."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock():
            if not self.find():
                log.info("Starting %s.", self.name)
                self._launch()

    def start(self) -> str:
        """The server's URL, once it answers."""
        if url := self.url():
            return url
        # Twice, since the process that the first try finds may be on its way out.
        for _ in range(2):
            self.launch()
            if not wait_until(lambda: self.url() or not self.find(), START_SECONDS):
                raise ServiceError(f"{self.name} did not answer within {START_SECONDS} s. See {self.log_file}.")
            if url := self.url():
                return url
        if shutil.disk_usage(self.folder).free < _FULL_BYTES:
            raise ServiceError(f"{self.name} did not start: the disk of {self.folder} is full. Free some space.")
        reason = last_words(self.log_file.read_text(errors="replace"))
        raise ServiceError(f"{self.name} did not start: {reason}. See {self.log_file}.")

    def stop(self) -> None:
        if not self.folder.is_dir():
            return
        with self._lock():
            if process := self.find():
                log.info("Stopping %s.", self.name)
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(self.stop_signal)
                    process.resume()
                if not wait_until(lambda: has_ended(process), STOP_SECONDS):
                    raise ServiceError(
                        f"{self.name} (process {process.pid}) did not stop within {STOP_SECONDS} s. "
                        f"See {self.log_file}."
                    )
            self._clean_up()

    def _spawn(self, command: Sequence[str | Path], **options: Any) -> None:
        """Run the server, cut loose from our terminal and pipes. The last argument must end in `=tag`."""
        with self.log_file.open("wb") as output:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
            )
        threading.Thread(target=child.wait, daemon=True).start()
        # A new process shows its command line only after a moment, and the next holder of the lock must see it.
        wait_until(lambda: child.returncode is not None or self.find(), START_SECONDS)

    def _user_id(self) -> int:
        return os.geteuid()

    def _processes(self) -> Iterator[tuple[psutil.Process, list[str]]]:
        """The live processes of the account that the server runs under, with their command lines."""
        user_id = self._user_id()
        for pid in psutil.pids():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if (command := process.cmdline()) and process.uids().real == user_id:
                    yield process, command

    def _lock(self) -> FileLock:
        return FileLock(self.folder / "control.lock")


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def has_ended(process: psutil.Process) -> bool:
    """A zombie counts: in a container without an init process, nobody ever reaps it."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def last_words(output: str) -> str:
    """The line of a failed program's output that most likely says why."""
    lines = [line.strip().rstrip(".:") for line in output.splitlines() if line.strip()]
    telling = [line for line in lines if _TELLING.search(line)]
    return (telling or lines or ["it left no message"])[-1]
