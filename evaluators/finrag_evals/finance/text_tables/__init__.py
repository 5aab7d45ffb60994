"""Tables recovered from passages, as our chunker and other people's pipelines leave them."""

import re

from finrag_evals.finance.tables import RawRow, Table, build_table

_MARKDOWN = re.compile(r"(?m)^(?P<lead>(?:[^|\n].*\n){0,2})(?P<header>\|.*)\n\|[-| :]+\n(?P<body>(?:\|.*\n?)*)")


def read_tables(text: str) -> list[Table]:
    """Return the tables of a passage."""
    tables = []
    for match in _MARKDOWN.finditer(text):
        title = match["lead"].partition("\n")[0]
        rows = [RawRow(texts[0], tuple(texts[1:])) for texts in map(_split, match["body"].splitlines())]
        tables.append(build_table(title, match["lead"], _split(match["header"])[1:], rows))
    return tables


def _split(line: str) -> list[str]:
    return [text.strip() for text in line.strip()[1:-1].split("|")]
