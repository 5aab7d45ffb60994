"""Cuts out the tables whose cells are parted by a mark: pipes, tabs, commas, semicolons or LaTeX's ampersands."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from operator import itemgetter

from finrag_core.tables.layout.boxes import is_amount, is_year
from finrag_core.tables.layout.grid import Box, Span
from finrag_core.tables.passages.cell_markup import LINE_BREAK, plain
from finrag_core.tables.passages.cuts import LINE, MOST_CELLS, PARAGRAPH, CellRows, cell

_LONGEST_TITLE = 60
_LONGEST_LABELS = 400

_BLOCK = {
    "|": re.compile(
        r"^(?:[^\n|]*+\|[^\n]*+\n?"
        r"(?:\r?\n(?=\|)(?![^\n]*+\n\|[ :]*--)|[^\n|]{1,100}+(?<=:)\n(?=[^\n|]++\|[^\n]*\d))?)+",
        re.MULTILINE,
    ),
    # A label without figures has lost the tabs after it.
    "\t": re.compile(r"^(?:[^\n\t]*+\t[^\n]*+\n?(?:[^\n\t]{1,100}+\n(?=[^\n\t]++\t[^\n]*\d))?)+", re.MULTILINE),
}
PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:+=]*+(?:-{2}|:-|-:|-\|-|==)[-\s|:+=]*")
_RULE_IN_LINE = re.compile(r"\|(?: ?(?::-+:?|-+:|-{2,}) ?\|){2,}+")
_ROW_JOINT = re.compile(r"(?:\s|<br\s*/?>|\\n)*", re.IGNORECASE)
_NEXT_ROW = re.compile(r"(?:(?<=[\d)%—–] \|)|(?<=[\d)%—–]\|))(?: |<br>)(?=\| ?[A-Za-z*])")
_TABULAR = re.compile(
    r"\\begin\{tabular\}(?:\{(?:[^{}]|\{[^{}]*\})*\})?((?:(?!\\begin\{tabular).)*?)(?:\\end\{tabular\}|\Z)", re.DOTALL
)
_LATEX_RULE = re.compile(
    r"(?:\s*\\(?:hline|toprule|midrule|bottomrule|cline\{[^{}]*\}|cmidrule(?:\(\w*\))?\{[^{}]*\}))*"
)
_LATEX_CELL = re.compile(r"(?:\\.|[^&\\])*", re.DOTALL)
_MULTICOLUMN = re.compile(r"\\multicolumn\{(\d\d?)\}")
_MAY_BE_CSV = {
    mark: re.compile(
        rf"""[A-Za-z)"]{mark}{{1,9}}["$€£(-]{{0,3}}\d|{mark}{{3}}|^{mark}\w|^\d{{4}}{mark}\d+{mark}""", re.MULTILINE
    )
    for mark in ";,"
}
_GROUPED = re.compile(r"(?:^|[\s$€£(])\d{1,3}$")


def piped_sheets(text: str, start: int, end: int, mark: str = "|") -> Iterator[CellRows]:
    """Runs of lines that hold the mark. A Markdown table that has lost its line breaks is cut into rows again."""
    if text.find(mark, start, end) < 0:
        return
    for block in _BLOCK[mark].finditer(text[start:end]):
        lines = [line.span() for line in LINE.finditer(text, start + block.start(), start + block.end())]
        if (
            mark == "|"
            and len(lines) <= 2
            and (tables := [rows for line in lines for rows in _rows_in_line(text, *line)])
        ):
            yield from (_sheet(text, rows, mark) for rows in tables)
        else:
            yield _sheet(text, lines, mark)


def tabbed_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    return piped_sheets(text, start, end, "\t")


def latex_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    for table in _TABULAR.finditer(text, start, end):
        rows, position = [], table.start(1)
        for line in table[1].split("\\\\"):
            rule = _LATEX_RULE.match(line)
            rows.append(list(_latex_cells(text, position + (rule.end() if rule else 0), position + len(line))))
            position += len(line) + 2
        yield CellRows(*table.span(), rows, spanned=True)


def csv_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    """Runs of lines with the same number of fields, some of them figures. A short title may stand among them."""
    for block in PARAGRAPH.finditer(text, start, end):
        mark = next((mark for mark, hint in _MAY_BE_CSV.items() if hint.search(text, *block.span())), None)
        if not mark:
            continue
        rows = [_fields(line[0], line.start(), mark) for line in LINE.finditer(text, *block.span())]
        widths = [len(row) for row in rows]
        for at in range(1, len(rows) - 1):
            if widths[at] == 1 and widths[at - 1] == widths[at + 1] and len(rows[at][0].text) < _LONGEST_TITLE:
                widths[at] = widths[at - 1]
        for width, pairs in groupby(zip(widths, rows, strict=True), key=itemgetter(0)):
            if width > 1 and _is_csv(run := [row for _, row in pairs]):
                yield CellRows(run[0][0].place[0], run[-1][-1].place[1], run)


def _fields(line: str, offset: int, mark: str) -> list[Box]:
    """No fields for a line whose commas group the digits of its figures."""
    try:
        fields = next(csv.reader([line], delimiter=mark, strict=True)) if line.count(mark) < MOST_CELLS else []
    except csv.Error:
        return []
    boxes: list[Box] = []
    position = 0
    for column, field in enumerate(fields):
        quoted = line.startswith('"', position)
        if mark == "," and not quoted and boxes and _is_cut_figure(boxes[-1].text, field):
            return []
        length = len(field) + (2 + field.count('"') if quoted else 0)
        boxes.append(cell(column, plain(field), offset + position, offset + position + length))
        position += length + 1
    return boxes


def _is_cut_figure(before: str, after: str) -> bool:
    """Whether the comma between two fields only groups digits, as in "Sales 6,418 5,902" and "$6,418"."""
    if not after[:3].isdigit() or before.isdigit() or not _GROUPED.search(before):
        return False
    return " " in after or before[0] in "$€£("


def _is_csv(rows: Sequence[Sequence[Box]]) -> bool:
    """Whether there are labelled figures, and no label ends in the first digits of a figure that a comma cut."""
    data = [row for row in rows if any(is_amount(box.text) for box in row[1:])]
    labelled = [row for row in data if any(is_year(box.text) or box.text[:1].isalpha() for box in row[:3])]
    cut = [row for row in labelled if len(row) == 2 and row[0].text[-1:].isdigit() and len(row[1].text.strip(")")) == 3]
    return len(rows) > 1 and bool(labelled) and 2 * len(cut) < len(labelled)


def _latex_cells(text: str, start: int, end: int) -> Iterator[Box]:
    column = 0
    while start <= end and column < MOST_CELLS and (match := _LATEX_CELL.match(text, start, end)):
        width = int(spanned[1]) if (spanned := _MULTICOLUMN.search(match[0])) else 1
        yield Box(plain(match[0].replace("{,}", ",")), column, column + width, None, match.span())
        column, start = column + width, match.end() + 1


def _rows_in_line(text: str, start: int, end: int) -> Iterator[list[Span]]:
    """The rows of each table in a line. Its rule tells how many cells a row has; without one, a label opens a row."""
    rules = [rule for rule in _RULE_IN_LINE.finditer(text, start, end) if len(rule[0]) < end - start - 4]
    if not rules and len(joints := list(_NEXT_ROW.finditer(text, start, end))) > 1:
        edges = [start, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), end]
        yield list(zip(*edges, strict=True))
    for rule, following in zip_longest(rules, rules[1:]):
        count = rule[0].count("|")
        before = [pipe.start() for pipe in PIPE.finditer(text, start, rule.start())][-count:]
        after = [pipe.start() for pipe in PIPE.finditer(text, rule.end(), following.start() if following else end)]
        rows = [(before[0], before[-1] + 1)] if len(before) > 1 else []
        start = rule.end()
        for at in range(0, len(after) - (count if following else 1), count):
            if not _ROW_JOINT.fullmatch(text, start, after[at]):
                break
            start = after[min(at + count, len(after)) - 1] + 1
            rows.append((after[at], start))
        if rows:
            yield rows


def _sheet(text: str, places: Sequence[Span], mark: str) -> CellRows:
    lines = [(text[start:end], start) for start, end in places if text[start:end].strip()]
    framed = mark == "|" and _is_framed([line for line, _ in lines])
    rows = [_split(line, start, mark, framed) for line, start in lines if "|" not in line or not _RULE.fullmatch(line)]
    if framed and len(rows) > 1 and not lines[0][0].lstrip().startswith("|") and _has_a_prefix(*rows[:2]):
        del rows[0][0]
    start = rows[0][0][1] - framed if rows and rows[0] else places[0][0]
    # markitdown pads a cell that spans columns with "| |", and writes an empty cell as "|  |".
    spanned = framed and {" ", "  "} <= {part for row in rows for part, _ in row} and len(set(map(len, rows[:2]))) == 1
    boxes = [_spanned(row) if spanned else _boxes(row) for row in rows]
    return CellRows(
        max(start, places[0][0]), places[-1][1], [row for one in boxes for row in _unfolded(text, one)], spanned
    )


def _has_a_prefix(row: Sequence[tuple[str, int]], below: Sequence[tuple[str, int]]) -> bool:
    """Whether a template has put something, such as "Source 1: ", before the pipe that opens a table."""
    return bool(row) and (len(row) == len(below) + 1 or row[0][0].rstrip().endswith(("]", ":")))


def _is_framed(lines: Sequence[str]) -> bool:
    """Whether rows open with a pipe, as in Markdown, rather than with their label."""
    opened = sum(line.lstrip().startswith("|") for line in lines)
    return 2 * opened > len(lines) and any(line.rstrip()[-1:] == "|" for line in lines)


def _split(line: str, offset: int, mark: str, framed: bool) -> list[tuple[str, int]]:
    parts = []
    for part in PIPE.split(line) if mark == "|" and "\\|" in line else line.split(mark):
        parts.append((part, offset))
        offset += len(part) + 1
    first, last = (framed and not parts[0][0].strip()), (framed and not parts[-1][0].strip())
    return parts[first : len(parts) - last][:MOST_CELLS]


def _boxes(parts: Sequence[tuple[str, int]]) -> list[Box]:
    return [cell(column, plain(part), start, start + len(part)) for column, (part, start) in enumerate(parts)]


def _spanned(parts: Sequence[tuple[str, int]]) -> list[Box]:
    starts = [at for at, (part, _) in enumerate(parts) if part != " " or not at]
    cells = ((*parts[left], left, right) for left, right in pairwise([*starts, len(parts)]))
    return [Box(plain(part), left, right, None, (start, start + len(part))) for part, start, left, right in cells]


def _unfolded(text: str, row: list[Box]) -> list[list[Box]]:
    """Part the rows that `<br>` has folded into one. Figures that cannot be paired with a label get all the labels."""
    if not row or not LINE_BREAK.search(text, row[0].place[0], row[-1].place[1]):
        return [row]
    labels, *columns = (_lines_of(text, box) for box in row)
    count = max((len(lines) for lines in columns if sum(is_amount(line.text) for line in lines) > 1), default=0)
    if not count:
        return [row]
    for at in reversed(range(1, len(labels))):
        if len(labels) > count and labels[at].text[:1].islower():
            labels[at - 1 : at + 1] = [labels[at - 1].reading(f"{labels[at - 1].text} {labels[at].text}")]
    named = [label for label in labels if len(labels) == count or not label.text.endswith(":")]
    if len(named) == count + 1 and text[slice(*named[0].place)].lstrip().startswith(("**", "<b>")):
        del named[0]  # A heading in bold.
    if len(named) == count - 1 and all(is_year(lines[0].text) for lines in columns if lines):
        named = labels = [row[0].reading(""), *named]
    even = [lines for lines in columns if len(lines) == count and len(named) == count]
    figures = iter(zip(*even, strict=True))
    heads = set(labels) - set(named)
    rows = [[label, *(() if label in heads else next(figures))] for label in labels] if even else []
    loose = zip_longest(*(lines for lines in columns if lines not in even))
    rows += ([row[0].reading(row[0].text[:_LONGEST_LABELS]), *filter(None, boxes)] for boxes in loose)
    return [[next((box for box in own if box.left == blank.left), blank.reading("")) for blank in row] for own in rows]


def _lines_of(text: str, box: Box) -> list[Box]:
    """The lines of a cell, with a currency sign that has a line of its own left out."""
    breaks = [place for found in LINE_BREAK.finditer(text, *box.place) for place in found.span()]
    edges = [box.place[0], *breaks, box.place[1]]
    lines = [
        Box(plain(text[a:b]), box.left, box.right, None, (a, b)) for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]
    return [line for line in lines if line.text not in ("$", "€", "£")] if box.text else []
