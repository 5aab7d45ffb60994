"""Columns for rows whose figures have an order but no places, since their blank cells left no trace."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from finrag_core.finance.periods import parse_period
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.layout.boxes import is_amount, is_numbered_mark, is_reference
from finrag_core.tables.layout.columns import Column
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.headings import is_note_heading
from finrag_core.tables.layout.panels import PrintedRow, TablePanel
from finrag_core.tables.measures import decimals
from finrag_core.tables.row_outline import figure_in

MOST_COLUMNS = 40


def usual_width(rows: Iterable[Sequence[Box]]) -> int:
    """The number of figures that most rows have, with or without what may be footnote marks.

    A lone figure counts for half, as it may be a page number.
    """
    votes = Counter(count for row in rows for count in {len(row), len(_unmarked(row)) or len(row)})
    return max(votes, key=lambda count: (votes[count] * min(count, 2), count))


def usual_shapes(columns: Sequence[Column]) -> list[str]:
    """How most figures of each column are printed."""
    counts = (Counter(filter(None, map(_shape, column.boxes.values()))) for column in columns)
    return [max(count, key=count.__getitem__, default="") for count in counts]


def place_full_rows(panel: TablePanel) -> list[Column]:
    """Make the columns from the rows that have a box for each, once note numbers and footnote marks are taken off.

    A box without text holds the place of a blank cell.
    """
    rows = [row for row in panel.body if row.has_amounts] or [row for row in panel.body if row.boxes]
    has_notes = any(is_note_heading(box.text) for line in panel.header for box in line.all_boxes)
    width = _width_beside_notes(rows) if has_notes else _width(rows, panel.header)
    columns = [Column(at + 1, at + 2) for at in range(width)]
    for at, row in enumerate(panel.body):
        if len(row.boxes) > width:
            _drop_strays(row, width, has_notes)
        if len(row.boxes) == width:
            _fill(columns, at, row.boxes)
    return columns


def place_other_rows(body: Sequence[PrintedRow], columns: Sequence[Column]) -> list[Column]:
    """Place the rows that are too short or too long, now that the columns have their headings.

    Figures whose columns cannot be told go into spare ones, which have a period only if all columns share it.
    """
    periods = {parse_period(column.heading) for column in columns}
    shared = period.heading() if len(periods) == 1 and (period := periods.pop()) else ""
    # Ratios and amounts per share leave the columns of changes blank, or the second of two.
    changes = [is_change(column.heading) for column in columns]
    levels = [column for column, change in zip(columns, changes, strict=True) if not change]
    without_rates = [column for at, column in enumerate(columns) if not (at and changes[at] and changes[at - 1])]
    usual = usual_shapes(columns)
    runs = [
        list(run)
        for period, run in groupby(zip(columns, usual, strict=True), lambda pair: parse_period(pair[0].heading))
        if period
    ]
    spare: list[Column] = []
    for at, row in enumerate(body):
        if len(boxes := row.boxes[:MOST_COLUMNS]) in (0, len(columns)):
            continue
        if (own := next((some for some in (levels, without_rates) if len(some) == len(boxes)), None)) or (
            own := _one_a_period(boxes, runs)
        ):
            _fill(own, at, boxes)
        elif places := _only_places(boxes, usual):
            _fill([columns[place] for place in places], at, boxes)
        elif len(amounts := [box for box in boxes if _shape(box) in ("", *usual)]) == len(columns):
            _fill(columns, at, amounts)  # Only this row gives a rate or a term beside its amounts.
        else:
            spare += [Column(0, 0, heading=shared) for _ in range(len(boxes) - len(spare))]
            _fill(spare, at, boxes)
    return [*columns, *spare]


def _one_a_period(boxes: Sequence[Box], runs: Sequence[Sequence[tuple[Column, str]]]) -> list[Column]:
    """The columns of a row that has one figure for each period's run of columns: the first that is printed alike."""
    if (
        len(boxes) != len(runs)
        or len(runs) < 2
        or len(set(map(len, runs))) > 1
        or len(set(map(_shape, boxes)) - {""}) > 1
    ):
        return []
    percent = any("%" in box.text for box in boxes)
    return [next((column for column, shape in run if (shape == "percent") is percent), run[0][0]) for run in runs]


def _fill(columns: Sequence[Column], at: int, boxes: Sequence[Box]) -> None:
    for column, box in zip(columns, boxes, strict=False):
        if box.text:
            column.boxes[at] = box


def _width(rows: Sequence[PrintedRow], header: Sequence[PrintedRow]) -> int:
    """The usual number of figures, or a greater one if the last line of headings has just as many."""
    counts = [len(row.boxes) for row in rows]
    named = next((line for line in reversed(header) if len(line.all_boxes) > 1), None)
    usual, most = usual_width(row.boxes for row in rows), max(counts)
    if named and usual < most and most in (len(named.boxes), len(named.all_boxes)):
        widest = [row.boxes[0].text for row in rows if len(row.boxes) == most]
        return usual if most == usual + 1 and all(map(_is_stray, widest)) else most
    return usual


def _width_beside_notes(rows: Sequence[PrintedRow]) -> int:
    if plain := [row.boxes for row in rows if not is_reference(row.boxes[0].text.strip("()"))]:
        return usual_width(plain)
    counts = {len(row.boxes) for row in rows}
    return max(max(counts) - 1, 1) if len(counts) < 3 else usual_width(row.boxes for row in rows)


def _drop_strays(row: PrintedRow, width: int, has_notes: bool) -> None:
    """Numbers of notes and footnotes are dropped. Another small number before the figures ends the label."""
    extra = [box.text for box in row.boxes[:-width]]
    if all(map(is_numbered_mark, extra)) or (has_notes and all(map(_is_stray, extra))):
        row.boxes = row.boxes[-width:]
    elif len(unmarked := _unmarked(row.boxes)) == width:
        row.boxes = unmarked
    elif len(extra) == 1 and row.label and (_is_stray(extra[0]) or _is_lone_rate(row.boxes)):
        row.label, row.boxes = row.label.reading(f"{row.text} {extra[0]}"), row.boxes[1:]


def _unmarked(boxes: Sequence[Box]) -> list[Box]:
    return [box for box in boxes if not (box.text[:1] == "(" and is_numbered_mark(box.text))]


def _is_stray(text: str) -> bool:
    return is_reference(text.strip("()")) or is_reference(text) or not is_amount(text)


def _is_lone_rate(boxes: Sequence[Box]) -> bool:
    return "%" in boxes[0].text and not any("%" in box.text for box in boxes[1:])


def _shape(box: Box) -> str:
    """How a figure is printed: as a percentage, or with how many decimals. A dash could be any."""
    if not (figure := figure_in(box.text)):
        return "words"
    if not figure.number:
        return ""
    return "percent" if "%" in box.text else f"{decimals(figure)} decimals"


def _only_places(boxes: Sequence[Box], shapes: Sequence[str]) -> list[int]:
    """The columns whose figures are printed like a short row's, if there is just one way to match them in order."""
    own = [_shape(box) for box in boxes]
    first, last = _matched(own, shapes), _matched(own[::-1], shapes[::-1])
    return first if len(first) == len(own) and first == [len(shapes) - 1 - at for at in reversed(last)] else []


def _matched(own: Sequence[str], shapes: Sequence[str]) -> list[int]:
    places: list[int] = []
    for at, shape in enumerate(shapes):
        if len(places) < len(own) and (own[len(places)] in (shape, "") or not shape):
            places.append(at)
    return places
