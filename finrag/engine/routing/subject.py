"""A question without what routing has already used."""

import re

from finrag_core import lexicon
from finrag_core.finance.periods import Period, find_periods

_SOURCE = lexicon.compiled(
    rf"""(?ix)\b{lexicon.fragment("document_name")}\b
    | \b(?:at\s+the\s+end\s+of|in|within)\s+the\s+(?:last\s+|reporting\s+)?period\b
    | (?<!\S)['’]s\b"""
)
_AS_OF = re.compile(r"(?i)\bas\s+(?:of|at)\s+(?:the\s+)?$")


def without_sources(text: str) -> str:
    """Leave out words such as "annual report", which say where to look but stand on every page."""
    return " ".join(_SOURCE.sub(" ", text).split())


def vantage(text: str) -> tuple[Period, ...]:
    """The period from which a question looks ahead: the first in "As of 2024, what is due in 2026?"."""
    return tuple(
        one.period for one in find_periods(text) if one.period.fiscal_year and _AS_OF.search(text, 0, one.start)
    )
