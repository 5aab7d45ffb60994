"""The data that ships with finrag."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(folder: Literal["datasets", "dashboards"]) -> Path:
    """The folder inside the package when installed from a wheel, else beside it in the checkout."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder
