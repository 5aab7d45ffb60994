"""Tables whose every figure knows its row, period, scale and currency.

A table is built in two steps. `build_table` works out what the printed rows mean, and writes that into
the caption, headings, labels and values. `assemble_table` then reads each row on its own. That is why
any run of rows, stored as text, reads back as the same cells.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.periods import Period, parse_period, without_periods
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.units import Units, is_caption, read_units
from finrag_core.tables.column_periods import cell_period, date_table, is_change, names_day
from finrag_core.tables.measures import RowKind, decimals, meaning_of, measure, too_many_shares, with_percent_signs
from finrag_core.tables.row_outline import PARENT_SEPARATOR, OutlineRow, RawRow, figure_in, outline

__all__ = ["PARENT_SEPARATOR", "Cell", "RawRow", "Row", "Table", "assemble_table", "build_table"]

_REFERENCES = lexicon.pattern("reference_heading")
_YEAR = lexicon.pattern("historical_year")
_HEADS_YEARS = lexicon.pattern("names_dates")
_SHARES_ONLY = lexicon.pattern("share_table_title")
# What holds for one cell alone follows it in brackets: "1,204 [in thousands; June 30, 2024]".
_REMARK = re.compile(r"(?P<figure>.+) \[(?P<remark>[^\[\]]{4,})\]")


@dataclass(frozen=True, slots=True)
class Cell:
    """One figure of a table. `row` and `column` index the table's rows and headings."""

    label: str
    parents: tuple[str, ...]
    heading: str
    period: Period | None
    quantity: Quantity
    text: str
    row: int
    column: int

    @property
    def full_label(self) -> str:
        return PARENT_SEPARATOR.join((*self.parents, self.label))

    @property
    def change(self) -> bool:
        """Whether its column compares two periods. Such a cell has no period."""
        return is_change(self.heading)


@dataclass(frozen=True, slots=True)
class Row:
    """A row under its parent headings: all of its texts, and the cells of those that are figures."""

    label: str
    parents: tuple[str, ...]
    values: tuple[str, ...]
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A table with one flattened heading a column. `caption` states scale and currency; `stub` heads the labels."""

    title: str
    caption: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    stub: str = ""

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row.cells)


def build_table(
    title: str,
    caption: str,
    headings: Sequence[str],
    rows: Sequence[RawRow],
    *,
    stub: str = "",
    setting: Setting | None = None,
    currency: str | None = None,
    usual: Units | None = None,
) -> Table:
    """Give meaning to printed rows. Every reader of tables, from files or from passages, ends here.

    `caption` is any text above the table that may state its units or period. `currency` is the document's,
    and `usual` the units that it declares for tables of money that state none.
    """
    if rows and not any(rows[0].values) and is_caption(rows[0].label):
        caption, rows = f"{rows[0].label}\n{caption}", rows[1:]
    elif rows and not any(rows[-1].values) and is_caption(rows[-1].label):
        caption = f"{caption}\n{rows[-1].label}"
    lines = with_percent_signs(outline([_tidy_row(row) for row in rows]))
    context = stub if names_day(stub) else "\n".join((title, caption, stub))
    dated, lines = date_table([_tidy(heading) for heading in headings], lines, context, setting or Setting())
    if _SHARES_ONLY.search(title):
        currency = None
    units = _table_units((stub, caption, title), headings, rows, currency, usual or Units())
    table = assemble_table(_tidy(title), str(units), dated, lines, _tidy(stub))
    if units.share_scale is None and any(map(_overcounts_shares, table.cells)):
        return assemble_table(table.title, str(replace(units, share_scale=0)), dated, lines, table.stub)
    return table


def assemble_table(
    title: str, caption: str, headings: Sequence[str], lines: Sequence[OutlineRow], stub: str = ""
) -> Table:
    """Read rows that already say all there is to know, each without regard to the others."""
    units = read_units(caption)
    columns = [
        (column, heading, meaning_of(without_periods(heading)), is_change(heading))
        for column, heading in enumerate(headings)
        if not _REFERENCES.fullmatch(without_periods(heading))
    ]
    rows = []
    for at, line in enumerate(lines):
        row = meaning_of(line.label, line.parents)
        cells = []
        for column, heading, meaning, change in columns:
            text, remark = _split_remark(line.values[column]) if column < len(line.values) else ("", "")
            if (printed := figure_in(text)) and not (_YEAR.fullmatch(text) and _HEADS_YEARS.search(heading)):
                period = None if change else cell_period(heading, line.label, line.parents)
                quantity = measure(printed, row, meaning, units)
                if remark:
                    period, quantity = parse_period(remark) or period, _rescaled(quantity, read_units(remark))
                cells.append(Cell(line.label, line.parents, heading, period, quantity, text, at, column))
        rows.append(Row(line.label, line.parents, line.values, tuple(cells)))
    return Table(title, caption, tuple(headings), tuple(rows), stub)


def _overcounts_shares(cell: Cell) -> bool:
    if cell.quantity.currency or not too_many_shares(cell.quantity.number, cell.quantity.scale):
        return False
    return RowKind.SHARES in (meaning_of(cell.label, cell.parents).kind, meaning_of(without_periods(cell.heading)).kind)


def _split_remark(text: str) -> tuple[str, str]:
    match = _REMARK.fullmatch(text) if text.endswith("]") else None
    return (match["figure"], match["remark"]) if match else (text, "")


def _rescaled(quantity: Quantity, units: Units) -> Quantity:
    return quantity if units.scale is None else replace(quantity, scale=units.scale, unit=Unit.AMOUNT)


def _tidy(text: str) -> str:
    """One line, free of the mark that parts Markdown's cells."""
    return " ".join(text.replace("|", "/").split())


def _tidy_row(row: RawRow) -> RawRow:
    return RawRow(_tidy(row.label), tuple(map(_tidy, row.values)), row.indent)


def _table_units(
    texts: Sequence[str], headings: Sequence[str], rows: Sequence[RawRow], currency: str | None, usual: Units
) -> Units:
    units = Units()
    for text in "\n".join(texts).split("\n"):
        stated = read_units(text)
        units = units.over(stated if stated.scale is not None or is_caption(text) else replace(stated, currency=None))
    figures = [figure for row in rows for text in row.values if (figure := figure_in(text))]
    amounts = [figure for figure in figures if figure.unit is Unit.AMOUNT and figure.number]
    signs = Counter(figure.currency for figure in figures if figure.currency)
    if signs and units.scale is None and not any(read_units(heading).scale for heading in headings):
        units = units.over(usual)
    if len(signs) == 1:
        sign = next(iter(signs))
        units = units.over(Units(currency="$" if sign == "USD" else sign))
    in_headings = any(read_units(heading).currency == "$" for heading in headings)
    of_money = units.scale or any(meaning_of(heading).minor_unit for heading in headings)
    if units.currency == "$" or in_headings or (of_money and not units.currency and not signs):
        units = units.over(Units(currency="$" if in_headings else None)).over(Units(currency=currency))
    to_the_cent = sum(decimals(figure) >= 2 for figure in amounts)
    coarser = any(decimals(figure) < 2 for figure in amounts)
    per_share = bool(units.scale and to_the_cent and coarser and to_the_cent < 0.8 * len(amounts))
    return replace(units, currency="USD" if units.currency == "$" else units.currency, per_share=per_share)
