"""Where commands print: results to standard output, progress and messages to standard error."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import IO, Any, NoReturn

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

PIPE_CLOSED = 141
"""What a shell reports for SIGPIPE. Rich and Typer would exit 1, which means that a gate failed."""
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class _Console(Console):
    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterator[Segment]:
        """Drop control characters from all text, so that an answer or a file's name cannot drive the terminal."""
        for segment in super().render(renderable, options):
            yield segment if segment.control else segment._replace(text=_CONTROL.sub("", segment.text))

    def on_broken_pipe(self) -> NoReturn:
        self.quiet = True
        _end_quietly(self.file)


def _end_quietly(stream: IO[str]) -> NoReturn:
    """The reader has left, as `head` does. Python's last flush must find somewhere to write."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(PIPE_CLOSED)


# No markup, so that brackets in users' text stay text; style with rich.text.Text.
out = _Console(markup=False, highlight=False, emoji=False)
err = _Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_line(*parts: object, **options: Any) -> None:
    """A result that the terminal wraps, not Rich, so that links and figures stay whole in a pipe."""
    out.print(*parts, soft_wrap=True, **options)


def print_json(row: Mapping[str, Any]) -> None:
    """Write one object on one line."""
    try:
        sys.stdout.write(json.dumps(row, allow_nan=False) + "\n")
        sys.stdout.flush()
    except BrokenPipeError:
        _end_quietly(sys.stdout)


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
