"""Answers whether a filing reports an event, and which positions changed hands."""

import re
from collections.abc import Sequence

from finrag.engine.drafts import Draft
from finrag.engine.questions import Event, Request
from finrag.engine.reader.facts import MissingError
from finrag.engine.reader.quotes import MOST_QUOTES, Quote, quotes_in, quoting
from finrag_evals import Passage
from finrag_evals.finance.periods import find_periods

_UNREAL = re.compile(r"(?i:\b(?:might|could|would|if|whether|no|not|any|potential|future|from time to time)\b)|\bmay\b")
_ASKS_POSITIONS = re.compile(r"(?i)\b(?:position|title|role)s?\b")
_POSITION = re.compile(
    r"""(?x)\b(?:President\ (?:and|&)\ )?Chief\ (?:[A-Z][a-z]+\ (?:and\ )?){1,3}Officer
    | (?i:(?:independent\ |non-executive\ |executive\ |managing\ |finance\ ){1,2}director)
    | (?:Executive\ |Non-Executive\ |Vice\ |Deputy\ )?Chair(?:man|woman|person)?\b
    | (?<!Vice\ )President\b | General\ Counsel | Company\ Secretary | C[EFOT]O\b"""
)
_SPELT_OUT = {"CEO": "Executive", "CFO": "Financial", "COO": "Operating", "CTO": "Technology"}


def answer_about_event(request: Request, event: Event, passages: Sequence[Passage]) -> Draft:
    """A "no" speaks only for the passages that were found, and says so."""
    reports = [quote for quote in quotes_in(passages) if _reports(event, quote)]
    if request.yes_no:
        if reports:
            return quoting(f"Yes. The filing reports {event.name}:", reports[:MOST_QUOTES], holds=True)
        return Draft(f"No. The passages that I found report no {event.name}.", holds=False)
    if not reports:
        raise MissingError(f"the passages that I found report no {event.name}")
    if _ASKS_POSITIONS.search(request.question):
        held = {position: quote for quote in reports if (position := _position(event, quote))}
        if held:
            return quoting(
                f"These positions changed: {', '.join(held)}.", list(dict.fromkeys(held.values())), names=list(held)
            )
    return quoting("The filing says:", reports[:MOST_QUOTES])


def _reports(event: Event, quote: Quote) -> bool:
    """Whether a sentence tells of the event as a fact, and not as one from before the filing's year."""
    if not event.told.search(quote.sentence) or _UNREAL.search(quote.sentence):
        return False
    years = [year for mention in find_periods(quote.sentence) if (year := mention.period.fiscal_year)]
    return not years or max(years) >= _first_year(quote.passage)


def _first_year(passage: Passage) -> int:
    """The calendar year in which the filing's fiscal year began."""
    end = str(passage.metadata.get("period_end") or "")
    return int(end[:4]) - (end[5:7] != "12") if end else passage.metadata.get("fiscal_year") or 0


def _position(event: Event, quote: Quote) -> str | None:
    told = event.told.search(quote.sentence)
    match = told and _POSITION.search(quote.sentence, told.start())
    if not match:
        return None
    return f"Chief {_SPELT_OUT[match[0]]} Officer" if match[0] in _SPELT_OUT else match[0]
