"""Rows under a header that names their fields: CSV, SQL clients' output and printed data frames.

A table with a column for each period is left to the readers of tables, which know its outline.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from finrag_core.finance.quantities import parse_cell
from finrag_core.records.fields import is_just_a_period, names_a_company, names_a_period
from finrag_core.records.nodes import Document, Node, Record, Scalar

MAX_COLUMNS = 200

_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[\s|:+=─-╿-]+")
_OUR_RULE = "|:-|-:|"
_IDENTIFIER = re.compile(r"[A-Za-z][a-z\d]*(?:_\w+|(?<=[a-z])[A-Z][a-z]\w*)")
_TYPE = re.compile(r"varchar|str|double|float|date(?:time.*)?|decimal.*|u?int\d*|bigint|[if]\d\d|-*")
_DELIMITERS = "|│\t;,"
_WORD = re.compile(r"\S+")
_DIGIT = re.compile(r"\d")

Line = re.Match[str]
Cells = list[Scalar]


def find_rows(text: str) -> Iterator[Document]:
    """Yield each block of rows as a list of records."""
    if _OUR_RULE in text or "-[ RECORD " in text:
        return
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    taken: set[int] = set()
    for delimiter in (mark for mark in _DELIMITERS if mark in text):
        cut = ((line, [] if line.start() in taken else _delimited(line, delimiter)) for line in lines)
        for width, run in groupby(cut, key=lambda pair: len(pair[1])):
            block = list(run)
            if 1 < width <= MAX_COLUMNS and (records := _records([cells for _, cells in block])):
                taken.update(line.start() for line, _ in block)
                yield Document(records, block[0][0].start(), block[-1][0].end())
    for block_lines in _frames([line for line in lines if line.start() not in taken]) if "  " in text else ():
        if records := _records(_aligned(block_lines)):
            yield Document(records, block_lines[0].start(), block_lines[-1].end())


def _delimited(line: Line, delimiter: str) -> Cells:
    source = line[0].replace("┆", "│") if delimiter == "│" else line[0]
    if delimiter not in source or (delimiter == "," and ", " in source and source.endswith(".")):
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


def _frames(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The runs of lines that are padded to one length, as a data frame's are. The index's name may be shorter."""
    run: list[Line] = []
    for line in lines:
        width = len(run[0][0]) if run else -1
        names_the_index = len(run) == 1 and not _DIGIT.search(line[0]) and len(line[0].rstrip()) < width
        if not (names_the_index or (abs(len(line[0]) - width) <= _ragged(run) and "  " in line[0] + run[0][0])):
            yield from [run] if len(run) > 1 else ()
            run = []
        run.append(line)
    yield from [run] if len(run) > 1 else ()


def _ragged(run: Sequence[Line]) -> int:
    """Columns that are set flush left end unevenly. Only a header of identifiers makes that worth trying."""
    return 16 if run and "  " in run[0][0] and _IDENTIFIER.search(run[0][0]) else 0


def _aligned(lines: Sequence[Line]) -> list[Cells]:
    """Cut at the places that are blank in every line, but not between the words of one heading or one name."""
    header, *body = (line[0] for line in lines)
    named = not _DIGIT.search(body[0]) and len(body) > 1
    if named:
        # The names of the index stand on a line of their own.
        index = body.pop(0).rstrip()
        header = index + header[len(index) :]
    overlay = [" "] * max(len(line[0]) for line in lines)
    for word in (word for text in (header, *body) for word in _WORD.finditer(text)):
        overlay[word.start() : word.end()] = word[0]
    pieces = [piece.span() for piece in _WORD.finditer("".join(overlay))]
    edges = [0, *(one[1] for one, other in pairwise(pieces) if _are_apart(header, body, one, other)), len(overlay)]
    rows = [[_stripped(line, *span) for span in pairwise(edges)] for line in lines[1 + named :]]
    return [[Scalar(header[start:end].strip(), 0, 0) for start, end in pairwise(edges)], *rows]


def _are_apart(header: str, body: Sequence[str], one: tuple[int, int], other: tuple[int, int]) -> bool:
    left, right = ([text for line in body[:50] if (text := line[slice(*span)].strip())] for span in (one, other))
    if not left:
        return False
    if other[0] - one[1] > 1 or (header[slice(*one)].strip() and header[slice(*other)].strip()):
        return True
    return any(texts and all(parse_cell(text) or is_just_a_period(text) for text in texts) for texts in (left, right))


def _stripped(line: Line, start: int, end: int) -> Scalar:
    text = line[0][start:end]
    first = line.start() + start + len(text) - len(text.lstrip())
    return Scalar(text.strip(), first, first + len(text.strip()))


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
    if not names[0] and all(text.isdigit() and len(text) < 4 for text in columns[0]):
        names[0] = "index"
    for above, row in pairwise(body):
        row[0] = row[0] if row[0].text else above[0]  # An index is printed only where it changes.
    return [Record(list(zip(names, row, strict=True))) for row in body]


def _are_fields(names: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether a column gives each row its period or its company, or the header is a program's."""
    worded = [at for at, texts in enumerate(columns) if texts and not any(map(parse_cell, texts[:20]))]
    dated = [
        at
        for at, texts in enumerate(columns)
        if texts and all(map(is_just_a_period, texts)) and (at in worded or not at or names_a_period(names[at]))
    ]
    if not any(texts and at not in worded and at not in dated for at, texts in enumerate(columns)):
        return False
    if any(map(is_just_a_period, names)):
        return sum(bool(names[at]) for at in worded) > 1 and any(map(names_a_company, names))
    named_dated = any(names_a_period(names[at]) or not names[at] for at in dated)
    return named_dated or any(map(names_a_company, names)) or any(map(_IDENTIFIER.fullmatch, names))
