"""Headings that have an order but no places, matched to the columns by their number and by the figures below."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, permutations

from finrag_core.finance.periods import parse_period, read_clues
from finrag_core.finance.units import is_caption
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.layout.boxes import is_reference, without_marks
from finrag_core.tables.layout.columns import NOTE, Column
from finrag_core.tables.layout.heading_spans import is_general, repeating_groups
from finrag_core.tables.layout.headings import is_note_heading, share_periods, stacked
from finrag_core.tables.layout.ordered_rows import usual_shapes
from finrag_core.tables.layout.panels import PrintedRow, has_year, names_period
from finrag_core.tables.row_outline import figure_in

CHANGE = "Change"
_ROWS_TO_CHECK = 8
_FARTHEST_COMPARED = 5
"""How many columns to its left a column of changes may reach."""


def name_in_order(header: Sequence[PrintedRow], columns: Sequence[Column]) -> tuple[list[str], str]:
    """Give the columns their headings, from the lowest line up. Returns the titles and captions, and the stub.

    A line that cannot be matched to the columns is left out, so its columns get less of a period, or none.
    """
    texts = [[without_marks(box.text) for box in row.all_boxes if not is_note_heading(box.text)] for row in header]
    _mark_notes(header, texts, columns)
    named = [column for column in columns if column.heading != NOTE]
    expects_changes = any(is_change(text) for line in texts for text in line)
    notes: list[str] = []
    stubs: list[str] = []
    for row, line in zip(reversed(header), reversed(texts), strict=True):
        if row.label and len(line) > 1 and not is_note_heading(row.text) and _opens_with_stub(line, named):
            stubs.append(line.pop(0))
        spans = _spans(line, named, expects_changes) if line else []
        notes += (text for text in line if not spans and (len(line) == 1 or is_caption(text)))
        for text, span in zip(line, spans, strict=False):
            for column in span:
                column.heading = stacked(text, column.heading)
    share_periods(named)
    return notes[::-1], " ".join(reversed(stubs))


def _mark_notes(header: Sequence[PrintedRow], texts: Sequence[Sequence[str]], columns: Sequence[Column]) -> None:
    """The first column holds notes if it has only their numbers, and the years are one too few to reach it."""
    first = [box.text for box in columns[0].boxes.values()]
    headed = any(is_note_heading(box.text) for row in header for box in row.all_boxes)
    years = max((sum(map(has_year, line)) for line in texts), default=0)
    unreached = years == len(columns) - 1 > 1 and not _changes(columns) and max(map(len, texts)) == years
    only_first = all(map(is_reference, first)) and not all(is_reference(box.text) for box in columns[-1].boxes.values())
    if only_first and years < len(columns) and (headed or unreached):
        columns[0].heading = NOTE


def _opens_with_stub(line: Sequence[str], columns: Sequence[Column]) -> bool:
    """Whether a line's first text heads the labels rather than a column."""
    first, *rest = line
    if len(line) == len(columns) + 1 or (is_caption(first) and not has_year(first) and not is_caption(rest[0])):
        return True
    if len(rest) == 1 < len(columns) and is_caption(rest[0]) and not names_period(first):
        return True
    if has_year(first) or is_change(first) or not names_period(rest[0]):
        return False
    if names_period(first):
        return has_year(rest[0])
    return len(line) != len(columns) or (has_year(rest[-1]) and len(columns) - 1 in _changes(columns))


def _spans(line: Sequence[str], columns: Sequence[Column], expects_changes: bool) -> list[Sequence[Column]]:
    """The columns under each text of a line; nothing if that cannot be told."""
    if len(line) == 1:
        return [span] if (span := _span_of_lone(line[0], columns)) else []
    if len(line) == len(columns) and not _misplaces_changes(line, columns):
        return [[column] for column in columns]
    if not any(names_period(text) and not is_change(text) for text in line):
        return _name_spans(line, columns)
    periods = [text for text in line if names_period(text) and not is_change(text)]
    spans = _period_spans(periods, line, columns, expects_changes)
    changes = {text for text in line if is_change(text)} if spans and len({*line} - {*periods}) == 1 else ()
    rest = [column for column in columns if not names_period(column.heading) and not is_change(column.heading)]
    rest = [column for column in rest if not any(column is other for span in spans for other in span)]
    own = iter(spans)
    return [
        next(own, ()) if text in periods else rest if text in changes and text not in line[:at] else ()
        for at, text in enumerate(line)
    ]


def _span_of_lone(text: str, columns: Sequence[Column]) -> Sequence[Column]:
    if (is_caption(text) and not names_period(text)) or read_clues(text) is None or is_change(text):
        return ()
    if has_year(text) and len({parse_period(column.heading) for column in columns if has_year(column.heading)}) > 1:
        return ()
    if is_general(text) or (len(columns) == 1 and not columns[0].heading):
        return [column for column in columns if not is_change(column.heading)]
    return ()


def _misplaces_changes(line: Sequence[str], columns: Sequence[Column]) -> bool:
    """A "Change" that is printed a line higher than the years comes before them, though its column does not."""
    return (is_change(line[0]) or (not line[0] and bool(_changes(columns)))) and any(map(has_year, line))


def _name_spans(line: Sequence[str], columns: Sequence[Column]) -> list[Sequence[Column]]:
    """Names such as "Group" and "Company" head the runs of columns whose lower headings repeat."""
    groups = repeating_groups([column.heading for column in columns])
    return [columns[group.start : group.stop] for group in groups] if len(groups) == len(line) else []


def _period_spans(
    periods: Sequence[str], line: Sequence[str], columns: Sequence[Column], expects_changes: bool
) -> list[Sequence[Column]]:
    if dated := [column for column in columns if names_period(column.heading) and not is_change(column.heading)]:
        return _runs(dated, periods)
    groups = repeating_groups([column.heading for column in columns])
    if len(groups) == len(line) and sum(map(len, groups)) == len(columns):
        return [columns[group.start : group.stop] for text, group in zip(line, groups, strict=True) if text in periods]
    changes = _changes(columns)
    if not changes and expects_changes and not any(is_change(column.heading) for column in columns):
        # Only "2025, 2024, Change" is sure without the figures' word: one or two columns of changes, at the end.
        extra = len(columns) - len(periods)
        if len(set(periods)) < len(periods) or not 0 < extra <= 2 * (len(periods) - 1):
            return []
        changes = set(range(len(periods), len(columns)))
    levels: Sequence[Column] = [
        column for at, column in enumerate(columns) if at not in changes and not is_change(column.heading)
    ]
    if not (levels := _dated_columns(levels, len(periods), all(text in periods or is_change(text) for text in line))):
        return []
    for at in changes:
        columns[at].heading = (
            columns[at].heading if is_change(columns[at].heading) else f"{CHANGE} {columns[at].heading}".strip()
        )
    return _even(levels, len(periods))


def _dated_columns(columns: Sequence[Column], periods: int, alone: bool) -> Sequence[Column]:
    """The columns that some periods share evenly. `alone`: no other heading beside them may claim a column.

    They have them all if each period's columns are printed alike. Otherwise they have those at one end, if the others,
    such as terms and rates, are printed in another way.
    """
    if len(columns) <= periods:
        return columns if len(columns) == periods else ()
    shapes, size = usual_shapes(columns), len(columns) // periods
    kinds = [shape if shape in ("percent", "words") else "" for shape in shapes]
    for own, others, part in (
        (shapes[-periods:], shapes[:-periods], slice(-periods, None)),
        (shapes[:periods], shapes[periods:], slice(periods)),
    ):
        if len(set(own)) == 1 and own[0] not in (*others, "", "percent", "words"):
            return columns[part]
    return columns if alone and kinds == kinds[:size] * periods else ()


def _runs(dated: Sequence[Column], periods: Sequence[str]) -> list[Sequence[Column]]:
    """Share dated columns among the periods above them: evenly, or else wherever a heading comes again."""
    if len(set(periods)) == 1:
        return [dated]
    if len(dated) % len(periods) == 0:
        runs = _even(dated, len(periods))
        headings = [[column.heading for column in run] for run in runs]
        if all(len(set(run)) in (1, len(run)) or run == headings[0] for run in headings):
            return runs
    starts = [0]
    for at, column in enumerate(dated):
        if any(column.heading == other.heading for other in dated[starts[-1] : at]):
            starts.append(at)
    return [dated[start:stop] for start, stop in pairwise([*starts, len(dated)])] if len(starts) == len(periods) else []


def _even(columns: Sequence[Column], count: int) -> list[Sequence[Column]]:
    size = len(columns) // count
    return [columns[start : start + size] for start in range(0, len(columns), size)]


def _changes(columns: Sequence[Column]) -> set[int]:
    """The columns whose figures are the difference of two columns to their left, or that difference in percent."""
    rows = sorted(columns[-1].boxes)[:_ROWS_TO_CHECK]
    numbers = [[_number(column, row) for row in rows] for column in columns]
    found: set[int] = set()
    for at in range(2, len(columns)):
        earlier = [other for other in range(max(at - _FARTHEST_COMPARED, 0), at) if other not in found]
        if any(_is_change_of(numbers[at], numbers[new], numbers[old]) for new, old in permutations(earlier, 2)):
            found.add(at)
    return found


def _number(column: Column, row: int) -> Decimal | None:
    figure = figure_in(box.text) if (box := column.boxes.get(row)) else None
    return figure.number if figure else None


def _is_change_of(
    changes: Sequence[Decimal | None], new: Sequence[Decimal | None], old: Sequence[Decimal | None]
) -> bool:
    rows = [
        (abs(change), one, other)
        for change, one, other in zip(changes, new, old, strict=True)
        if change and one and other
    ]
    right = 0
    for change, one, other in rows:
        step, difference = Decimal(1).scaleb(int(change.as_tuple().exponent)), abs(one - other)
        right += abs(change - difference) <= step or abs(change - 100 * difference / abs(other)) <= step
    return 4 * right >= 3 * len(rows) > 0
