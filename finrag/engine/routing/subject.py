"""A question without what routing has already used, and without instructions on how to answer."""

import re
from dataclasses import replace

from finrag_core.finance.periods import Period, find_periods
from finrag_core.text.places import blank
from finrag_core.text.sentences import split_sentences

_INSTRUCTION = re.compile(
    r"""(?ix)(?:please\s+)?(?:
        (?:if|when)\b.*\b(?:state|return|say|explain|answer|respond|reply)\b
      | (?:answer|respond|round|approach|address|you\s+are|give\s+(?:a\s+response|your|the\s+answer))\b
    )[^?]*$"""
)
_NAMES_THE_FORM = re.compile(r"(?i)(?:please\s+)?give\b[^?]*$")
"""Alone, "Give me the names." asks. Beside a question, it says what form the answer is to take."""
_SOURCE = re.compile(
    r"""(?ix)\b(?:annual|quarterly)\s+report\b
    | \b(?:form\s+)?(?:10-?[KQ]|8-?K|20-?F)\b(?:\s+filing\b)?
    | \b(?:at\s+the\s+end\s+of|in|within)\s+the\s+(?:last\s+|reporting\s+)?period\b
    | (?<!\S)['’]s\b"""
)
_AS_OF = re.compile(r"(?i)\bas\s+(?:of|at)\s+(?:the\s+)?$")
_YEAR_IN_A_NAME = re.compile(
    r"\s+(?:[A-Z]\w+\s+){0,4}(?:[Nn]otes?|[Bb]onds?|[Dd]ebentures|Plan|Act|Program|Facility)\b"
)
_NAME_BEFORE_YEAR = re.compile(r"(?i)\b(?:due(?:\s+in)?|act\s+of|series|founded\s+in|since)\s+$")


def without_instructions(question: str) -> str:
    """Leave out sentences such as "If data is not available, return N/A."."""
    kept = [sentence for sentence in split_sentences(question) if not _INSTRUCTION.match(sentence)]
    if any(sentence.endswith("?") for sentence in kept):
        kept = [sentence for sentence in kept if not _NAMES_THE_FORM.match(sentence)]
    return " ".join(kept) or question


def without_sources(text: str) -> str:
    """Leave out words such as "annual report", which say where to look but stand on every page."""
    return " ".join(_SOURCE.sub(" ", text).split())


def vantage(text: str) -> tuple[Period, ...]:
    """The period from which a question looks ahead: the first in "As of 2024, what is due in 2026?"."""
    return tuple(
        one.period for one in find_periods(text) if one.period.fiscal_year and _AS_OF.search(text, 0, one.start)
    )


def take_periods(text: str) -> tuple[tuple[Period, ...], str]:
    """The periods that a text asks about, and the rest of it. The year of "notes due 2030" is part of a name."""
    mentions = [
        mention
        for mention in find_periods(text)
        if not _NAME_BEFORE_YEAR.search(text, 0, mention.start)
        and not (text[mention.start : mention.end].isdigit() and _YEAR_IN_A_NAME.match(text, mention.end))
    ]
    named = [mention.period for mention in mentions]
    year = max((period.fiscal_year for period in named if period.fiscal_year), default=None)
    dated = (period if period.fiscal_year or not period.quarter else replace(period, year=year) for period in named)
    periods = tuple(dict.fromkeys(period for period in dated if period.fiscal_year))
    return periods, blank(text, (mention for mention in mentions if mention.period.fiscal_year))
