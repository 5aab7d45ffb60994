"""Manifests: a row for each file, which says who and when it is about."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from finrag.errors import InputError
from finrag.files.records import Record, read_records
from finrag.filings.formats import file_sha1
from finrag.filings.overrides import parse_overrides

_FILE_COLUMNS = ("document", "file", "filename", "file_name", "path", "doc_name", "sha1")
# The Enterprise RAG Challenge's `cur` is left out: it is the currency of its questions, not of the report.
_COLUMNS = {
    "issuer": ("issuer", "company", "company_name", "name"),
    "aliases": ("aliases", "alias"),
    "ticker": ("ticker", "symbol"),
    "cik": ("cik",),
    "form": ("form", "form_type"),
    "amended": ("amended",),
    "document_type": ("document_type", "doc_type", "type"),
    "fiscal_year": ("fiscal_year", "doc_period", "year", "fy"),
    "fiscal_quarter": ("fiscal_quarter", "quarter"),
    "period_end": ("period_end",),
    "currency": ("currency",),
}
_SHA1 = re.compile(r"[0-9a-f]{40}")

Folders = tuple[str, ...]
"""Those above a file, the nearest first."""


@dataclass(frozen=True, slots=True)
class Manifest:
    """Overrides by file name, by name without its suffix, or by the SHA-1 of the content."""

    rows: Mapping[str, Mapping[Folders, Mapping[str, Any]]]

    def overrides_for(self, path: Path) -> dict[str, Any]:
        """Empty for a file that is not listed."""
        keys = [_folded(path.name), _folded(path.stem)]
        if not self.rows.keys() & keys and any(map(_SHA1.fullmatch, self.rows)) and path.is_file():
            keys.append(file_sha1(path))
        namesakes = next((self.rows[key] for key in keys if key in self.rows), None)
        return dict(_nearest(namesakes, _parts(str(path.absolute()))[1:])) if namesakes else {}


def _nearest(namesakes: Mapping[Folders, Mapping[str, Any]], folders: Folders) -> Mapping[str, Any]:
    """Of several rows with one file name, that whose folders agree best. A tie says nothing."""
    agreeing = {listed: sum(takewhile(bool, map(str.__eq__, listed, folders))) for listed in namesakes}
    best = [listed for listed, count in agreeing.items() if count == max(agreeing.values())]
    return namesakes[best[0]] if len(best) == 1 else {}


def read_manifest(path: Path) -> Manifest:
    """Read CSV, JSON, JSON Lines or YAML. Columns that say nothing of a filing are ignored."""
    rows: dict[str, dict[Folders, dict[str, Any]]] = {}
    expected = [*_FILE_COLUMNS, *(name for names in _COLUMNS.values() for name in names)]
    for record in read_records(Path(path), expected):
        parts = _parts(_file(record))
        rows.setdefault(parts[0], {}).setdefault(parts[1:], {}).update(_overrides(record))
    if not any(any(namesakes.values()) for namesakes in rows.values()):
        raise InputError(f"{path} says nothing of any file; give it columns such as document, issuer, fiscal_year.")
    return Manifest(rows)


def _file(record: Record) -> str:
    column = next((name for name in _FILE_COLUMNS if name in record.fields), None)
    if column is None:
        raise record.error(f"the row names no file; it needs one of {', '.join(_FILE_COLUMNS)}")
    return record.text(column).strip()


def _parts(path: str) -> tuple[str, ...]:
    """The file's name, then its folders, whichever system wrote the path."""
    return tuple(reversed(re.split(r"[/\\]+", _folded(path))))


def _folded(name: str) -> str:
    """macOS stores an accent apart from its letter, where a typed name has the two as one."""
    return unicodedata.normalize("NFC", name).casefold()


def _overrides(record: Record) -> dict[str, Any]:
    given = record.fields
    values = {field: next((given[name] for name in names if name in given), None) for field, names in _COLUMNS.items()}
    try:
        return parse_overrides(values)
    except InputError as error:
        raise record.error(str(error)) from error
