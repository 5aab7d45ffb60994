"""What a figure in a table measures, and so whether the table's scale and currency apply to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.currencies import DOLLARS
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.units import Units, read_units
from finrag_core.tables.row_outline import OutlineRow, figure_in


class RowKind(Enum):
    PERCENT = auto()
    BASIS_POINTS = auto()
    RATE = auto()
    """A percentage if it is printed like one: "margin" and "yield" also name amounts."""
    SHARES = auto()
    PER_SHARE = auto()
    UNIT_PRICE = auto()
    """Money for one day, barrel or square foot."""
    COUNT = auto()
    MONEY = auto()


_PATTERNS = {
    RowKind.PERCENT: lexicon.pattern("percentage_label"),
    RowKind.BASIS_POINTS: lexicon.pattern("basis_points_label"),
    RowKind.SHARES: lexicon.pattern("share_count_label"),
    RowKind.PER_SHARE: lexicon.pattern("per_share_label"),
    RowKind.UNIT_PRICE: lexicon.pattern("unit_price_label"),
    RowKind.COUNT: lexicon.pattern("count_label"),
    RowKind.RATE: lexicon.pattern("rate_label"),
    RowKind.MONEY: lexicon.pattern("money_label"),
}
_QUOTED_FIGURES = lexicon.pattern("quoted_figures")
_ASIDE = re.compile(r"\s*\([^()%]*\)|[:*]")
_MINOR_UNIT = lexicon.pattern("minor_unit")
# By scale. The few issuers with more shares than this count them in millions.
_MOST_SHARES = {3: 3 * 10**10, 6: 10**12}
_SHARE_CLASS = lexicon.pattern("basic_or_diluted")
_SURELY_COUNTED = lexicon.pattern("counted_shares")
_SHARE_DEALING = lexicon.pattern("share_dealing")


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a heading or a row's labels say of their figures. `inherited` marks a kind that only a parent gave."""

    kind: RowKind | None
    units: Units
    inherited: bool = False
    minor_unit: str = ""


@lru_cache(maxsize=8192)
def meaning_of(label: str, parents: tuple[str, ...] = ()) -> Meaning:
    units = read_units(label)
    for parent in reversed(parents):
        units = units.over(read_units(parent))
    own = _kind(label)
    inherited = next((kind for parent in reversed(parents) if (kind := _kind(parent))), None)
    if inherited is RowKind.PERCENT and own in (None, RowKind.RATE):
        own = None
    by_parent = own is None and not (inherited is RowKind.PER_SHARE and _SHARE_CLASS.fullmatch(label))
    minor = next((match[0].strip("(").lower() for text in (label, *parents) if (match := _MINOR_UNIT.search(text))), "")
    return Meaning(own or inherited or (RowKind.PER_SHARE if minor else None), units, by_parent, minor)


def measure(printed: Quantity, row: Meaning, column: Meaning, table: Units) -> Quantity:
    """Give a printed figure the unit, scale and currency that its row, column and table state."""
    if printed.unit is not Unit.AMOUNT:
        return printed
    stated = row.units.over(column.units) if column.units else row.units
    kind = _settle(printed, row, column, table)
    if kind in (RowKind.PERCENT, RowKind.BASIS_POINTS):
        return Quantity(printed.number, unit=Unit[kind.name])
    currency = _currency(printed, stated.over(table) if stated else table)
    scales: tuple[int | None, ...] = (stated.scale, table.scale)
    if kind is RowKind.SHARES:
        scales, currency = (stated.share_scale, stated.scale, table.share_scale, table.scale), None
    elif kind is RowKind.COUNT:
        scales, currency = (stated.scale, 0), None
    elif kind is RowKind.UNIT_PRICE:
        scales = (stated.scale, 0)
    elif kind is RowKind.PER_SHARE:
        scales = (0,)
        if (minor := row.minor_unit or column.minor_unit) and printed.scale is None and not printed.currency:
            return Quantity(printed.number.scaleb(-2), 0, currency="GBP" if minor.startswith("p") else currency)
    elif kind is RowKind.RATE:
        scales, currency = (0,), printed.currency and currency
    scale = next((scale for scale in (printed.scale, *scales) if scale is not None), None)
    return Quantity(printed.number, scale, Unit.AMOUNT, currency)


def decimals(quantity: Quantity) -> int:
    return len(f"{quantity.number:f}".partition(".")[2])


def too_many_shares(count: Decimal, scale: int | None) -> bool:
    """Whether a count cannot be meant in its table's scale. Captions often forget to except the shares."""
    return bool(scale and count * 10**scale >= _MOST_SHARES.get(scale, _MOST_SHARES[6]))


def with_percent_signs(lines: Sequence[OutlineRow]) -> list[OutlineRow]:
    """Repeat the percent sign that tables print only on the first figure of a column or of a group of rows."""
    if not any("%" in text for line in lines for text in line.values):
        return list(lines)
    marked = []
    leaders: dict[int, Quantity | None] = {}
    parents: tuple[str, ...] = ()
    for line in lines:
        values = list(line.values)
        row = meaning_of(line.label, line.parents)
        for column, text in enumerate(values):
            if not (figure := figure_in(text)):
                continue
            leader = leaders.get(column)
            if figure.unit is Unit.PERCENT:
                if column not in leaders or (line.parents and line.parents[-1:] != parents[-1:]):
                    leaders[column] = figure
            elif leader and _could_follow(figure, leader) and row.kind in (None, RowKind.RATE, RowKind.PERCENT):
                values[column] = f"{text}%"
            elif figure.number or figure.currency:
                leaders[column] = None
        parents = line.parents
        marked.append(replace(line, values=tuple(values)) if tuple(values) != line.values else line)
    return marked


def _could_follow(figure: Quantity, leader: Quantity) -> bool:
    plain = figure.unit is Unit.AMOUNT and not figure.currency and figure.scale is None
    alike = (
        not figure.number
        or not leader.number
        or decimals(figure) == decimals(leader)
        or (decimals(leader), decimals(figure)) == (0, 1)
    )
    return plain and alike and abs(figure.number) < 1000


@lru_cache(maxsize=8192)
def _kind(label: str) -> RowKind | None:
    full = _QUOTED_FIGURES.sub("", label)
    bare = _ASIDE.sub("", full).strip(" ,")
    if _PATTERNS[RowKind.MONEY].search(bare):
        return RowKind.MONEY
    if bare.lower().endswith(", per share"):
        return RowKind.PER_SHARE
    for kind, pattern in _PATTERNS.items():
        if pattern.search(full if kind in (RowKind.PER_SHARE, RowKind.COUNT, RowKind.BASIS_POINTS) else bare):
            dealing = kind is RowKind.SHARES and _SHARE_DEALING.search(bare) and not _SURELY_COUNTED.search(bare)
            return None if dealing else kind
    return None


def _settle(printed: Quantity, row: Meaning, column: Meaning, table: Units) -> RowKind:
    """Choose between what the column and the row suggest, by how the figure is printed."""
    if not (column.kind or row.kind or table.per_share):
        return RowKind.MONEY
    places, small = decimals(printed), abs(printed.number) < 1000
    for meaning in (column, row):
        kind = meaning.kind
        if (
            kind in (RowKind.PERCENT, RowKind.BASIS_POINTS)
            and not printed.currency
            and (small or not meaning.inherited)
        ):
            return kind
        if kind in (RowKind.SHARES, RowKind.COUNT) and not printed.currency:
            return kind
        if kind is RowKind.PER_SHARE and (
            places >= 2 or meaning.minor_unit or not printed.number or (not meaning.inherited and (small or places))
        ):
            return kind
        if kind is RowKind.UNIT_PRICE and (places >= 2 or not meaning.inherited):
            return kind
        if kind is RowKind.RATE and places >= 2 and small:
            return kind
        if kind is RowKind.MONEY and places < 2:
            return kind
    stated = row.units.scale is not None or column.units.scale is not None
    return RowKind.RATE if table.per_share and places >= 2 and small and not stated else RowKind.MONEY


def _currency(printed: Quantity, stated: Units) -> str | None:
    currency = "USD" if stated.currency == "$" else stated.currency
    if printed.currency == "USD" and currency in DOLLARS:
        return currency
    return printed.currency or currency
