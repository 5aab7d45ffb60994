"""Which of an issuer's filings speak of a period."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import IntEnum

from finrag.engine.routing.intent import Intent
from finrag.filings.model import DocumentType, Metadata
from finrag.index import IndexedFiling
from finrag_core.finance.periods import SAME_END_DAYS, Period
from finrag_core.finance.timing import closing_quarter, ends_early, is_same, years_before
from finrag_core.finance.vocabulary import Statement

_QUARTER_DAYS = 92
_SIDE_WEIGHT = 0.6
"""For a filing that touches the period, when another is about it."""
_LATER_WEIGHT = 0.5
_TYPE_WEIGHTS = {
    DocumentType.ANNUAL_REPORT: 1.0,
    DocumentType.QUARTERLY_REPORT: 1.0,
    DocumentType.EARNINGS_RELEASE: 0.95,
}
_OTHER_TYPE_WEIGHT = 0.9
_UNWANTED_TYPE_WEIGHT = 0.65


class PeriodFit(IntEnum):
    """How a filing serves a period, the best first."""

    OWN = 0
    COMPARATIVE = 1
    RENUMBERED = 2
    SECOND_COMPARATIVE = 3
    OVERLAPPING = 4
    UNDATED = 5
    NONE = 6


_NOTES = {
    PeriodFit.COMPARATIVE: "Used the comparative figures in {documents} for {period}.",
    PeriodFit.SECOND_COMPARATIVE: "Used the comparative figures in {documents} for {period}.",
    PeriodFit.RENUMBERED: "Took {period} for the period of {documents}, which the filer numbers differently.",
    PeriodFit.OVERLAPPING: "No filing is about {period} itself; searched {documents}, from around that time.",
    PeriodFit.UNDATED: "No filing is known to cover {period}; searched {documents}, whose period is unknown.",
    PeriodFit.NONE: "No filing covers {period}; searched the nearest, {documents}.",
}


@dataclass(slots=True)
class FilingChoice:
    """The filings to search with their weights, those among them that lead, and how they were chosen."""

    weights: dict[str, float] = field(default_factory=dict)
    leading: list[str] = field(default_factory=list)
    fallbacks: list[str] = field(default_factory=list)
    uncovered: list[Period] = field(default_factory=list)

    def add(self, filings: Sequence[IndexedFiling], weight: float, intent: Intent) -> None:
        for filing in filings:
            weighted = weight * _type_weight(filing.metadata, intent)
            self.weights[filing.document] = max(weighted, self.weights.get(filing.document, 0))

    def lead_with(self, filings: Sequence[IndexedFiling], intent: Intent) -> list[IndexedFiling]:
        """Of a report and its release, call or amendment, the report leads. So does an exhibit filed beside it."""
        self.add(filings, 1, intent)
        ranks = [(self.weights[one.document], not one.metadata.amended, _closes(one)[:2]) for one in filings]
        best = [filing for filing, rank in zip(filings, ranks, strict=True) if rank == max(ranks)]
        self.leading += [filing.document for filing in best if filing.document not in self.leading]
        return best


def choose_filings(filings: Sequence[IndexedFiling], periods: Sequence[Period], intent: Intent) -> FilingChoice:
    """Choose among one issuer's filings. The latest period comes first, since its filing also shows the one before."""
    choice = FilingChoice()
    if not periods:
        _choose_latest(choice, filings, intent)
    leaders: list[IndexedFiling] = []
    for period in sorted(periods, key=_period_order, reverse=True):
        fits = {filing.document: fit(filing.metadata, period) for filing in filings}
        best = min(fits.values())
        chosen = [filing for filing in filings if fits[filing.document] is best]
        if best is PeriodFit.NONE:
            _choose_nearest(choice, filings, period, intent)
        elif any(fits[leader.document] <= max(best, PeriodFit.COMPARATIVE) for leader in leaders):
            choice.add(chosen, _SIDE_WEIGHT, intent)
        else:
            leaders += choice.lead_with(chosen, intent)
            if best is not PeriodFit.OWN:
                choice.fallbacks.append(_note(best, period, chosen))
        if best is not PeriodFit.NONE:
            beside = (PeriodFit.RENUMBERED, PeriodFit.OVERLAPPING, PeriodFit.UNDATED)
            choice.add([filing for filing in filings if fits[filing.document] in beside], _SIDE_WEIGHT, intent)
        if best is not PeriodFit.NONE and (intent.narrative or not intent.statements):
            # The date may be that of an event, which the next year's filings go on to tell of.
            choice.add(
                [filing for filing in filings if fits[filing.document] is PeriodFit.COMPARATIVE], _LATER_WEIGHT, intent
            )
        if DocumentType.CURRENT_REPORT in intent.document_types:
            events = [one for one in filings if _quarter(one.metadata) is None and fits[one.document] < PeriodFit.NONE]
            choice.add(events, _OTHER_TYPE_WEIGHT, intent)
        if intent.forward and best is not PeriodFit.NONE:
            choice.add(_just_before(filings, period), 1, intent)
    return choice


def fit(metadata: Metadata, period: Period) -> PeriodFit:
    """An annual report ends with the fourth quarter, but seldom prints it."""
    how = _fit(metadata, replace(period, months=None) if period.months == 1 else period)
    if metadata.document_type is DocumentType.ANNUAL_REPORT and period.months == 3 and how < PeriodFit.OVERLAPPING:
        return PeriodFit.OVERLAPPING if how in (PeriodFit.OWN, PeriodFit.RENUMBERED) else PeriodFit.NONE
    return how


def _fit(metadata: Metadata, period: Period) -> PeriodFit:
    reported = Period(metadata.fiscal_year, _quarter(metadata), end=metadata.period_end)
    if reported.fiscal_year is None or period.fiscal_year is None:
        return PeriodFit.UNDATED
    if not reported.end:
        period = replace(period, year=period.fiscal_year, end=None)
    if metadata.document_type is not DocumentType.CURRENT_REPORT and (reported.quarter or period.end):
        shown = [(PeriodFit.OWN, reported), (PeriodFit.COMPARATIVE, years_before(reported, 1))]
        if other := _other_number(metadata):
            shown.append((PeriodFit.RENUMBERED, replace(reported, year=other)))
        if metadata.document_type is DocumentType.ANNUAL_REPORT:
            shown.append((PeriodFit.SECOND_COMPARATIVE, years_before(reported, 2)))
        for how, printed in shown:
            if is_same(printed, period):
                return how
    if period.end and reported.end:
        return _fit_by_date(metadata, (reported.end - period.end).days, period)
    later, wanted = reported.fiscal_year - (period.fiscal_year or 0), closing_quarter(period) or 4
    # The first report of a year shows the balance sheet at the end of the last.
    opening = later == 1 and wanted == 4 and metadata.document_type is DocumentType.QUARTERLY_REPORT
    around = later == 0 and (reported.quarter is None or reported.quarter > wanted or not period.quarter)
    return PeriodFit.OVERLAPPING if around or (opening and not period.months and period.quarter) else PeriodFit.NONE


def _fit_by_date(metadata: Metadata, days_later: int, period: Period) -> PeriodFit:
    """A date that ends none of a filing's periods may be the day of an event within one, or soon after it."""
    if metadata.document_type is DocumentType.CURRENT_REPORT:
        near = abs(days_later) <= SAME_END_DAYS and not period.months
        return (
            PeriodFit.OWN
            if near
            else PeriodFit.OVERLAPPING
            if abs(days_later) <= _QUARTER_DAYS // 2
            else PeriodFit.NONE
        )
    after = 0 if period.months else _QUARTER_DAYS * 2 // 3
    return (
        PeriodFit.OVERLAPPING if -after <= days_later <= _QUARTER_DAYS * (_quarter(metadata) or 1) else PeriodFit.NONE
    )


def _quarter(metadata: Metadata) -> int | None:
    """The quarter with which the filing's period ends. A release that names none is taken for the year's."""
    if metadata.document_type is DocumentType.CURRENT_REPORT:
        return None
    if metadata.document_type is DocumentType.ANNUAL_REPORT:
        return 4
    return metadata.fiscal_quarter or (None if metadata.document_type is DocumentType.QUARTERLY_REPORT else 4)


def _other_number(metadata: Metadata) -> int | None:
    """A year that ends early in 2023 is 2022 to some and 2023 to others."""
    if not metadata.period_end or not metadata.fiscal_year:
        return None
    end = metadata.period_end + timedelta(days=91 * (4 - (_quarter(metadata) or 4)))
    if end.year != metadata.fiscal_year:
        return Period(end=end).fiscal_year
    return end.year - 1 if ends_early(end) else None


def _choose_latest(choice: FilingChoice, filings: Sequence[IndexedFiling], intent: Intent) -> None:
    """The latest of the kind asked for, else the latest balance sheet or full year. Later filings come close."""
    wanted = [filing for filing in filings if filing.metadata.document_type in intent.document_types]
    years = [filing for filing in filings if _quarter(filing.metadata) == 4]
    quarters = [filing for filing in filings if _quarter(filing.metadata)]
    pool = wanted or (quarters if intent.statements == (Statement.BALANCE_SHEET,) else years) or quarters or filings
    latest = max(_closes(filing)[:2] for filing in pool)
    choice.add(filings, _SIDE_WEIGHT, intent)
    choice.add([filing for filing in filings if _closes(filing)[:2] >= latest], _OTHER_TYPE_WEIGHT, intent)
    leaders = choice.lead_with([filing for filing in pool if _closes(filing)[:2] == latest], intent)
    if len(filings) > 1:
        choice.fallbacks.append(f"No period was named; preferred the latest, {leaders[0].document}.")


def _choose_nearest(choice: FilingChoice, filings: Sequence[IndexedFiling], period: Period, intent: Intent) -> None:
    """What was retrieved is reported even if the answer is a refusal. An outlook is found in earlier filings."""
    if intent.forward and (earlier := _just_before(filings, period)):
        choice.lead_with(earlier, intent)
        choice.fallbacks.append(_note(PeriodFit.OVERLAPPING, period, earlier))
        return
    choice.uncovered.append(period)
    gaps = {filing.document: abs(_closes(filing)[0] - (period.fiscal_year or 0)) for filing in filings}
    nearest = [filing for filing in filings if gaps[filing.document] == min(gaps.values())]
    choice.lead_with(nearest, intent)
    choice.fallbacks.append(_note(PeriodFit.NONE, period, nearest))


def _just_before(filings: Sequence[IndexedFiling], period: Period) -> list[IndexedFiling]:
    earlier = [filing for filing in filings if _closes(filing)[:2] < _period_order(period)]
    latest = max((_closes(filing)[:2] for filing in earlier if _quarter(filing.metadata)), default=(0, 0))
    year_end = ((period.fiscal_year or 0) - 1, 4)
    return [
        one for one in earlier if _closes(one)[:2] >= latest or (not period.quarter and _closes(one)[:2] == year_end)
    ]


def _type_weight(metadata: Metadata, intent: Intent) -> float:
    if intent.document_types:
        return 1 if metadata.document_type in intent.document_types else _UNWANTED_TYPE_WEIGHT
    return _TYPE_WEIGHTS.get(metadata.document_type, _OTHER_TYPE_WEIGHT)


def _closes(filing: IndexedFiling) -> tuple[int, int, date]:
    metadata = filing.metadata
    return metadata.fiscal_year or 0, _quarter(metadata) or 0, metadata.period_end or date.min


def _period_order(period: Period) -> tuple[int, int]:
    return period.fiscal_year or 0, period.quarter or ((period.end.month + 2) // 3 if period.end else 4)


def _note(how: PeriodFit, period: Period, filings: Sequence[IndexedFiling]) -> str:
    return _NOTES[how].format(period=period, documents=", ".join(filing.document for filing in filings))
