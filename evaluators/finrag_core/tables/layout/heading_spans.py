"""Which columns a heading stands over, where its box does not cover them all."""

from collections.abc import Sequence
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.periods import parse_period
from finrag_core.finance.units import is_caption, read_units
from finrag_core.tables.layout.columns import Column
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import names_period

_GROUP = lexicon.pattern("spanning_heading")
_UNFINISHED = lexicon.pattern("unfinished_heading")
_OFF_CENTRE = 0.3
"""How far a heading may stand from the middle of its columns, as a share of the distance between two."""


def covered(box: Box, columns: Sequence[Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.overlap(box) > 0]


def repeating_groups(headings: Sequence[str]) -> list[range]:
    """Under "Three months" and "Nine months" the same headings come twice, which shows where each one ends."""
    for first, heading in enumerate(headings[:2]):
        starts = [at for at in range(first, len(headings)) if headings[at] == heading]
        if heading and len(starts) > 1 and all(stop - start > 1 for start, stop in pairwise(starts)):
            last_stop = min(len(headings), 2 * starts[-1] - starts[-2])
            return [range(start, stop) for start, stop in pairwise([*starts, last_stop])]
    return []


def find_spans(boxes: Sequence[Box], columns: Sequence[Column], groups: Sequence[range]) -> list[Sequence[int]]:
    """The columns under each box of one line. The lines below it have already given the columns their headings."""
    own = [_under(box, columns) for box in boxes]
    if len(boxes) == len(columns) and len({span.start for span in own}) < len(own) and all(own):
        return [[at] for at in range(len(boxes))]
    if len(boxes) >= len(columns):
        return list(own)
    spans: list[Sequence[int]] = []
    for at, (box, span) in enumerate(zip(boxes, own, strict=True)):
        start = max((max(earlier) + 1 for earlier in spans if earlier), default=0)
        stop = next((later.start for later in own[at + 1 :] if later), len(columns))
        free = range(min(start, span.start), max(stop, span.stop))
        alone = len(boxes) == 1
        wide = span and (
            _own_group(box, span, free, columns, groups, alone) or _widened(box, span, free, columns, alone)
        )
        spans.append(_with_years(box, wide, columns))
    return spans


def cell_spans(boxes: Sequence[Box], columns: Sequence[Column], groups: Sequence[range]) -> list[Sequence[int]]:
    """The columns under each box of a line of cells, where a heading over several stands in any one of them."""
    own = [next((at for at, column in enumerate(columns) if column.right > box.left), len(columns)) for box in boxes]
    is_upper = any(column.heading for column in columns)
    if len(boxes) == 1:
        years = {parse_period(column.heading) for column in columns} - {None}
        for_all = is_general(boxes[0].text) or len(years) == len(columns) > 1
        return [range(len(columns)) if for_all else covered(boxes[0], columns)]
    size = len(columns) // len(boxes)
    even = [range(at * size, (at + 1) * size) for at in range(len(boxes))] if size * len(boxes) == len(columns) else []
    for runs in (groups, even):
        if len(runs) == len(boxes) and all(at in run for at, run in zip(own, runs, strict=True)):
            return list(runs)
    spread = is_upper or all(names_period(box.text) for box in boxes[:2])
    stops = [*own[1:], len(columns)] if spread else [min(at + 1, len(columns)) for at in own]
    starts = [0 if is_upper and names_period(columns[0].heading) else own[0], *own[1:]]
    return [
        covered(box, columns) if start == stop else range(start, stop)
        for box, start, stop in zip(boxes, starts, stops, strict=True)
    ]


def _under(box: Box, columns: Sequence[Column]) -> range:
    """The columns that a box overlaps, or the nearest if it stands close by."""
    if touched := covered(box, columns):
        best = max(touched, key=lambda at: columns[at].overlap(box))
        real = [at for at in touched if at == best or columns[at].overlap(box) > 0.15 * columns[at].width]
        return range(real[0], real[-1] + 1)
    # Figures are set flush right, so a heading in the gap more likely belongs to the column after it.
    gaps = [-column.overlap(box) * (1 if column.left > box.left else 2) for column in columns]
    at = gaps.index(min(gaps))
    return range(at, at + 1) if gaps[at] < 0.6 * _pitch(columns) or names_period(box.text) else range(0)


def _pitch(columns: Sequence[Column]) -> float:
    return (columns[-1].right - columns[0].right) / (len(columns) - 1) if len(columns) > 1 else 3 * columns[0].width


def is_general(text: str) -> bool:
    """Whether a heading is of a kind that usually holds for several columns."""
    return bool(_GROUP.fullmatch(text)) or (names_period(text) and not _UNFINISHED.fullmatch(text))


def _straddles(box: Box, columns: Sequence[Column]) -> bool:
    """Whether a box runs from one column's place on into the next's."""
    pitch = _pitch(columns)
    return any(
        box.left < column.right - 0.02 * pitch and box.right > column.right + 0.15 * pitch for column in columns[:-1]
    )


def _own_group(
    box: Box, own: range, free: range, columns: Sequence[Column], groups: Sequence[range], alone: bool
) -> range | None:
    group = next((group for group in groups if own[len(own) // 2] in group), None)
    if not group or own.start not in group or group.start < free.start or group.stop > free.stop:
        return None
    if alone and (is_general(box.text) or len(_centred(box, own, free, columns)) == len(columns)):
        return None
    over_years = sum(names_period(columns[at].heading) for at in group) > 1
    return group if over_years or is_general(box.text) or _straddles(box, columns) else None


def _widened(box: Box, own: range, free: range, columns: Sequence[Column], alone: bool) -> range:
    """Spread a heading over the free columns around it, unless it is only the upper line of one column's heading."""
    column, general = columns[own.start], is_general(box.text)
    if general and alone:
        return free
    if len(own) == 1 and not column.heading and column.overlap(box) > 0:
        return own
    if is_caption(box.text) and " of " in box.text:
        return _without_units(own, free, columns)
    if not (general or len(own) > 1 or _straddles(box, columns)):
        return own
    if len(centred := _centred(box, own, free, columns)) > 1 or not general:
        return centred
    neighbour = own.start + (1 if box.left + box.right > 2 * column.middle else -1)
    if neighbour in free and column.overlap(box) < 0.3 * min(column.width, box.right - box.left):
        return range(min(own.start, neighbour), max(own.start, neighbour) + 1)
    flush_right = abs(box.right - column.right) < 0.1 * _pitch(columns)
    return range(free.start, own.stop) if flush_right else range(own.start, free.stop)


def _with_years(box: Box, span: range, columns: Sequence[Column]) -> Sequence[int]:
    """A day without its year heads the columns of years, and not those of other words between them."""
    if len(span) < 2 or not names_period(box.text) or parse_period(box.text):
        return span
    years = [at for at in span if names_period(columns[at].heading) or not columns[at].heading]
    return years or span


def _without_units(own: range, free: range, columns: Sequence[Column]) -> range:
    """Words such as "Millions of yen" hold for the dated columns beside them, up to one with units of its own."""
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
