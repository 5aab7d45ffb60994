"""The period of a table that names none, from the prose before it."""

import re
from collections.abc import Sequence

from finrag.filings.model import Block, Paragraph
from finrag_core.finance.periods import Period, find_periods

_MOST_BLOCKS_BACK = 12
_OF_A_DEAL = re.compile(
    r"purchase (?:price|consideration)|assets acquired|of the acquisition|acquisition.date"
    r"|consideration (?:transferred|paid)|derecogni[sz]ed|gain on (?:the )?sale",
    re.IGNORECASE,
)
_DEAL_CLOSED = re.compile(
    r"\b(?:On|Effective) (?P<day>\w+ \w+,? \d{4})\b.{0,160}?"
    r"\b(?:acquired|completed|closed|consummated|purchased|sold)\b"
)
_REPORTED_ON = re.compile(r"\b(?:as of|as at|at|ended) $", re.IGNORECASE)


def period_in_prose(title: str, before: Sequence[Block]) -> Period | None:
    """A deal is dated by its closing, any other table by the one day that its paragraph reports on."""
    if _OF_A_DEAL.search(title):
        texts = (block.text for block in reversed(before[-_MOST_BLOCKS_BACK:]) if isinstance(block, Paragraph))
        if deal := next(filter(None, map(_DEAL_CLOSED.search, texts)), None):
            return next((mention.period for mention in find_periods(deal["day"])), None)
    if not before or not isinstance(last := before[-1], Paragraph):
        return None
    days = [mention for mention in find_periods(last.text) if mention.period.end]
    if len({mention.period for mention in days}) != 1:
        return None
    return days[0].period if days[0].period.months or _REPORTED_ON.search(last.text, 0, days[0].start) else None
