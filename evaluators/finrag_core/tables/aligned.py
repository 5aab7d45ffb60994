"""Cuts text that was typed in fixed-width columns into grids."""

import re
from collections.abc import Iterator, Sequence

from finrag_core.tables.layout.grid import Box, GridRow

LONGEST_TYPED_LINE = 200

_LEADER = re.compile(r"(?:\. ?){3,}")
_RULE = re.compile(r"[-=_*\s]*")
_FIGURE = r"(?:[$€£] *)?[-(]*[$€£]? *\d[\d,.]*\)? ?%?\)?|(?:\$ *)?(?:--?|[—–])|[Nn]/?[AaMm]"
_FIGURES = re.compile(rf"(?:(?>{_FIGURE})(?: |$))+")
_ONE_FIGURE = re.compile(_FIGURE)
_PHRASE = re.compile(r"(?:[$€£] +)?\S+(?: \S+)*")
_MAX_LABEL_LINES = 5
"""Lines without figures, such as group headings and wrapped labels, that may stand between two rows."""


def without_rules(line: str) -> str:
    """Blank out dot leaders and rules, leaving every other character in its column."""
    line = line.replace("\xa0", " ")
    if len(line) <= LONGEST_TYPED_LINE:
        line = _LEADER.sub(lambda leader: " " * len(leader[0]), line)
    return "" if _RULE.fullmatch(line) else line.rstrip()


def typed_grids(lines: Sequence[str], offset: int = 0) -> Iterator[tuple[int, int, tuple[GridRow, ...]]]:
    """Yield each run of two or more rows of figures with its headings: its first line, its last, and its rows.

    The boxes' places are those in the lines joined by line breaks, from `offset` on.
    """
    rows = []
    for line in lines:
        rows.append(_boxes(without_rules(line), offset))
        offset += len(line) + 1
    done = 0
    for first, last in _table_spans(rows):
        first = _header_start(rows, first, done)
        yield first, last, tuple(GridRow(boxes, boxes[0].left) for boxes in rows[first : last + 1] if boxes)
        done = last + 1


def _boxes(line: str, offset: int) -> tuple[Box, ...]:
    """Two spaces part any texts, and one space parts figures."""
    boxes = []
    for phrase in _PHRASE.finditer(line):
        only_figures = _FIGURES.fullmatch(" ".join(phrase[0].split()))
        for part in _ONE_FIGURE.finditer(line, *phrase.span()) if only_figures else (phrase,):
            text = part[0].strip()
            left = line.index(text, part.start())
            boxes.append(
                Box(" ".join(text.split()), left, left + len(text), None, (offset + left, offset + left + len(text)))
            )
    return tuple(boxes)


def _has_figures(boxes: Sequence[Box]) -> bool:
    return len(boxes) > 1 and bool(_ONE_FIGURE.fullmatch(boxes[-1].text))


def _table_spans(rows: Sequence[Sequence[Box]]) -> list[tuple[int, int]]:
    """The first and last line of each run of two or more rows of figures."""
    runs: list[list[int]] = []
    for number, boxes in enumerate(rows):
        if _has_figures(boxes):
            if runs and _only_labels(rows[runs[-1][-1] + 1 : number], boxes):
                runs[-1].append(number)
            else:
                runs.append([number])
    return [(run[0], run[-1]) for run in runs if len(run) > 1]


def _only_labels(between: Sequence[Sequence[Box]], row: Sequence[Box]) -> bool:
    """Labels stop short of the last column, where prose and a new table's headings run into it."""
    lines = [boxes for boxes in between if boxes]
    return len(lines) <= _MAX_LABEL_LINES and all(boxes[-1].right < row[-1].left for boxes in lines)


def _header_start(rows: Sequence[Sequence[Box]], first: int, limit: int) -> int:
    """Climb from the first row of figures, over group headings, to the top of the column headings."""
    row = rows[first]
    columns_start = row[0].left - 12 if _ONE_FIGURE.fullmatch(row[0].text) else row[1].left - 12
    start, labels = first, 0
    for number in range(first - 1, limit - 1, -1):
        if not (boxes := rows[number]):
            continue
        if boxes[-1].left >= max(columns_start, 12):
            start, labels = number, _MAX_LABEL_LINES
        elif labels >= 3 or boxes[-1].right >= row[-1].left:
            break
        else:
            labels += 1
    return start
