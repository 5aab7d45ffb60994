"""One heading for each column, from however many lines stand above it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from finrag.filings.layout import Box
from finrag.filings.tables.boxes import is_reference, without_marks
from finrag.filings.tables.columns import NOTE, Column
from finrag.filings.tables.panels import Printed, names_period
from finrag.filings.tables.spans import covered, find_spans, repeating_groups
from finrag_core.finance.periods import parse_period, read_clues, without_periods
from finrag_core.finance.units import is_caption, read_units
from finrag_core.tables.dating import is_change

_NOTE = re.compile(r"(?:foot)?notes?(?: no\.?| ref\w*\.?)?|note\(s\)", re.IGNORECASE)
_BRACKETED_PHRASE = re.compile(r"\(.{12,}\)")
_UNAUDITED = re.compile(r"\(?unaudited\)?", re.IGNORECASE)


def name_columns(header: Sequence[Printed], columns: Sequence[Column], exact: bool) -> list[str]:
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
        if len(boxes) == 1 and _is_for_all(boxes[0], named, exact, len(stated) > 1):
            captions.append(boxes[0].text)
            continue
        groups = repeating_groups([column.heading for column in named]) or groups
        spans = [covered(box, named) for box in boxes] if exact else find_spans(boxes, named, groups)
        for box, span in reversed(list(zip(boxes, spans, strict=True))):
            for at in span:
                named[at].heading = _stacked(without_marks(box.text), named[at].heading)
    for left, column in pairwise(columns):
        if _is_share_of(left, column):
            column.heading = left.heading
    _share_periods(named)
    return captions


def _share_periods(columns: Sequence[Column]) -> None:
    """Where "Shares, Amount" repeat and only one of each pair is dated, the date is the pair's."""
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


def _is_share_of(left: Column, column: Column) -> bool:
    """Whether percentages stand beside their amounts, under a heading that only reached the amounts in full."""
    percentages = "%" in column.boxes[min(column.boxes)].text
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
    if not is_caption(box.text) or (units_differ and not _BRACKETED_PHRASE.fullmatch(box.text)):
        return bool(_UNAUDITED.fullmatch(box.text)) or (len(columns) > 1 and _lists_periods(box.text))
    return not exact or len(covered(box, columns)) > 1 or len(columns) == 1 or len(box.text) > 20 or box.text[0] == "("


def _lists_periods(text: str) -> bool:
    return read_clues(text) is None and " and " in text.lower()


def _stacked(upper: str, lower: str) -> str:
    return f"{upper}{'' if upper.endswith('-') and upper[:-1][-1:].isalpha() else ' '}{lower}".strip()
