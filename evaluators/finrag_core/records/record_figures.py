"""Finds the figures of a tree of records, each with its item, period, unit and company."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.quantities import Quantity, Unit, parse_cell
from finrag_core.records.fields import Key, Role, is_just_a_period, read_key, spaced
from finrag_core.records.nodes import Node, RecordNode, Scalar
from finrag_core.records.record_scope import LONGEST_LABEL, RecordScope
from finrag_core.records.shapes import as_rows, referenced

DEEPEST = 60

_HOLD_FIGURES = (None, Role.VALUE, Role.CONTAINER)
_SHORTEST_TEXT = 4
"""In words. A shorter value with digits, such as "Series 2 notes", is a name."""


@dataclass(frozen=True, slots=True)
class RecordFigure:
    """A figure as printed, with its field's name and all that its record says."""

    printed: Quantity
    value: Scalar
    key: Key
    scope: RecordScope


@dataclass(frozen=True, slots=True)
class Text:
    """A value that is running text, a table, or more records."""

    value: Scalar
    key: Key
    scope: RecordScope


def figures_of(root: Node, scope: RecordScope) -> Iterator[RecordFigure | Text]:
    """Yield the figures and the texts of a tree. `scope` is what the words above it say."""
    return _Walk(referenced(root)).node(root, read_key(""), scope, DEEPEST)


@dataclass(frozen=True, slots=True)
class _Walk:
    by_id: Mapping[str, RecordNode]

    def node(self, node: Node, key: Key, scope: RecordScope, depth: int) -> Iterator[RecordFigure | Text]:
        node = as_rows(node)
        if isinstance(node, Scalar):
            yield from _leaf(node, key, scope)
        elif depth and isinstance(node, list):
            for member in _as_one_record(node):
                yield from self.node(member, key, scope, depth - 1)
        elif depth and isinstance(node, RecordNode):
            node = _with_own_period(node, key.words) if key.role is Role.PERIOD else node
            scope = self._described(node, scope)
            for name, child in node.fields:
                own = read_key(name)
                if isinstance(child, Scalar):
                    yield from _leaf(child, own, scope)
                elif own.role is not Role.IGNORED:
                    yield from self.node(child, own if own.role else read_key(""), scope.under(own, name), depth - 1)

    def _described(self, record: RecordNode, scope: RecordScope) -> RecordScope:
        """Add to a scope what a record's fields say, and those of any record in it that has no figures."""
        fields = [(read_key(name), value.text.strip()) for name, value in self._describing(record, "", 4)]
        roles = {key.role for key, _ in fields}
        names = {key.words.lower() for key, _ in fields}
        if "end" in names and names & {"accn", "filed"}:
            # In the SEC's company facts, `fy` and `fp` are those of the filing that repeats the figure.
            fields = [(key, value) for key, value in fields if key.words not in ("fy", "fp", "frame")]
        if roles & {Role.TICKER, Role.COMPANY}:
            changed = any(
                value not in (scope.name, scope.ticker)
                for key, value in fields
                if key.role in (Role.TICKER, Role.COMPANY)
            )
            scope = replace(scope, name="", ticker="") if changed else scope
        if Role.TICKER in roles and Role.COMPANY not in roles:
            fields = [(read_key("company") if key.role is Role.NAME else key, value) for key, value in fields]
        for key, value in fields:
            scope = scope.with_field(key, value)
        return scope

    def _describing(self, record: RecordNode, outer: str, depth: int) -> Iterator[tuple[str, Scalar]]:
        for name, node in record.fields:
            if isinstance(node, list) and len(node) == 1:
                node = node[0]
            if name.endswith("Ref") and isinstance(node, Scalar):
                node = self.by_id.get(node.text, node)
            if isinstance(node, Scalar):
                # In `company: {name: ...}` and `<unit code="USD">USD</unit>`, the outer name gives the role.
                name = (
                    outer
                    if read_key(outer).role in _PASSED_IN and read_key(name).role in (Role.NAME, Role.VALUE)
                    else name
                )
                if read_key(outer).role is Role.UNIT and not read_key(name).role:
                    name = f"{spaced(name)} unit"  # As in `units: {revenue: USD millions}`.
                yield from [(name, node)] if _describes(read_key(name), node.text.strip()) else ()
            elif depth and isinstance(node, RecordNode) and _only_describes(name, node, record):
                yield from self._describing(node, name, depth - 1)


_PASSED_IN = (Role.COMPANY, Role.TICKER, Role.PERIOD, Role.UNIT)


def _with_own_period(record: RecordNode, name: str) -> RecordNode:
    """In `<year value="2024">`, the value is the year. Its field gets the element's name."""

    def is_the_period(field: str, node: Node) -> bool:
        return field in ("value", "id") and isinstance(node, Scalar) and is_just_a_period(node.text.strip())

    return RecordNode([(name if is_the_period(field, node) else field, node) for field, node in record.fields])


def _only_describes(name: str, record: RecordNode, parent: RecordNode) -> bool:
    """Whether a record is one of a kind and holds no figure, as `meta` and `period` do."""
    if (
        read_key(name).role is Role.IGNORED
        or len(parent.fields) > 60
        or sum(other == name for other, _ in parent.fields) > 1
    ):
        return False
    is_shared = any(key == "id" for key, _ in record.fields) and name.rpartition(":")[2] in ("context", "unit")
    return not is_shared and (read_key(name).role in _PASSED_IN or not name.isdigit()) and not _has_figures(record, 4)


def _has_figures(node: Node, depth: int, name: str = "") -> bool:
    if isinstance(node, Scalar):
        return _figure(read_key(name), node.text.strip()) is not None
    children = [(name, member) for member in node] if isinstance(node, list) else node.fields
    return not depth or any(_has_figures(child, depth - 1, key) for key, child in children)


def _as_one_record(members: Sequence[Node]) -> Sequence[Node]:
    """A list of single pairs with different names, as bullets make, is one record. So is a bare tuple."""
    if len(members) > 1 and all(isinstance(one, Scalar) for one in members):
        return [RecordNode([("", one) for one in members])]
    pairs = [one.fields[0] for one in members if isinstance(one, RecordNode) and len(one.fields) == 1]
    return [RecordNode(pairs)] if len(dict(pairs)) == len(members) > 1 else members


def _leaf(value: Scalar, key: Key, scope: RecordScope) -> Iterator[RecordFigure | Text]:
    text = value.text.strip()
    if printed := _figure(key, text):
        yield RecordFigure(printed, value, key, scope.with_key(key))
    elif _is_running_text(text) and (key.role not in (Role.IGNORED, Role.UNIT) or len(text) > LONGEST_LABEL):
        yield Text(value, key, scope.with_key(key))


def _figure(key: Key, text: str) -> Quantity | None:
    """A year is no figure where nothing names its field. A `limit` of 20 is bookkeeping, and one of 20% is not."""
    if not any(map(str.isdigit, text[:12])) or (key.is_blank and is_just_a_period(text)):
        return None
    if key.role not in (*_HOLD_FIGURES, Role.IGNORED) or not (figure := parse_cell(text.replace("_", ","))):
        return None
    return None if key.role is Role.IGNORED and not figure.currency and figure.unit is Unit.AMOUNT else figure


def _is_running_text(text: str) -> bool:
    has_a_figure = any(mark in text for mark in "$€£¥₹%") or text.count(" ") >= _SHORTEST_TEXT or text[:1] in "[{"
    return (
        bool(text)
        and any(map(str.isdigit, text))
        and (has_a_figure or "\n" in text or bool(_SCALED.search(text)))
        and not is_just_a_period(text)
    )


def _describes(key: Key, text: str) -> bool:
    if not text or len(text) > LONGEST_LABEL or _figure(key, text):
        return False
    return key.role not in _HOLD_FIGURES or not _is_running_text(text)


_SCALED = lexicon.pattern("scaled_amount")
