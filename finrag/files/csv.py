"""CSV, as spreadsheets save it and as they can safely open it."""

import ast
import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from finrag.files.text import write_text

MAX_CELL_CHARACTERS = 50_000_000
HEADER_WITHIN_ROWS = 30
_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'\A\s*"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"[-+]?\d[\d,]*(?:\.\d+)?%?")

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


class CsvError(ValueError):
    """Quoting so broken that the rows after it cannot be told apart."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def field_name(heading: str) -> str:
    """One spelling for "Fiscal Year", "fiscal-year" and "fiscalYear"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def read_rows(text: str, expected: Collection[str] = ()) -> Iterator[Row]:
    """Yield the header, then each row that is not empty. Lines above the header are left out.

    The header and the separator are those that give the most `expected` field names, then the most cells.
    """
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    declared = _DECLARED.match(text)
    text = _DECLARED.sub("", text)
    candidates = [
        (header_rank(cells, expected), -line, separator)
        for separator in (declared[1] if declared else _SEPARATORS)
        for line, cells in _first_rows(text, separator, HEADER_WITHIN_ROWS if expected else 1)
    ]
    if not candidates:
        yield from _rows(text, ",")
        return
    _, line, separator = max(candidates, key=lambda candidate: candidate[:2])
    yield from (row for row in _rows(text, separator) if row[0] >= -line)


def nested_value(cell: str) -> list[Any] | dict[Any, Any] | None:
    """The list or object in a cell: JSON or, as pandas writes them, a Python literal."""
    for parse in (json.loads, ast.literal_eval):
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, list | dict):
            return value
    return None


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write UTF-8 that Excel recognises. Text that a spreadsheet would run as a formula gets a leading `'`."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row.get(column)) for column in columns] for row in rows)
    write_text(path, "\ufeff" + buffer.getvalue())


def _as_text(value: object) -> object:
    runs = isinstance(value, str) and _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if runs else value


def _from_text(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()


def header_rank(cells: list[str], expected: Collection[str]) -> tuple[int, int]:
    """Higher for the row that is likelier to be the header."""
    known = len({field_name(cell) for cell in cells if len(cell) < 100} & set(expected))
    return known, sum(map(bool, cells)) if known or not expected else 0


def _first_rows(text: str, separator: str, count: int) -> Iterator[Row]:
    try:
        yield from islice(_rows(text, separator), count)
    except CsvError:
        return


def _rows(text: str, separator: str) -> Iterator[Row]:
    # The line after the last is a probe: only a quote that was never closed can swallow it.
    probe = "\0"
    reader = csv.reader(io.StringIO(f"{text}\n{probe}"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if raw and raw[-1].endswith(f"\n{probe}"):
                raise CsvError(line, "a quotation mark is never closed")
            if raw != [probe] and any(cells := [_from_text(cell) for cell in raw]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise CsvError(line, str(error)) from error
