"""Markdown as converters write it, turned into HTML without losing a cell."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt

from finrag_core.tables.layout.aligned_table import lay_out, raw_rows
from finrag_core.tables.passages.delimited import PIPE, piped_sheets
from finrag_core.tables.passages.sheets import cuts_of

_ROW = r"[^\n|]*+\|.*+"
_RULE = r"\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)?"
_TABLE = re.compile(rf"(?m)^{_ROW}\n{_RULE} *$(?:\n{_ROW})+")
_FOLDED_FIGURES = re.compile(r"(?i)\d\)?<br\s*/?>[-$€£( ]*\d[\d,.)]* *(?:\||<br)")
_PAGE_BREAK = '\n\n<div style="page-break-after: always"></div>\n\n'


def html_of(markdown: str) -> str:
    """A form feed ends a page."""
    mended = _TABLE.sub(lambda table: _mended(table[0]), markdown)
    return str(MarkdownIt("commonmark").enable("table").render(mended.replace("\f", _PAGE_BREAK)))


def _mended(table: str) -> str:
    """Lay out a table whose rows are uneven or folded. The parser would drop the cells that have no heading."""
    header, rule, *rows = (PIPE.split(line.strip().removeprefix("|").removesuffix("|")) for line in table.split("\n"))
    if all(len(row) == len(header) for row in (rule, *rows)) and not _FOLDED_FIGURES.search(table):
        return table
    return "\n\n".join(_laid_out(table)) or _written([header, *rows])


def _laid_out(table: str) -> Iterator[str]:
    for cut in (cut for sheet in piped_sheets(table, 0, len(table)) for cut in cuts_of(sheet)):
        draft = lay_out(cut.panel, cut.body, cut.header)
        yield from draft.notes
        yield _written([(draft.stub, *draft.headings), *((row.label, *row.values) for row in raw_rows(draft.rows))])


def _written(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows))
    lines = (rows[0], ["---"] * width, *rows[1:])
    return "\n".join(f"| {' | '.join(cells)} |{' |' * (width - len(cells))}" for cells in lines)
