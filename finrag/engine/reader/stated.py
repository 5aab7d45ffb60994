"""Answers with a figure that only the filing can give: its guidance, or a growth rate without the amounts."""

from dataclasses import replace

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Goal, Request
from finrag.engine.reader import answer_text
from finrag.engine.reader.calculator import as_result, term_of
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.ledger import Ledger
from finrag_core.finance import timing
from finrag_core.finance.periods import Period
from finrag_core.mentions.subjects import subject_of


def stated(request: Request, ledger: Ledger) -> Draft:
    """The `value` of a range is its middle."""
    metric = request.metrics[0]
    growth = request.goal in (Goal.GROWTH, Goal.CHANGE)
    what = f"{metric.name}{' growth' * growth}{' guidance' * request.guidance}"
    period, anchor = period_stated(request, ledger)
    if not (found := ledger.looked_up(term_of(metric) or subject_of(metric.name), period, anchor, growth=growth)):
        raise MissingError(f'I found no "{what}" of {ledger.issuer}{f" for {period}" if period else ""}')
    result = as_result(replace(found, name=what), period or timing.plain(found.period))
    size = " to ".join(map(str, found.bounds)) or found.quantity
    sentence = f"{answer_text.subject(result)} for {answer_text.when(result)} was {size} {cite(found.passage)}."
    holds = found.quantity.number * request.expects > 0 if request.yes_no and request.expects else None
    opening = "" if holds is None else "Yes. " if holds else "No. "
    text = "\n".join([opening + sentence, *answer_text.sources([result])])
    return Draft(text, (found.passage,), found.quantity.value, holds, table=(answer_text.table_row(result, request),))


def period_stated(request: Request, ledger: Ledger) -> tuple[Period | None, int | None]:
    """The period that the figure must be for, if any, and the year of the filing to prefer."""
    when = request.time_of(ledger.issuer)
    if request.guidance:
        latest = max((one.passage.metadata.get("fiscal_year") or 0 for one in ledger.facts.passages), default=None)
        return (timing.plain(when.periods[-1]), None) if when.periods else (None, latest)
    before, last = ledger.periods_for(request)
    if before != timing.years_before(last, 1):
        raise MissingError("filings state a change only from a year earlier")
    return last if when else None, last.fiscal_year
