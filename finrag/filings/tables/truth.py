"""True cells to score an extraction against: from a file that lists them, or from a filing's XBRL tags."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

from finrag.errors import InputError
from finrag.files.records import Record, read_records
from finrag.files.text import read_text
from finrag.filings.layout import Grid, GridRow, Layout
from finrag.filings.tables.flat import unit_name
from finrag_core.finance.currencies import CURRENCY_SIGNS
from finrag_core.finance.periods import MONTHS, parse_period
from finrag_core.finance.quantities import Quantity, Unit, parse_cell, uses_decimal_comma
from finrag_core.tables.layout.boxes import is_amount, join_parts
from finrag_evals.extraction import FlatCell

VERSION = 1
FIELDS = ("row", "value", "period_end", "months", "unit", "page", "page_index", "document", "version")
_ONLY_VERSION = f"this finrag reads version {VERSION} of the format only"
_VERSION_ON_TOP = re.compile(r"""\bversion["']?\s*:\s*["']?(\d{1,6})""", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/-](\d\d?)(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}[/-]")
_PRINTED_MINUS = ("(", "-", "−", "–")


def read_truth(path: Path, document: str) -> list[FlatCell]:
    """The cells that a ground-truth file lists for a document. Rows that name no document hold for any."""
    records = read_records(path, FIELDS)
    if (stated := _VERSION_ON_TOP.search(read_text(path)[:200])) and int(stated[1]) != VERSION:
        raise InputError(f"{path} is of version {stated[1]}; {_ONLY_VERSION}.")
    for record in records:
        if _whole_number(record, "version") not in (None, VERSION):
            raise record.error(_ONLY_VERSION, "version")
    own = [record for record in records if record.text("document", document).casefold() == document.casefold()]
    if not own:
        raise InputError(f"{path} lists no cells for {document}.")
    decimal_comma = uses_decimal_comma(text for record in own if isinstance(text := record.fields.get("value"), str))
    return [_true_cell(record, decimal_comma) for record in own]


def tagged_cells(layout: Layout) -> list[FlatCell]:
    """Each tagged figure in a table. Its row and sign are as printed, since XBRL signs costs its own way."""
    rows = (row for block in layout.blocks if isinstance(block, Grid) for row in block.rows)
    return [cell for row in rows for cell in _tagged_in(row)]


def without_tags(layout: Layout) -> Layout:
    """The same print with nothing tagged, so that the tags can judge how it is read."""

    def plain(grid: Grid) -> Grid:
        rows = (replace(row, boxes=tuple(replace(box, tag=None) for box in row.boxes)) for row in grid.rows)
        return replace(grid, rows=tuple(rows))

    return replace(layout, blocks=tuple(plain(b) if isinstance(b, Grid) else b for b in layout.blocks), facts={})


def _tagged_in(row: GridRow) -> Iterator[FlatCell]:
    boxes = join_parts(row.boxes)
    label = boxes[0].text if boxes and not is_amount(boxes[0].text) else None
    for box in boxes:
        if box.tag and box.tag.quantity.number and parse_cell(box.text):
            quantity, period = box.tag.quantity, box.tag.period
            negative = box.text.lstrip("$€£¥ ").startswith(_PRINTED_MINUS)
            value = -abs(quantity.value) if negative else abs(quantity.value)
            yield FlatCell(value, label, period.end, period.months or 0, unit_name(quantity))


def _true_cell(record: Record, decimal_comma: bool) -> FlatCell:
    quantity = _quantity(record, decimal_comma)
    page, page_index = _whole_number(record, "page"), _whole_number(record, "page_index")
    unit = unicodedata.normalize("NFKC", record.text("unit", "")).strip(" .")
    unit = CURRENCY_SIGNS.get(unit) or {"%": "percent"}.get(unit) or (unit.upper() if len(unit) == 3 else unit.lower())
    return FlatCell(
        quantity.value,
        record.text("row"),
        _day(record),
        _whole_number(record, "months"),
        unit or (unit_name(quantity) if quantity.unit is not Unit.AMOUNT else None),
        page - 1 if page_index is None and page else page_index,
    )


def _quantity(record: Record, decimal_comma: bool) -> Quantity:
    text = record.text("value").strip()
    if isinstance(record.fields["value"], int | float):
        return Quantity(Decimal(text))
    rounded = "; spreadsheets round such numbers, so format the column as Number" if "e+" in text.lower() else ""
    if rounded or not (quantity := parse_cell(text, decimal_comma)):
        raise record.error(f"{text!r} is not a figure{rounded}", "value")
    return quantity


def _day(record: Record) -> date | None:
    if not (text := record.text("period_end", "").strip()):
        return None
    if _could_be_two_days(text):
        raise record.error(f"{text!r} could be day or month first; write it as YYYY-MM-DD", "period_end")
    period = parse_period(text.partition("T00")[0].replace("/", "-") if _YEAR_FIRST.match(text) else text)
    if not period or not period.end:
        raise record.error(f"{text!r} is not a date; write it as YYYY-MM-DD", "period_end")
    return period.end


def _could_be_two_days(text: str) -> bool:
    numbers = {int(number) for number in match.groups()} if (match := _DAY_AND_MONTH.match(text)) else set()
    return len(numbers) == 2 and max(numbers) <= len(MONTHS)


def _whole_number(record: Record, field: str) -> int | None:
    if not (text := record.text(field, "").strip()):
        return None
    quantity = parse_cell(text)
    if not quantity or quantity.value < 0 or quantity.value != int(quantity.value):
        raise record.error(f"{text!r} is not a whole number", field)
    return int(quantity.value)
