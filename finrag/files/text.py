"""Text files in whatever encoding they were saved."""

import codecs
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from finrag.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WIDE = (
    (re.compile(rb"(?:[^\0]\0\0\0){2}"), "utf-32-le"),
    (re.compile(rb"(?:\0\0\0[^\0]){2}"), "utf-32-be"),
    (re.compile(rb"(?:[^\0]\0){2}"), "utf-16-le"),
    (re.compile(rb"(?:\0[^\0]){2}"), "utf-16-be"),
)
_STRAY_BYTES = "finrag-windows-1252"
codecs.register_error(_STRAY_BYTES, lambda error: _as_windows_1252(cast(UnicodeDecodeError, error)))


def decode(data: bytes) -> str:
    """Decode UTF-16 or UTF-32, with or without a byte-order mark, else UTF-8, else Windows-1252.

    The last two are told apart byte by byte, since files that were joined or edited twice hold both.
    """
    marked = (name for mark, name in _MARKS if data.startswith(mark))
    unmarked = (name for opening, name in _WIDE if opening.match(data))
    if encoding := next(marked, None) or next(unmarked, None):
        return data.decode(encoding, errors="replace")
    return data.removeprefix(codecs.BOM_UTF8).decode("utf-8", errors=_STRAY_BYTES)


def _as_windows_1252(error: UnicodeDecodeError) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


def to_text(data: bytes) -> str:
    """Decode, with `\\n` for every kind of line end."""
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """Read a text file, with `\\n` for every kind of line end."""
    try:
        return to_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, so that no reader ever sees half a file."""
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="")
