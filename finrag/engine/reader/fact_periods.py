"""Which fiscal period a fact of a filing belongs to."""

from datetime import date, timedelta

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.finance import timing
from finrag_core.finance.fiscal import FiscalCalendar
from finrag_core.finance.periods import Period, find_periods, named_years
from finrag_evals import Passage


def filed_period(passage: Passage) -> Period:
    """The period that a passage's filing reports on."""
    metadata, end = passage.metadata, passage.metadata.get("period_end")
    return Period(
        metadata.get("fiscal_year"), metadata.get("fiscal_quarter"), end=date.fromisoformat(end) if end else None
    )


def printed_period(fact: Fact) -> Period | None:
    """The period that the text gives a fact, as the filer numbers it. One that is only compared with has none."""
    period, filed = fact.period, filed_period(fact.origin.passage)
    if period is None or (isinstance(fact, TableFact) and period.year and period.end):
        return period
    period = timing.completed(period, Period(filed.year)) if fact.basis.is_reported else period
    calendar = FiscalCalendar.of(filed.end, filed.year, filed.quarter) if filed.end else None
    return calendar.resolve(period) if calendar else period


def is_dated(fact: Fact) -> bool:
    """Whether a fact's own column or sentence says when."""
    return bool(fact.period) and (not isinstance(fact, ProseFact) or fact.phrase.dating.stated)


def falls_within(day: date, wanted: Period, passage: Passage) -> bool:
    """Whether the day of an event lies in a period."""
    filed = filed_period(passage)
    calendar = FiscalCalendar.of(filed.end, filed.year, filed.quarter) if filed.end else FiscalCalendar(12)
    end = calendar.resolve(wanted).end
    return bool(end and end - timedelta(days=30.4 * (wanted.months or 12)) < day <= end)


def is_due_in(year: int, fact: Fact) -> bool:
    """Whether a fact is for a year to come, by the label of its row, its column or its sentence."""
    texts = (fact.cell.label, fact.cell.heading) if isinstance(fact, TableFact) else ()
    named = next(filter(None, map(named_years, texts)), [])
    is_ahead = year > (filed_period(fact.origin.passage).year or 0)
    return named[-1:] == [year] or bool(is_ahead and not named and fact.period and fact.period.fiscal_year == year)


def last_named_before(fact: Fact) -> Period | None:
    """The period that a passage last names ahead of a fact, as the sentence above a list of targets does."""
    passage = fact.origin.passage
    text = f"{passage.metadata.get('heading', '')}. {passage.text[: fact.start]}"
    return next((one.period for one in reversed(list(find_periods(text))) if one.period.fiscal_year), None)


def names_a_day(fact: Fact) -> bool:
    """Whether a fact's own words give a date, as those of a balance do."""
    return bool(fact.period and fact.period.end)
