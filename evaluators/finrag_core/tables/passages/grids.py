"""Tables whose cells are marked: by pipes (Markdown or bare), by tabs, or by HTML tags."""

import html
import re
from collections.abc import Iterator

from finrag_core.tables.passages.draft import Draft, Span
from finrag_core.tables.passages.grid_layout import GridRow, lay_out

MAX_COLUMN_SPAN = 50

_DELIMITED_BLOCK = {
    mark: re.compile(rf"^(?:[^\n{mark}]*+[{mark}][^\n]*+\n?(?:\r?\n(?=\|))?)+", re.MULTILINE) for mark in "|\t"
}
_RULE = re.compile(r"[\s|:+=]*+-{2}[-\s|:+=]*")
_EMPHASIS = re.compile(r"\*\*|__|`|\\(?=[$%*_])")
_LINE_BREAK = re.compile(r"(?i)<br\s*/?>")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:]{0,30}+)([^<>]*+)>")
_HTML_ROW = re.compile(r"(?i)<t[rd][\s>]")
_COLUMN_SPAN = re.compile(r"(?i)colspan\s*=\s*[\"']?(\d{1,3})")
_ROW_SPAN = re.compile(r"(?i)rowspan\s*=\s*[\"']?(\d{1,3})")


def read_grids(text: str) -> Iterator[Draft]:
    """Yield the marked tables of a passage, in order."""
    mark = "|" if "|" in text else "\t"
    for grid in _html_grids(text) if _HTML_ROW.search(text) else _delimited_grids(text, mark):
        yield from lay_out(grid)


def _delimited_grids(text: str, mark: str) -> Iterator[list[GridRow]]:
    if mark not in text:
        return
    for block in _DELIMITED_BLOCK[mark].finditer(text):
        lines = block[0].splitlines(keepends=True)
        framed = mark == "|" and _is_framed(lines)
        rows: list[GridRow] = []
        end = block.start()
        for line in lines:
            start, end = end, end + len(line)
            if "--" in line and _RULE.fullmatch(line):
                if rows:
                    rows[-1].ruled = True
            elif line.strip():
                rows.append(GridRow(_split(line, mark, framed), start, end, places=_places(line, mark, framed, start)))
        if framed and len(rows) > 1 and _has_a_prefix(lines[0], rows[0], rows[1]):
            del rows[0].texts[0], rows[0].places[0]
        yield rows


def _has_a_prefix(line: str, row: GridRow, below: GridRow) -> bool:
    """Whether a template has put something, such as "Source 1: ", before the pipe that opens a table."""
    return not line.lstrip().startswith("|") and len(row.texts) == len(below.texts) + 1


def _is_framed(lines: list[str]) -> bool:
    """Whether rows open with a pipe, as in Markdown, rather than with their label."""
    opened = sum(line.lstrip().startswith("|") for line in lines)
    return 2 * opened > sum(bool(line.strip()) for line in lines) and any(line.rstrip()[-1:] == "|" for line in lines)


def _split(line: str, mark: str, framed: bool) -> list[str]:
    if framed:
        line = line.strip().removeprefix("|").removesuffix("|")
    return [text.strip() for text in _LINE_BREAK.sub(" ", _EMPHASIS.sub("", line)).split(mark)]


def _places(line: str, mark: str, framed: bool, offset: int) -> list[Span]:
    places = []
    for text in line.split(mark):
        places.append((offset, offset + len(text)))
        offset += len(text) + 1
    return places[1:] if framed and line.lstrip().startswith("|") else places


def _html_grids(text: str) -> Iterator[list[GridRow]]:
    """Read rows by their tags alone, since a splitter may have cut off the start or the end of the table."""
    table = _HtmlTable()
    position = 0
    for tag in _TAG.finditer(text):
        table.add_text(text[position : tag.start()])
        position = tag.end()
        name, closing = tag[2].lower(), bool(tag[1])
        if name == "table":
            yield table.finish(tag.start())
            table = _HtmlTable()
        elif name in ("tr", "td", "th"):
            table.close_cell(tag.start())
            if not closing:
                table.open(name, tag[3], tag.start())
        elif name in ("br", "p", "div", "sup"):
            table.add_text(" " if name != "sup" else ")" if closing else " (")
    table.add_text(text[position:])
    yield table.finish(len(text))


class _HtmlTable:
    """Collects rows, repeating a cell that spans columns and leaving a gap under one that spans rows."""

    def __init__(self) -> None:
        self._rows: list[GridRow] = []
        self._parts: list[str] | None = None
        self._width = 1
        self._start = 0
        self._covered_until: dict[int, int] = {}

    def open(self, name: str, attributes: str, offset: int) -> None:
        if name == "tr" or not self._rows:
            self._rows.append(GridRow([], offset, offset))
        if name == "tr":
            return
        texts = self._rows[-1].texts
        while self._covered_until.get(len(texts), 0) >= len(self._rows):
            texts.append("")
            self._rows[-1].places.append((offset, offset))
        self._start = offset
        if rows := _ROW_SPAN.search(attributes):
            self._covered_until[len(texts)] = len(self._rows) + int(rows[1]) - 1
        columns = _COLUMN_SPAN.search(attributes)
        self._parts, self._width = [], min(max(int(columns[1]), 1), MAX_COLUMN_SPAN) if columns else 1

    def add_text(self, text: str) -> None:
        if self._parts is not None:
            self._parts.append(text)

    def close_cell(self, offset: int) -> None:
        if self._parts is not None:
            row, text = self._rows[-1], " ".join(html.unescape("".join(self._parts)).split())
            row.spanned.update(range(len(row.texts) + 1, len(row.texts) + self._width))
            row.texts += [text.replace("((", "(").replace("))", ")")] * self._width
            row.places += [(self._start, offset)] * self._width
            row.end, self._parts = offset, None

    def finish(self, offset: int) -> list[GridRow]:
        self.close_cell(offset)
        return [row for row in self._rows if row.texts]
