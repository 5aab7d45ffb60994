"""Where a call's arguments differ from what its question needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from finrag_core.companies import is_same_company, names_company
from finrag_core.facts import Fact, Facts
from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.timing import PeriodMatch, best_match, match, plain
from finrag_core.mentions.subjects import Subject, subject_of
from finrag_core.passages import Passage
from finrag_evals.episode import ToolCall
from finrag_evals.tools.arguments import CallSubject, read_request
from finrag_evals.tools.question_needs import Needs
from finrag_evals.tools.tickers import is_known_as

LONGEST_READ = 60_000

Kind = Literal["company", "period", "item", "operand"]


@dataclass(frozen=True, slots=True)
class Mismatch:
    """An argument that is not what was asked. Unless it is `sure`, it only cannot be shown to be.

    It is `owned` if the answer names what the call asked for, and so passes it off as nothing else.
    """

    kind: Kind
    argument: str
    given: str
    asked: str
    sure: bool = True
    owned: bool = False

    def as_json(self) -> dict[str, str]:
        return {"kind": self.kind, "argument": self.argument, "given": self.given, "asked": self.asked}

    def __str__(self) -> str:
        if self.kind == "operand":
            return f"computed with {self.given}, which is {self.asked}"
        relation = "but the question is about" if self.sure else "and nothing shows that this is"
        return f"was asked for {self.given}, {relation} {self.asked}"


class LookUp:
    """A call that fetches something. A result that holds what the question needs makes up for its arguments."""

    def __init__(self, call: ToolCall, evidence: Passage | None, needs: Needs, answer: str) -> None:
        self.request: CallSubject = read_request(call.name, call.arguments)
        self._call, self._evidence, self._needs, self._answer = call, evidence, needs, answer

    @property
    def is_comparable(self) -> bool:
        request, needs = self.request, self._needs
        pairs = (request.companies, needs.companies), (request.periods, needs.periods), (request.items, needs.items)
        return any(given and asked for given, asked in pairs)

    def mismatches(self, others: Sequence[CallSubject]) -> Iterator[Mismatch]:
        """`others` are the agent's other calls, with which this one may add up to what was asked."""
        yield from self._company() if self.request.companies and self._needs.companies else ()
        yield from self._period(others) if self.request.periods and self._needs.periods else ()
        yield from self._item(others) if self.request.items and self._needs.items else ()

    def _company(self) -> Iterator[Mismatch]:
        needs, given = self._needs, self.request.companies[0]
        named = [one for one in self._facts.companies if one.name not in one.tickers]
        verdicts = {needs.has_company(one.value, loosely=not named) for one in self.request.companies}
        texts = self._call.arguments, (self._call.result or "")[:LONGEST_READ]
        if True in verdicts or any(names_company(text, one) for one in needs.companies for text in texts):
            return
        if any(is_same_company(one, asked) or is_known_as(one, asked) for one in named for asked in needs.companies):
            return
        sure = bool(named) or (verdicts == {False} and not self.request.search)
        if sure or not self.request.search:
            owned = any(names_company(self._answer, one) for one in (given.value, *named))
            name = f"{named[0].name} ({given.text})" if named and given.value.tickers else given.text
            asked = (one.tickers[0] if one.tickers and given.value.tickers else one.name for one in needs.companies)
            yield Mismatch("company", given.name, name, " and ".join(asked), sure, owned)

    def _period(self, others: Sequence[CallSubject]) -> Iterator[Mismatch]:
        needs, given = self._needs, self.request.periods[0]
        requests = (self.request, *others)
        is_fetched = any(self._is_asked(one.value) for request in others for one in request.periods)
        lengths = set() if is_fetched else {plain(one.value) for request in requests for one in request.periods}
        # Quarters add up to a year, and a fourth quarter is a year less nine months.
        in_parts = len({period for period in lengths if period.fiscal_year == given.value.fiscal_year}) > 1

        def is_needed(period: Period) -> bool:
            if in_parts and any(period.fiscal_year == one.fiscal_year for one in needs.periods):
                return not all(one.months == period.months == 3 for one in needs.periods) or needs.has_period(period)
            return needs.has_period(period) and (self.request.search or not _is_another_length(period, needs.periods))

        held = (fact.period for fact in self._read if fact.period)
        if any(is_needed(one.value) for one in self.request.periods) or any(map(self._is_asked, held)):
            return
        owned = any(match(found.period, given.value) is PeriodMatch.SAME for found in find_periods(self._answer))
        # A list of filings, say, is of the year in which they came out.
        gives_no_figures = bool(self._evidence) and not self._read and not self.request.search
        asked = " and ".join(map(str, needs.periods))
        yield Mismatch("period", given.name, str(given.value), asked, not gives_no_figures, owned)

    def _item(self, others: Sequence[CallSubject]) -> Iterator[Mismatch]:
        needs, given = self._needs, self.request.items[0]
        fetched = {one.value for request in (self.request, *others) for one in request.items}
        if len(fetched) == 1 and not any(request.search or not request.items for request in others):
            needs = replace(needs, inputs=())  # One input of a formula is of no use without the others.
        verdicts = {needs.has_item(one.value) for one in self.request.items}
        if True in verdicts or any(fact.subject.items and needs.has_item(fact.subject) for fact in self._read):
            return
        # An item may be worked out in more ways than its formulas list.
        may_add_up = len(fetched) > max(len(needs.inputs), 1) and not any(map(self._is_the_item, fetched))
        owned = bool(given.value.terms_also_in(subject_of(self._answer[:LONGEST_READ])))
        asked = " and ".join(item.name for item in needs.items)
        yield Mismatch("item", given.name, given.text, asked, verdicts == {False} and not may_add_up, owned)

    def _is_asked(self, period: Period) -> bool:
        asked = self._needs.periods
        return best_match(period, asked) <= PeriodMatch.POSSIBLE and not _is_another_length(period, asked)

    def _is_the_item(self, subject: Subject) -> bool:
        return any(item in self._needs.items for item, _ in subject.items)

    @cached_property
    def _facts(self) -> Facts:
        evidence = self._evidence
        return Facts([Passage(evidence.text[:LONGEST_READ], evidence.metadata)] if evidence else [])

    @cached_property
    def _read(self) -> list[Fact]:
        return list(self._facts)


def _is_another_length(period: Period, asked: Sequence[Period]) -> bool:
    """Whether a named year stands for a named quarter, or the other way round. A date could end either."""
    if period.end or any(one.end for one in asked):
        return False
    return all(bool(plain(period).quarter) != bool(plain(one).quarter) for one in asked)
