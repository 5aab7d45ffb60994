"""Tables as the Markdown that is stored in chunks and shown to models."""

import re
from collections.abc import Iterable, Iterator

from finrag_core.finance.units import read_units
from finrag_core.tables.row_outline import OutlineRow
from finrag_core.tables.table import PARENT_SEPARATOR, Table, assemble_table

# The shortest rule that Markdown allows. Other writers pad theirs, so it also tells our tables from theirs.
_TABLE = re.compile(r"(?m)^(?P<header>\|.*\|)\n\|:-\|(?:-:\|)+$(?P<body>(?:\n\|.*\|$)*)")
_SEPARATOR = re.compile(re.escape(PARENT_SEPARATOR.rstrip()) + "(?: |$)")


def to_markdown(table: Table) -> tuple[str, list[str]]:
    """Return the table's head (title, caption, header) and one line a row.

    The head followed by any run of the lines reads back, through `from_markdown`, as the same cells.
    """
    header = [_line((table.stub, *table.headings)), "|:-|" + "-:|" * len(table.headings)]
    head = "\n".join([*filter(None, (table.title, table.caption)), *header])
    return head, [_line((PARENT_SEPARATOR.join((*row.parents, row.label)), *row.values)) for row in table.rows]


def from_markdown(text: str) -> Iterator[tuple[Table, int, int]]:
    """Yield each table that `to_markdown` wrote into a text, with the start and end of its header and rows."""
    last_end = 0
    for match in _TABLE.finditer(text):
        above = text[last_end : match.start()].split("\n")[-3:-1]
        caption = above.pop() if above and above[-1] == str(read_units(above[-1])) else ""
        stub, *headings = _split(match["header"])
        lines = [_read_line(line) for line in match["body"].split("\n")[1:]]
        yield assemble_table(above[-1] if above else "", caption, headings, lines, stub), *match.span()
        last_end = match.end()


def _line(texts: Iterable[str]) -> str:
    return "| " + " | ".join(text.replace("|", "/") for text in texts) + " |"


def _split(line: str) -> list[str]:
    return [text.strip() for text in line[1:-1].split("|")]


def _read_line(line: str) -> OutlineRow:
    path, *values = _split(line)
    *parents, label = _SEPARATOR.split(path)
    return OutlineRow(label, tuple(parents), tuple(values))
