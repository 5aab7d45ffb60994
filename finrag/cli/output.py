"""Where commands print: results to standard output, progress and messages to standard error."""

import json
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
