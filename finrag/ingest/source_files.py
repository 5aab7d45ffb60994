"""The files that paths stand for, and what is known of each before it is parsed."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from finrag.errors import InputError
from finrag.files.text import reading
from finrag.filings.file_limits import check_file
from finrag.filings.formats import SUFFIXES, file_sha1
from finrag.filings.overrides import Overrides
from finrag.index import IndexedFiling, fingerprint
from finrag.index.chunks import storable
from finrag.plurals import counted, first_few
from finrag.settings import Settings

_CLUTTER = (".", "~$", "__MACOSX")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file to ingest. `path` is absolute."""

    path: Path
    sha1: str
    overrides: Overrides

    @property
    def name(self) -> str:
        return storable(self.path.name)

    def receipt(self, settings: Settings) -> str:
        """Kept as the filing's fingerprint: what was stored, and from where."""
        return f"{self._content(settings)}@{self._place}"

    def is_stored_as(self, filing: IndexedFiling, settings: Settings) -> bool:
        """Whether reading this file again would give the same filing."""
        return filing.fingerprint.startswith(self._content(settings))

    def earlier_version(self, filings: Iterable[IndexedFiling]) -> IndexedFiling | None:
        """The filing that came from this path or, if the file has moved, from one with its name and bytes."""
        namesakes = [filing for filing in filings if filing.document.rpartition("/")[2] == self.name]
        from_here = (filing for filing in namesakes if filing.fingerprint.endswith(self._place))
        moved = (filing for filing in namesakes if filing.sha1 == self.sha1)
        return next(from_here, None) or next(moved, None)

    def names(self) -> Iterator[str]:
        """The file's name, then longer and longer ends of its path, for when other files have those."""
        parts = self.path.parts[1:]
        return (storable("/".join(parts[-count:])) for count in range(1, len(parts) + 1))

    def _content(self, settings: Settings) -> str:
        return fingerprint(self.sha1, settings, self.overrides)

    @property
    def _place(self) -> str:
        return hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once, folders in order of name. A folder with no filings stays, to be reported in its turn."""
    found: dict[Path, None] = {}
    for given in paths:
        path = Path(os.path.abspath(Path(given).expanduser()))  # noqa: PTH100  A link keeps its own name.
        found |= dict.fromkeys((_filings_in(path) if path.is_dir() else None) or [path])
    return list(found)


def checked_sha1(path: Path) -> str:
    """Raises InputError for whatever is not worth sending to a worker."""
    with reading(path):
        if path.is_dir():
            raise InputError(f"{path} holds no PDF, HTML, text or Markdown file.")
        check_file(path)
        return file_sha1(path)


def _filings_in(folder: Path) -> list[Path]:
    files = list(_walk(folder))
    if others := [path.name for path in files if path.suffix.lower() not in SUFFIXES]:
        log.info("Passed over %s in %s: %s", counted(len(others), "other file"), folder, storable(first_few(others)))
    return [path for path in files if path.suffix.lower() in SUFFIXES]


def _walk(top: Path) -> Iterator[Path]:
    """Without hidden files, or the folder of images and frames that a browser saves beside a page."""
    for folder, folders, files in os.walk(top, onerror=_warn_unreadable):
        assets = {f"{Path(name).stem}_files" for name in files if name.lower().endswith((".htm", ".html"))}
        folders[:] = sorted(name for name in folders if not name.startswith(_CLUTTER) and name not in assets)
        yield from (Path(folder, name) for name in sorted(files) if not name.startswith(_CLUTTER))


def _warn_unreadable(error: OSError) -> None:
    log.warning("Cannot look into %s: %s.", error.filename, error.strerror)
