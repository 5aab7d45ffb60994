"""Rows under a header that names their fields: CSV, SQL clients' output and printed data frames.

A table with a column for each period is left to the readers of tables, which know its outline.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from finrag_core.finance.quantities import parse_cell
from finrag_core.records.fields import Role, is_just_a_period, names_a_period, read_key
from finrag_core.records.nodes import Document, Node, RecordNode, Scalar
from finrag_core.records.padded_lines import IDENTIFIER, Cells, Line, find_frames

MAX_COLUMNS = 200

_MOST_TITLES = 6
_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[\s|:+=─-╿-]+|(?:\s+<\w+>)+")
"""A ruling line, or the types that R prints under a header."""
_OUR_RULE = "|:-|-:|"
_TYPE = re.compile(r"varchar|str|double|float|date(?:time.*)?|decimal.*|u?int\d*|bigint|[if]\d\d|-*")
_DELIMITERS = "|│\t;,"


def find_rows(text: str) -> Iterator[Document]:
    """Yield each block of rows as a list of records."""
    if _OUR_RULE in text or "-[ RECORD " in text:
        return
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    taken: set[int] = set()
    for delimiter in (mark for mark in _DELIMITERS if mark in text):
        cut = ((line, [] if line.start() in taken else _delimited(line, delimiter)) for line in lines)
        for width, run in groupby(cut, key=lambda pair: len(pair[1])):
            block = _from_the_header(list(run))
            if 1 < width <= MAX_COLUMNS and (records := _records([cells for _, cells in block])):
                taken.update(line.start() for line, _ in block)
                yield Document(records, block[0][0].start(), block[-1][0].end())
    for rows, start, end in find_frames([line for line in lines if line.start() not in taken]) if "  " in text else ():
        if records := _records(rows):
            yield Document(records, start, end)


def _from_the_header(block: list[tuple[Line, Cells]]) -> list[tuple[Line, Cells]]:
    """Spreadsheets pad a title, or headings for groups of columns, with blank cells to the width of the rows."""
    full = next((at for at, (_, cells) in enumerate(block[:_MOST_TITLES]) if all(cell.text for cell in cells)), 0)
    texts = [cell.text for _, cells in block[: full + 1] for cell in cells]
    return block if any(parse_cell(text) or is_just_a_period(text) for text in texts) else block[full:]


def _delimited(line: Line, delimiter: str) -> Cells:
    source = line[0].replace("┆", "│") if delimiter == "│" else line[0]
    is_a_sentence = ", " in source and (source.endswith(".") or source[:7].upper() == "SELECT ")
    if delimiter not in source or (delimiter == "," and is_a_sentence):
        return []
    try:
        texts = next(csv.reader([source], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    cells, position = [], 0
    for text in (text.strip(" *") for text in texts):
        start = max(source.find(text, position), position)
        cells.append(Scalar(text, line.start() + start, line.start() + start + len(text)))
        position = start + len(text)
    return cells


def _records(rows: Sequence[Cells]) -> list[Node]:
    """The rows as records, if the first names fields and the others have figures under them; else nothing."""
    if len(rows) < 2:
        return []
    names = [cell.text for cell in rows[0]]
    if sum(map(bool, names)) < 2 or any(parse_cell(name) and not is_just_a_period(name) for name in names):
        return []
    body = [row for row in rows[1:] if not all(_TYPE.fullmatch(cell.text) for cell in row)]
    columns = [[cell.text for cell in column if cell.text] for column in zip(*body, strict=True)]
    if not body or not _are_fields(names, columns):
        return []
    if not names[0] and all(map(str.isdigit, columns[0])) and not all(map(is_just_a_period, columns[0])):
        names[0] = "index"
    for above, row in pairwise(body):
        row[0] = row[0] if row[0].text else above[0]  # An index is printed only where it changes.
    return [RecordNode(list(zip(names, row, strict=True))) for row in body]


def _are_fields(names: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether a column gives each row its period, company or unit, or the header is a program's."""
    worded = [at for at, texts in enumerate(columns) if texts and not any(map(parse_cell, texts[:20]))]
    dated = [
        at
        for at, texts in enumerate(columns)
        if texts and all(map(is_just_a_period, texts)) and (at in worded or not at or names_a_period(names[at]))
    ]
    if not any(texts and at not in worded and at not in dated for at, texts in enumerate(columns)):
        return False
    # "Company" over figures stands beside "Group", and names no field.
    roles = {read_key(names[at]).role for at in worded}
    describes = bool(roles & {Role.COMPANY, Role.UNIT}) or any(read_key(name).role is Role.TICKER for name in names)
    if any(map(is_just_a_period, names)):
        return (describes or any(map(IDENTIFIER.fullmatch, names))) and sum(bool(names[at]) for at in worded) > 1
    named_dated = any(names_a_period(names[at]) or not names[at] for at in dated)
    return named_dated or describes or any(map(IDENTIFIER.fullmatch, names))
