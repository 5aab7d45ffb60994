"""Tables that have lost their grid: aligned text, one row a line, one cell a line, or all on one line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from finrag_core.tables.dating import is_change
from finrag_core.tables.model import RawRow
from finrag_core.tables.passages.draft import Draft
from finrag_core.tables.passages.flow_headings import header_span, name_columns, names_each_column
from finrag_core.tables.passages.flow_lines import Line, Value, is_prose, read_lines

MAX_COLUMNS = 40
MAX_HEADER_LINES = 60

_OPEN_ENDED = re.compile(r"(?i)(?:,|\b(?:and|of|to|for|in|on|by|from|the|before|net of))$")
_SENTENCE = re.compile(r"[a-z]{3}\.$")
_ENDS_A_TABLE = re.compile(r"\.$|\bfollow")
_LEVEL = re.compile(r"Level [123]")
_BLANK = Value("", 0, 0, 0)
_MARK = re.compile(r"\(\d\)|\d\d?(?:\.\d)?")


@dataclass(slots=True)
class _Row:
    above: list[Line]
    """The text lines since the previous row; the last of them may be this row's label."""
    values: list[Value]
    one_line: bool
    slots: list[str] = field(default_factory=list)
    """The values' texts, with an empty one for each empty line among them."""


@dataclass(slots=True)
class _Block:
    header: list[Line]
    rows: list[_Row] = field(default_factory=list)


def read_flow(text: str, start: int, end: int) -> Iterator[Draft]:
    """Yield the tables between two offsets of a passage."""
    for block in _blocks(_rows(read_lines(text, start, end))):
        width = _width(block.rows)
        if width <= MAX_COLUMNS and (width > 1 or len(block.rows) > 2 or block.header):
            yield _draft(block, width)


def _rows(lines: Sequence[Line]) -> Iterator[_Row]:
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
        row.slots += [value.text for value in line.values] + [""] * line.blanks
    if row.values:
        yield row


def _blocks(rows: Iterator[_Row]) -> Iterator[_Block]:
    """Start a new table at each header, and after prose."""
    block: _Block | None = None
    for row in rows:
        above = row.above[-MAX_HEADER_LINES:]
        first, last = header_span(above)
        prose = max((index + 1 for index, line in enumerate(above[:-1]) if is_prose(line.label)), default=0)
        after_prose = (
            not row.one_line and above and ((not block and not last) or _SENTENCE.search(above[-1].label[-4:]))
        )
        if len(row.values) == 1 and (not above or after_prose):
            continue  # A page number.
        if block is None or last or (prose and (prose > 2 or _ENDS_A_TABLE.search(above[prose - 1].label))):
            if block:
                yield block
            if prose > last:
                first = last = prose
            if not names_each_column(above[first:last], len(row.values)):
                last = max(last, _end_of_column_names(above, last, len(row.values)))
            block, row.above = _Block(above[first:last]), above[last:]
        block.rows.append(row)
    if block:
        yield block


def _end_of_column_names(above: Sequence[Line], start: int, width: int) -> int:
    """Lines under the periods name the columns if there are enough of them; otherwise they head a section."""
    end = len(above) - 1
    while end > start and (above[end - 1].label.endswith(":") or above[end].label[0].islower()):
        end -= 1
    names = sum(len(line.pieces) for line in above[start:end])
    return end if names >= max(width, 2) and (not start or names == width or width > 3) else 0


def _width(rows: Sequence[_Row]) -> int:
    counts = Counter(len(row.values) for row in rows)
    return max(counts, key=lambda count: (counts[count] * min(count, 2), count))


def _draft(block: _Block, width: int) -> Draft:
    headings = name_columns(block.header, width)
    edges = _column_edges(block.rows, width)
    _fill_blanks(block.rows, width)
    levels = [column for column, heading in enumerate(headings) if not is_change(heading)]
    rows = [raw for row in block.rows for raw in _raw_rows(row, width, edges, levels)]
    widest = max(len(values) for _, values, _ in rows)
    rows = [(label, [*values, *[_BLANK] * (widest - len(values))], indent) for label, values, indent in rows]
    first = block.header or block.rows[0].above
    return Draft(
        first[0].start if first else block.rows[0].values[0].start,
        block.rows[-1].values[-1].end,
        (*headings, *[""] * (widest - width)),
        tuple(RawRow(label, tuple(value.text for value in values), indent) for label, values, indent in rows),
        tuple(tuple((value.start, value.end) for value in values) for _, values, _ in rows),
        tuple(line.label for line in block.header),
    )


def _fill_blanks(rows: Sequence[_Row], width: int) -> None:
    """With one cell a line, an empty line is an empty cell, unless empty lines also pad the full rows."""
    full = [row for row in rows if len(row.values) == width]
    if 2 * sum(len(row.slots) == width for row in full) > len(full):
        for row in rows:
            if not row.one_line and len(row.values) < width == len(row.slots):
                printed = iter(row.values)
                row.values = [next(printed) if text else row.values[-1]._replace(text="") for text in row.slots]


def _column_edges(rows: Sequence[_Row], width: int) -> list[int]:
    """Where each column ends, if the full rows agree on it, as they do in aligned text."""
    full = [row.values for row in rows if row.one_line and len(row.values) == width]
    if len(full) < 2 or any(right.start - left.end < 2 for values in full for left, right in pairwise(values)):
        return []
    columns = [[value.edge for value in column] for column in zip(*full, strict=True)]
    return [edges[0] for edges in columns] if all(max(edges) - min(edges) <= 3 for edges in columns) else []


def _raw_rows(
    row: _Row, width: int, edges: Sequence[int], levels: Sequence[int]
) -> Iterator[tuple[str, list[Value], int]]:
    """The section headings above a row, then the row, then any row without a label that ran on from it."""
    *sections, (label, indent) = _labels(row.above) or [("", 0)]
    for section, section_indent in sections:
        yield section, [], section_indent
    texts = row.values
    if (
        len(texts) == width + 1
        and _MARK.fullmatch(texts[0].text)
        and (row.one_line or not _MARK.fullmatch(texts[-1].text))
    ):
        label, texts = f"{label} {texts[0].text}" if row.one_line else label, texts[1:]
    if len(texts) < width and edges and row.one_line:
        columns = {min(range(width), key=lambda at: abs(edges[at] - value.edge)): value for value in row.values}
        if len(columns) == len(texts):
            texts = [columns.get(column, _BLANK) for column in range(width)]
    if len(texts) == len(levels) < width:
        # Rows of percentages leave the columns of changes blank.
        texts = [texts[levels.index(column)] if column in levels else _BLANK for column in range(width)]
    if len(texts) == width + 1 and not row.one_line and texts[-1].text.isdigit():
        texts = texts[:-1]  # A page number.
    if len(texts) % width:
        # Blank cells left no trace, so these figures go under no heading rather than under a guessed one.
        yield label, [_BLANK] * width + texts[:MAX_COLUMNS], indent
        return
    for at in range(0, len(texts), width):
        yield "" if at else label, texts[at : at + width], indent


def _labels(lines: Sequence[Line]) -> list[tuple[str, int]]:
    """Join the lines of a label that was wrapped."""
    labels: list[tuple[str, int]] = []
    for line in lines[-MAX_HEADER_LINES:]:
        previous, indent = labels[-1] if labels else (":", 0)
        if not previous.endswith(":") and _LEVEL.fullmatch(line.label):
            labels[-1] = f"{previous} ({line.label})", indent
        elif not previous.endswith(":") and (not line.label[0].isupper() or _OPEN_ENDED.search(previous[-8:])):
            labels[-1] = f"{previous} {line.label}", indent
        else:
            labels.append((line.label, line.indent))
    return labels
