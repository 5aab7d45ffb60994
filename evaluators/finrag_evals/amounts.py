"""The numbers of a sentence that state something, as against dates, names and references."""

import re
from functools import lru_cache

from finrag_evals.finance.period_clues import MONTH_NAMES, MONTHS
from finrag_evals.finance.quantities import Figure, Unit, find_figures

_MONTH = "|".join((*MONTH_NAMES, *MONTHS))
_YEAR = re.compile(r"\(?(?:19|20)\d\d\)?")
_NAMING_BEFORE = re.compile(
    rf"(?i)(?:\b(?:{_MONTH}|page|pp?|note|item|exhibit|form|section|step|table|level|tier|fy|fiscal|part|rule)\.? ?|\d/|')$"
)
_NAMING_AFTER = re.compile(rf"(?i)[a-z]|-[a-z]|/\d\d?/| (?:{_MONTH})\b| (?:decimal|year\b|(?:months|weeks) end)")
_NAME = re.compile(r"\d[A-Z]|\d\d?-?K")


@lru_cache(maxsize=512)
def amounts(sentence: str) -> tuple[Figure, ...]:
    return tuple(figure for figure in find_figures(sentence) if _states(figure, sentence))


def _states(figure: Figure, sentence: str) -> bool:
    quantity = figure.quantity
    if quantity.currency or quantity.unit is not Unit.AMOUNT:
        return True
    if quantity.scale:
        return not _NAME.fullmatch(figure.text)
    named = _NAMING_BEFORE.search(sentence[max(figure.start - 12, 0) : figure.start])
    return not (named or _YEAR.fullmatch(figure.text) or _NAMING_AFTER.match(sentence, figure.end))
