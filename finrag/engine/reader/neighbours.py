"""What a row's place in its table says of it, where its label alone would mislead."""

import re
from dataclasses import dataclass
from itertools import takewhile

from finrag.engine.questions import term_of
from finrag_core.finance.vocabulary import Item, Statement, plain_label, vocabulary
from finrag_core.tables.model import Cell, Table
from finrag_core.text.words import telling_words
from finrag_evals import Passage

_COSTS = re.compile(r"(?i)\b(?:costs?|expenses?)\b")
_COST_OF_SERVICES = re.compile(r"(?i)costs?\s+of\s+(?:service|subscription|rental)")
_EQUITY_SECTION = re.compile(r"(?i)(?!.*(?:liabilit|temporary|mezzanine)).*\bequity\b")
_MINORITY = re.compile(r"(?i)non-?controlling|minority")
_NOT_THE_PARENTS = re.compile(rf"{_MINORITY.pattern}|\b(?:per|comprehensive|continuing|discontinued|preferred)\b")
_DEDUCTION = re.compile(r"(?i)(?:less\W+)?(?:accumulated\s+(?:depreciation|amortization)|allowances?\b)")
# Tables that borrow the statements' labels for a hedge's effect, an investee or a company that never was.
_OTHER_BOOKS = re.compile(
    r"""(?ix)\bhedg|derivative|reclassifi|\blocation\b|pro\s+forma|equity[\s-]method|unconsolidated|variable\s+interest
    |guarantor|obligor|parent\s+company|held\s+for\s+sale|discontinued\s+operations"""
)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A cell, with the table and the passage that hold it."""

    cell: Cell
    table: Table
    passage: Passage

    @property
    def statement(self) -> str | None:
        return self.passage.metadata.get("statement")


def rank_of(item: Item, entry: Entry) -> int | None:
    """How well a row's label and place fit an item, lower being better; None if it is another figure."""
    if item.key == "net_income" and _follows_the_minority(entry):
        return 0
    if item.key == "temporary_equity" and any(map(_EQUITY_SECTION.match, entry.cell.parents)):
        return None
    if _is_gross(entry) or (item.key == "cost_of_revenue" and _leaves_out_services(entry)):
        return None
    rank = vocabulary().identify(entry.cell.label, entry.cell.parents).get(item.key)
    return len(item.labels) if rank is None and item.key == "revenue" and _is_only_revenue(entry) else rank


def splits_a_row(item: Item, entry: Entry) -> bool:
    """Whether a note takes the item out of a wider row, such as "Accounts payable and accrued expenses"."""
    if item.statement is not Statement.BALANCE_SHEET:
        return False
    wider = (plain_label(text) for text in (*entry.cell.parents, entry.table.rows[-1].label))
    leading = ((text, next(vocabulary().find(text), None)) for text in wider)
    return any(first and first.item == item and telling_words(text[first.end :]) for text, first in leading)


def is_of_other_books(entry: Entry) -> bool:
    around = (entry.passage.metadata.get("heading", ""), entry.table.title, entry.table.stub, *entry.cell.parents)
    return bool(_OTHER_BOOKS.search(" ".join(around)))


def adds_up(part: frozenset[str], entry: Entry) -> bool:
    """Whether a row is a total, and one of the rows that it sums has these words."""
    above = takewhile(lambda row: not is_total(row.label), reversed(entry.table.rows[: entry.cell.row]))
    return is_total(entry.cell.label) and any(part <= telling_words(row.label) for row in above)


def is_total(label: str) -> bool:
    return label.lower().startswith("total")


def _is_only_revenue(entry: Entry) -> bool:
    """Whether a row such as "Rental revenue" opens the income statement, and costs follow it at once."""
    rows = [row for row in entry.table.rows if row.cells]
    if entry.statement != Statement.INCOME or len(rows) < 2 or entry.cell not in rows[0].cells:
        return False
    item = term_of(plain_label(entry.cell.label)).item
    return bool(item and item.key == "revenue" and _COSTS.search(" ".join((*rows[1].parents, rows[1].label))))


def _is_gross(entry: Entry) -> bool:
    """Whether the next row takes depreciation or an allowance off a balance."""
    if entry.statement != Statement.BALANCE_SHEET or "net" in plain_label(entry.cell.label).split():
        return False
    return any(_DEDUCTION.match(row.label) for row in entry.table.rows[entry.cell.row + 1 :][:1])


def _follows_the_minority(entry: Entry) -> bool:
    """Net income just below the noncontrolling interests' share is the parent's, in any wording."""
    cell = entry.cell
    if (
        entry.statement != Statement.INCOME
        or not cell.row
        or not _MINORITY.search(entry.table.rows[cell.row - 1].label)
    ):
        return False
    names_it = any(mention.item.key == "net_income" for mention in vocabulary().find(plain_label(cell.label)))
    return names_it and not _NOT_THE_PARENTS.search(cell.full_label)


def _leaves_out_services(entry: Entry) -> bool:
    """Whether the cost of services has a row of its own beside this one."""
    row = entry.cell.row
    beside = [*entry.table.rows[max(row - 1, 0) : row], *entry.table.rows[row + 1 : row + 2]]
    return not is_total(entry.cell.label) and any(_COST_OF_SERVICES.match(other.label) for other in beside)
