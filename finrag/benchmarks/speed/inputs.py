"""What a part of the speed benchmark is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from finrag.files.bundled import bundled

if TYPE_CHECKING:
    from finrag.settings import Settings


class MissingInputError(Exception):
    """A part lacks a file or a package. It is reported as skipped, and the other parts go on."""


@dataclass(frozen=True, slots=True)
class Inputs:
    """The user's files and folders, if any, and an empty folder that is deleted once the part has run."""

    paths: Sequence[Path]
    settings: "Settings"
    scratch: Path
    sample_size: int

    def files(self, *suffixes: str) -> list[Path]:
        """The user's files with these suffixes or, if the user named none, the bundled samples. Never empty."""
        roots = self.paths or [bundled("datasets") / "samples"]
        every = (path for root in roots for path in (sorted(root.rglob("*")) if root.is_dir() else [root]))
        found = list(dict.fromkeys(path for path in every if path.suffix.lower() in suffixes and path.is_file()))
        if not found:
            raise MissingInputError(f"It needs {' or '.join(suffixes)} files; name some, or a folder that has them.")
        return found

    def sample(self, *suffixes: str) -> list[Path]:
        """As `files`, but only as many as the user allows a slow part, evenly spread."""
        files = self.files(*suffixes)
        count = min(self.sample_size, len(files))
        return [files[(2 * index + 1) * len(files) // (2 * count)] for index in range(count)]
