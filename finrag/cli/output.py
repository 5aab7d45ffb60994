"""Where commands print: results to standard output, progress and messages to standard error."""

import json
import logging
import sys
from collections.abc import Mapping
from typing import Any

from rich.console import Console

# No markup, so that brackets in users' text stay text; style with rich.text.Text.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_json(row: Mapping[str, Any]) -> None:
    """Write one object on one line."""
    sys.stdout.write(json.dumps(row, allow_nan=False) + "\n")
    sys.stdout.flush()


def say(message: str) -> None:
    err.print(message, soft_wrap=True)


def warn(message: str) -> None:
    err.print(f"Warning: {message}", style="yellow", soft_wrap=True)


def complain(message: str) -> None:
    err.print(f"Error: {message}", style="red", soft_wrap=True)


class _LogPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (warn if record.levelno >= logging.WARNING else say)(record.getMessage())


def show_log() -> None:
    """Print what finrag's own modules log, such as "Starting Phoenix."."""
    logger = logging.getLogger("finrag")
    logger.setLevel(logging.INFO)
    logger.handlers = [_LogPrinter()]
    logger.propagate = False
