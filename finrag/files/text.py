"""Reads text in whatever encoding it was saved, and writes files whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from finrag.errors import InputError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_USUAL_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)


def decode(data: bytes, name: str = "The file", also: Sequence[str] = ()) -> str:
    """Decode Unicode, Windows-1252 or one of the encodings in `also`. What is not text is an InputError."""
    import chardet

    found = chardet.detect(data, include_encodings=(*_USUAL_ENCODINGS, *also), max_bytes=len(data) or 1)
    if not found["encoding"]:
        raise InputError(f"{name} is not text, but a binary file ({found['mime_type']}). Unpack or convert it.")
    return data.decode(found["encoding"], errors="replace")


def to_text(data: bytes, name: str = "The file", also: Sequence[str] = ()) -> str:
    """Decode, with `\\n` for every kind of line end, and without the Ctrl-Z that Windows' `copy` appends."""
    return decode(data.removesuffix(b"\x1a"), name, also).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """Read a text file, with `\\n` for every kind of line end."""
    with reading(path):
        return to_text(path.read_bytes(), str(path))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """A user's file that cannot be read is an InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def make_folder(path: Path) -> None:
    """Make a folder that the user named, and find out before any work whether it takes files."""
    with _scratch_in(path, path):
        pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only once the block has ended well.

    A link stays a link, and a file keeps its permissions. A pipe or a device is written directly, never replaced.
    """
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    if path.exists() and not path.is_file():
        yield path
        return
    real = Path(os.path.realpath(path)) if path.is_symlink() else path
    with _scratch_in(real.parent, path) as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill, which becomes `path` only once the block has ended well. It replaces no file."""
    real = Path(os.path.realpath(path))
    if real.exists() and (not real.is_dir() or any(real.iterdir()) or real == Path.cwd()):
        raise InputError(f"Cannot write {path}: it is in use. Name a new folder.")
    with _scratch_in(real.parent, path) as folder:
        (draft := Path(folder, real.name)).mkdir()
        yield draft
        try:
            draft.replace(real)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Name a new folder.") from error


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, so that no reader ever sees half a file."""
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="")


@contextmanager
def _scratch_in(folder: Path, target: Path) -> Iterator[str]:
    """A temporary folder. Failures name the `target`, since the user knows no other path."""
    try:
        with _new_scratch(folder, target) as scratch:
            yield scratch
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        raise OSError(error.errno, error.strerror, str(target)) from error


def _new_scratch(folder: Path, target: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=folder, prefix=".partial-")
    except OSError as error:
        if error.errno in DISK_FULL:
            raise
        cause = f"{error.filename} is a file, not a folder" if error.errno == errno.EEXIST else error.strerror
        raise InputError(f"Cannot write {target}: {cause}.") from error
