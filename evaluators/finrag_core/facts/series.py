"""How a figure has moved: the same figure for an earlier period, and the change between the two."""

from collections.abc import Iterator
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.facts.fact import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import neighbours
from finrag_core.finance.quantities import Unit
from finrag_core.finance.timing import order, time_between
from finrag_core.mentions.figures import have_one_form
from finrag_core.mentions.trends import trends_in

_OPENING = lexicon.pattern("opening_balance")
_CLOSING = lexicon.pattern("closing_balance")


@dataclass(frozen=True, slots=True)
class Move:
    """`ratio` is the new size over the old, and None where only the way is printed or the sign has changed.

    Two negative figures are costs or losses, which rise with their size.
    """

    fact: Fact
    way: int
    ratio: float | None = None
    old: Fact | None = None


def moves_of(fact: Fact, times: frozenset[str] = frozenset()) -> list[Move]:
    """Each move that the passage shows for a level or a change. `times` say what it is to be compared with."""
    if fact.is_change:
        percent = abs(float(fact.quantity.number)) if fact.quantity.unit is Unit.PERCENT else None
        return [Move(fact, fact.direction, None if percent is None else 1 + fact.direction * percent / 100)]
    if isinstance(fact, TableFact):
        return [move_between(fact, old) for old in [*_opening_balance(fact)] or earlier_cells(fact, times)]
    assert isinstance(fact, ProseFact)
    return list(_moves_in_prose(fact))


def moves_over_years(fact: Fact) -> list[Move]:
    """A cell's moves since each year before the last."""
    alike = (
        (one for one in fact.siblings if one.column_terms == fact.column_terms) if isinstance(fact, TableFact) else ()
    )
    return [move_between(fact, old) for old in alike if time_between(fact.period, old.period) == "after years"]


def move_between(fact: Fact, old: Fact) -> Move:
    scaled = fact.quantity.scale is not None and old.quantity.scale is not None
    now, before = (float(one.quantity.value if scaled else one.quantity.number) for one in (fact, old))
    if now <= 0 and before <= 0:
        now, before = -now, -before
    return Move(fact, (now > before) - (now < before), now / before if now >= 0 and before > 0 else None, old)


def earlier_cells(fact: TableFact, times: frozenset[str]) -> list[TableFact]:
    """The same figure for the period before and for a year before, unless the words say which is meant."""
    alike = [one for one in fact.siblings if one.column_terms == fact.column_terms or len(fact.siblings) < 3]
    steps = {one: time_between(fact.period, one.period) for one in alike}
    earlier = [one for one, step in steps.items() if step.startswith("after")]
    last = [max(earlier, key=lambda one: order(one.period))] if earlier else []
    yearly = [one for one in earlier if steps[one] == "after a year"]
    return yearly if "last_year" in times and yearly else last if "last_quarter" in times else last + yearly


def _opening_balance(fact: TableFact) -> Iterator[TableFact]:
    if _CLOSING.search(fact.cell.label):
        above = [row for row in fact.row.table.rows[: fact.row.position] if _OPENING.search(row.printed.label)]
        yield from (one for row in above[-1:] for one in row.facts if one.cell.column == fact.cell.column)


def _moves_in_prose(fact: ProseFact) -> Iterator[Move]:
    beside = [one for one in neighbours(fact) if isinstance(one, ProseFact)]
    trend = next((one for one in trends_in([one.phrase for one in beside]) if beside[one.new] is fact), None)
    dated = (
        one
        for one in beside
        if not one.is_change
        and have_one_form(one.phrase.figure, fact.phrase.figure)
        and one.subject.terms <= fact.subject.terms
        and time_between(fact.period, one.period).startswith("after")
    )
    if old := beside[trend.old] if trend and trend.old is not None else next(dated, None):
        yield move_between(fact, old)
    elif trend and trend.direction:
        yield Move(fact, trend.direction)
    else:
        changes = (one for one in beside[beside.index(fact) + 1 :][:1] if one.direction and not one.phrase.named)
        yield from (Move(fact, move.way, move.ratio) for change in changes for move in moves_of(change))
