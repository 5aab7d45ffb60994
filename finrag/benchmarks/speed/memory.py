"""Measures the memory of a command."""

import time
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.05


def peak_megabytes(root: psutil.Popen) -> float:
    """Wait for a process to end, and return the most that it and its workers held at one time."""
    peak = 0
    while root.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in (root, *root.children(recursive=True))))
        time.sleep(_POLL_SECONDS)
    return peak / 2**20
