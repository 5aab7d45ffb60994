"""Sets the figures of records out as tables: one for each company, with a row an item and a column a period."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.companies import Company
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import SCALES, Quantity, Unit, parse_cell, uses_decimal_comma
from finrag_core.finance.units import Units
from finrag_core.finance.vocabulary import Measure, vocabulary
from finrag_core.mentions.subjects import subject_of
from finrag_core.records.fields import counts_things, unabbreviated
from finrag_core.records.record_figures import RecordFigure
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.measures import Meaning, RowKind, meaning_of, measure
from finrag_core.tables.passages import PlacedTable
from finrag_core.tables.table import Cell, Row, Table
from finrag_core.text.words import terms_of

WHOLE_UNITS = 10**7
"""Records that state no scale, and hold an amount this large, are in whole units: no filer prints such a column."""

_RATIO = lexicon.pattern("ratio_in_a_key")
_PRICE = lexicon.pattern("price_in_a_key")
_PHYSICAL = lexicon.pattern("physical_unit")
_PENCE = lexicon.pattern("pence_in_a_key")
_COLUMN_WORDS = terms_of(" ".join(lexicon.words("column_in_a_key")))
_DIGITS = re.compile(r"\d(?:[\d,.'_ ]*\d)?(?:[eE][+-]?\d+)?")


def as_tables(
    entries: Sequence[RecordFigure], title: str, start: int, end: int
) -> Iterator[tuple[PlacedTable, Company | None]]:
    """Yield each company's table. `title` is the text above the records, which lie between `start` and `end`."""
    if uses_decimal_comma(entry.value.text for entry in entries):
        entries = [
            replace(one, printed=parse_cell(one.value.text, decimal_comma=True) or one.printed) for one in entries
        ]
    whole = any(abs(entry.printed.number) >= WHOLE_UNITS for entry in entries)
    by_company: dict[Company | None, list[RecordFigure]] = {}
    for entry in entries:
        by_company.setdefault(entry.scope.company, []).append(entry)
    for company, own in by_company.items():
        yield _table(own, title, whole, start, end), company


def _table(entries: Sequence[RecordFigure], title: str, whole: bool, start: int, end: int) -> PlacedTable:
    columns: dict[tuple[Period | None, str], int] = {}
    rows: dict[tuple[str, tuple[str, ...], int], list[Cell]] = {}
    positions: dict[object, int] = {}
    repeats: Counter[object] = Counter()
    spans = {}
    for entry in entries:
        label, parents, words = _names(entry)
        period = entry.scope.period
        column = columns.setdefault((period, words), len(columns))
        # A second figure for the same item and period gets a row of its own.
        name = label, parents, repeats[label, parents, column]
        repeats[label, parents, column] += 1
        at = positions.setdefault(name, len(positions))
        quantity = _measured(entry, label, parents, words, whole)
        heading = _heading(period, words)
        rows.setdefault(name, []).append(
            Cell(label, parents, heading, period, quantity, entry.value.text.strip(), at, column)
        )
        spans[at, column] = _span(entry)
    built = (
        Row(label, parents, tuple(cell.text for cell in cells), tuple(cells))
        for (label, parents, _), cells in rows.items()
    )
    return PlacedTable(
        Table(title, "", tuple(_heading(*column) for column in columns), tuple(built)), start, end, spans
    )


def _names(entry: RecordFigure) -> tuple[str, tuple[str, ...], str]:
    """The row's label and parents, and the column's words. A field such as `value` is named by what is around it."""
    scope, words = entry.scope, entry.key.words
    names = [*scope.path, *filter(None, [scope.item])]
    heads_a_column = is_change(words) or terms_of(words) <= _COLUMN_WORDS
    if words and not (names and heads_a_column):
        names, words = [*names, words], ""
    *parents, label = [*scope.remarks_on(" ".join(names)), *names] or [""]
    label = _in_full(label)
    return (
        label,
        tuple(parent for parent in parents if not terms_of(parent) <= terms_of(label) or not terms_of(parent)),
        words,
    )


@lru_cache(maxsize=4096)
def _in_full(label: str) -> str:
    """A label as a filing would print it, with the record's own in brackets: "net interest income (nii)"."""
    full = unabbreviated(_PENCE.sub("pence", label))
    named = subject_of(full)
    # "EPS" alone does not say that it is diluted.
    is_plain = named.item and named.item.measure is not Measure.PER_SHARE and not named.qualifier
    if named.item and is_plain and _is_one_term(full) and not vocabulary().identify(full):
        full = named.item.name
    return label if full.lower() == label.lower() else f"{full} ({label})"


def _is_one_term(label: str) -> bool:
    """Whether all of a label names an item. "Net assets" has the word for total assets, and is something else."""
    known = vocabulary()
    return label in known.items or any(found.end - found.start == len(label) for found in known.find(label))


def _heading(period: Period | None, words: str) -> str:
    return " ".join(filter(None, (period.heading() if period else "", words)))


def _measured(entry: RecordFigure, label: str, parents: tuple[str, ...], words: str, whole: bool) -> Quantity:
    """A unit in the field's own name is sure. One that a record states for all its fields spares ratios and prices."""
    printed, scope = entry.printed, entry.scope
    if printed.unit is not Unit.AMOUNT:
        return printed
    if scope.unit is not Unit.AMOUNT and printed.is_bare:
        return Quantity(printed.number, unit=scope.unit)
    name, row = label.partition(" (")[0], meaning_of(label, parents)
    own = entry.key.units.over(scope.units_named_for(label))
    is_money = any(item.measure is Measure.MONEY for item, _ in subject_of(label).items)
    is_shared = bool(entry.key.words and not words and scope.units.scale and not is_money)
    if printed.is_bare and not entry.key.units:
        if abs(printed.number) < 1000 and _RATIO.search(f"{label} {words}"):
            return replace(printed, scale=0)
        if (is_shared or not scope.units.scale) and _PRICE.search(name) and not row.minor_unit:
            return measure(printed, Meaning(RowKind.UNIT_PRICE, Units()), meaning_of(""), own.over(scope.units))
    if printed.is_bare and not own.currency and row.kind is not RowKind.SHARES and counts_things(name):
        return replace(printed, scale=own.scale or _scale_of_a_count(entry, name, is_shared))
    is_tiny = scope.units.scale == SCALES["thousand"] and abs(printed.number) < 10
    units = replace(own.over(scope.units).over(Units(0 if whole else None)), per_share=whole or is_shared or is_tiny)
    measured = measure(printed, row, meaning_of(words), units)
    sure = entry.key.units.scale if printed.scale is None else None
    return measured if sure is None else replace(measured, scale=sure)


def _scale_of_a_count(entry: RecordFigure, name: str, is_shared: bool) -> int | None:
    """The scale of money is not a count's.

    A count's is unknown if it has decimals, stands beside counts in thousands, or is in a unit such as GWh.
    """
    scope = entry.scope
    if scope.units.scale and not is_shared and not scope.units.currency:
        return scope.units.scale
    beside_scaled = any(units.scale and not units.currency for _, units in scope.units_of)
    return None if beside_scaled or entry.printed.number % 1 or _PHYSICAL.search(name) else 0


def _span(entry: RecordFigure) -> tuple[int, int]:
    value = entry.value
    digits = _DIGITS.search(value.text)
    return (value.offsets[digits.start()], value.offsets[digits.end() - 1] + 1) if digits else (value.start, value.end)
