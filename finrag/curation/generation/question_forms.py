"""Questions that the facts answer: each function makes all that it can of one form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from finrag.curation.generation.askable import Askable
from finrag.replay import Case
from finrag.replay.cases import GoldHop
from finrag_core.companies import is_same_company
from finrag_core.finance.vocabulary import Measure

TAG = "generated"
_SMALLEST_CHANGE = Decimal(1)
_LARGEST_CHANGE = Decimal(500)
"""In percent. Outside these, a rate rounds to nothing or is not one that people quote."""


def look_ups(facts: Sequence[Askable]) -> Iterator[Case]:
    for fact in facts:
        yield _case(look_up(fact.issuer, fact.item.name, fact.when), str(fact.quantity), "number", fact)


def changes(facts: Sequence[Askable]) -> Iterator[Case]:
    for old, new in _year_on_year(facts):
        change = (new.quantity.value / old.quantity.value - 1) * 100
        if _SMALLEST_CHANGE <= abs(change) <= _LARGEST_CHANGE:
            span = f"from {_the(old.when)} to {_the(new.when)}"
            question = f"By what percentage did {_owned(new.issuer, new.item.name)} change {span}?"
            yield _case(question, f"{change:.1f}%", "number", old, new)


def directions(facts: Sequence[Askable]) -> Iterator[Case]:
    """Both ways round, since most figures grow, and "Yes" would otherwise be a good guess."""
    for old, new in _year_on_year(facts):
        rose = new.quantity.value > old.quantity.value
        for verb, so in (("increase", rose), ("decrease", not rose)):
            question = f"Did {_owned(new.issuer, new.item.name)} {verb} from {_the(old.when)} to {_the(new.when)}?"
            yield _case(question, "Yes" if so else "No", "boolean", old, new)


def comparisons(facts: Sequence[Askable]) -> Iterator[Case]:
    by_key: dict[tuple[object, ...], list[Askable]] = {}
    for fact in sorted(facts, key=lambda fact: fact.issuer):
        if fact.item.measure is Measure.MONEY and fact.quantity.number > 0:
            by_key.setdefault((fact.key, fact.quantity.currency), []).append(fact)
    for one, other in (pair for alike in by_key.values() for pair in combinations(alike, 2)):
        if not is_same_company(one.filing.company, other.filing.company) and one.quantity.value != other.quantity.value:
            question = f"Which company had higher {one.item.name} {_during(one.when)}: {one.issuer} or {other.issuer}?"
            yield _case(question, max(one, other, key=lambda fact: fact.quantity.value).issuer, "name", one, other)


def look_up(issuer: str, item: str, when: str) -> str:
    """Traps are worded by this too, so that the wording gives nothing away."""
    return f"What did {issuer} report as {item} {_during(when)}?"


def _year_on_year(facts: Sequence[Askable]) -> Iterator[tuple[Askable, Askable]]:
    """Pairs from one filing. Both are positive, since a change across zero has no agreed reading."""
    positive = {(fact.filing.document, *fact.key): fact for fact in facts if fact.quantity.number > 0}
    for new in positive.values():
        before = replace(new.period, year=(new.period.year or 0) - 1).fiscal_name()
        old = positive.get((new.filing.document, new.item.key, before))
        if old and old.quantity.value != new.quantity.value and old.quantity.currency == new.quantity.currency:
            yield old, new


def _case(question: str, expected: str, kind: str, *facts: Askable) -> Case:
    hops = [GoldHop(question=look_up(f.issuer, f.item.name, f.when), expected=str(f.quantity)) for f in facts]
    many = len(facts) > 1
    return Case(
        question=question,
        expected=expected,
        category="happy_path",
        document_type=facts[-1].document_type,
        evidence=tuple(fact.quote for fact in facts),
        hops=tuple(hops) if many else (),
        tags=(TAG, kind, *["multi_hop"] * many),
    )


def _owned(issuer: str, item: str) -> str:
    return f"{issuer}'s {item}"


def _the(when: str) -> str:
    return f"the {when}" if when.startswith("end of") else when


def _during(when: str) -> str:
    return f"at {_the(when)}" if when.startswith("end of") else f"in {when}"
