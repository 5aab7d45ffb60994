"""Where a filing tags its figures, the tags overrule what was read from the print."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from finrag.filings.layout import Box, Tag
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.periods import Period, parse_period, without_periods
from finrag_core.finance.quantities import SCALE_NAMES, Unit
from finrag_core.finance.units import read_units, scale_words
from finrag_core.tables.dating import is_opening_balance
from finrag_core.tables.model import Cell, Table, assemble_table
from finrag_core.tables.outline import Line

_Boxes = Sequence[Sequence[Box | None]]


def with_tags(table: Table, boxes: _Boxes, setting: Setting) -> Table:
    """Mend the caption and headings first, then mark any cell that still differs. Signs stay as printed."""
    tagged = _tagged(table, boxes)
    if not any(_remark(cell, tag, setting) for cell, tag in tagged):
        return table
    lines = [Line(row.label, row.parents, row.values) for row in table.rows]
    headings = [
        _heading(text, [pair for pair in tagged if pair[0].column == at], setting)
        for at, text in enumerate(table.headings)
    ]
    table = assemble_table(table.title, _caption(table.caption, tagged), headings, lines, table.stub)
    values = [list(row.values) for row in table.rows]
    for cell, tag in _tagged(table, boxes):
        if remark := _remark(cell, tag, setting):
            values[cell.row][cell.column] += f" [{remark}]"
    lines = [replace(line, values=tuple(row)) for line, row in zip(lines, values, strict=True)]
    return assemble_table(table.title, table.caption, table.headings, lines, table.stub)


def _tagged(table: Table, boxes: _Boxes) -> list[tuple[Cell, Tag]]:
    return [(cell, box.tag) for cell in table.cells if (box := boxes[cell.row][cell.column]) and box.tag]


def _caption(caption: str, tagged: Sequence[tuple[Cell, Tag]]) -> str:
    scales = Counter(
        tag.quantity.scale for _, tag in tagged if tag.quantity.currency and tag.quantity.scale in SCALE_NAMES
    )
    units = read_units(caption)
    return str(replace(units, scale=scales.most_common(1)[0][0])) if scales and units.scale is None else caption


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


def _remark(cell: Cell, tag: Tag, setting: Setting) -> str:
    shown, true = cell.quantity, tag.quantity
    same_digits = abs(shown.number) == abs(true.number) != 0 and shown.unit is true.unit is Unit.AMOUNT
    rescaled = same_digits and (shown.scale or 0) != true.scale and true.scale in (0, 3, 6, 9)
    parts = (
        scale_words(true.scale or 0) if rescaled else "",
        setting.resolve(tag.period).heading() if _misdated(cell, tag) else "",
    )
    return "; ".join(filter(None, parts))
