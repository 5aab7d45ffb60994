"""Figures that have a question's words and are surely something else. No weight of evidence can make one the answer."""

import re
from collections.abc import Sequence

from finrag.engine.reader.needs import Need, Terms
from finrag.engine.reader.sought import Sought
from finrag_core import lexicon
from finrag_core.facts import Fact, FactTable, ProseFact, TableFact
from finrag_core.facts.row_items import column_words, item_rank
from finrag_core.finance.allowances import AllowancePart, stage_of
from finrag_core.finance.basis import Basis, basis_of
from finrag_core.finance.vocabulary import Item, Statement
from finrag_core.mentions.subjects import subject_of
from finrag_core.text.words import telling_words, terms_of

OF_A_WHOLE = re.compile(r"(?:[\dn]|remain\w*|available) (?:out of|of|under) (?:the|this|our|its) $")
"""What stands before the $9 million of "$4 million of the $9 million programme"."""

_PARENT_ONLY = re.compile(r"(?i)\bparent\b|schedule I\b|of registrant")
_COUNTED = re.compile(
    r"\s*(?P<kind>(?:[a-z][\w-]*\s+){0,3}?)(?:employees|people|staff)\b(?P<place>\s+(?:in|at)\s+(?:our|the|its)\s+\w+)?"
)
_COUNTS_SHARES = re.compile(r"(?i)\b(?:shares?|units?|stock|ADSs?)\b")
"""The only things that a primary statement counts."""
_HOW_COUNTED = telling_words("time equivalent regular permanent active part full and")


def is_another_figure(sought: Sought, fact: Fact, far: Sequence[Need], said: Terms) -> bool:
    """`far` are the needs that its own words do not meet, and `said` the terms that the question accounts for."""
    if any(need.kind == "narrowing" for need in far) or _is_in_the_name(sought, fact):
        return True
    if isinstance(fact, ProseFact):
        return _is_the_programme(sought, fact) or _counts_only_some(fact, said)
    assert isinstance(fact, TableFact)
    term, label = sought.term, fact.cell.label.lower()
    named = [item for item, _ in term.items]
    if sought.unit == "count" and fact.origin.statement and not _COUNTS_SHARES.search(term.text):
        return True
    if fact.origin.statement == Statement.CASH_FLOW and (
        sought.unit == "count"
        or any(item.statement is Statement.BALANCE_SHEET and item_rank(item, fact.row) is not None for item in named)
    ):
        return True
    if not (item := term.item):
        return False
    if (item.key == "revenue" and label.startswith("cost")) or (sought.unit == "money" and " per " in label):
        return True
    if not term.qualifier:
        return item.statement is not None and not sought.guidance and not _is_just(item, fact)
    title = fact.row.table.printed.title
    titled = [one for one, words in subject_of(title[:80]).items if one is item or words > terms_of(item.name)]
    if titled and item not in titled and not subject_of(fact.cell.full_label).items:
        return True  # A segment's row under "Unearned revenue" is not its revenue.
    if (
        basis_of(term.text) is Basis.ADJUSTED
        and "reconcil" in title.lower()
        and basis_of(fact.subject.text) is not Basis.ADJUSTED
    ):
        return True
    telling = [need for need in far if need.kind != "plain"]
    return item_rank(item, fact.row) is not None and (len(telling) > 1 or any(need.is_firm for need in telling))


def other_books(table: FactTable, *parents: str) -> str | None:
    """The words that show a table to be of a hedge, an investee or the parent alone, if it is."""
    metadata, printed = table.origin.passage.metadata, table.printed
    above = " ".join((metadata.get("heading", ""), printed.title, printed.stub, *parents))
    found = lexicon.pattern("tables_of_other_books").search(above) or _PARENT_ONLY.search(metadata.get("section", ""))
    return found[0] if found and not table.origin.statement else None


def _is_just(item: Item, fact: TableFact) -> bool:
    """Whether a cell is a statement's line item for the whole company, in whatever table it is repeated."""
    cell = fact.cell
    above = (subject_of(parent) for parent in cell.parents if not fact.origin.statement)
    is_narrowed = column_words(cell.heading) or any(one.is_part or one.item not in (None, item) for one in above)
    return item_rank(item, fact.row) is not None and not is_narrowed and not other_books(fact.row.table, *cell.parents)


def _is_in_the_name(sought: Sought, fact: Fact) -> bool:
    """As the rate of "4.5% notes" is."""
    return fact.quantity.is_share and f"{fact.quantity.number}%" in sought.term.text.split()


def _is_the_programme(sought: Sought, fact: ProseFact) -> bool:
    wants_a_part = stage_of(sought.term.text) in (AllowancePart.LEFT, AllowancePart.USED)
    return wants_a_part and bool(OF_A_WHOLE.search(fact.sentence, 0, fact.phrase.figure.start))


def _counts_only_some(fact: ProseFact, said: Terms) -> bool:
    """As "300 unionized employees" and "900 people in our mills" do."""
    counted = _COUNTED.match(fact.sentence, fact.phrase.figure.end)
    words = f"{counted['kind']} {(counted['place'] or '').rpartition(' ')[2]}" if counted else ""
    return bool(telling_words(words) - _HOW_COUNTED - said)
