"""Plain text: transcripts, and filings typed in fixed-width columns, with or without EDGAR's table tags."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from finrag.filings.layout import Box, Grid, GridRow, Layout
from finrag.filings.model import Paragraph

_PAGE_BREAK = re.compile(r"\f|^[ \t]*<PAGE>[ \t\d]*$", re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|F\d+)>", re.IGNORECASE)
_LEADER = re.compile(r"(?:\. ?){3,}")
_RULE = re.compile(r"[-=_*\s]*")
_PAGE_NUMBER = re.compile(r"\s{8,}-?\s?(?:[A-Z]-)?\d{1,3}\s?-?\s*")
_FIGURE = r"(?:[$€£] *)?[-(]*[$€£]? *\d[\d,.]*\)? ?%?\)?|(?:\$ *)?(?:--?|[—–])|[Nn]/?[AaMm]"
_FIGURES = re.compile(rf"(?:(?>{_FIGURE})(?: |$))+")
_ONE_FIGURE = re.compile(_FIGURE)
_PHRASE = re.compile(r"(?:[$€£] +)?\S+(?: \S+)*")
_NEW_PARAGRAPH = re.compile(r"\s*(?:[-•*] |(?:[A-Z][\w.'’-]*)(?: [A-Z\d][\w.'’-]*){0,3}: |(?:ITEM|Item) \d+[A-C]?\. )")
_MAX_HEADING = 100
_MAX_WRAPPED_LINE = 200
_MAX_LABEL_LINES = 5
"""Lines without figures, such as group headings and wrapped labels, that may stand between two rows."""


def read_plain_text(text: str) -> Layout:
    """Pages end at form feeds and `<PAGE>` tags; a text without either is one page."""
    pages = [page for page in _PAGE_BREAK.split(text) if page.strip()]
    blocks = [block for index, page in enumerate(pages) for block in _read_page(index, page)]
    return Layout(tuple(blocks), len(pages))


def _read_page(index: int, page: str) -> Iterator[Paragraph | Grid]:
    lines = [_clean(line) for line in page.rstrip().split("\n")]
    if _PAGE_NUMBER.fullmatch(lines[-1]):
        lines.pop()
    rows = [_boxes(line) for line in lines]
    done = 0
    for first, last in _table_spans(rows):
        first = _header_start(rows, first, done)
        yield from _paragraphs(index, lines[done:first])
        yield Grid(index, tuple(GridRow(boxes, boxes[0].left) for boxes in rows[first : last + 1] if boxes))
        done = last + 1
    yield from _paragraphs(index, lines[done:])


def _clean(line: str) -> str:
    """Blank out tags, dot leaders and rules, leaving every other character in its column."""
    line = _TAG.sub(_blank, line.expandtabs().replace("\xa0", " "))
    if len(line) <= _MAX_WRAPPED_LINE:
        line = _LEADER.sub(_blank, line)
    return "" if _RULE.fullmatch(line) else line.rstrip()


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _boxes(line: str) -> tuple[Box, ...]:
    """Two spaces part any texts, and one space parts figures."""
    boxes = []
    for phrase in _PHRASE.finditer(line):
        only_figures = _FIGURES.fullmatch(" ".join(phrase[0].split()))
        for part in _ONE_FIGURE.finditer(line, *phrase.span()) if only_figures else (phrase,):
            text = part[0].strip()
            left = line.index(text, part.start())
            boxes.append(Box(" ".join(text.split()), left, left + len(text)))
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


def _paragraphs(page_index: int, lines: Sequence[str]) -> Iterator[Paragraph]:
    for filled, group in groupby(lines, key=bool):
        for parts in _unwrap(list(group)) if filled else ():
            text = " ".join(" ".join(parts).split())
            yield Paragraph(page_index, text, _is_heading(text, len(parts)))


def _unwrap(lines: Sequence[str]) -> list[list[str]]:
    """Join lines that were wrapped at a margin. Short, centred and very long lines end a paragraph."""
    width = max(60, *map(len, lines))
    paragraphs = [[lines[0]]]
    for before, line in pairwise(lines):
        centred = line.startswith(" " * 16) and not line.lstrip()[0].islower()
        wrapped = 0.6 * width <= len(before) <= _MAX_WRAPPED_LINE or line.lstrip()[0].islower()
        if wrapped and not centred and not _NEW_PARAGRAPH.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_heading(text: str, lines: int) -> bool:
    if len(text) > _MAX_HEADING * lines or lines > 2:
        return False
    return text.isupper() or (lines == 1 and text[0].isupper() and text[-1] not in ".,;:?!" and len(text.split()) <= 10)
