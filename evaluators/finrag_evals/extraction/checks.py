"""Arithmetic that any rightly read statement obeys: totals foot, and the balance sheet balances."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from finrag_core.finance.quantities import Unit
from finrag_core.tables.row_outline import is_total
from finrag_core.tables.table import Cell, Row, Table

_LONGEST_SUM = 60
_DEDUCTION = re.compile(r"less\b|deduct\b|accumulated (?:depreciation|amorti)|allowance|treasury", re.IGNORECASE)
_ASSETS = re.compile(r"(?:total ?|net )assets", re.IGNORECASE)
_NET = re.compile(r"^net assets|\bless\b", re.IGNORECASE)
_EQUITY = r"(?:equity|deficit|deficiency|capital(?:ization)?|investment|funds|net assets)"
_SIDES = {
    "both": re.compile(rf"(?:total )?(?:liabilities\b.*\b{_EQUITY}|.*\b{_EQUITY}\b.* and liabilities)\W*"),
    "assets": re.compile(r"total ?assets|assets,? total"),
    "liabilities": re.compile(r"total liabilities"),
    "equity": re.compile(rf"total (?:(?:share|stock)(?:holder|owner)s\W? )?\(?{_EQUITY}\W*(?:{_EQUITY}\W*)?"),
}


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Check:
    """One row's verdict. `explanation` is a sentence."""

    name: str
    outcome: Outcome
    row: str
    explanation: str


@dataclass(frozen=True, slots=True)
class _Sum:
    """A way to add up the last `count` rows, and what it gives in the columns where it misses."""

    count: int
    hits: int
    misses: tuple[tuple[Cell, Decimal], ...]


def check_totals(rows: Iterable[Row]) -> Iterator[Check]:
    """Add up the rows above each total, with subtotals standing in for their own rows.

    A total fails if a run of rows gives it in most columns but not in all, which points to a misread figure. If no
    run gives it, it may be no plain sum, and the outcome is unknown.
    """
    open_: list[Row] = []
    for row in rows:
        if not any(cell.quantity.number for cell in _amounts(row)):
            continue
        total = is_total(row.label)
        best = _best_sum(row, open_, total)
        foots = best is not None and not best.misses
        failed = total and best is not None and 0 < len(best.misses) <= best.hits and best.count > 1
        if total:
            yield _verdict(row, best if foots or failed else None)
        if best and (foots or failed):
            del open_[-best.count :]
        open_.append(row)


def check_balance(tables: Sequence[Table]) -> Iterator[Check]:
    """Compare total assets with liabilities plus equity in each column. Of two totals, the larger is the real one."""
    columns: dict[str, dict[str, Cell]] = {}
    for cell in (cell for table in tables for cell in table.cells if cell.quantity.unit is Unit.AMOUNT):
        if side := _side(cell):
            sides = columns.setdefault(cell.heading, {})
            sides[side] = max(sides.get(side, cell), cell, key=lambda cell: abs(cell.quantity.value))
    checks = [check for sides in columns.values() if (check := _balance(sides))]
    yield from checks or [Check("balance", Outcome.UNKNOWN, "", "The balance sheet prints no totals to compare.")]


def _amounts(row: Row) -> list[Cell]:
    return [cell for cell in row.cells if cell.quantity.unit is Unit.AMOUNT and not cell.change]


def _best_sum(row: Row, above: Sequence[Row], total: bool) -> _Sum | None:
    """Rows are added as printed, with deductions taken off, or all taken off the first, as costs are off revenue."""
    cells = [cell for cell in _amounts(row) if cell.quantity.number]
    plain, netted = [Decimal(0)] * len(cells), [Decimal(0)] * len(cells)
    best = None
    for count, part in enumerate(reversed(above[-_LONGEST_SUM:]), 1):
        printed = {cell.column: cell.quantity.number for cell in _amounts(part)}
        numbers = [printed.get(cell.column, Decimal(0)) for cell in cells]
        deducted = _DEDUCTION.match(part.label)
        remainder = [number - rest for number, rest in zip(numbers, plain, strict=True)]
        plain = [sum_ + number for sum_, number in zip(plain, numbers, strict=True)]
        netted = [sum_ + (-abs(n) if deducted else n) for sum_, n in zip(netted, numbers, strict=True)]
        # Any last row of a balance sheet is what remains of total assets, without being a subtotal.
        ways = (
            (plain, netted) if _ASSETS.match(part.label) and not _NET.search(row.label) else (plain, netted, remainder)
        )
        for sums in ways if count > 1 or total or len(printed) == len(_amounts(row)) else ():
            misses = tuple((cell, sum_) for cell, sum_ in zip(cells, sums, strict=True) if not _near(cell, sum_, count))
            if not misses:
                return _Sum(count, len(cells), ())
            hits = sum(cell.quantity.number == sum_ for cell, sum_ in zip(cells, sums, strict=True))
            if count > 1 and hits > (best.hits if best else 0):
                best = _Sum(count, hits, misses)
    return best


def _near(cell: Cell, sum_: Decimal, count: int) -> bool:
    """Each row may have lost a digit to rounding, or more if translated; a small total must come closer."""
    number = cell.quantity.number
    slack = count * Decimal(1).scaleb(int(number.as_tuple().exponent))
    return abs(number - sum_) <= min(max(slack, abs(number) / 10_000), abs(number) / 20)


def _verdict(row: Row, found: _Sum | None) -> Check:
    if found is None:
        return Check("total", Outcome.UNKNOWN, row.label, f'No run of rows above "{row.label}" adds up to it.')
    if not found.misses:
        return Check("total", Outcome.PASSED, row.label, f'"{row.label}" foots.')
    cell, sum_ = found.misses[0]
    where = f" under {cell.heading}" if cell.heading else ""
    explanation = f'"{row.label}"{where} is {cell.quantity.number:,f}, but its rows add up to {sum_:,f}.'
    return Check("total", Outcome.FAILED, row.label, explanation)


def _side(cell: Cell) -> str | None:
    bare_total = cell.label.lower() == "total" and cell.parents
    label = f"total {cell.parents[0]}" if bare_total else cell.label
    return next((side for side, pattern in _SIDES.items() if pattern.fullmatch(label.lower())), None)


def _balance(sides: dict[str, Cell]) -> Check | None:
    """Without a grand total only agreement counts: interests between liabilities and equity would look like a fault."""
    names = ["both"] if "both" in sides else ["liabilities", "equity"]
    if not sides.keys() >= {"assets", *names}:
        return None
    assets = sides["assets"]
    parts = [sides[name].quantity.value for name in names]
    other = abs(parts[0]) + sum(parts[1:])
    where = f" under {assets.heading}" if assets.heading else ""
    if abs(assets.quantity.value - other) <= assets.quantity.step:
        return Check("balance", Outcome.PASSED, assets.label, f"The balance sheet balances{where}.")
    explanation = f"Assets{where} are {assets.quantity.value:,f}, but liabilities and equity are {other:,f}."
    return Check("balance", Outcome.FAILED if "both" in sides else Outcome.UNKNOWN, assets.label, explanation)
