"""Answers with a figure that only the filing can give: its guidance, or a growth rate without the amounts."""

from dataclasses import replace

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Goal, Request
from finrag.engine.reader import wording
from finrag.engine.reader.calculator import as_result
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.ledger import Ledger
from finrag_core.finance import timing
from finrag_core.finance.formulas import Operand
from finrag_core.mentions.subjects import subject_of


def stated(request: Request, ledger: Ledger) -> Draft:
    """The `value` of a range is its middle."""
    metric, when = request.metrics[0], request.time_of(ledger.issuer)
    growth = request.goal in (Goal.GROWTH, Goal.CHANGE)
    what = f"{metric.name}{' growth' * growth}{' guidance' * request.guidance}"
    if request.guidance:
        period = timing.plain(when.periods[-1]) if when.periods else None
    else:
        before, last = ledger.periods_for(request)
        if before != timing.years_before(last, 1):
            raise MissingError(f"filings state the {what} from a year earlier only")
        period = last if when else None
    anchor = None if request.guidance or not period else period.fiscal_year
    term = subject_of(metric.expression.item) if isinstance(metric.expression, Operand) else None
    if not term or not (found := ledger.looked_up(term, period, anchor, growth=growth)):
        raise MissingError(f'I found no "{what}" of {ledger.issuer}{f" for {period}" if period else ""}')
    result = as_result(replace(found, name=what), period or timing.plain(found.period))
    size = " to ".join(map(str, found.bounds)) or found.quantity
    sentence = f"{wording.subject(result)} for {wording.when(result)} was {size} {cite(found.passage)}."
    holds = found.quantity.number * request.expects > 0 if request.yes_no and request.expects else None
    opening = "" if holds is None else "Yes. " if holds else "No. "
    text = "\n".join([opening + sentence, *wording.sources([result])])
    return Draft(text, (found.passage,), found.quantity.value, holds, table=(wording.table_row(result, request),))
