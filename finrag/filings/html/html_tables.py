"""A `<table>` as rows of boxes, with row and column spans worked out."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element
from lxml.etree import iterwalk

from finrag.filings.html.styles import BLOCKS, style_of
from finrag.filings.html.visible_text import as_footnote, clean
from finrag.filings.html.xbrl import FIGURE, Tags
from finrag.filings.layout import Box, GridRow, Tag
from finrag_core.finance.quantities import parse_cell

_WIDEST_SPAN = 1000
_SPACE_POINTS = 2.5
_COLUMN_POINTS = 10
_FIGURE = re.compile(r"[^a-z]{0,6}\d[\d,.' ]*\W{0,4}(?:[\w.]{1,8} ?\W?)?")


def read_rows(table: Element, tags: Tags) -> tuple[GridRow, ...]:
    """The rows that hold text. A cell that spans rows stands in the first of them."""
    rows = []
    taken: dict[int, int] = {}
    for number, row in enumerate(table.iter("tr")):
        boxes: list[Box] = []
        indent = 0.0
        for cell, left, right in _place_cells(row, number, taken):
            if (len(cell) or cell.text) and (text := clean(raw := _text(cell))):
                if not boxes:
                    indent = _indent(cell, raw) + left * _COLUMN_POINTS
                text, tag = _with_tag(text, cell, tags)
                boxes.append(Box(text, left, right, tag))
        if boxes:
            rows.append(GridRow(tuple(boxes), indent))
    return tuple(rows)


def holds_data(rows: tuple[GridRow, ...]) -> bool:
    """Whether a table has figures in columns, unlike those that only lay out bullets, footnotes and headings."""
    if len(rows) == 1:  # Word exports may give each row a table of its own.
        return sum(bool(_FIGURE.fullmatch(box.text)) for box in rows[0].boxes) > 1
    return any(_FIGURE.fullmatch(box.text) for row in rows for box in row.boxes[1:])


def flatten(table: Element) -> bool:
    """Turn one-row tables that only align a cell's text into plain blocks. Returns False if larger ones are inside."""
    inner = list(table.iterdescendants("table"))
    if any(len(list(one.iter("tr"))) > 1 for one in inner):
        return False
    for element in [element for one in inner for element in one.iter("table", "tr", "td", "th")]:
        element.tag, element.tail = "span" if element.tag in ("td", "th") else "div", f" {element.tail or ''}"
    return True


def _with_tag(text: str, cell: Element, tags: Tags) -> tuple[str, Tag | None]:
    """A cell's text and its one tag. A figure that only its tag makes readable, such as "three", is put in digits."""
    figures = [figure for figure in cell.iter(FIGURE) if next(figure.iterdescendants(FIGURE), None) is None]
    if len(figures) != 1 or not (tag := tags.read(figures[0])):
        return text, None
    printed = clean("".join(figures[0].itertext()))
    if (
        printed
        and not parse_cell(printed)
        and parse_cell(digits := text.replace(printed, f"{abs(tag.quantity.number):,f}", 1))
    ):
        return digits, tag
    return text, tag


def _place_cells(row: Element, number: int, taken: dict[int, int]) -> Iterator[tuple[Element, int, int]]:
    """Yield each cell with its columns. `taken` maps a column to the first row in which it is free again."""
    if style_of(row).hidden:
        return
    left = 0
    for cell in row.iter("td", "th"):
        if "display" in cell.get("style", "") and style_of(cell).hidden:
            continue
        while taken and taken.get(left, 0) > number:
            left += 1
        right = left + _span(cell.get("colspan"))
        if (height := _span(cell.get("rowspan"))) > 1:
            taken.update(dict.fromkeys(range(left, right), number + height))
        yield cell, left, right
        left = right


def _span(attribute: str | None) -> int:
    return min(max(int(attribute[:5]), 1), _WIDEST_SPAN) if attribute and attribute.isdecimal() else 1


def _text(cell: Element) -> str:
    parts: list[str] = []
    walk = iterwalk(cell, events=("start", "end"))
    for event, element in walk:
        if element.tag in BLOCKS:
            parts.append(" ")
        if event == "end":
            parts.append((element.tail or "") if element is not cell else "")
        elif (style := style_of(element)).hidden:
            walk.skip_subtree()
        elif style.raised and element is not cell:
            parts.append(as_footnote("".join(element.itertext())))
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    return "".join(parts)


def _indent(cell: Element, raw: str) -> float:
    """How far a cell's text starts from its edge, by style or by leading no-break spaces."""
    points = raw[: len(raw) - len(raw.lstrip())].count("\xa0") * _SPACE_POINTS
    element: Element | None = cell
    while element is not None:
        points += style_of(element).indent
        element = element[0] if len(element) and not (element.text or "").strip() else None
    return points
