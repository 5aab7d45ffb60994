"""Variables from the environment and from `.env`. Names are in lower case, and an empty value counts as unset."""

import io
import os
from pathlib import Path
from urllib.parse import unquote

from dotenv import dotenv_values

from finrag.files.text import read_text

ENV_FILE = Path(".env")
STANDARD_PREFIXES = ("PHOENIX_", "OTEL_", "OPENINFERENCE_")
"""Variables that finrag shares with other programs. Tests and benchmarks clear them."""


def in_environment() -> dict[str, str]:
    return {name.lower(): value for name, value in os.environ.items() if value.strip()}


def in_file() -> dict[str, str]:
    """pydantic's own reader takes only one encoding, and PowerShell writes UTF-16."""
    values = dotenv_values(stream=io.StringIO(read_text(ENV_FILE))) if ENV_FILE.is_file() else {}
    return {name.lower(): value for name, value in values.items() if value}


def everywhere() -> dict[str, str]:
    """Both, with the environment over `.env`."""
    return in_file() | in_environment()


def pairs(text: str) -> dict[str, str]:
    """Read `name=value,name=value` with URL-encoded values, as OpenTelemetry writes headers and attributes.

    The libraries' readers log a pair that they cannot read, and it may be a secret.
    """
    parts = (pair.partition("=") for pair in text.split(","))
    return {name.strip(): unquote(value.strip()) for name, _, value in parts if name.strip() and value}
