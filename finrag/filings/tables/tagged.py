"""Where a filing tags its figures, the tags overrule what was read from the print."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from finrag.filings.layout import Box, Tag
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.periods import Period, parse_period, without_periods
from finrag_core.finance.quantities import SCALE_NAMES, Unit, parse_cell
from finrag_core.finance.units import read_units, scale_words
from finrag_core.tables.column_periods import is_opening_balance
from finrag_core.tables.layout.boxes import is_year
from finrag_core.tables.row_outline import OutlineRow
from finrag_core.tables.table import Cell, Table, assemble_table

_Boxes = Sequence[Sequence[Box | None]]
_DIGITS = re.compile(r"(?:(?<![A-Za-z])[.,])?\d+(?:[.,'’]\d+|\s\d{3}(?!\d))*")


def with_tags(table: Table, boxes: _Boxes, setting: Setting) -> Table:
    """Mend the digits, then the caption and headings, then mark any cell that still differs.

    All of it is written into the table's text, so that it reads back the same. Signs stay as printed.
    """
    tagged = _tagged(table, boxes)
    if any(_misread(cell, tag) for cell, tag in tagged):
        table = _with_values(table, _respelled(table, boxes))
        tagged = _tagged(table, boxes)
    if all(_marked(cell, tag, setting) == cell.text for cell, tag in tagged):
        return table
    headings = tuple(
        _heading(text, [pair for pair in tagged if pair[0].column == at], setting)
        for at, text in enumerate(table.headings)
    )
    table = _with_values(replace(table, caption=_caption(table.caption, tagged), headings=headings), {})
    marked = {(cell.row, cell.column): _marked(cell, tag, setting) for cell, tag in _tagged(table, boxes)}
    return _with_values(table, marked)


def _tagged(table: Table, boxes: _Boxes) -> list[tuple[Cell, Tag]]:
    return [(cell, box.tag) for cell in table.cells if (box := boxes[cell.row][cell.column]) and box.tag]


def _with_values(table: Table, values: Mapping[tuple[int, int], str]) -> Table:
    """The table read anew, with some of its texts replaced by row and column."""
    lines = [
        OutlineRow(
            row.label, row.parents, tuple(values.get((at, column), text) for column, text in enumerate(row.values))
        )
        for at, row in enumerate(table.rows)
    ]
    return assemble_table(table.title, table.caption, table.headings, lines, table.stub)


def _misread(cell: Cell, tag: Tag) -> bool:
    """Whether the digits were taken for another number, as "12.345" is where the dot parts thousands."""
    digits = _DIGITS.search(cell.text)
    printed = parse_cell(digits[0]) if digits else None
    return printed is not None and printed.number != abs(tag.quantity.number)


def _respelled(table: Table, boxes: _Boxes) -> dict[tuple[int, int], str]:
    """Tagged figures in their tags' digits, and the others by the decimal mark that the tagged ones use."""
    pairs = [(cell, box) for cell in table.cells if (box := boxes[cell.row][cell.column])]
    comma = any(box.tag and _misread(replace(cell, text=box.text), box.tag) for cell, box in pairs)
    values = {}
    for cell, box in pairs:
        digits = _DIGITS.search(box.text)
        figure = box.tag.quantity if box.tag else digits and parse_cell(digits[0], decimal_comma=comma)
        if figure and (box.tag or not is_year(box.text)):
            values[cell.row, cell.column] = _with_number(cell.text, figure.number)
    return values


def _with_number(text: str, number: Decimal) -> str:
    return _DIGITS.sub(f"{abs(number):,f}", text, count=1)


def _caption(caption: str, tagged: Sequence[tuple[Cell, Tag]]) -> str:
    money = [tag.quantity for _, tag in tagged if tag.quantity.currency]
    scales = Counter(quantity.scale for quantity in money if quantity.scale and _can_be_named(quantity.scale))
    currencies = {quantity.currency for quantity in money}
    units = stated = read_units(caption)
    if scales and units.scale is None:
        units = replace(units, scale=scales.most_common(1)[0][0])
    if len(currencies) == 1 and (code := currencies.pop()) and read_units(code).currency == code:
        units = replace(units, currency=code)
    return caption if units == stated else str(units)


def _can_be_named(scale: int | None) -> bool:
    return scale in (0, *SCALE_NAMES) and read_units(scale_words(scale or 0)).scale == scale


def _heading(heading: str, tagged: Sequence[tuple[Cell, Tag]], setting: Setting) -> str:
    """Date a column anew if all of its tags agree on a period that it does not name."""
    periods = {tag.period for _, tag in tagged}
    if len(periods) != 1 or not all(_misdated(cell, tag) for cell, tag in tagged):
        return heading
    period = setting.resolve(periods.pop())
    dated = " ".join(filter(None, (period.heading(), without_periods(heading))))
    printed = parse_period(heading)
    names_other_year = printed and printed.conflicts(replace(period, months=None))
    return dated if parse_period(dated) == period and not names_other_year else heading


def _misdated(cell: Cell, tag: Tag) -> bool:
    if cell.change or is_opening_balance(cell.label):
        return False
    period = cell.period or Period()
    return period.end != tag.period.end or bool(tag.period.months and period.months != tag.period.months)


def _marked(cell: Cell, tag: Tag, setting: Setting) -> str:
    """The cell's text with whatever it needs to read as its tag does."""
    text, shown, true = cell.text, cell.quantity, tag.quantity
    remarks = []
    if true.unit is Unit.PERCENT:
        text += "%" if shown.unit is Unit.AMOUNT and true.number and parse_cell(f"{text}%") else ""
    elif true.number and (shown.unit is Unit.AMOUNT or true.currency):
        if abs(shown.value) != abs(true.value) or shown.unit is not Unit.AMOUNT:
            named = _can_be_named(true.scale)
            text = (text if named else _with_number(text, true.value)).replace("%", "")
            remarks.append(scale_words((true.scale or 0) if named else 0))
        if true.currency and shown.currency != true.currency and parse_cell(coded := f"{true.currency} {text}"):
            text = coded
    if _misdated(cell, tag):
        remarks.append(setting.resolve(tag.period).heading())
    return f"{text} [{'; '.join(remarks)}]" if remarks else text
