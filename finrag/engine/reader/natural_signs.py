"""The sign that people give a figure, where statements differ in how they print it."""

import re
from dataclasses import replace

from finrag_core.facts import TableFact
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.vocabulary import Item, vocabulary

_INCOME_IN_BRACKETS = re.compile(r"(?i)\(income\)")
_AFTER_TAX = frozenset(("net_income", "income_from_continuing_operations"))


def as_quoted(item: Item | None, entry: TableFact) -> Quantity:
    """A cost is positive, and a tax benefit or a net "expense (income)" that is income is negative."""
    quantity = entry.cell.quantity
    if item and item.key == "income_tax" and _is_added(entry):
        return replace(quantity, number=-quantity.number)
    if item and item.outflow and not _INCOME_IN_BRACKETS.search(entry.cell.label):
        return replace(quantity, number=abs(quantity.number))
    return quantity


def _is_added(tax: TableFact) -> bool:
    """Whether the statement adds its tax row to the profit above, and so prints an expense as negative."""
    column = [cell for cell in tax.row.table.printed.cells if cell.column == tax.cell.column]
    rows = [(cell, vocabulary().identify(cell.label, cell.parents).keys()) for cell in column]
    before = [cell.quantity.value for cell, keys in rows if cell.row < tax.cell.row and "pretax_income" in keys]
    after = [cell.quantity.value for cell, keys in rows if cell.row > tax.cell.row and keys & _AFTER_TAX]
    return bool(before and after) and (after[0] - before[-1]) * tax.cell.quantity.value > 0
