"""How well some words name a row or a fact. Values play no part, or swapped figures would excuse each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from finrag_core.facts.fact import Fact, FactRow, TableFact
from finrag_core.facts.passage_facts import Facts
from finrag_core.facts.row_items import item_rank, label_terms
from finrag_core.finance.timing import PeriodMatch, best_match
from finrag_core.finance.vocabulary import Item, ItemMention, Vocabulary, vocabulary
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import TOTAL, Subject
from finrag_core.text.words import weight

CONTEXT_CREDIT = 0.7
"""A word counts for less if it is found above the row, or in an aside, than in its label."""
UNNAMED_PENALTY = 0.6
UNNAMED_COLUMN_PENALTY = 0.1
BASIS_PENALTY = DIRECTION_PENALTY = 2.0
TIMING_PENALTIES = {
    PeriodMatch.SAME: 0.0,
    PeriodMatch.POSSIBLE: 0.3,
    PeriodMatch.PART: 2.0,
    PeriodMatch.RENUMBERED: 2.0,
    PeriodMatch.OTHER: 2.0,
}


@dataclass(slots=True)
class Naming:
    """`named` are the subject's terms in a label, `explained` also those around it, `unnamed` the label's others."""

    score: float
    named: frozenset[str]
    explained: frozenset[str]
    unnamed: frozenset[str]
    titled: frozenset[str] = frozenset()
    """Those of `explained` that only the table's title holds, and so all its rows."""

    @property
    def complete(self) -> bool:
        return bool(self.named) and not self.unnamed


def rank(mention: Mention, facts: Iterable[Fact]) -> list[tuple[Fact, Naming]]:
    """The facts that a mention could mean, the likeliest first. Those of another company or period come last."""

    def key(pair: tuple[Fact, Naming]) -> tuple[bool, bool, float]:
        fact, naming = pair
        timing = best_match(fact.period, mention.periods) if fact.period and mention.periods else PeriodMatch.POSSIBLE
        penalty = (
            TIMING_PENALTIES[timing]
            + BASIS_PENALTY * (fact.basis is not mention.basis)
            + DIRECTION_PENALTY * (bool(fact.direction) != bool(mention.direction))
        )
        is_anothers = bool(mention.companies and fact.company and fact.company not in mention.companies)
        return is_anothers, timing is PeriodMatch.OTHER, penalty - naming.score

    named = ((fact, name_fact(mention.subject, fact)) for fact in facts)
    return sorted((pair for pair in named if pair[1].explained), key=key)


def rank_rows(subject: Subject, rows: Iterable[FactRow]) -> list[tuple[FactRow, Naming]]:
    """The rows that have anything to do with a subject, the best named first."""
    terms = subject.terms.union({TOTAL}, *(label for item, _ in subject.items for label in label_terms(item)))
    touched = (row for row in rows if not terms.isdisjoint(row.label))
    return sorted(((row, name_row(subject, row)) for row in touched), key=lambda pair: -pair[1].score)


def facts_for(item: Item, facts: Facts) -> Iterator[Fact]:
    """The levels that passages give for a line item, in a row that is the item or a clause that calls it so."""
    for row in (
        row
        for row in facts.rows
        if item_rank(item, row) is not None or item.key in vocabulary().identify(row.printed.label)
    ):
        yield from (fact for fact in row.facts if not fact.cell.change)
    for passage in facts.passages:
        if not any(found.item is item for found in _items_in(passage.contents.prose, vocabulary())):
            continue  # Reading its sentences would cost far more.
        yield from (
            fact
            for fact in passage.prose
            if not fact.direction and fact.phrase.named and any(own is item for own, _ in fact.subject.items)
        )


@lru_cache(maxsize=64)
def _items_in(text: str, known: Vocabulary) -> tuple[ItemMention, ...]:
    return tuple(known.find(text))


def name_row(subject: Subject, row: FactRow) -> Naming:
    same_items = (terms for item, terms in subject.items if item_rank(item, row) is not None)
    return _naming(subject, row.label, same_items, row.extra, row.table.title)


def name_fact(subject: Subject, fact: Fact, row: Naming | None = None) -> Naming:
    """A cell is named by its row and its column's heading, a figure in prose by its clause. `row` saves work."""
    if not isinstance(fact, TableFact):
        own = fact.subject
        same_items = (terms for item, terms in subject.items if any(item is other for other, _ in own.items))
        others = own.terms.difference(*(terms for _, terms in own.items))
        return _naming(subject, own.terms, same_items, frozenset(), frozenset(), others)
    row = row or name_row(subject, fact.row)
    if not (heading := fact.column_terms):
        return row
    named = (subject.terms & heading) - row.named
    gain = weight(named - row.explained) + (1 - CONTEXT_CREDIT) * weight(named & row.explained)
    loss = UNNAMED_COLUMN_PENALTY * min(weight(heading - subject.terms - {TOTAL}), 1)
    return Naming(row.score + gain - loss, row.named | named, row.explained | named, row.unnamed, row.titled - named)


def _naming(
    subject: Subject,
    label: frozenset[str],
    same_items: Iterable[frozenset[str]],
    extra: frozenset[str],
    title: frozenset[str],
    beside_the_item: frozenset[str] = frozenset(),
) -> Naming:
    """`same_items` holds the subject's terms for each item that the label also is, in whatever words."""
    named = subject.terms & label
    unnamed = label - named - {TOTAL}
    for terms in same_items:
        named, unnamed = named | terms | (subject.terms & {TOTAL}), unnamed & beside_the_item
    around = (subject.terms & extra | subject.terms & title) - named
    score = weight(named) + CONTEXT_CREDIT * weight(around) - UNNAMED_PENALTY * weight(unnamed)
    return Naming(score, named, named | around, unnamed, around - extra)
