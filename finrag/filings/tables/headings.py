"""One heading for each column, from however many lines stand above it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from finrag.filings.layout import Box
from finrag.filings.tables.boxes import is_reference, without_marks
from finrag.filings.tables.columns import NOTE, Column
from finrag.filings.tables.panels import Printed, names_period
from finrag_evals.finance.periods import read_clues
from finrag_evals.finance.units import is_caption, read_units

_NOTE = re.compile(r"(?:foot)?notes?(?: no\.?| ref\w*\.?)?|note\(s\)", re.IGNORECASE)
_GROUP = re.compile(
    r"(?:the )?(?:group|consolidated|(?:parent )?company|parent(?: entity)?|bank)|.*\bended|as (?:of|at)", re.IGNORECASE
)
_UNAUDITED = re.compile(r"\(?unaudited\)?", re.IGNORECASE)
_OFF_CENTRE = 0.3
"""How far a heading may stand from the middle of its columns, as a share of the distance between two."""


def name_columns(header: Sequence[Printed], columns: Sequence[Column], exact: bool) -> list[str]:
    """Give the columns their headings. Returns the captions that stood among them and hold for the whole table."""
    if _holds_unheaded_notes(header, columns):
        columns[0].heading = NOTE
    captions = []
    stated = {read_units(box.text) for row in header for box in row.boxes if is_caption(box.text)}
    for row in reversed(header):
        boxes = _claim_notes(row.boxes, columns)
        named = [column for column in columns if column.heading != NOTE]
        if not boxes or not named:
            continue
        if len(boxes) == 1 and _is_for_all(boxes[0], named, exact, len(stated) > 1):
            captions.append(boxes[0].text)
            continue
        spans = [_covered(box, named) for box in boxes] if exact else _spans(boxes, named)
        for box, span in reversed(list(zip(boxes, spans, strict=True))):
            for at in span:
                named[at].heading = _stacked(without_marks(box.text), named[at].heading)
    for left, column in pairwise(columns):
        if _is_share_of(left, column):
            column.heading = left.heading
    return captions


def _is_share_of(left: Column, column: Column) -> bool:
    """Whether percentages stand beside their amounts, under a heading that only reached the amounts in full."""
    percentages = 2 * sum("%" in box.text for box in column.boxes.values()) > len(column.boxes)
    return percentages and left.heading != NOTE and left.heading.startswith(column.heading)


def _holds_unheaded_notes(header: Sequence[Printed], columns: Sequence[Column]) -> bool:
    first, *others = columns
    texts = [box.text for box in first.boxes.values()]
    if not others or not all(is_reference(text.strip("()")) or is_reference(text) for text in texts):
        return False
    if any(first.overlap(box) > 0 for row in header for box in row.boxes):
        return False
    sparse = len(texts) < max(len(column.boxes) for column in others)
    return sparse or (bool(header) and len(others) > 1 and all(text.strip("()").isdecimal() for text in texts))


def _claim_notes(boxes: Sequence[Box], columns: Sequence[Column]) -> list[Box]:
    """Name the column of note references, and return the other boxes."""
    for box in boxes:
        if _NOTE.fullmatch(without_marks(box.text)):
            nearest = max(columns, key=lambda column: column.overlap(box))
            if nearest.overlap(box) > (box.left - box.right) / 4:
                nearest.heading = NOTE
    return [box for box in boxes if not _NOTE.fullmatch(without_marks(box.text))]


def _is_for_all(box: Box, columns: Sequence[Column], exact: bool, units_differ: bool) -> bool:
    """Whether a lone box speaks of the whole table, as its scale does, or "Years ended 2024 and 2023"."""
    if not is_caption(box.text) or units_differ:
        return bool(_UNAUDITED.fullmatch(box.text)) or (len(columns) > 1 and _lists_periods(box.text))
    return not exact or len(_covered(box, columns)) > 1 or len(columns) == 1 or len(box.text) > 20 or box.text[0] == "("


def _lists_periods(text: str) -> bool:
    return read_clues(text) is None and " and " in text.lower()


def _stacked(upper: str, lower: str) -> str:
    return f"{upper}{'' if upper.endswith('-') and upper[:-1][-1:].isalpha() else ' '}{lower}".strip()


def _covered(box: Box, columns: Sequence[Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.overlap(box) > 0]


def _spans(boxes: Sequence[Box], columns: Sequence[Column]) -> list[range]:
    """The columns under each box, where a box is only as wide as its text."""
    own = [_under(box, columns) for box in boxes]
    if len(boxes) == len(columns) and len({span.start for span in own}) < len(own) and all(own):
        return [range(at, at + 1) for at in range(len(boxes))]
    if len(boxes) >= len(columns):
        return own
    if groups := _repeating_groups(own, columns):
        return groups
    spans: list[range] = []
    for at, (box, span) in enumerate(zip(boxes, own, strict=True)):
        start = max((span.stop for span in spans), default=0)
        stop = next((span.start for span in own[at + 1 :] if span), len(columns))
        free = range(min(start, span.start), max(stop, span.stop))
        spans.append(_widened(box, span, free, columns, alone=len(boxes) == 1) if span else span)
    return spans


def _under(box: Box, columns: Sequence[Column]) -> range:
    """The columns that a box overlaps, or the nearest if it stands close by."""
    if touched := _covered(box, columns):
        best = max(touched, key=lambda at: columns[at].overlap(box))
        real = [
            at
            for at in touched
            if at == best or columns[at].overlap(box) > 0.15 * (columns[at].right - columns[at].left)
        ]
        return range(real[0], real[-1] + 1)
    # Figures are set flush right, so a heading in the gap more likely belongs to the column after it.
    gaps = [-column.overlap(box) * (1 if column.left > box.left else 2) for column in columns]
    at = gaps.index(min(gaps))
    return range(at, at + 1) if gaps[at] < 0.6 * _pitch(columns) or names_period(box.text) else range(0)


def _pitch(columns: Sequence[Column]) -> float:
    first, last = columns[0], columns[-1]
    return (last.right - first.right) / (len(columns) - 1) if len(columns) > 1 else 3 * (first.right - first.left)


def _repeating_groups(own: Sequence[range], columns: Sequence[Column]) -> list[range] | None:
    """Under "Three months" and "Nine months" the same headings come twice, which shows where each one ends."""
    below = [column.heading for column in columns]
    if len(own) < 2 or not all(own):
        return None
    for first in range(own[0].start + 1):
        starts = [at for at in range(first, len(below)) if below[at] == below[first]]
        if below[first] and len(starts) == len(own) and all(b - a > 1 for a, b in pairwise(starts)):
            groups = [range(a, b) for a, b in pairwise([*starts, min(len(below), 2 * starts[-1] - starts[-2])])]
            if all(
                span.start < group.stop and group.start < span.stop for span, group in zip(own, groups, strict=True)
            ):
                return groups
    return None


def _widened(box: Box, own: range, free: range, columns: Sequence[Column], alone: bool) -> range:
    """Spread a heading over the free columns around it, unless it is only the upper line of one column's heading."""
    column = columns[own.start]
    lowest = len(own) == 1 and not column.heading and column.overlap(box) > 0
    if lowest and not (alone and names_period(box.text)):
        return own
    general = names_period(box.text) or bool(_GROUP.fullmatch(box.text))
    if general and alone:
        return free
    between = len(own) > 1 or column.overlap(box) < 0.3 * min(column.right - column.left, box.right - box.left)
    if is_caption(box.text) and " of " in box.text:
        return _without_units(own, free, columns)
    if not general and not between:
        return own
    centred = _centred(box, own, free, columns)
    if len(centred) > 1:
        return centred
    neighbour = own.start + (1 if box.left + box.right > 2 * column.middle else -1)
    if between and neighbour in free and columns[neighbour].heading and column.heading:
        return range(min(own.start, neighbour), max(own.start, neighbour) + 1)
    if not general:
        return own
    flush_right = abs(box.right - columns[own.stop - 1].right) < 0.1 * _pitch(columns)
    return range(free.start, own.stop) if flush_right else range(own.start, free.stop)


def _without_units(own: range, free: range, columns: Sequence[Column]) -> range:
    """ "Millions of yen" holds for the dated columns beside it, up to one that has units of its own."""
    open_ = {at for at in free if names_period(columns[at].heading) and not read_units(columns[at].heading)}
    start, stop = own.start, own.stop
    while start - 1 in open_:
        start -= 1
    while stop in open_:
        stop += 1
    return range(start, stop)


def _centred(box: Box, own: range, free: range, columns: Sequence[Column]) -> range:
    """The widest run of columns that has the box in its middle."""
    pitch = _pitch(columns)
    middle = (box.left + box.right) / 2
    best = own
    for start in range(free.start, own.start + 1):
        left = min(columns[start].left, columns[start].right - 0.7 * pitch)
        for stop in range(own.stop, free.stop + 1):
            if stop - start > len(best) and abs((left + columns[stop - 1].right) / 2 - middle) < _OFF_CENTRE * pitch:
                best = range(start, stop)
    return best
