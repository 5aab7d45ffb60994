"""The data that ships with finrag."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(folder: Literal["datasets", "dashboards"]) -> Path:
    """The folder inside the package when installed from a wheel, else beside it in the checkout."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def package_toml(package: str, name: str) -> dict[str, Any]:
    """A TOML file that lies among a package's modules."""
    return tomllib.loads(files(package).joinpath(name).read_text("utf-8"))
