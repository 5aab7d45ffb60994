"""Lists of records, such as answers, questions and manifests, from JSON Lines, JSON, YAML, CSV or Excel."""

import logging
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from finrag.errors import InputError
from finrag.files import workbooks
from finrag.files.csv import field_name, header_rank, nested_value
from finrag.files.entries import (
    Entry,
    Unreadable,
    csv_entries,
    json_entries,
    lines_or_csv_entries,
    table_entries,
    yaml_entries,
)
from finrag.files.text import read_text, to_text

if TYPE_CHECKING:
    from pydantic import BaseModel

MAX_FILE_BYTES = 1_000_000_000
STANDARD_INPUT = Path("-")
_JSON_OPENING = re.compile(r"(?:\s*(?:#|//).*\n)*\s*[\[{]")
_YAML_OPENING = re.compile(r"(?:\s*#.*\n)*\s*(?:---|- |\w+:\s)")
_FENCE = re.compile(r"```\w*[ \t]*(?=\n)")

Model = TypeVar("Model", bound="BaseModel")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Record:
    """One record and where it stands.

    Field names are in lower case with underscores. Nulls and empty CSV cells are left out. Values from CSV
    and YAML are text as typed, so that `No`, `007` and `46.20` stay what they are.
    """

    source: str
    line: int
    fields: Mapping[str, Any]
    written: Mapping[str, Any] | None = None
    """The fields under their names as written, for a file whose names are data."""

    def error(self, problem: str, field: str | None = None) -> InputError:
        """An error that names the file, the line and the field."""
        where = f", field {field!r}" if field else ""
        return InputError(f"{self.source}, line {self.line}{where}: {problem.rstrip('.')}.")

    def renamed(self, other_names: Mapping[str, Collection[str]]) -> Self:
        """Each field that is absent is taken from the first of its other names that is present."""
        found = {
            name: self.fields[other]
            for name, others in other_names.items()
            if (other := next((other for other in others if other in self.fields), None))
        }
        return replace(self, fields={**found, **self.fields})

    def text(self, field: str, default: str | None = None) -> str:
        """A field as text. Without a default, it is required."""
        value = self.fields.get(field, default)
        if value is None:
            raise self.error(f"missing; the row has {', '.join(list(self.fields)[:12]) or 'no fields'}", field)
        if isinstance(value, list | dict):
            raise self.error("must be text, not a list or an object", field)
        return ("Yes" if value else "No") if isinstance(value, bool) else str(value)

    def items(self, field: str) -> list[Any]:
        """A field as a list. Text that holds JSON, as a CSV cell may, is parsed; any other value is one item."""
        value = self.fields.get(field, [])
        if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            value = value if (nested := nested_value(value)) is None else nested
        return value if isinstance(value, list) else [value]

    def parse(self, model: type[Model]) -> Model:
        """Validate the fields with a pydantic model."""
        from pydantic import ValidationError

        try:
            return model.model_validate(self.fields)
        except ValidationError as error:
            first = error.errors()[0]
            problem = "missing" if first["type"] == "missing" else first["msg"].removeprefix("Value error, ")
            raise self.error(problem, ".".join(map(str, first["loc"]))) from error


def read_records(
    path: Path,
    expected: Collection[str] = (),
    on_error: Callable[[InputError], None] | None = None,
    *,
    bare: str | None = None,
) -> list[Record]:
    """Read every record of a file, or of standard input for `-`.

    `expected` names the usual fields, by which a header is found below a title, and a list inside a wrapper
    such as `{"cases": [...]}`. A row that cannot be read raises InputError or, with `on_error`, goes there.
    With `bare`, the file may be a mere list of that field: lines with no header, or strings in JSON or YAML.
    """
    source = "standard input" if path == STANDARD_INPUT else str(path)
    records = []
    for line, value in _entries(path, source, expected, bare):
        if bare and isinstance(value, str):
            records.append(Record(source, line, {bare: value}))
            continue
        if isinstance(value, dict):
            fields = {field_name(str(name)): item for name, item in value.items() if item is not None}
            records.append(Record(source, line, fields, value))
            continue
        problem = value.problem if isinstance(value, Unreadable) else "a row must be an object with named fields"
        error = Record(source, line, {}).error(problem)
        if on_error is None:
            raise error
        on_error(error)
    return records


def warn_of_typos(
    records: Sequence[Record], known: Collection[str], other_names: Mapping[str, Collection[str]]
) -> None:
    """Warn once of each unknown field that is spelt much like one which its row lacks, since it is ignored."""
    meant = {name: name for name in known} | {other: name for name, others in other_names.items() for other in others}
    unknown = {name: record for record in reversed(records) for name in record.fields if name not in meant}
    for name, record in unknown.items():
        near = get_close_matches(name, meant, n=1, cutoff=0.8)
        if near and meant[near[0]] not in record.renamed(other_names).fields:
            log.warning("%s", record.error(f"ignored; the nearest known field is {near[0]!r}", name))


def _unfenced(text: str) -> str:
    """Text pasted from a chat comes in a Markdown fence. Its line stays, so that line numbers hold."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix("```") if opening else text


def _entries(path: Path, source: str, expected: Collection[str], bare: str | None) -> Iterator[Entry]:
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{source} is larger than {MAX_FILE_BYTES // 10**6:,} MB; split it.")
    suffix = path.suffix.lower()
    if suffix in workbooks.SUFFIXES:
        rows = workbooks.read_workbook(path, expected)
        if bare and rows and not header_rank(rows[0][1], expected)[0] and all(len(row) == 1 for _, row in rows):
            return ((line, row[0]) for line, row in rows)
        return table_entries(iter(rows), expected)
    text = _unfenced(to_text(sys.stdin.buffer.read(), source) if path == STANDARD_INPUT else read_text(path))
    delimited_entries = lines_or_csv_entries if bare else csv_entries
    if suffix in (".yaml", ".yml"):
        return yaml_entries(text, expected)
    if suffix in (".csv", ".tsv"):
        return delimited_entries(text, expected)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_OPENING.match(text[:10_000]):
        return json_entries(text, expected)
    return (yaml_entries if _YAML_OPENING.match(text[:10_000]) else delimited_entries)(text, expected)
