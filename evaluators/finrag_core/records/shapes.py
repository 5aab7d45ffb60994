"""Brings the shapes in which tools lay rows out to one: a list of records."""

import re
from collections.abc import Mapping, Sequence

from finrag_core.finance.quantities import parse_cell
from finrag_core.records.fields import is_just_a_period
from finrag_core.records.nodes import Node, RecordNode, Scalar

_LISTED_NAMES = re.compile(r"""[\[(]((?:\s*["'][^"'\n]+["'],?){2,})\s*[\])]""")
_QUOTED = re.compile(r"""["']([^"']+)["']""")
_SELECTED = re.compile(r"(?is)\bselect\s+(?:distinct\s+)?(.+?)\s+from\b")
_BETWEEN_COLUMNS = re.compile(r",(?![^(]*\))")
_HEADERS = ("columns", "headers", "header", "fields", "cols", "column_names", "schema")


def as_rows(node: Node) -> Node:
    """Read a header beside rows, rows as tuples, and a list or a numbered record for each column."""
    if isinstance(node, list):
        return _under_header(node) if _are_rows(node) else node
    if isinstance(node, Scalar):
        return node
    return _beside_header(node) or _by_column(node) or node


def column_names(above: str) -> list[str]:
    """The names of columns that the text above some rows gives, as a list of strings or in a SELECT."""
    if listed := _LISTED_NAMES.findall(above):
        return _QUOTED.findall(listed[-1])
    selected = _SELECTED.findall(above)
    return (
        [re.split(r"[\s.]", part.strip())[-1].strip('"`') for part in _BETWEEN_COLUMNS.split(selected[-1])]
        if selected
        else []
    )


def with_header(node: Node, names: Sequence[str]) -> Node:
    """Bare rows under such names, if there is one for each value."""
    if isinstance(node, list) and node:
        rows = node if _are_rows(node) else [node] if _are_scalars(node) else []
        if rows and len(_names(rows[0])) == len(names):
            return _named(names, rows)
    return node


def _are_rows(node: Node) -> bool:
    return isinstance(node, list) and bool(node) and all(isinstance(row, list) and _are_scalars(row) for row in node)


def _are_scalars(nodes: Sequence[Node]) -> bool:
    return all(isinstance(node, Scalar) for node in nodes)


def _under_header(rows: Sequence[Node]) -> list[Node]:
    """Without a first row of names, the fields have none."""
    first = _names(rows[0])
    if len(rows) > 1 and not any(parse_cell(name) and not is_just_a_period(name) for name in first):
        return _named(first, rows[1:])
    return _named([""] * len(first), rows)


def _named(names: Sequence[str], rows: Sequence[Node]) -> list[Node]:
    return [RecordNode(list(zip(names, row, strict=False))) for row in rows if isinstance(row, list)]


def _names(header: Node) -> list[str]:
    """A header lists names, or records that start with one."""
    cells = header if isinstance(header, list) else []
    firsts = (cell.fields[0][1] if isinstance(cell, RecordNode) and cell.fields else cell for cell in cells)
    return [first.text if isinstance(first, Scalar) else "" for first in firsts]


def _beside_header(record: RecordNode) -> RecordNode | None:
    fields = dict(record.fields)
    header = next((key for key in fields if key.lower() in _HEADERS and isinstance(fields[key], list)), None)
    body = next((key for key, node in record.fields if key != header and _are_rows(node)), None) if header else None
    if not header or not body or not isinstance(rows := fields[body], list):
        return None
    records = _named(_names(fields[header]), rows)
    if isinstance(index := fields.get("index"), list) and len(index) == len(records):
        records = [RecordNode([("", label), ("", row)]) for label, row in zip(index, records, strict=True)]
    return RecordNode(
        [*((key, node) for key, node in record.fields if key not in (header, body, "index")), ("", records)]
    )


def _by_column(record: RecordNode) -> RecordNode | None:
    """Lists of one length run side by side if one of them gives the periods, the companies or other words."""
    columns = {key: cells for key, node in record.fields if (cells := _column(node))}
    dated = next((key for key, cells in columns.items() if all(is_just_a_period(cell.text) for cell in cells)), None)
    axis = dated or next((key for key, cells in columns.items() if not parse_cell(cells[0].text)), None)
    if axis is None:
        return None
    labels, others = columns[axis], [(key, node) for key, node in record.fields if key != axis]
    if not (beside := _beside(others, len(labels))):
        return None
    records: list[Node] = [
        RecordNode([("period" if dated else axis, label), *((key, cells[at]) for key, cells in beside)])
        for at, label in enumerate(labels)
    ]
    used = {key for key, _ in beside}
    return RecordNode([*((key, node) for key, node in others if key not in used), ("", records)])


def _beside(fields: Sequence[tuple[str, Node]], length: int, depth: int = 2) -> list[tuple[str, Sequence[Node]]]:
    """The fields that hold lists of a length, also within a series such as `{"name": ..., "data": [...]}`."""
    found: list[tuple[str, Sequence[Node]]] = []
    for key, node in fields:
        if len(cells := _column(node)) == length:
            found.append((key, cells))
            continue
        for series in node if isinstance(node, list) else [node]:
            if depth and isinstance(series, RecordNode) and (inner := _beside(series.fields, length, depth - 1)):
                labels = [(name, one) for name, one in series.fields if isinstance(one, Scalar)]
                found.append(
                    (key, [RecordNode([*labels, *((name, own[at]) for name, own in inner)]) for at in range(length)])
                )
    return found


def _column(node: Node) -> Sequence[Scalar]:
    """A list of values, or values under the numbers of their rows."""
    if isinstance(node, RecordNode) and node.fields and node.fields[0][0] == "0":
        node = [value for _, value in node.fields]
    is_plain = isinstance(node, list) and node and isinstance(node[0], Scalar)
    return [one for one in node if isinstance(one, Scalar)] if is_plain and isinstance(node, list) else ()


def referenced(root: Node) -> Mapping[str, RecordNode]:
    """The records that have an `id`, as XBRL's contexts and units do, by that id."""
    found: dict[str, RecordNode] = {}
    waiting = [root]
    while waiting:
        if isinstance(node := waiting.pop(), list):
            waiting += node
        elif isinstance(node, RecordNode):
            waiting += (child for _, child in node.fields)
            found |= {child.text: node for key, child in node.fields if key == "id" and isinstance(child, Scalar)}
    return found
