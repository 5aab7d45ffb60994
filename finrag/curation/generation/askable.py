"""Figures of the primary statements that a question can ask for without ambiguity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from finrag.curation.document_types import document_type_of
from finrag.index import FilingIndex, IndexedFiling
from finrag.index.search_scope import StoredChunk
from finrag.replay.cases import Quote
from finrag_core.companies import Company, is_same_company
from finrag_core.facts import Facts, Passage
from finrag_core.facts.row_items import column_words, item_rank
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.vocabulary import Item, Measure, Statement, plain_label, vocabulary
from finrag_core.tables.table import Cell

_ASKED_MEASURES = (Measure.MONEY, Measure.PER_SHARE)
# Such a row holds more than the item, or may have the opposite sign.
_INEXACT_ROW = re.compile(r"(?i)\band other\b|\bbenefit\b|\btax credit\b")


@dataclass(frozen=True, slots=True)
class Askable:
    """One cell of a statement. `rank` is that of the label it matched; 0 is best."""

    filing: IndexedFiling
    item: Item
    period: Period
    quantity: Quantity
    cell: Cell
    page_index: int
    document_type: str
    rank: int

    @property
    def issuer(self) -> str:
        return self.filing.metadata.issuer or ""

    @property
    def when(self) -> str:
        return self.period.fiscal_name()

    @property
    def key(self) -> tuple[str, str]:
        return self.item.key, self.when

    @property
    def quote(self) -> Quote:
        place = {"issuer": self.issuer, "document": self.filing.document, "page_index": self.page_index}
        return Quote.model_validate({"text": f"{self.cell.label} {self.cell.text}", **place})


class Library:
    """Reads a collection's statements straight from its chunks, and not through the search under test."""

    def __init__(self, index: FilingIndex) -> None:
        self._index = index
        self.filings = [filing for filing in index.filings() if filing.metadata.issuer]
        self._printed = cache(self._read)

    def of_issuer(self, issuer: str) -> list[IndexedFiling]:
        return [filing for filing in self.filings if is_same_company(Company(issuer), filing.company)]

    def facts(self, filing: IndexedFiling) -> list[Askable]:
        """A figure that another of the issuer's filings restates has two right answers, and is left out."""
        own = self._printed(filing.document)
        others = [fact for one in self.of_issuer(filing.metadata.issuer or "") for fact in self._printed(one.document)]
        values = defaultdict(set)
        for fact in others:
            values[fact.key].add(fact.quantity.value)
        return [fact for fact in own if values[fact.key] <= {fact.quantity.value}]

    def mentioned(self, issuer: str, items: Iterable[Item]) -> set[Item]:
        """Those of the items that any of the issuer's filings names, anywhere."""
        texts = (chunk.text for filing in self.of_issuer(issuer) for chunk in self._index.chunks(filing.document))
        return {mention.item for text in texts for mention in vocabulary().find(text)}.intersection(items)

    def _read(self, document: str) -> list[Askable]:
        filing = next(filing for filing in self.filings if filing.document == document)
        candidates = defaultdict(list)
        for chunk in self._index.chunks(document):
            for fact in _facts_in(chunk, filing) if chunk.metadata.get("statement") else ():
                candidates[fact.key].append(fact)
        return list(filter(None, map(_undisputed, candidates.values())))


def _facts_in(chunk: StoredChunk, filing: IndexedFiling) -> Iterator[Askable]:
    statement, page_index = chunk.metadata["statement"], chunk.metadata["page_index"]
    document_type = document_type_of(chunk.metadata)
    for fact in (fact for row in Facts([Passage(chunk.text, chunk.metadata)]).rows for fact in row.facts):
        cell, period = fact.cell, fact.cell.period
        if not (period and _can_be_named(period, statement) and _is_the_company_s(cell, filing)):
            continue
        for item in (vocabulary().items[key] for key in vocabulary().identify(cell.label, cell.parents)):
            if (rank := item_rank(item, fact.row)) is None:
                continue
            if item.statement == statement and (quantity := _as_quoted(cell.quantity, item)):
                yield Askable(filing, item, period, quantity, cell, page_index, document_type, rank)


def _is_the_company_s(cell: Cell, filing: IndexedFiling) -> bool:
    """Neither a segment's or the parent's alone, nor translated into another currency for convenience."""
    in_own_currency = filing.metadata.currency in (None, cell.quantity.currency)
    return in_own_currency and not column_words(cell.heading)


def _can_be_named(period: Period, statement: str) -> bool:
    """A fiscal year or quarter or, for a balance, the end of one."""
    if statement == Statement.BALANCE_SHEET:
        return bool(period.year and period.quarter and not period.months)
    return bool(period.year) and (period.months, bool(period.quarter)) in ((12, False), (3, True))


def _as_quoted(quantity: Quantity, item: Item) -> Quantity | None:
    """People quote a payment as positive. A negative expense may be a credit or only a layout, so it is not asked."""
    if item.measure not in _ASKED_MEASURES or quantity.unit is not Unit.AMOUNT:
        return None
    if not (quantity.number and quantity.currency):
        return None
    if (item.outflow or item.name.endswith("expense")) and quantity.number < 0:
        return replace(quantity, number=-quantity.number) if item.statement is Statement.CASH_FLOW else None
    return quantity


def _undisputed(rivals: Sequence[Askable]) -> Askable | None:
    """The best row for an item, if all agree or it is their total. Else people could mean either."""
    best = min(rivals, key=lambda fact: fact.rank)
    if _INEXACT_ROW.search(best.cell.label):
        return None
    differing = [fact for fact in rivals if fact.quantity.value != best.quantity.value]
    is_total = plain_label(best.cell.label).startswith("total") and all(f.rank > best.rank for f in differing)
    return best if is_total or not differing else None
