"""One issuer's figures among some passages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from finrag.engine.questions import Request
from finrag.engine.reader import lookup
from finrag.engine.reader.fact_periods import filed_period
from finrag.engine.reader.found import AmbiguousError, FoundFigure, MissingError
from finrag.engine.reader.natural_signs import as_quoted
from finrag.engine.reader.needs import PassageWords
from finrag.engine.reader.sought import Sought
from finrag.engine.reader.statement_rows import main_rows, rank_as_item
from finrag_core.facts import Fact, Facts, ProseFact, TableFact
from finrag_core.facts.ranking import Ranker
from finrag_core.facts.row_items import column_words
from finrag_core.finance import timing
from finrag_core.finance.periods import Period, without_periods
from finrag_core.finance.quantities import SCALES
from finrag_core.finance.vocabulary import Item, Measure, Statement
from finrag_core.mentions.subjects import Subject
from finrag_core.text.words import telling_words
from finrag_evals import Passage

LIKELY = 0.5
"""The least chance with which a figure outside the statements is given as the answer."""
_NEARLY_SURE = 0.85
_SMALL = 100_000
_ALL_AMOUNTS = re.compile(r"(?i)\((?:all )?(?:amounts|dollars|\$) in (million|thousand)s, except")
_LONGEST_NAME = 6
_OFTEN_IN_A_NOTE = ("commercial_paper", "deferred_revenue", "goodwill")
_AUDITED_FIRST = ("annual_report", "quarterly_report")


class Ledger:
    """Looks figures up, and refuses to choose where the passages disagree."""

    def __init__(self, issuer: str, passages: Sequence[Passage], request: Request) -> None:
        self.issuer = issuer
        self.facts = Facts(passages)
        self.reading = PassageWords(passages)
        self._request = request
        self._taken: dict[str, TableFact] = {}

    def periods_for(self, request: Request) -> list[Period]:
        """The periods that a request needs, oldest first, as this filer numbers them."""
        if not (asked := request.periods_of(self.issuer, self._reported())):
            raise MissingError(f"the filings of {self.issuer} do not say which period they cover")
        named = [self._as_filed(period) for period in asked]
        if len({period.year for period in named}) < len({period.year for period in asked if not period.end}):
            raise MissingError(f"the latest year that {self.issuer} reports is the one that it calls {named[-1]}")
        return request.needed_periods(named)

    def entries_in(self, period: Period, item: Item | None) -> list[TableFact]:
        return [entry for entry in self._entries if _in(entry, period, item)]

    def _reported(self) -> list[Period]:
        filed = [period for one in self.facts.passages if (period := filed_period(one.passage)).year]
        printed = (entry.cell.period for entry in self._entries if entry.origin.statement and entry.cell.period)
        return filed or [Period(period.fiscal_year, period.quarter) for period in printed]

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
            if not same:
                return wanted
            if months == 12 and (same[0].quarter or 4) < 4:
                return replace(same[0], months=12)
            return timing.plain(Period(same[0].year, same[0].quarter or 4, months))
        if wanted.quarter or any(timing.is_same(period, wanted) for period in printed):
            return wanted
        early = (p for p in printed if p.year and timing.ends_in(p, [wanted]))
        return next((Period(p.year) for p in early if timing.is_same(p, Period(p.year))), wanted)

    def printed(
        self, term: Subject, period: Period, anchor: int | None, *, in_a_note: bool = False
    ) -> FoundFigure | None:
        """A statement's cell, from the filing nearest to the fiscal year `anchor`, so that figures are comparable."""
        ranked = [
            (
                (not _is_restated(entry), _preference(entry.origin.passage, anchor), self._is_translated(entry), rank),
                entry,
            )
            for entry in self.entries_in(period, term.item)
            if (rank := rank_as_item(term, entry, in_a_note=in_a_note)) is not None
        ]
        if not ranked:
            return None
        best = min(key for key, _ in ranked)
        return _agreed(
            [self.found(term, one) for one in main_rows([one for key, one in ranked if key == best])], period
        )

    def looked_up(
        self, term: Subject, period: Period | None, anchor: int | None, *, growth: bool = False, least: float = LIKELY
    ) -> FoundFigure | None:
        """The figure that any table or sentence gives for a term. With no period, the latest."""
        if period and not growth and (beside := self._beside(term, period)):
            return self.found(term, beside)
        if period and not growth and not self._request.guidance and self._is_for_the_statement(term, period):
            return self.printed(term, period, anchor, in_a_note=True)
        found = self.candidates(term, period, anchor, growth=growth)
        if twin := next((one for one in found if _is_twin(found[0], one)), None):
            _agreed([self.found(term, one.fact) for one in (found[0], twin)], period)
        if not found or found[0].chance < least:
            rival = next((one for one in found if not one.agrees_with(found[0])), None)
            if rival and rival.chance + found[0].chance >= least and rival.chance > found[0].chance / 2:
                _agreed([self.found(term, one.fact) for one in (found[0], rival)], period)
            return None
        says_it_all = any(found[0].evidence.get(f"{source} says it all") for source in ("cell", "prose"))
        if not self._request.quantitative and not says_it_all and found[0].chance < _NEARLY_SURE:
            return None  # It is not even sure that the question wants a figure.
        alike = (one for one in found if found[0].agrees_with(one) and one.own_chance > found[0].own_chance / 50)
        best = min(alike, key=lambda one: one.fact.quantity.step)
        if isinstance(best.fact, TableFact):
            self._taken[term.text] = best.fact
        filed = timing.latest([filed_period(best.fact.origin.passage)])
        return replace(self.chosen(term, best), period=best.period or period or filed or Period())

    def chosen(self, term: Subject, candidate: lookup.RankedFact) -> FoundFigure:
        """A figure bears the question's name only if its own words say all of that."""
        found = self.found(term, candidate.fact)
        if Sought(term, None).unit in ("count", "length"):
            found = replace(found, quantity=replace(found.quantity, currency=None))
        is_named = bool(candidate.evidence["says every word"])
        return replace(found, is_named=is_named and len(term.text.split()) <= _LONGEST_NAME)

    def candidates(
        self, term: Subject, period: Period | None, anchor: int | None, *, growth: bool = False
    ) -> list[lookup.RankedFact]:
        sought = Sought(term, period, anchor, self._request.subject, growth, self._request.guidance)
        found = lookup.candidates(sought, self._ranker, self.reading)
        return [one for one in found if not self._is_translated(one.fact)]

    def _beside(self, term: Subject, period: Period) -> TableFact | None:
        """Another period's cell of a row that was taken for the term, so that a change is of one figure."""
        taken = self._taken.get(term.text)
        alike = [one for one in taken.siblings if one.column_terms == taken.column_terms] if taken else []
        return next((one for one in alike if one.period and timing.is_same(one.period, period)), None)

    def _is_for_the_statement(self, term: Subject, period: Period) -> bool:
        """With the balance sheet at hand, "Total liabilities" in a note are a fair value's or an investee's."""
        item = term.item
        if (
            not item
            or term.qualifier
            or not (item.headline or (item.statement is Statement.BALANCE_SHEET and item.key not in _OFTEN_IN_A_NOTE))
        ):
            return False
        return any(entry.origin.statement == item.statement for entry in self.entries_in(period, item))

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.facts)

    @cached_property
    def _entries(self) -> list[TableFact]:
        return [fact for row in self.facts.rows for fact in row.facts if fact.cell.period]

    def _is_translated(self, fact: Fact) -> bool:
        """Some reports repeat a column in dollars, for convenience. It is used only if its currency is asked for."""
        printed = (
            [one.quantity.currency for one in fact.siblings if one.quantity.currency]
            if isinstance(fact, TableFact)
            else []
        )
        filed = fact.origin.passage.metadata.get("currency")
        wanted = max(
            printed, key=lambda one: (one == self._request.currency, printed.count(one), one == filed), default=None
        )
        return wanted is not None and fact.quantity.currency not in (None, wanted)

    def _with_scale(self, found: FoundFigure, fact: Fact) -> FoundFigure:
        """Some filers say once that all amounts are in millions. A small amount with no scale is not trusted."""
        quantity = found.quantity
        if quantity.scale is not None or not quantity.currency or abs(quantity.number) >= _SMALL or quantity.step < 1:
            return found
        if isinstance(fact, TableFact):
            sizes = (abs(cell.quantity.number) for cell in fact.row.table.printed.cells)
            return replace(found, lacks_scale=bool(fact.origin.statement) and max(sizes) < _SMALL)
        document = fact.origin.passage.metadata["document"]
        own = [one for one in self.facts.passages if one.passage.metadata["document"] == document]
        declared = {scale for one in own if not one.tables and (scale := _declared_scale(one.passage))}
        if len(declared) == 1 and not re.match(r"\s*(?:per|a|an|each)\b", fact.origin.passage.text[fact.end :]):
            return replace(found, quantity=replace(quantity, scale=declared.pop()))
        return found

    def found(self, term: Subject, fact: Fact) -> FoundFigure:
        found = FoundFigure(term.name, self.issuer, fact.period or Period(), fact.quantity, fact.origin.passage)
        if isinstance(fact, TableFact):
            label = fact.cell.label + ", as restated" * _is_restated(fact)
            return self._with_scale(
                replace(found, quantity=as_quoted(term.item, fact), label=label, printed_name=printed_name(fact)), fact
            )
        assert isinstance(fact, ProseFact)
        bounds, quantity = tuple(figure.quantity for figure in fact.phrase.bounds), fact.quantity
        number = (bounds[0].value + bounds[1].value).scaleb(-(quantity.scale or 0)) / 2 if bounds else quantity.number
        quantity = replace(quantity, number=-abs(number) if fact.direction < 0 else number)
        quote = " ".join(fact.sentence.strip(" •·▪").split())
        found = replace(found, quantity=quantity, quote=quote, bounds=bounds)
        return found if term.item and term.item.measure is Measure.PER_SHARE else self._with_scale(found, fact)


def _is_twin(one: lookup.RankedFact, other: lookup.RankedFact) -> bool:
    """Whether two tables of a filing print different figures, with nothing to tell them apart."""

    def marks(fact: Fact) -> object:
        metadata = fact.origin.passage.metadata
        where = metadata["document"], metadata.get("section"), metadata.get("heading")
        return isinstance(fact, TableFact) and (
            *where,
            fact.row.table.printed.title,
            fact.cell.full_label,
            fact.cell.heading,
        )

    is_apart = one.fact.origin.passage.metadata["page_index"] != other.fact.origin.passage.metadata["page_index"]
    return bool(marks(one.fact)) and marks(one.fact) == marks(other.fact) and is_apart and not one.agrees_with(other)


def _declared_scale(passage: Passage) -> int | None:
    found = _ALL_AMOUNTS.search(
        f"{passage.metadata.get('section', '')} {passage.metadata.get('heading', '')} {passage.text}"
    )
    return SCALES[found[1].lower()] if found else None


def _is_restated(fact: TableFact) -> bool:
    return "restated" in fact.cell.heading.lower()


def _in(entry: TableFact, wanted: Period, item: Item | None) -> bool:
    printed = entry.cell.period
    if not printed or not timing.is_same(printed, wanted):
        return False
    # In an interim report, a flow without a stated duration may be the quarter's or the year's so far.
    flow = item is not None and item.is_flow
    return bool(
        printed.months or not flow or (not wanted.quarter and not entry.origin.passage.metadata.get("fiscal_quarter"))
    )


def _preference(passage: Passage, anchor: int | None) -> tuple[bool, int, bool]:
    """The anchor year's own filing, else the nearest later one, else the nearest earlier one."""
    gap = (passage.metadata.get("fiscal_year") or 0) - (anchor or 0)
    return gap < 0, abs(gap), passage.metadata.get("document_type") not in _AUDITED_FIRST


def _agreed(facts: Sequence[FoundFigure], period: Period | None) -> FoundFigure:
    """The most precise of several figures, provided that the others are roundings of it."""
    best = min(facts, key=lambda fact: fact.quantity.step)
    if other := next((fact for fact in facts if not fact.quantity.shows(best.quantity.value)), None):
        pages = " and ".join(map(str, sorted({f.passage.metadata["page_index"] + 1 for f in (best, other)})))
        raise AmbiguousError(
            f"several different figures could be the {best.name} of {best.issuer}{f' in {period}' if period else ''} "
            f"(see page {pages} of {best.passage.metadata['document']}); please name the one that you mean"
        )
    return best


def printed_name(fact: TableFact) -> str:
    """A cell's row, with the heading above it and what its column says besides the period."""
    cell = fact.cell
    above = [parent for parent in cell.parents[-1:] if not telling_words(parent) <= telling_words(cell.label)]
    parts = (*above, cell.label, without_periods(cell.heading) if column_words(cell.heading) else "")
    return ", ".join(filter(None, parts))
