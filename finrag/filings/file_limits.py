"""The largest filings that are read."""

from pathlib import Path

from finrag.errors import InputError

MAX_PDF_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 250 * 2**20
MAX_PAGES = 5_000


def check_file(path: Path, limit: int = MAX_PDF_BYTES) -> None:
    """Refuse, without opening it, what is too large or is no file. Opening a pipe would wait for ever."""
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path} is {'a folder, not a file' if path.is_dir() else 'not a regular file'}.")
    if size > limit:
        raise InputError(f"{path.name} is too large: {size >> 20:,} MB, and the limit is {limit >> 20} MB. Split it.")
