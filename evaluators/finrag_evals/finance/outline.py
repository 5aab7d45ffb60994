"""The outline of a table's rows: which headings each row stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from finrag_evals.finance.periods import parse_period, without_periods
from finrag_evals.finance.quantities import Quantity, parse_cell

PARENT_SEPARATOR = " > "
_MOST_PARENTS = 4
_LONGEST_SUM = 40

_TOTAL = re.compile(r"(?:sub-?\s?)?totals?\b[\s:,-]*(?P<of>.*)", re.IGNORECASE)
_NET_CASH = re.compile(r"(?:net )?cash\b.*\b(?P<of>operating|investing|financing) activities", re.IGNORECASE)
_ACTIVITY = re.compile(r"\b(?:operating|investing|financing)(?: activities|$)|^operations$", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?:commitments?|contingenc\w+)(?:,| and| &) (?:conting|commit)", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True, slots=True)
class RawRow:
    """A row as printed: its label, and one text a column (empty where the column is blank)."""

    label: str
    values: tuple[str, ...]
    indent: float = 0


@dataclass(frozen=True, slots=True)
class Line:
    """A row with values, under its headings. `source` is its index among the printed rows."""

    label: str
    parents: tuple[str, ...]
    values: tuple[str, ...]
    source: int = 0


@dataclass(slots=True)
class _Heading:
    text: str
    indent: float
    is_period: bool
    is_major: bool
    child_indent: float | None = None
    has_rows: bool = False

    @property
    def indents_children(self) -> bool:
        return self.child_indent is not None and self.child_indent > self.indent


@lru_cache(maxsize=16384)
def figure_in(text: str) -> Quantity | None:
    """`parse_cell`, remembered: each cell is looked at several times on its way into a table."""
    return parse_cell(text) if text else None


def outline(rows: Sequence[RawRow]) -> list[Line]:
    """Put each row that has values under the headings above it.

    A heading lasts until its total, until a row stands left of its rows, or until the next heading of its rank.
    """
    lines: list[Line] = []
    open_: list[_Heading] = []
    for source, row in enumerate(rows):
        *path, label = (part.strip() for part in row.label.split(PARENT_SEPARATOR))
        if not any(row.values):
            if label and not _PLACEHOLDER.match(label):
                _open_heading(open_, label, row.indent)
            continue
        if not label and _sums_rows_above(row, lines):
            label = "Total"
        closed = _closed_by_total(open_, label)
        if closed is not None:
            del open_[closed + 1 :]
        elif row.label:
            _close_outdented(open_, row.indent)
        parents = tuple(path) or tuple(heading.text for heading in open_[-_MOST_PARENTS:])
        lines.append(Line(label.rstrip(": "), parents, row.values, source))
        for heading in open_:
            heading.has_rows = True
        if open_ and open_[-1].child_indent is None:
            open_[-1].child_indent = row.indent
        if closed is not None:
            del open_[closed:]
    return lines


def is_total(label: str) -> bool:
    return bool(_TOTAL.match(label))


def _open_heading(open_: list[_Heading], label: str, indent: float) -> None:
    text = label.rstrip(": ")
    is_period = bool(parse_period(text)) and not without_periods(text)
    new = _Heading(text, indent, is_period, text.isupper() or bool(_ACTIVITY.search(text)))
    if new.is_period and any(heading.is_period for heading in open_):
        while not open_.pop().is_period:
            pass
    elif _ACTIVITY.search(text) and any(_ACTIVITY.search(heading.text) for heading in open_) and len(text) < 60:
        if not text.lower().startswith(("adjust", "change", "reconcil")):
            del open_[sum(heading.is_period for heading in open_[:1]) :]
    while open_ and _gives_way(open_[-1], new):
        open_.pop()
    if open_ and open_[-1].child_indent is None:
        open_[-1].child_indent = indent
    open_.append(new)


def _gives_way(old: _Heading, new: _Heading) -> bool:
    if not old.has_rows:
        return False
    if old.is_period:
        return old.indents_children and new.indent <= old.indent
    if new.indent != old.indent:
        return new.indent < old.indent or (old.child_indent is not None and new.indent < old.child_indent)
    return old.indents_children or new.is_major or not old.is_major


def _close_outdented(open_: list[_Heading], indent: float) -> None:
    while open_ and (last := open_[-1]).has_rows and not last.is_period and last.child_indent is not None:
        if not (indent <= last.indent if last.indents_children else indent < last.child_indent):
            return
        open_.pop()


def _closed_by_total(open_: list[_Heading], label: str) -> int | None:
    """The position of the heading whose total a row is: the one it names best, else the innermost."""
    match = _TOTAL.match(label) or _NET_CASH.match(label)
    if not match or not open_:
        return None
    named = _words(match["of"])
    shared = [len(named & (own := _words(heading.text))) / (len(named | own) or 1) for heading in open_]
    if match.re is _NET_CASH:
        return next((at for at, share in enumerate(shared) if share), None)
    if max(shared) >= 0.5:
        return max(range(len(open_)), key=lambda at: (shared[at], at))
    last = open_[-1]
    return None if last.is_period or not last.has_rows or (named and last.indents_children) else len(open_) - 1


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text.lower())} - {"and", "the", "net"}


def _sums_rows_above(row: RawRow, lines: Sequence[Line]) -> bool:
    for column, text in enumerate(row.values):
        if (total := figure_in(text)) and total.number:
            running = Decimal(0)
            for count, line in enumerate(reversed(lines[-_LONGEST_SUM:]), 1):
                if column < len(line.values) and (part := figure_in(line.values[column])):
                    running += part.number
                    if count > 1 and abs(running - total.number) <= total.step:
                        return True
            return False
    return False
