"""What pandas and spreadsheets add to a table: an index, names for blanks, floats, and a copy of each spanning cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from finrag_core import lexicon
from finrag_core.tables.layout.boxes import is_amount, is_year
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.passages.cell_markup import plain
from finrag_core.tables.passages.cuts import LINE, PARAGRAPH, CellRows, cell

_BLANK = lexicon.pattern("blank_in_a_frame")
_HEADING = lexicon.pattern("heading_in_a_frame")
_MAY_BE_PRINTED = re.compile(r" NaN\b|^0  |Unnamed: ", re.MULTILINE)
_INDEX = re.compile(r"\d+(?= )|\S+(?: \S+)*(?=  )")
_WORD_END = re.compile(r"\S(?= |$)")
_NUMBERED = re.compile(r"\s*\d+(?: +\d+)+ *")
_TWO_CELLS = re.compile(r"\S {3,}[-$(]*\d|\S +NaN")
_WHOLE_FLOAT = re.compile(r"-?\d+\.0+")
_TUPLE = re.compile(r"\('(.*)'\)")


def printed_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    """A printed frame has lines of one length, in which every column is filled and set flush right."""
    if not _MAY_BE_PRINTED.search(text, start, end):
        return
    for block in PARAGRAPH.finditer(text, start, end):
        runs = [list(run) for _, run in groupby(LINE.finditer(text, *block.span()), key=lambda line: len(line[0]))]
        if len(runs) > 1 and len(runs[0]) == 1 and "  " in runs[0][0][0] and len(runs[0][0][0]) < len(runs[1][0][0]):
            runs[:2] = [runs[0] + runs[1]]  # The first line has lost the spaces before it.
        for run in runs:
            if len(run) > 1 and any(_MAY_BE_PRINTED.search(line[0]) for line in run) and (rows := _printed_rows(run)):
                yield CellRows(run[0].start(), run[-1].end(), rows)


def _printed_rows(lines: Sequence[re.Match[str]]) -> list[list[Box]]:
    length = len(lines[-1][0])
    texts = [line[0].rjust(length) for line in lines]
    # Numbers that head columns may stand a place to the left.
    body = texts[1:] if _NUMBERED.fullmatch(texts[0]) else texts
    edges = sorted(set.intersection(*({found.end() for found in _WORD_END.finditer(text)} for text in body)))
    # Words inside cells may end alike by chance, but only between cells is there a wider gap or a blank.
    edges = [
        at
        for at in edges
        if at == length or any(text.startswith(("  ", " NaN"), at) or text.endswith("NaN", 0, at) for text in texts)
    ]
    indexes = [_INDEX.match(text, 0, edges[0]) for text in texts[1:]] if edges else []
    first = max((index.end() for index in indexes if index), default=0) if all(indexes) else 0
    edges = sorted({0, first, *edges})
    if len(edges) < 3 or any(_TWO_CELLS.search(text, a, b) for text in texts for a, b in pairwise(edges)):
        return []
    return [
        [
            cell(at, plain(text[a:b]), max(line.end() - length + a, line.start()), line.end() - length + b)
            for at, (a, b) in enumerate(pairwise(edges))
        ]
        for text, line in zip(texts, lines, strict=True)
    ]


def without_frame(sheet: CellRows) -> CellRows:
    """The table as it was before it went into a frame. Any other comes back as it is, but for years like 2025.0."""
    rows = [row for row in sheet.rows if row]
    numbered = bool(rows) and _counts_up([box.text for box in rows[0] if box.text], (0, 1))
    rows = rows[numbered:]
    indexed = len(rows) > 1 and _has_index(rows, numbered)
    blanks = any(_BLANK.fullmatch(box.text) for row in rows for box in row if len(box.text) > 2)
    is_frame = numbered or indexed or blanks
    if indexed:
        rows = [[replace(box, left=box.left - 1, right=box.right - 1) for box in row[1:]] for row in rows]
    rows = [_cleaned(row, is_frame, at == 0) for at, row in enumerate(rows)]
    if sheet.spanned or not _repeats_spans(rows, numbered):
        return replace(sheet, rows=rows)
    apart = _told_apart(rows)
    return replace(sheet, rows=[_merged(row, apart) for row in rows], spanned=True)


def _counts_up(texts: Sequence[str], starts: Sequence[int]) -> bool:
    return len(texts) > 1 and any(texts == list(map(str, range(start, start + len(texts)))) for start in starts)


def _has_index(rows: Sequence[Sequence[Box]], numbered: bool) -> bool:
    """Whether the first column only numbers the rows, and the next ones hold the labels."""
    texts = [row[0].text for row in (rows if rows[0][0].text.isdecimal() else rows[1:])]
    if not all(text.isdecimal() and len(text) < 4 for text in texts) or any(len(row) < 3 for row in rows):
        return False
    rising = all(int(one) < int(other) for one, other in pairwise(texts))
    labelled = any(box.text[:1].isalpha() or is_year(box.text) for row in rows[1:] for box in row[1:2])
    return rising and (labelled or (numbered and texts[0] == "0"))


def _cleaned(row: list[Box], is_frame: bool, is_first: bool) -> list[Box]:
    floats = [box.text for box in row if _WHOLE_FLOAT.fullmatch(box.text)]
    if not is_frame and not is_first and not (floats and all(is_year(text.partition(".")[0]) for text in floats)):
        return row
    texts = ["" if len(box.text) > 2 and _BLANK.fullmatch(box.text) else box.text for box in row]
    if is_frame or all(is_year(text.partition(".")[0]) for text in floats):
        texts = [text.partition(".")[0] if text in floats else text for text in texts]
    if is_first:
        texts = [_heading(text, texts) for text in texts]
    return [box if text is box.text else box.reading(text) for box, text in zip(row, texts, strict=True)]


def _heading(text: str, others: Sequence[str]) -> str:
    """Levels of headings come as a tuple, and the second "2025" of a line as "2025.1"."""
    if levels := _TUPLE.fullmatch(text):
        return " ".join(dict.fromkeys(level for level in levels[1].split("', '") if not _BLANK.fullmatch(level)))
    copy = _HEADING.fullmatch(text)
    return copy["name"] if copy and copy["name"] in others else text


def _repeats_spans(rows: Sequence[Sequence[Box]], numbered: bool) -> bool:
    """Whether cells that span columns were copied into each: a label, or a figure under a "$" or a copied heading."""
    copies = [(row, one) for row in rows for one, other in pairwise(row) if one.text == other.text != ""]
    if not copies or len(set(map(len, rows))) > 1:
        return False
    if any(
        box is row[0] and not is_amount(box.text) and any(is_amount(other.text) for other in row[2:])
        for row, box in copies
    ):
        return True
    figures = {box.right for _, box in copies if is_amount(box.text)}
    headings = {box.right for _, box in copies if not is_amount(box.text)}
    signs = {box.right for row in rows for box in row if box.text in ("$", "€", "£")}
    apart = _told_apart(rows)
    return len((figures & (headings | signs)) - apart) > (0 if numbered else 2 * len(signs & apart))


def _told_apart(rows: Sequence[Sequence[Box]]) -> set[float]:
    """The edges between columns that some row fills with two different figures or headings."""
    return {
        one.right
        for row in rows
        for one, other in pairwise(row)
        if one.text != other.text and _is_content(one.text) and _is_content(other.text)
    }


def _is_content(text: str) -> bool:
    return any(map(str.isalnum, text)) or text in ("—", "–")


def _merged(row: Sequence[Box], apart: set[float]) -> list[Box]:
    merged: list[Box] = []
    for box in row:
        if merged and merged[-1].text == box.text and not (box.left in apart and is_amount(box.text)):
            merged[-1] = Box(box.text, merged[-1].left, box.right, None, merged[-1].place)
        else:
            merged.append(box)
    return merged
