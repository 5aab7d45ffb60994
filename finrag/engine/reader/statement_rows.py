"""The row of a primary statement that is a line item."""

from collections.abc import Sequence

from finrag_core.facts import FactRow, TableFact
from finrag_core.facts.row_items import adds_up, column_words, item_rank, splits_a_row
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Item, Measure, plain_label
from finrag_core.mentions.subjects import Subject, distinct_label
from finrag_core.tables.table import Cell
from finrag_core.text.words import telling_words

_BY_CONCEPT = 1000
"""The rank of a row that only its tag shows to be the item. Any known label is better."""
_INCLUDING = telling_words("including")


def rank_as_item(term: Subject, entry: TableFact, *, in_a_note: bool = False) -> int | None:
    """How well a cell fits, lower being better; None if it is another figure.

    With `in_a_note`, the cell must be in a note that splits a wider row of the statement.
    """
    item, cell = term.item, entry.cell
    includes = term.qualifiers > _INCLUDING and adds_up(term.qualifiers - _INCLUDING, entry.row)
    column = column_words(cell.heading)
    heads_it = column <= term.qualifiers <= column | telling_words(cell.heading)  # "Parent", "restated"
    if not item or not in_unit(item, cell) or not (heads_it or (includes and not column)):
        return None
    home = entry.origin.statement
    if not (not home and splits_a_row(item, entry.row) if in_a_note else home and item.statement in (home, None)):
        return None
    concept, *members = tags_of(entry.row) or [""]
    rank = item_rank(item, entry.row)
    if rank is None and concept in item.concepts and not members:
        return _BY_CONCEPT
    return -1 if rank is not None and term.name == distinct_label(item, cell.label) else rank


def tags_of(row: FactRow) -> Sequence[str]:
    """A row's XBRL concept, and then the members of its dimensions, if its filing is tagged."""
    tags: Sequence[str] = row.table.origin.passage.metadata.get("xbrl", {}).get(row.printed.cells[0].full_label, ())
    return tags


def in_unit(item: Item, cell: Cell) -> bool:
    if item.measure is Measure.PER_SHARE and not cell.quantity.number:
        return False
    return (cell.quantity.unit is Unit.PERCENT) == (item.measure is Measure.PERCENT)


def main_rows(entries: Sequence[TableFact]) -> list[TableFact]:
    """Neither a footnote's table below the statement, nor "Net loss of X common stockholders" after "Net loss of X"."""
    first = min(entries, key=lambda entry: (entry.origin.passage.metadata.get("start", 0), entry.cell.row))
    label = plain_label(first.cell.label)
    return [
        entry
        for entry in entries
        if (
            entry.row.table.printed is first.row.table.printed
            or entry.origin.passage.metadata["page_index"] != first.origin.passage.metadata["page_index"]
        )
        and not plain_label(entry.cell.label).startswith(f"{label} ")
    ]
