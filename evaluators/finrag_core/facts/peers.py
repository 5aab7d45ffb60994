"""Figures that can be compared with each other: a column, the parts of a row, or the figures of a sentence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.facts.fact import Fact, FactTable, ProseFact, TableFact
from finrag_core.facts.fact_query import form_of
from finrag_core.facts.series import moves_of
from finrag_core.finance.periods import Period, without_periods

MOST_ROWS = 60

_TOTAL = lexicon.pattern("total_label")


@dataclass(frozen=True, slots=True)
class Member:
    """`name` tells it from its peers, and `value` is its size or its growth."""

    fact: Fact
    name: str
    value: float
    is_total: bool = False


@dataclass(frozen=True, slots=True)
class Peers:
    """`measure` holds the words that all members share. With `of_change`, the values are signed changes."""

    members: Sequence[Member]
    measure: str
    period: Period | None
    of_change: bool = False

    @property
    def parts(self) -> list[Member]:
        return [member for member in self.members if not member.is_total]


def peers_in_table(table: FactTable) -> Iterator[Peers]:
    """Down each column, a block of rows at a time and as a whole, and along each row whose columns are not periods."""
    title, rows = table.printed.title[-200:], table.rows[:MOST_ROWS]
    down: dict[object, list[TableFact]] = defaultdict(list)
    along: dict[object, list[TableFact]] = defaultdict(list)
    for fact in (fact for row in rows for fact in row.facts):
        kind = fact.period, fact.is_change, fact.quantity.unit
        down[fact.cell.column, fact.cell.parents, kind].append(fact)
        if fact.cell.parents:
            down[fact.cell.column, (), kind].append(fact)
        along[fact.row, kind].append(fact)
    for facts in down.values():
        cell = facts[0].cell
        shared = cell.parents if all(fact.cell.parents == cell.parents for fact in facts) else ()
        names = [fact.cell.label if shared else fact.cell.full_label for fact in facts]
        yield from _with_growth(facts, names, " ".join((*shared, cell.heading, table.printed.stub, title)))
    for facts in along.values():
        names = [without_periods(fact.cell.heading) for fact in facts]
        if len(set(names)) == len(names):
            yield from _with_growth(facts, names, f"{facts[0].cell.full_label} {title}")


def peers_in_prose(facts: Iterable[ProseFact]) -> Iterator[Peers]:
    """Figures of one form and period, each named by its own words."""
    alike: dict[object, list[ProseFact]] = defaultdict(list)
    for fact in facts:
        if not fact.phrase.dating.comparative:
            alike[form_of(fact.quantity), fact.is_change].append(fact)
    for some in alike.values():
        names = [fact.subject.text.replace("\0", "") for fact in some]
        yield from _with_growth(some, names, " ".join(dict.fromkeys(fact.sentence for fact in some)))


def _with_growth(facts: Sequence[Fact], names: Sequence[str], measure: str) -> Iterator[Peers]:
    """The figures as they are printed and, if they are levels, their growth."""
    of_change, period = facts[0].is_change, facts[0].period
    printed, grown = [], []
    for fact, name in zip(facts, names, strict=True):
        is_total = not name.strip() or bool(_TOTAL.search(name))
        size = abs(float(fact.quantity.value))
        printed.append(Member(fact, name, size * fact.direction if of_change else size, is_total))
        if not of_change and (move := next(iter(moves_of(fact)), None)) and move.ratio is not None:
            grown.append(Member(fact, name, move.ratio - 1, is_total))
    if len(printed) > 2 and not of_change:
        largest = max(printed, key=lambda one: one.value)
        if abs(sum(one.value for one in printed if not one.is_total) - 2 * largest.value) <= largest.value / 200:
            printed[printed.index(largest)] = replace(largest, is_total=True)
    if len(printed) > 1 or facts[0].quantity.is_share:
        yield Peers(printed, measure, period, of_change)
    if len(grown) > 1:
        yield Peers(grown, measure, period, of_change=True)
