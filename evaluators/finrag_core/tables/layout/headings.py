"""One heading for each column, from however many lines stand above it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.periods import parse_period, read_clues, without_periods
from finrag_core.finance.units import is_caption, read_units
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.layout.boxes import is_reference, without_marks
from finrag_core.tables.layout.columns import NOTE, Column
from finrag_core.tables.layout.grid import Box, BoxFit
from finrag_core.tables.layout.heading_spans import cell_spans, covered, find_spans, repeating_groups
from finrag_core.tables.layout.panels import PrintedRow, has_year, names_period

_NOTE = lexicon.pattern("note_heading")
_BRACKETED_PHRASE = re.compile(r"\(.{12,}\)")
_SHARE = lexicon.compiled(rf"(?:^| ){lexicon.fragment('share_heading')}$")
_UNAUDITED = lexicon.pattern("unaudited_heading")


def with_corner(header: Sequence[PrintedRow], columns: Sequence[Column]) -> list[PrintedRow]:
    """Move a line of headings back over its columns if it has lost the blank cell that stood above the labels."""
    lines = list(header)
    for at, row in enumerate(lines):
        boxes = row.all_boxes
        short = row.label and row.boxes and len(boxes) == len(columns) and columns[-1].overlap(boxes[-1]) <= 0
        if short and all((period := parse_period(box.text)) and period.fiscal_year for box in boxes[:2]):
            moved = [Box(box.text, column.left, column.right) for box, column in zip(boxes, columns, strict=True)]
            lines[at] = PrintedRow(None, moved, 0)
    return lines


def name_columns(header: Sequence[PrintedRow], columns: Sequence[Column], fit: BoxFit) -> list[str]:
    """Give the columns their headings. Returns the captions that stood among them and hold for the whole table."""
    if _holds_unheaded_notes(header, columns):
        columns[0].heading = NOTE
    captions = []
    groups: list[range] = []
    stated = {read_units(box.text) for row in header for box in row.boxes if is_caption(box.text)}
    lines = [_claim_notes(row.boxes, columns) for row in header]
    named = [column for column in columns if column.heading != NOTE]
    for boxes in reversed(lines):
        if not boxes or not named:
            continue
        if len(boxes) == 1 and _is_for_all(boxes[0], named, fit is BoxFit.SPANS, len(stated) > 1):
            captions.append(boxes[0].text)
            continue
        groups = repeating_groups([column.heading for column in named]) or groups
        spans = _spans(boxes, named, groups, fit)
        for box, span in reversed(list(zip(boxes, spans, strict=True))):
            for at in span:
                named[at].heading = stacked(without_marks(box.text), named[at].heading)
    for left, column in pairwise(columns):
        if _is_share_of(left, column):
            column.heading = left.heading
    share_periods(named)
    return captions


def is_note_heading(text: str) -> bool:
    return len(text) < 30 and _NOTE.fullmatch(without_marks(text)) is not None


def _spans(
    boxes: Sequence[Box], columns: Sequence[Column], groups: Sequence[range], fit: BoxFit
) -> list[Sequence[int]]:
    if fit is BoxFit.PRINT:
        return find_spans(boxes, columns, groups)
    spans: list[Sequence[int]] = [covered(box, columns) for box in boxes]
    if len(boxes) == len(columns) > 1 and (fit is BoxFit.CELLS or not all(spans)):
        return [[at] for at in range(len(boxes))]  # Cells for "$" or a row span have pushed the line aside.
    return cell_spans(boxes, columns, groups) if fit is BoxFit.CELLS else spans


def share_periods(columns: Sequence[Column]) -> None:
    """Where "Shares, Amount" repeat and only one of each pair is dated, the date is the pair's."""
    _date_shares(columns)
    groups = repeating_groups([without_periods(column.heading) for column in columns])
    if groups and len(groups[-1]) == 1:  # A roll-forward, which ends with the heading that it began with.
        return
    for group in groups:
        members = [columns[at] for at in group if not is_change(columns[at].heading)]
        periods = {parse_period(column.heading) for column in members} - {None}
        if len(periods) == 1 and (period := periods.pop()):
            for column in members:
                if not parse_period(column.heading) and read_clues(column.heading) is not None:
                    words = without_periods(column.heading) if names_period(column.heading) else column.heading
                    column.heading = f"{period.heading()} {words}".strip()


def _date_shares(columns: Sequence[Column]) -> None:
    """A "%" after every dated column is a share of that period's total. A sign that stands alone is spelt out."""
    after = [(left, column) for left, column in pairwise([*columns, Column(0, 0)]) if has_year(left.heading)]
    shares = all(
        _SHARE.search(one.heading) and not has_year(one.heading) and not is_change(one.heading) for _, one in after
    )
    for left, column in after if shares and len(after) > 1 else ():
        if period := parse_period(left.heading):
            column.heading = (
                f"{period.heading()} {_SHARE.sub('', without_periods(column.heading))}".strip() + " percent"
            )
    for column in columns:
        column.heading = "Percent" if column.heading == "%" else column.heading


def _is_share_of(left: Column, column: Column) -> bool:
    """Whether percentages stand beside their amounts, under a heading that only reached the amounts in full."""
    percentages = "%" in column.boxes[min(column.boxes)].text
    return percentages and left.heading != NOTE and left.heading.startswith(column.heading)


def _holds_unheaded_notes(header: Sequence[PrintedRow], columns: Sequence[Column]) -> bool:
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
        if is_note_heading(box.text):
            nearest = max(columns, key=lambda column: column.overlap(box))
            if nearest.overlap(box) > (box.left - box.right) / 4:
                nearest.heading = NOTE
    return [box for box in boxes if not is_note_heading(box.text)]


def _is_for_all(box: Box, columns: Sequence[Column], exact: bool, units_differ: bool) -> bool:
    """Whether a lone box speaks of the whole table, as its scale does, or "Years ended 2024 and 2023"."""
    if not is_caption(box.text) or (units_differ and not _BRACKETED_PHRASE.fullmatch(box.text)):
        return bool(_UNAUDITED.fullmatch(box.text)) or (len(columns) > 1 and _lists_periods(box.text))
    return not exact or len(covered(box, columns)) > 1 or len(columns) == 1 or len(box.text) > 20 or box.text[0] == "("


def _lists_periods(text: str) -> bool:
    return read_clues(text) is None and " and " in text.lower()


def stacked(upper: str, lower: str) -> str:
    """Two lines of one heading, joined."""
    return f"{upper}{'' if upper.endswith('-') and upper[:-1][-1:].isalpha() else ' '}{lower}".strip()
