"""The entries of JSON, YAML, CSV or a workbook, each with its line. A fault in one loses no other, where it can."""

import json
import re
from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from finrag.files.csv import CsvError, Row, field_name, read_rows

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|(?:#|//).*)*+")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_THOUSANDS = re.compile(r"\d{3}(?!\d)")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands in for an entry that cannot be read."""

    problem: str


Entry = tuple[int, Any]


def json_entries(text: str, expected: Collection[str]) -> Iterator[Entry]:
    """Read one object a line, objects printed over several lines, or an array, bare or in a wrapper."""
    line, counted = 1, 0
    for start, value in _json_values(text, expected):
        line, counted = line + text.count("\n", counted, start), start
        yield line, value


def _json_values(text: str, expected: Collection[str]) -> Iterator[tuple[int, Any]]:
    at = _skip(text, 0)
    while at < len(text):
        try:
            value, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            if text[at] == "[" and text.startswith("{", _skip(text, at + 1)):
                end = yield from _array_values(text, at)
            else:
                yield at, _json_fault(error)
                end = _resume(text, at)
        else:
            if isinstance(value, list) and all(isinstance(item, dict | str) for item in value):
                yield from _array_values(text, at)
            elif (key := _wrapped_list(value, expected)) and (opening := _list_opening(key).search(text, at, end)):
                items = _array_values(text, opening.end() - 1)
                yield from ((start, _versioned(item, value, expected)) for start, item in items)
            else:
                yield from ((at, row) for row in _frame_rows(value, expected) or [value])
        at = _skip(text, end)


def _frame_rows(value: Any, expected: Collection[str]) -> list[dict[str, Any]]:
    """The rows of a data frame that pandas saved by columns (its default), by index or split; otherwise none."""
    match value:
        case {"columns": [*names], "data": [*rows]} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case dict() if value and all(isinstance(part, dict) for part in value.values()):
            first = next(iter(value.values()))
            if any(part.keys() != first.keys() for part in value.values()):
                return []
            if _known(value, expected) > _known(first, expected):
                return [{name: column[index] for name, column in value.items()} for index in first]
            return list(value.values()) if all(map(str.isdecimal, value)) else []
    return []


def _array_values(text: str, opening: int) -> Generator[tuple[int, Any], None, int]:
    at = _skip(text, opening + 1)
    while at < len(text) and text[at] != "]":
        try:
            value, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            value, end = _json_fault(error), _resume(text, at)
        yield at, value
        at = _skip(text, end)
    return at + 1


def _skip(text: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(text, min(at, len(text)))
    return between.end() if between else at


def _resume(text: str, broken: int) -> int:
    """Where the next entry starts: on the next line that opens an object at the same indent."""
    before = text[text.rfind("\n", 0, broken) + 1 : broken]
    indent = len(before) - len(before.lstrip())
    following = re.compile(rf"\n[ \t]{{0,{indent + 1}}}(?=\{{)").search(text, broken)
    return following.end() if following else len(text)


def _json_fault(error: Exception) -> Unreadable:
    if not isinstance(error, json.JSONDecodeError):
        return Unreadable("not valid JSON (too deep or long)")
    at_closing = error.doc[error.pos : error.pos + 1] in ("}", "]")
    stray_comma = at_closing and error.doc[max(error.pos - 200, 0) : error.pos].rstrip().endswith(",")
    return Unreadable(f"not valid JSON ({'remove the comma before the closing bracket' if stray_comma else error.msg})")


def _list_opening(key: str) -> re.Pattern[str]:
    return re.compile(rf'"{re.escape(key)}"\s*:\s*\[')


def _wrapped_list(value: Any, expected: Collection[str]) -> str | None:
    """The key of the records in an object such as {"version": 1, "cases": [...]}, which is no record itself."""
    if not isinstance(value, dict):
        return None
    lists = [key for key, item in value.items() if item and isinstance(item, list) and isinstance(item[0], dict)]
    if not expected:
        return str(lists[0]) if len(lists) == len(value) == 1 else None
    own = _known(value, expected)
    return next((str(key) for key in lists if _known(value[key][0], expected) > own), None)


def _versioned(record: Any, wrapper: dict[Any, Any], expected: Collection[str]) -> Any:
    """A wrapper's version holds for each record in it, where the format has versions."""
    inherits = "version" in wrapper and "version" in expected and isinstance(record, dict)
    return {"version": wrapper["version"], **record} if inherits else record


def _known(fields: dict[Any, Any], expected: Collection[str]) -> int:
    return sum(field_name(str(name)) in expected for name in fields)


def yaml_entries(text: str, expected: Collection[str]) -> Iterator[Entry]:
    """Read a list, bare or in a wrapper, or one record a document."""
    import yaml

    class TextLoader(yaml.SafeLoader):
        yaml_implicit_resolvers = {  # noqa: RUF012
            first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
            for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
        }

    try:
        documents = zip(yaml.compose_all(text, TextLoader), yaml.load_all(text, TextLoader), strict=True)
        for node, value in documents:
            if key := _wrapped_list(value, expected):
                node = next((item for name, item in node.value if name.value == key), node)
                value = [_versioned(item, value, expected) for item in value[key]]
            pairs = zip(node.value, value, strict=False) if isinstance(node, yaml.SequenceNode) else [(node, value)]
            yield from ((item.start_mark.line + 1, fields) for item, fields in pairs if fields is not None)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        yield mark.line + 1 if mark else 1, Unreadable(f"not valid YAML ({getattr(error, 'problem', 'unreadable')})")


def lines_or_csv_entries(text: str, expected: Collection[str]) -> Iterator[Entry]:
    """Without a header, each line is one text, whatever its commas. A spreadsheet may have put it in quotes."""
    if _has_header(text, expected):
        yield from csv_entries(text, expected)
        return
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if quoted := _QUOTED.fullmatch(line):
            yield number, quoted[1].replace('""', '"')
        elif line and not line.startswith("#"):
            yield number, line


def _has_header(text: str, expected: Collection[str]) -> bool:
    """A row that names a known field or, on the first line, several cells that are too short for a sentence."""
    with suppress(CsvError, StopIteration):
        (_, likeliest), (_, first) = next(read_rows(text, expected)), next(read_rows(text))
        short_cells = len(first) > 1 and all(len(cell.split()) <= 3 and "?" not in cell for cell in first)
        return short_cells or any(field_name(heading) in expected for heading in likeliest)
    return False


def csv_entries(text: str, expected: Collection[str]) -> Iterator[Entry]:
    try:
        yield from table_entries(read_rows(text, expected), expected)
    except CsvError as error:
        yield error.line, Unreadable(f"not valid CSV ({error})")


def table_entries(rows: Iterator[Row], expected: Collection[str]) -> Iterator[Entry]:
    """Read the rows under a header. A repeat of the header, as joined files have, is left out."""
    line, header = next(rows, (1, []))
    names = [field_name(heading) for heading in header]
    if twice := next((name for name in names if name in expected and names.count(name) > 1), None):
        yield line, Unreadable(f"the header has two columns named {twice!r}")
        return
    for line, cells in rows:
        if cells != header:
            fields = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
            yield line, surplus_cells(header, cells) or fields


def surplus_cells(header: list[str], cells: list[str]) -> Unreadable | None:
    """An unquoted separator shifts the rest of its row. Empty surplus cells pass, unless a number looks cut in two."""
    surplus = cells[len(header) :]
    if any(surplus) or (surplus and any(a[-1:].isdigit() and _THOUSANDS.match(b) for a, b in pairwise(cells))):
        return Unreadable(f"{len(cells)} cells under {len(header)} headings; quote text that holds the separator")
    return None
