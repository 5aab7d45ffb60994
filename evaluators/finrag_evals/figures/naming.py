"""How well some words name a row or a cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_core.text.words import terms_of, weight
from finrag_evals.figures.evidence import CellFact, Line
from finrag_evals.figures.terms import TOTAL, Subject

CONTEXT_CREDIT = 0.7
"""A word counts for less if it is found above the row, or in an aside, than in its label."""
UNNAMED_PENALTY = 0.6
UNNAMED_COLUMN_PENALTY = 0.1


@dataclass(slots=True)
class Naming:
    """`named` are the subject's terms in a label, `explained` also those around it, `unnamed` the label's others."""

    score: float
    named: frozenset[str]
    explained: frozenset[str]
    unnamed: frozenset[str]
    titled: frozenset[str]
    """Those of `explained` that only the table's title holds, and so all its rows."""

    @property
    def complete(self) -> bool:
        return bool(self.named) and not self.unnamed


def name_line(subject: Subject, line: Line) -> Naming:
    named = subject.terms & line.label
    unnamed = line.label - named - {TOTAL}
    for item, terms in subject.items:
        if item_rank(item, line) is not None:
            named, unnamed = named | terms | (subject.terms & {TOTAL}), frozenset()
    around = (subject.terms & line.extra | subject.terms & line.grid.title) - named
    score = weight(named) + CONTEXT_CREDIT * weight(around) - UNNAMED_PENALTY * weight(unnamed)
    return Naming(score, named, named | around, unnamed, around - line.extra)


def name_cell(subject: Subject, cell: CellFact, row: Naming) -> Naming:
    """Add what the column's heading says to the naming of its row."""
    if not (heading := cell.line.grid.columns[cell.cell.column]):
        return row
    named = (subject.terms & heading) - row.named
    gain = weight(named - row.explained) + (1 - CONTEXT_CREDIT) * weight(named & row.explained)
    loss = UNNAMED_COLUMN_PENALTY * min(weight(heading - subject.terms - {TOTAL}), 1)
    return Naming(row.score + gain - loss, row.named | named, row.explained | named, row.unnamed, row.titled - named)


def named_lines(subject: Subject, lines: Sequence[Line]) -> Iterator[tuple[Line, Naming]]:
    """The rows that have anything to do with a subject."""
    terms = subject.terms.union({TOTAL}, *(label for item, _ in subject.items for label in _label_terms(item)))
    for line in lines:
        if not terms.isdisjoint(line.label) or not line.label:
            yield line, name_line(subject, line)


def item_rank(item: Item, line: Line) -> int | None:
    """How well a row's label fits an item of the vocabulary (0 is best), or None if it does not."""
    if any(map(line.terms.issuperset, _label_terms(item))):
        return vocabulary().identify(line.row.label, line.row.parents).get(item.key)
    return None


def _label_terms(item: Item) -> tuple[frozenset[str], ...]:
    return _terms_of_each(item.labels)


@lru_cache(maxsize=512)
def _terms_of_each(labels: tuple[str, ...]) -> tuple[frozenset[str], ...]:
    """The least that a row must say to match one of some labels, which spares most rows the full match."""
    every = set(map(terms_of, labels))
    return tuple(terms for terms in every if not any(other < terms for other in every))
