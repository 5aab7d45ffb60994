"""One issuer's figures among some passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from finrag.engine.questions import Request, Term
from finrag.engine.reader.facts import AmbiguousError, Fact, MissingError
from finrag.engine.reader.neighbours import Entry, splits_a_row
from finrag.engine.reader.prose import stated_facts
from finrag.engine.reader.rows import Standing, entries_of, fit
from finrag.engine.reader.signs import as_quoted
from finrag_core.finance import timing
from finrag_core.finance.periods import Period
from finrag_core.finance.vocabulary import Item, Statement, plain_label
from finrag_evals import Passage

_AUDITED_FIRST = ("annual_report", "quarterly_report")


class Ledger:
    """Looks figures up, and refuses to choose where the passages disagree."""

    def __init__(self, issuer: str, passages: Sequence[Passage], currency: str | None = None) -> None:
        self.issuer = issuer
        self._passages = passages
        self._currency = currency

    def periods_for(self, request: Request) -> list[Period]:
        """The periods that a request needs, oldest first, as this filer numbers them."""
        asked = request.periods_of(self.issuer)
        named = [self._as_filed(period) for period in asked]
        if len({period.year for period in named}) < len({period.year for period in asked if not period.end}):
            raise MissingError(f"the latest year that {self.issuer} reports is the one that it calls {named[-1]}")
        return request.needed_periods(named or [self._latest(quarter=request.latest_quarter)])

    def entries_in(self, period: Period, item: Item | None) -> list[Entry]:
        return [entry for entry in self._entries if _in(entry, period, item)]

    def _latest(self, *, quarter: bool) -> Period:
        reported = (Period(p.metadata.get("fiscal_year"), p.metadata.get("fiscal_quarter")) for p in self._passages)
        printed = (entry.cell.period for entry in self._entries if entry.statement and entry.cell.period)
        found = timing.latest(reported, quarter=quarter) or timing.latest(
            (Period(period.fiscal_year, period.quarter) for period in printed), quarter=quarter
        )
        if found is None:
            raise MissingError(f"the filings of {self.issuer} do not say which period they cover")
        return found

    def _as_filed(self, wanted: Period) -> Period:
        """The period as the filer numbers it. A year that ends in January 2023 is 2022 to some and 2023 to others."""
        wanted = timing.plain(wanted)
        printed = [entry.cell.period for entry in self._entries if entry.cell.period]
        if wanted.end:
            # Naming a date's year and quarter lets earlier years, and the quarter's neighbours, be found.
            same = [
                period for period in printed if period.year and timing.is_same(replace(period, months=None), wanted)
            ]
            months = wanted.months or (3 if same and (same[0].quarter or 4) < 4 else 12)
            if not same or (months == 12 and (same[0].quarter or 4) < 4):
                return wanted
            return timing.plain(Period(same[0].year, same[0].quarter or 4, months))
        if wanted.quarter or any(timing.is_same(period, wanted) for period in printed):
            return wanted
        early = (p for p in printed if p.year and timing.ends_in(p, [wanted]))
        return next((Period(p.year) for p in early if timing.is_same(p, Period(p.year))), wanted)

    def printed(self, term: Term, period: Period, standing: Standing, anchor: int | None) -> Fact | None:
        """The cell for a term, from the filing nearest to the fiscal year `anchor`, so that figures are comparable."""
        fits = [(found, entry) for entry in self.entries_in(period, term.item) if (found := fit(term, entry))]
        if standing is Standing.TABLE and term.item and self._is_for_the_statement(term, period):
            fits = [(found, entry) for found, entry in fits if splits_a_row(term.item, entry)]
        ranked = [
            ((_preference(entry.passage, anchor), self._is_translated(entry), rank), entry)
            for (found, rank), entry in fits
            if found is standing
        ]
        if not ranked:
            return None
        best = min(key for key, _ in ranked)
        entries = [entry for key, entry in ranked if key == best]
        if standing is Standing.STATEMENT:
            entries = _main_rows(entries)
        return _agreed([self.fact(term, entry) for entry in entries], period)

    def stated(self, term: Term, period: Period, anchor: int | None) -> Fact | None:
        """The figure that running text gives for a term."""
        if self._is_for_the_statement(term, period):
            return None
        facts = [fact for passage in self._passages for fact in stated_facts(term, self.issuer, period, passage)]
        best = min((_preference(fact.passage, anchor) for fact in facts), default=None)
        return _agreed([fact for fact in facts if _preference(fact.passage, anchor) == best], period) if facts else None

    def _is_for_the_statement(self, term: Term, period: Period) -> bool:
        """With the balance sheet at hand, "Total liabilities" in a note are a fair value's or an investee's."""
        item = term.item
        if not item or term.qualifier or not (item.headline or item.statement is Statement.BALANCE_SHEET):
            return False
        return any(entry.statement == item.statement for entry in self.entries_in(period, item))

    @cached_property
    def _entries(self) -> list[Entry]:
        return [entry for passage in self._passages for entry in entries_of(passage)]

    def _is_translated(self, entry: Entry) -> bool:
        """Some reports repeat a column in dollars, for convenience."""
        return entry.cell.quantity.currency != (self._currency or entry.passage.metadata.get("currency"))

    def fact(self, term: Term, entry: Entry) -> Fact:
        return Fact(term.name, self.issuer, entry.cell.period or Period(), as_quoted(term.item, entry), entry.passage)


def _in(entry: Entry, wanted: Period, item: Item | None) -> bool:
    printed = entry.cell.period
    if not printed or not timing.is_same(printed, wanted):
        return False
    # In an interim report, a flow without a stated duration may be the quarter's or the year's so far.
    flow = item is not None and item.is_flow
    return bool(printed.months or not flow or (not wanted.quarter and not entry.passage.metadata.get("fiscal_quarter")))


def _main_rows(entries: Sequence[Entry]) -> list[Entry]:
    """Neither a footnote's table below the statement, nor "Net loss of X common stockholders" after "Net loss of X"."""
    first = min(entries, key=lambda entry: (entry.passage.metadata.get("start", 0), entry.cell.row))
    label = plain_label(first.cell.label)
    return [
        entry
        for entry in entries
        if (entry.table is first.table or entry.passage.metadata["page_index"] != first.passage.metadata["page_index"])
        and not plain_label(entry.cell.label).startswith(f"{label} ")
    ]


def _preference(passage: Passage, anchor: int | None) -> tuple[bool, int, bool]:
    """The anchor year's own filing, else the nearest later one, else the nearest earlier one."""
    gap = (passage.metadata.get("fiscal_year") or 0) - (anchor or 0)
    return gap < 0, abs(gap), passage.metadata.get("document_type") not in _AUDITED_FIRST


def _agreed(facts: Sequence[Fact], period: Period) -> Fact:
    """The most precise of several figures, provided that the others are roundings of it."""
    best = min(facts, key=lambda fact: fact.quantity.step)
    if other := next((fact for fact in facts if not fact.quantity.shows(best.quantity.value)), None):
        pages = " and ".join(dict.fromkeys(str(f.passage.metadata["page_index"] + 1) for f in (best, other)))
        raise AmbiguousError(
            f"several different figures could be the {best.name} of {best.issuer} in {period} "
            f"(see page {pages} of {best.passage.metadata['document']}); please name the one that you mean"
        )
    return best
