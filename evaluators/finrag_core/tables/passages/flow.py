"""Cuts out the tables that have lost their grid: one row a line, one cell a line, or all on one line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from finrag_core import lexicon
from finrag_core.finance.units import is_caption, read_units
from finrag_core.tables.layout.boxes import is_reference
from finrag_core.tables.layout.grid import Box, BoxFit
from finrag_core.tables.layout.ordered_rows import MOST_COLUMNS, usual_width
from finrag_core.tables.layout.panels import PrintedRow, TablePanel
from finrag_core.tables.passages.cuts import Cut
from finrag_core.tables.passages.flow_headings import (
    header_lines,
    header_span,
    heads_notes,
    is_subheading,
    wrapped_names,
    years_in,
)
from finrag_core.tables.passages.flow_lines import FlowLine, read_lines
from finrag_core.tables.passages.spaced_digits import with_spaced_digits
from finrag_core.tables.passages.spaced_signs import with_spaced_signs

MAX_HEADER_LINES = 60
_ROWS_COMPARED = 6

_SENTENCE = re.compile(r"[a-z]{3}\.$")
_ENDS_A_TABLE = lexicon.pattern("ends_a_table")
_LEVEL = lexicon.pattern("fair_value_level")
_UNITS_OF_COLUMNS = lexicon.pattern("units_of_columns")
_ASIDE = re.compile(r"\([^()]*\)")
_BLANK = Box("", 0, 0)


@dataclass(slots=True)
class _Row:
    above: list[FlowLine]
    """The text lines since the previous row; the last of them may be this row's label."""
    values: list[Box]
    one_line: bool
    slots: list[Box] = field(default_factory=list)
    """The values, with a blank for each empty line among them."""


@dataclass(slots=True)
class _Block:
    before: list[FlowLine]
    header: list[FlowLine]
    rows: list[_Row] = field(default_factory=list)


def flow_cuts(text: str, start: int, end: int) -> Iterator[Cut]:
    """Yield the tables between two offsets of a passage."""
    for block in _blocks(_rows(read_lines(text, start, end))):
        joined = with_spaced_signs(with_spaced_digits([row.values for row in block.rows], block.header))
        for row, values in zip(block.rows, joined, strict=True):
            row.values = values
        width = usual_width(row.values for row in block.rows)
        if width <= MOST_COLUMNS and (width > 1 or len(block.rows) > 2 or block.header):
            _fill_blanks(block.rows, width)
            has_notes = heads_notes(block.header)
            body = [printed for row in block.rows for printed in _printed(row, width, has_notes)]
            first = block.header or block.rows[0].above
            place = (
                first[0].start if first else block.rows[0].values[0].place[0],
                max(box.place[1] for box in block.rows[-1].values),
            )
            notes = tuple(line.label for line in block.header)
            yield Cut(
                *place,
                TablePanel(header_lines(block.header, width, block.before), body),
                BoxFit.ORDER,
                BoxFit.ORDER,
                notes,
            )


def _rows(lines: Sequence[FlowLine]) -> Iterator[_Row]:
    """Give each run of values the text lines above it."""
    row = _Row([], [], one_line=False)
    for line in lines:
        if row.values and (line.label or (row.one_line and len(row.values) > 1)):
            yield row
            row = _Row([], [], one_line=False)
        if line.label:
            row.above.append(line)
            row.slots.clear()
        row.one_line = bool(line.values) and not row.values and (bool(line.label) or len(line.values) > 1)
        row.values += line.values
        row.slots += [*line.values, *[_BLANK] * line.blanks]
    if row.values:
        yield row


def _blocks(rows: Iterator[_Row]) -> Iterator[_Block]:
    """Start a new table at each header, and after prose."""
    block: _Block | None = None
    for row in rows:
        above = row.above[-MAX_HEADER_LINES:]
        first, last = header_span(above)
        prose = _end_of_prose(above)
        if block and last and not prose and is_subheading(above[:-1], above[first:last], block.header):
            first = last = 0
        after_prose = (
            not row.one_line and above and ((not block and not last) or _SENTENCE.search(above[-1].label[-4:]))
        )
        if len(row.values) == 1 and (not above or after_prose):
            continue  # A page number.
        captioned = _end_of_captions(above)
        if (
            block is None
            or last
            or _opens_table(above, captioned, row, block)
            or (prose and (prose > 2 or any(_ENDS_A_TABLE.search(line.label) for line in above[:prose])))
        ):
            if block:
                yield block
            if prose > last:
                first = last = prose
            if len(set(years_in(above[first:last]))) != len(row.values):
                last = max(last, _end_of_column_names(above, last, len(row.values)))
            last = max(last, captioned)
            block, row.above = _Block(above[:first], above[first:last]), above[last:]
        block.rows.append(row)
    if block:
        yield block


def _end_of_captions(above: Sequence[FlowLine]) -> int:
    """A scale is printed over the figures, so the lines down to it are no labels."""
    return max(
        (at + 1 for at, line in enumerate(above[:-1]) if line.has_stub or _states_a_scale(line.label)), default=0
    )


def _states_a_scale(label: str) -> bool:
    units = read_units(label)
    if not (units.scale or units.share_scale):
        return label in ("bp", "bps")
    return is_caption(label) or bool(_UNITS_OF_COLUMNS.search(label))


def _opens_table(above: Sequence[FlowLine], captioned: int, row: _Row, block: _Block) -> bool:
    """Whether lines that name no period head a new table: they end in a caption, or the rows change their length."""
    lines = [line for line in above[:-1] if not line.goes_on and not line.label.endswith(":")]
    if captioned > 1 and len(lines) > 1:
        return True
    return len(lines) > 2 and all(len(other.values) != len(row.values) for other in block.rows[-_ROWS_COMPARED:])


def _end_of_prose(above: Sequence[FlowLine]) -> int:
    """How many of the lines above a row are prose or come before it. A long label that is wrapped is no prose."""
    stop = len(above) - 1
    while stop > 0 and not above[stop - 1].label.endswith((".", ":")) and above[stop].goes_on and len(above) - stop < 5:
        stop -= 1
    return max((at + 1 for at, line in enumerate(above[:stop]) if line.in_prose), default=0)


def _end_of_column_names(above: Sequence[FlowLine], start: int, width: int) -> int:
    """Lines under the periods name the columns if there are enough of them; otherwise they head a section."""
    end = len(above) - 1
    while end > start and (above[end - 1].label.endswith(":") or above[end].label[0].islower()):
        end -= 1
    lines = above[start:end]
    names = sum(len(line.pieces) for line in lines if not _UNITS_OF_COLUMNS.fullmatch(line.label))
    if (names >= max(width, 2) and (not start or names == width or width > 3)) or wrapped_names(lines, width):
        return end
    return max((start + at + 1 for at, line in enumerate(lines) if width > 1 and line.names(width)), default=0)


def _fill_blanks(rows: Sequence[_Row], width: int) -> None:
    """With one cell a line, an empty line is an empty cell, unless empty lines also pad the full rows."""
    full = [row for row in rows if len(row.values) == width]
    if 2 * sum(len(row.slots) == width for row in full) > len(full):
        for row in rows:
            if not row.one_line and len(row.values) < width == len(row.slots):
                row.values = row.slots


def _printed(row: _Row, width: int, has_notes: bool) -> Iterator[PrintedRow]:
    """The lines above a row, then the row, then any row without a label that ran on from it."""
    lines: list[PrintedRow] = []
    for line in row.above[-MAX_HEADER_LINES:]:
        text = f"({line.label})" if _LEVEL.fullmatch(line.label) else line.label
        if lines and not lines[-1].text.endswith(":") and _ASIDE.fullmatch(text) and not is_caption(text):
            lines[-1].label = Box(f"{lines[-1].text} {text}", 0, 1)
        else:
            lines.append(PrintedRow(Box(line.label, 0, 1), [], line.indent))
    *sections, own = lines or [PrintedRow(None, [], 0)]
    yield from sections
    values = row.values
    if len(values) == width + 1 and not row.one_line and values[-1].text.isdigit():
        noted = is_reference(values[0].text) and (has_notes or len(values[-1].text) > 2)
        values = values if noted else values[:-1]  # A page number.
    runs_on = not row.one_line or (row.above and row.above[-1].mid_line)
    size = width if runs_on and len(values) % width == 0 else len(values)
    for at in range(0, len(values), size):
        yield PrintedRow(None if at else own.label, values[at : at + size], own.indent)
