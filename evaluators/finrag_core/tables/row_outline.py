"""The outline of a table's rows: which headings each row stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.periods import parse_period, without_periods
from finrag_core.finance.quantities import Quantity, parse_cell
from finrag_core.text.words import singular

PARENT_SEPARATOR = " > "
_MOST_PARENTS = 4
_LONGEST_SUM = 40
_LONGEST_NAMED_TOTAL = 50

_TOTAL = lexicon.pattern("total_label")
_NET_CASH = lexicon.pattern("net_cash_flow")
_ACTIVITY = lexicon.pattern("cash_flow_section")
_WITHIN_ACTIVITY = lexicon.pattern("within_a_cash_flow_section")
_PLACEHOLDER = lexicon.pattern("commitments_placeholder")
_BOTH_SIDES = lexicon.pattern("liabilities_and_equity")
_ADJUSTMENTS = lexicon.pattern("cash_flow_adjustments")
_INCOME_OR_COSTS = lexicon.pattern("revenues_or_costs")
_RESULT = lexicon.pattern("profit_line")
_IGNORED_WORDS = frozenset(lexicon.words("ignored_in_a_total"))
_WORD = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True, slots=True)
class RawRow:
    """A row as printed: its label, and one text a column (empty where the column is blank)."""

    label: str
    values: tuple[str, ...]
    indent: float = 0


@dataclass(frozen=True, slots=True)
class OutlineRow:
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
    def is_side(self) -> bool:
        """Whether it heads a whole side of a balance sheet."""
        return self.text.lower() == "assets" or bool(_BOTH_SIDES.fullmatch(self.text))

    @property
    def indents_children(self) -> bool:
        return self.child_indent is not None and self.child_indent > self.indent


@lru_cache(maxsize=16384)
def figure_in(text: str) -> Quantity | None:
    """`parse_cell`, remembered: each cell is looked at several times on its way into a table."""
    return parse_cell(text) if text else None


def outline(rows: Sequence[RawRow]) -> list[OutlineRow]:
    """Put each row that has values under the headings above it.

    A heading lasts until its total, until a row stands left of its rows, or until the next heading of its rank.
    """
    lines: list[OutlineRow] = []
    open_: list[_Heading] = []
    for source, row in enumerate(rows):
        *path, label = (part.strip() for part in row.label.split(PARENT_SEPARATOR))
        if not any(row.values):
            if label and not _PLACEHOLDER.match(label):
                _open_heading(open_, label, row.indent)
            continue
        if not label and (count := _rows_summed(row, lines)):
            label = _total_of(lines, count)
        _close_before_result(open_, label)
        closed = _closed_by_total(open_, label)
        if closed is not None:
            del open_[closed + 1 :]
        elif row.label:
            _close_outdented(open_, row.indent)
        parents = tuple(path) or tuple(heading.text for heading in open_[-_MOST_PARENTS:])
        lines.append(OutlineRow(label.rstrip(": "), parents, row.values, source))
        for heading in open_:
            heading.has_rows = True
        if open_ and open_[-1].child_indent is None:
            open_[-1].child_indent = row.indent
        if closed is not None:
            del open_[closed:]
    return list(map(_without_empty_parent, lines))


def is_total(label: str) -> bool:
    return bool(_TOTAL.match(label))


def _without_empty_parent(line: OutlineRow) -> OutlineRow:
    """ "Liabilities and equity" says nothing of a row, and would make every liability look like equity."""
    if line.parents and _BOTH_SIDES.fullmatch(line.parents[0]):
        return replace(line, parents=line.parents[1:])
    return line


def _open_heading(open_: list[_Heading], label: str, indent: float) -> None:
    text = label.rstrip(": ")
    is_period = bool(parse_period(text)) and not without_periods(text)
    new = _Heading(text, indent, is_period, text.isupper() or bool(_ACTIVITY.search(text)))
    if new.is_period and any(heading.is_period for heading in open_):
        while not open_.pop().is_period:
            pass
    elif _opens_activity(text) and any(_ACTIVITY.search(heading.text) for heading in open_):
        del open_[sum(heading.is_period for heading in open_[:1]) :]
    while open_ and _gives_way(open_[-1], new):
        open_.pop()
    if open_ and open_[-1].child_indent is None:
        open_[-1].child_indent = indent
    open_.append(new)


def _opens_activity(text: str) -> bool:
    """Whether a heading starts one of the three parts of a cash flow statement."""
    return bool(_ACTIVITY.search(text)) and len(text) < 60 and not _WITHIN_ACTIVITY.match(text)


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


def _close_before_result(open_: list[_Heading], label: str) -> None:
    """Even with no indents to show it, a profit is none of the expenses, and net cash is none of the adjustments."""
    within = _ADJUSTMENTS if _NET_CASH.match(label) else _INCOME_OR_COSTS if _RESULT.match(label) else None
    for at, heading in enumerate(open_):
        if within and heading.has_rows and within.fullmatch(heading.text):
            del open_[at:]


def _closed_by_total(open_: list[_Heading], label: str) -> int | None:
    """The position of the heading whose total a row is: the one it names best, else the innermost."""
    match = _TOTAL.match(label) or _NET_CASH.match(label)
    if not match or not open_:
        return None
    named = _words(match["of"])
    shared = [len(named & (own := _words(heading.text))) / (len(named | own) or 1) for heading in open_]
    if match.re is _NET_CASH:
        return next((at for at, share in enumerate(shared) if share), None)
    shared = [0 if heading.is_side and share <= 0.5 else share for heading, share in zip(open_, shared, strict=True)]
    if max(shared) >= 0.5:
        return max(range(len(open_)), key=lambda at: (shared[at], at))
    last = open_[-1]
    outlasts = last.is_period or not last.has_rows or (named and (last.indents_children or last.is_side))
    return None if outlasts else len(open_) - 1


def _words(text: str) -> set[str]:
    return set(map(singular, _WORD.findall(text.lower()))) - _IGNORED_WORDS


def _rows_summed(row: RawRow, lines: Sequence[OutlineRow]) -> int:
    """How many of the lines above add up to a row, judged by its first figure; 0 if none do."""
    figures = ((column, figure_in(text)) for column, text in enumerate(row.values))
    column, total = next(((column, figure) for column, figure in figures if figure and figure.number), (0, None))
    if not total:
        return 0
    # A subtotal takes the place of its rows. Each entry is a number and how many lines it stands for.
    stack: list[tuple[Decimal, int]] = []
    for line in lines[-_LONGEST_SUM:]:
        part = figure_in(line.values[column]) if column < len(line.values) else None
        number = part.number if part else Decimal(0)
        start = len(stack) - _entries_summing_to(number, stack, Decimal(0))
        stack[start:] = [(number, 1 + sum(count for _, count in stack[start:]))]
    start = len(stack) - _entries_summing_to(total.number, stack, total.step / 10 ** (total.scale or 0))
    return sum(count for _, count in stack[start:])


def _entries_summing_to(total: Decimal, stack: Sequence[tuple[Decimal, int]], slack: Decimal) -> int:
    running = Decimal(0)
    for count, (number, _) in enumerate(reversed(stack), 1):
        running += number
        if total and count > 1 and abs(running - total) <= slack:
            return count
    return 0


def _total_of(lines: Sequence[OutlineRow], count: int) -> str:
    """A label for an unlabelled total, after the heading under which the rows that it sums began."""
    first = lines[-count].parents
    before = lines[-count - 1].parents if len(lines) > count else ()
    begun = [text for depth, text in enumerate(first) if first[: depth + 1] != before[: depth + 1]]
    shared = [text for text in begun if text in lines[-1].parents and not parse_period(text)]
    return f"Total {shared[0].lower()}" if shared and len(shared[0]) <= _LONGEST_NAMED_TOTAL else "Total"
