"""Mends the headers of a Markdown file's tables before a Markdown parser reads them."""

import re

_TABLE = re.compile(r"(?m)^(?P<header>\|.*\|) *\n\|(?: *:?-+:? *\|)+ *$(?P<body>(?:\n\|.*)+)")
_PIPE = re.compile(r"(?<!\\)\|")


def with_whole_headers(text: str) -> str:
    """Make each header as long as its longest row, since a parser drops the cells that no heading stands over.

    The blank cells go at the end. The layout then moves headings that have lost their corner over their columns.
    """
    return _TABLE.sub(_widened, text)


def _widened(table: re.Match[str]) -> str:
    header, *rows = (len(_PIPE.findall(line)) - 1 for line in (table["header"], *table["body"].split("\n")))
    if (width := max(rows)) <= header:
        return table[0]
    return f"{table['header']}{' |' * (width - header)}\n|{'---|' * width}{table['body']}"
