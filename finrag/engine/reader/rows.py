"""Whether a table's cell is the figure that a term names, and how surely."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from finrag.engine.questions import Term, term_of
from finrag.engine.questions.terms import distinct_label
from finrag.engine.reader.neighbours import Entry, adds_up, is_of_other_books, is_total, rank_of, splits_a_row
from finrag_core.finance.currencies import CURRENCY_CODES
from finrag_core.finance.periods import without_periods
from finrag_core.finance.quantities import SCALES, Unit
from finrag_core.finance.vocabulary import Item, Measure, Statement, bare_label, vocabulary
from finrag_core.tables.model import Cell, Table
from finrag_core.tables.passages import read_tables
from finrag_core.text.words import telling_words
from finrag_evals import Passage

# A column of the whole company, where others show the parent alone, a segment or an adjusted figure.
_WHOLE = telling_words("group actual unaudited audited restated statutory IFRS US us week")
_UNITS = telling_words(" ".join((*SCALES, *CURRENCY_CODES, "dollar euro pound sterling yen RMB cent pence U S C p")))
_SIDES = telling_words("assets liabilities")
_NO_PART = re.compile(r"(?i)total|eliminat|reconcil|change")
_INCLUDING = telling_words("including")
_PARENT_ONLY = frozenset(("company", "parent"))
# The cash flow statement repeats the balance sheet's labels for their changes, so it is believed last.
_STATEMENTS = (Statement.BALANCE_SHEET, Statement.INCOME, Statement.CASH_FLOW)


class Standing(IntEnum):
    """How far a match is trusted, best first."""

    STATEMENT = 0
    TABLE = 1


def entries_of(passage: Passage) -> Iterator[Entry]:
    for table in _tables(passage.text):
        yield from (Entry(cell, table, passage) for cell in table.cells if cell.period)


def fit(term: Term, entry: Entry) -> tuple[Standing, int] | None:
    """How well a cell fits, lower being better; None if it is another figure."""
    if (term.is_rate and entry.cell.quantity.currency) or (term.item and not _in_unit(term.item, entry.cell)):
        return None
    if term.item and not term.qualifier:
        found = _as_item(term.item, entry)
        return (found[0], -1) if found and term.name == distinct_label(term.item, entry.cell.label) else found
    if term.item and term.qualifiers > _INCLUDING and adds_up(term.qualifiers - _INCLUDING, entry):
        return _as_item(term.item, entry)
    # A reconciliation may give each measure a column, which then only repeats its row.
    if _has_label(term, entry.cell) and _column_words(entry.cell) <= term.words:
        if entry.statement in _STATEMENTS:
            return Standing.STATEMENT, _STATEMENTS.index(Statement(entry.statement))
        return Standing.TABLE, 0
    if term.item and _as_part(term, term.item, entry):
        return (Standing.STATEMENT, len(_STATEMENTS)) if entry.statement == term.item.statement else (Standing.TABLE, 0)
    return None


def part_named(item: Item, entry: Entry) -> str | None:
    """The segment, region or product whose share of an item a cell is."""
    cell = entry.cell
    if not _in_unit(item, cell):
        return None
    if _names(cell.label, item):
        above = cell.parents[-1] if cell.parents else ""
        name = above if _is_whole_company(cell) else without_periods(cell.heading)
    else:
        name = cell.label if _is_whole_company(cell) and _group_is(item, entry) else ""
    # "Asset Management" is a segment, though it names an item.
    return name.strip(" :") if term_of(name).qualifier and not _NO_PART.search(name) else None


@lru_cache(maxsize=512)
def _tables(text: str) -> list[Table]:
    return read_tables(text)


def _in_unit(item: Item, cell: Cell) -> bool:
    if item.measure is Measure.PER_SHARE and not cell.quantity.number:
        return False
    return (cell.quantity.unit is Unit.PERCENT) == (item.measure is Measure.PERCENT)


def _as_item(item: Item, entry: Entry) -> tuple[Standing, int] | None:
    cell = entry.cell
    rank = rank_of(item, entry)
    if rank is None or not _is_whole_company(cell):
        return None
    if entry.statement and item.statement in (entry.statement, None):
        return Standing.STATEMENT, rank
    if not entry.statement and is_of_other_books(entry):
        return None
    if not entry.statement and splits_a_row(item, entry):
        return Standing.TABLE, rank
    # Elsewhere "Inventories" may be a change, an acquired company's, or a deferred tax.
    if item.statement is Statement.BALANCE_SHEET and not is_total(cell.label):
        return None
    narrowed = entry.statement is None and any(_narrows(parent, item) for parent in cell.parents)
    return None if narrowed else (Standing.TABLE, rank)


def _narrows(heading: str, item: Item) -> bool:
    term = term_of(heading)
    return bool(term.qualifier) or term.item not in (None, item)


def _has_label(term: Term, cell: Cell) -> bool:
    """Whether the row says what the term says and no more, alone or with the heading above it."""
    own = term_of(bare_label(cell.label))
    if own.item != term.item:
        return False
    label = telling_words(bare_label(cell.label)) if own.item else own.words
    above = telling_words(bare_label(cell.parents[-1])) if cell.parents else frozenset()
    return bool(label) and term.words in (label, label | above)


def _as_part(term: Term, item: Item, entry: Entry) -> bool:
    """ "iPhone revenue" is the row iPhone in a table of revenue, or the row Revenue under iPhone."""
    cell = entry.cell
    column = _column_words(cell)
    label = telling_words(bare_label(cell.label))
    if _names(cell.label, item):
        own = term_of(bare_label(cell.label)).qualifiers
        places = [telling_words(bare_label(text)) - _SIDES for text in (*cell.parents[-1:], entry.table.stub)]
        places += [] if cell.parents else [telling_words(entry.table.title)]
        return any(term.qualifiers == own | column | place for place in (frozenset(), *places))
    return bool(label) and term.qualifiers == label | column and _group_is(item, entry)


def _group_is(item: Item, entry: Entry) -> bool:
    """Whether the rows around a cell are parts of an item, by their heading, their total, or the table's title."""
    cell, table = entry.cell, entry.table
    for parent in reversed(cell.parents):
        if term_of(parent).item:
            return _names(parent, item) or term_of(parent).item == item
    below = (row for row in table.rows[cell.row :] if is_total(row.label))
    if (total := next(below, None)) and term_of(total.label).item:
        return _names(total.label, item)
    named = next(vocabulary().find(f"{table.stub} {table.title}"), None)
    return bool(named and named.item == item and (total is None or not telling_words(total.label)))


def _names(label: str, item: Item) -> bool:
    return item.key in vocabulary().identify(label) or term_of(bare_label(label)).item == item


def _is_whole_company(cell: Cell) -> bool:
    return not _column_words(cell)


def _column_words(cell: Cell) -> frozenset[str]:
    return _heading_words(cell.heading)


@lru_cache(maxsize=2048)
def _heading_words(heading: str) -> frozenset[str]:
    """What a column is about besides its period and units."""
    rest = without_periods(heading)
    parent_only = _PARENT_ONLY & set(rest.lower().split()) if "total" not in rest.lower() else frozenset()
    return frozenset(word for word in telling_words(rest) - _WHOLE - _UNITS if word.isalpha()) | parent_only
