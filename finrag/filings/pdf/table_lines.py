"""Which lines are tables: rows of cells, the labels between them and the column headings above them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from finrag.filings.layout import Box, Grid, GridRow
from finrag.filings.pdf.geometry import Line
from finrag.filings.pdf.text_shapes import is_amount, is_figure, word_count

_MOST_LINES_BETWEEN_ROWS = 8
_WIDEST_ROW_SPACING = 4.5
"""In ems, from baseline to baseline."""

_SENTENCE_END = re.compile(r"(?:[a-z]{2}|\))\.$|\b(?:follows?|following|below)\b.*:$|\bfollowing table\b")
_STATEMENT_TITLE = re.compile(r"\b(?:statements? of|balance sheets?|(?:income|flows?) statements?)\b", re.IGNORECASE)


def find_grids(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """The start and end of each table among lines in reading order."""
    floor = 0
    for rows in _row_groups(lines):
        body = [lines[index] for index in rows]
        if len(rows) == 1 and not has_amounts(body[0]):
            continue
        edge = _figures_edge(body)
        start, end = _top(lines, rows[0], floor, edge), _foot(lines, rows[-1], edge)
        if end - start > 1 or len(body[0].spans) > 2:
            yield start, end
            floor = end


def to_grid(page_index: int, lines: list[Line]) -> Grid:
    margin = min(line.left for line in lines)
    rows = (
        GridRow(tuple([Box(span.text, span.left, span.right) for span in line.spans]), line.left - margin)
        for line in _with_labels_beside_figures(lines)
    )
    return Grid(page_index, tuple(rows))


def _with_labels_beside_figures(lines: list[Line]) -> list[Line]:
    """Make one row of figures that are centred between the two lines of their label."""
    rows: list[Line] = []
    for line in lines:
        if len(rows) >= 2 and _is_centred_between(rows[-2], rows[-1], line):
            figures, first = rows.pop(), rows.pop()
            label = replace(first.spans[0], text=f"{first.text} {line.text}", right=max(first.right, line.right))
            rows.append(Line([label, *figures.spans], line.baseline, line.size))
        else:
            rows.append(line)
    return rows


def _is_centred_between(above: Line, figures: Line, below: Line) -> bool:
    one_label = len(above.spans) == len(below.spans) == 1 and follows(above, below, 1.6)
    return one_label and max(above.right, below.right) < figures.left


def _row_groups(lines: list[Line]) -> list[list[int]]:
    """The indexes of the lines that have several cells, table by table."""
    groups: list[list[int]] = []
    for index, line in enumerate(lines):
        if len(line.spans) == 1:
            continue
        if groups and _same_table(lines, groups[-1], index):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def has_amounts(line: Line) -> bool:
    return any(is_amount(span.text) for span in line.spans[1:])


def follows(above: Line, below: Line, ems: float = _WIDEST_ROW_SPACING) -> bool:
    return 0 < below.baseline - above.baseline < ems * max(above.size, below.size)


def _same_table(lines: list[Line], rows: list[int], index: int) -> bool:
    last, row = rows[-1], lines[index]
    between = lines[last + 1 : index]
    if len(between) > _MOST_LINES_BETWEEN_ROWS or not all(follows(lines[i], lines[i + 1]) for i in range(last, index)):
        return False
    if not between and follows(lines[last], row, 2.2):
        return True
    edge = _figures_edge([lines[i] for i in rows[-6:]] + [row])
    if any(_is_prose(line, edge) or _is_title(line) for line in between):
        return False
    opens_table = not has_amounts(row) and any(has_amounts(lines[i]) for i in rows[-2:])
    return not (opens_table and any(not follows(lines[i], lines[i + 1], 2.2) for i in range(last, index)))


def _figures_edge(rows: list[Line]) -> float:
    """Where the labels' side of the table ends."""
    rows = [row for row in rows if has_amounts(row) and not is_figure(row.spans[0].text)] or rows
    return sorted(row.spans[1].left for row in rows)[len(rows) // 4]


def _is_prose(line: Line, edge: float) -> bool:
    """A sentence, or a line that runs from the labels well into the columns."""
    text = line.text
    if line.left > edge - 2 * line.size or word_count(text) < 6:
        return False
    return bool(_SENTENCE_END.search(text)) or (line.right > edge + 8 * line.size and word_count(text) > 12)


def _is_title(line: Line) -> bool:
    return (line.bold or line.text.isupper()) and bool(_STATEMENT_TITLE.search(line.text))


def _top(lines: list[Line], first: int, floor: int, edge: float) -> int:
    """Climb from the first row over the headings of its columns, and over labels that stand below those."""
    top = first
    labels_allowed = 4 if has_amounts(lines[first]) else 1
    for index in range(first - 1, floor - 1, -1):
        line = lines[index]
        if not follows(line, lines[index + 1], 3.2) or _is_prose(line, edge) or _is_title(line):
            break
        if _is_over_columns(line, lines[first], edge):
            top, labels_allowed = index, 1
        elif (labels_allowed := labels_allowed - 1) < 0:
            break
    if top == first and top > floor and has_amounts(lines[first]) and _opens_label(lines[top - 1], lines[top], edge):
        top -= 1
    while top > floor and lines[top - 1].carried:
        top -= 1
    return top


def _is_over_columns(line: Line, row: Line, edge: float) -> bool:
    middle = (line.left + line.right) / 2
    return len(line.spans) > 1 or (middle > edge and line.left > edge - 6 * line.size and line.left < row.right)


def _opens_label(line: Line, row: Line, edge: float) -> bool:
    """A parent label, or the first half of a wrapped one, on a table that has no headings."""
    close = follows(line, row, 1.7) and line.right < edge and not _is_prose(line, edge)
    return close and (line.text.endswith(":") or row.text[0].islower())


def _foot(lines: list[Line], last: int, edge: float) -> int:
    """Go on from the last row over what still belongs to it: a lone total, or the rest of a wrapped cell."""
    end = last + 1
    while end < len(lines) and len(lines[end].spans) == 1 and follows(lines[end - 1], lines[end], 2.2):
        line = lines[end]
        wrapped = follows(lines[end - 1], line, 1.35) and line.text[0].islower() and line.right < edge
        if not wrapped and not (
            line.left > edge - line.size and (is_amount(line.text) or not has_amounts(lines[last]))
        ):
            break
        end += 1
    return end
