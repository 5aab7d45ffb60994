"""Which line item a row is, by its label and by its place in the table, and whose figures a column holds."""

from functools import lru_cache
from itertools import takewhile

from finrag_core import lexicon
from finrag_core.facts.fact import FactRow
from finrag_core.finance.periods import without_periods
from finrag_core.finance.vocabulary import Item, Statement, bare_label, plain_label, vocabulary
from finrag_core.mentions.subjects import subject_of
from finrag_core.tables.row_outline import is_total
from finrag_core.text.words import telling_words, terms_of

_COST = lexicon.pattern("cost_noun")
_COST_OF_SERVICES = lexicon.pattern("cost_of_services")
_EQUITY_SECTION = lexicon.pattern("equity_section")
_MINORITY = lexicon.pattern("minority")
_NOT_THE_PARENTS = lexicon.pattern("not_the_parents_income")
_DEDUCTION = lexicon.pattern("deduction")
_OF_THE_WHOLE = lexicon.pattern("heading_of_the_whole")
_PARENT_ONLY = lexicon.pattern("parent_only")


def item_rank(item: Item, row: FactRow) -> int | None:
    """How well a row's label and place fit an item, 0 being best; None if it is another figure."""
    if len(row.label) > 1 and not any(map(row.terms.issuperset, label_terms(item))):
        return None
    label, parents = row.printed.label, row.printed.parents
    if item.key == "net_income" and _follows_the_minority(row):
        return 0
    if item.key == "temporary_equity" and any(map(_EQUITY_SECTION.match, parents)):
        return None
    if _is_gross(row) or (item.key == "cost_of_revenue" and _leaves_out_services(row)):
        return None
    rank = vocabulary().identify(label, parents).get(item.key)
    return len(item.labels) if rank is None and item.key == "revenue" and _is_only_revenue(row) else rank


def label_terms(item: Item) -> tuple[frozenset[str], ...]:
    """The least that a row must say to match one of an item's labels, which spares most rows the full match."""
    return _least_terms(item.labels)


def names_item(label: str, item: Item) -> bool:
    """Whether a label is an item's, perhaps with words that narrow it."""
    return item.key in vocabulary().identify(label) or subject_of(bare_label(label)).item == item


def is_part_of_item(row: FactRow, item: Item) -> bool:
    """Whether the rows around one are parts of an item, by their heading, their total, or the table's title."""
    table = row.table.printed
    for parent in reversed(row.printed.parents):
        if named := subject_of(parent).item:
            return names_item(parent, item) or named == item
    total = next((below for below in table.rows[row.position :] if is_total(below.label)), None)
    if total and subject_of(total.label).item:
        return names_item(total.label, item)
    first = next(vocabulary().find(f"{table.stub} {table.title}"), None)
    return bool(first and first.item == item and (total is None or not telling_words(total.label)))


def splits_a_row(item: Item, row: FactRow) -> bool:
    """Whether a note takes the item out of a wider row, such as "Accounts payable and accrued expenses"."""
    if item.statement is not Statement.BALANCE_SHEET:
        return False
    wider = map(bare_label, (*row.printed.parents, row.table.printed.rows[-1].label))
    leading = ((text, next(vocabulary().find(text), None)) for text in wider)
    return any(first and first.item == item and telling_words(text[first.end :]) for text, first in leading)


def adds_up(part: frozenset[str], row: FactRow) -> bool:
    """Whether a row is a total, and one of the rows that it sums has these words."""
    above = takewhile(lambda one: not is_total(one.label), reversed(row.table.printed.rows[: row.position]))
    return is_total(row.printed.label) and any(part <= telling_words(one.label) for one in above)


@lru_cache(maxsize=2048)
def column_words(heading: str) -> frozenset[str]:
    """What a column is about besides its period and units. A column of the whole company has no such words."""
    rest = without_periods(heading)
    parent_only = frozenset(["parent"] if _PARENT_ONLY.search(rest) else ())
    return frozenset(filter(str.isalpha, telling_words(_OF_THE_WHOLE.sub(" ", rest)))) | parent_only


@lru_cache(maxsize=512)
def _least_terms(labels: tuple[str, ...]) -> tuple[frozenset[str], ...]:
    every = set(map(terms_of, labels))
    return tuple(terms for terms in every if not any(other < terms for other in every))


def _is_only_revenue(row: FactRow) -> bool:
    """Whether a row such as "Rental revenue" opens the income statement, and costs follow it at once."""
    if row.table.origin.statement != Statement.INCOME:
        return False
    rows = [one for one in row.table.printed.rows if one.cells]
    if len(rows) < 2 or row.printed is not rows[0]:
        return False
    item = subject_of(bare_label(row.printed.label)).item
    return bool(item and item.key == "revenue" and _COST.search(" ".join((*rows[1].parents, rows[1].label))))


def _is_gross(row: FactRow) -> bool:
    """Whether the next row takes depreciation or an allowance off a balance."""
    if row.table.origin.statement != Statement.BALANCE_SHEET or "net" in plain_label(row.printed.label).split():
        return False
    return any(_DEDUCTION.match(below.label) for below in row.table.printed.rows[row.position + 1 : row.position + 2])


def _follows_the_minority(row: FactRow) -> bool:
    """Net income just below the noncontrolling interests' share is the parent's, in any wording."""
    if row.table.origin.statement != Statement.INCOME or not row.position:
        return False
    label = row.printed.label
    names_it = any(mention.item.key == "net_income" for mention in vocabulary().find(bare_label(label)))
    follows = _MINORITY.search(row.table.printed.rows[row.position - 1].label)
    return bool(names_it and follows and not _NOT_THE_PARENTS.search(" ".join((*row.printed.parents, label))))


def _leaves_out_services(row: FactRow) -> bool:
    """Whether the cost of services has a row of its own beside this one."""
    at, rows = row.position, row.table.printed.rows
    beside = [*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]]
    return not is_total(row.printed.label) and any(_COST_OF_SERVICES.match(other.label) for other in beside)
