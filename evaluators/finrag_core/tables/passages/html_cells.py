"""Cuts out HTML tables by their tags alone, since a splitter may have cut off the start or the end of one."""

import re
from collections.abc import Iterator

from finrag_core.tables.layout.grid import Box
from finrag_core.tables.passages.cell_markup import plain
from finrag_core.tables.passages.cuts import MOST_CELLS, CellRows

_WIDEST_SPAN = 50
_TAG = re.compile(r"(?i)<(?P<closing>/?)(?P<name>table|t[rdh])(?![\w:])(?P<attributes>[^<>]*+)>")
_BLOCK = re.compile(r"(?i)</?(?:p|div)\b[^<>]*>")
_SPANS = [re.compile(rf"(?i){name}\s*=\s*[\"']?(\d{{1,3}})") for name in ("colspan", "rowspan")]


def html_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    """A cell that spans rows stands in the first of them."""
    tags = list(_TAG.finditer(text, start, end))
    rows: list[list[Box]] = []
    taken: dict[float, int] = {}
    for tag, following in zip(tags, [*tags[1:], None], strict=False):
        name, stop = tag["name"].lower(), following.start() if following else end
        if name != "table" and not tag["closing"]:
            start = start if rows else tag.start()
            if name == "tr" or not rows:
                rows.append([])
            if name != "tr" and len(rows[-1]) < MOST_CELLS:
                content = plain(_BLOCK.sub(" ", text[tag.end() : stop]))
                rows[-1].append(Box(content, *_extent(rows, taken, tag["attributes"]), None, (tag.end(), stop)))
        if rows and (name == "table" or not following):
            yield CellRows(
                start, tag.end() if tag["closing"] else tag.start() if following else end, rows, spanned=True
            )
            rows, taken = [], {}


def _extent(rows: list[list[Box]], taken: dict[float, int], attributes: str) -> tuple[float, float]:
    """The columns of the next cell. `taken` maps a column to the last row that a cell from above reaches."""
    left = rows[-1][-1].right if rows[-1] else 0
    while taken.get(left, 0) >= len(rows):
        left += 1
    width, height = (min(max(int(m[1]), 1), _WIDEST_SPAN) if (m := span.search(attributes)) else 1 for span in _SPANS)
    if height > 1:
        taken.update({left + at: len(rows) + height - 1 for at in range(width)})
    return left, left + width
