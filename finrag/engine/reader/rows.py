"""How far the reader trusts a cell that the core's ranker takes for the figure named."""

import re
from enum import IntEnum

from finrag_core.facts import TableFact
from finrag_core.facts.ranker import has_label, is_named_part
from finrag_core.facts.rows import adds_up, column_words, is_part_of_item, item_rank, names_item, splits_a_row
from finrag_core.finance.periods import without_periods
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Item, Measure, Statement
from finrag_core.mentions.subjects import Subject, distinct_label, subject_of
from finrag_core.tables.model import Cell
from finrag_core.tables.outline import is_total
from finrag_core.text.words import telling_words

_NO_PART = re.compile(r"(?i)total|eliminat|reconcil|change")
_INCLUDING = telling_words("including")
# Tables that borrow the statements' labels for a hedge's effect, an investee or a company that never was.
_OTHER_BOOKS = re.compile(
    r"""(?ix)\bhedg|derivative|reclassifi|\blocation\b|pro\s+forma|equity[\s-]method|unconsolidated|variable\s+interest
    |guarantor|obligor|parent\s+company|held\s+for\s+sale|discontinued\s+operations"""
)
# The cash flow statement repeats the balance sheet's labels for their changes, so it is believed last.
_STATEMENTS = (Statement.BALANCE_SHEET, Statement.INCOME, Statement.CASH_FLOW)


class Standing(IntEnum):
    """How far a match is trusted, best first."""

    STATEMENT = 0
    TABLE = 1


def fit(term: Subject, entry: TableFact) -> tuple[Standing, int] | None:
    """How well a cell fits, lower being better; None if it is another figure."""
    if (term.is_rate and entry.cell.quantity.currency) or (term.item and not _in_unit(term.item, entry.cell)):
        return None
    if term.item and not term.qualifier:
        found = _as_item(term.item, entry)
        return (found[0], -1) if found and term.name == distinct_label(term.item, entry.cell.label) else found
    if term.item and term.qualifiers > _INCLUDING and adds_up(term.qualifiers - _INCLUDING, entry.row):
        return _as_item(term.item, entry)
    if has_label(term, entry):
        if entry.origin.statement in _STATEMENTS:
            return Standing.STATEMENT, _STATEMENTS.index(Statement(entry.origin.statement))
        return Standing.TABLE, 0
    if term.item and is_named_part(term, entry):
        return (
            (Standing.STATEMENT, len(_STATEMENTS))
            if entry.origin.statement == term.item.statement
            else (Standing.TABLE, 0)
        )
    return None


def part_named(item: Item, entry: TableFact) -> str | None:
    """The segment, region or product whose share of an item a cell is."""
    cell = entry.cell
    if not _in_unit(item, cell):
        return None
    if names_item(cell.label, item):
        above = cell.parents[-1] if cell.parents else ""
        name = without_periods(cell.heading) if column_words(cell.heading) else above
    else:
        name = cell.label if not column_words(cell.heading) and is_part_of_item(entry.row, item) else ""
    # "Asset Management" is a segment, though it names an item.
    return name.strip(" :") if subject_of(name).qualifier and not _NO_PART.search(name) else None


def _in_unit(item: Item, cell: Cell) -> bool:
    if item.measure is Measure.PER_SHARE and not cell.quantity.number:
        return False
    return (cell.quantity.unit is Unit.PERCENT) == (item.measure is Measure.PERCENT)


def _as_item(item: Item, entry: TableFact) -> tuple[Standing, int] | None:
    cell = entry.cell
    rank = item_rank(item, entry.row)
    if rank is None or column_words(cell.heading):
        return None
    if entry.origin.statement and item.statement in (entry.origin.statement, None):
        return Standing.STATEMENT, rank
    if not entry.origin.statement and _is_of_other_books(entry):
        return None
    if not entry.origin.statement and splits_a_row(item, entry.row):
        return Standing.TABLE, rank
    # Elsewhere "Inventories" may be a change, an acquired company's, or a deferred tax.
    if item.statement is Statement.BALANCE_SHEET and not is_total(cell.label):
        return None
    narrowed = entry.origin.statement is None and any(_narrows(parent, item) for parent in cell.parents)
    return None if narrowed else (Standing.TABLE, rank)


def _narrows(heading: str, item: Item) -> bool:
    term = subject_of(heading)
    return bool(term.qualifier) or term.item not in (None, item)


def _is_of_other_books(entry: TableFact) -> bool:
    table, heading = entry.row.table.printed, entry.origin.passage.metadata.get("heading", "")
    return bool(_OTHER_BOOKS.search(" ".join((heading, table.title, table.stub, *entry.cell.parents))))
