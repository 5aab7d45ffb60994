"""Tables as the Markdown that is stored in chunks and shown to models."""

from collections.abc import Iterable

from finrag_evals.finance.tables import PARENT_SEPARATOR, Table


def to_markdown(table: Table) -> tuple[str, list[str]]:
    """Return the table's head (title, caption, header) and one line a row.

    The head followed by any run of the lines reads back, through `read_tables`, as the same cells.
    """
    header = [_line(("", *table.headings)), "|" + "---|" * (len(table.headings) + 1)]
    head = "\n".join([*filter(None, (table.title, table.caption)), *header])
    return head, [_line((PARENT_SEPARATOR.join((*row.parents, row.label)), *row.values)) for row in table.rows]


def _line(texts: Iterable[str]) -> str:
    return "| " + " | ".join(text.replace("|", "/") for text in texts) + " |"
