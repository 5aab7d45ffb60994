"""Grades an answer whose point is a day, a month or a year."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from finrag_core import lexicon
from finrag_core.finance.periods import MONTHS
from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.prose import asked

_ASKS_WHEN = re.compile(
    r"(?i)(?:^|, )(?:\w+ )?when\b|\b(?:what|which) (?:\w+ ){0,4}(?:date|day|month|year)\b(?![- ]\w*(?:end|over|on)\b)"
)
_ORDINAL = r"(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?:\b(?:(?P<day_first>\d\d?){_ORDINAL}\ (?:of\ )?)?(?P<month>{lexicon.fragment("month")})\.?
            (?:\ (?P<day>\d\d?){_ORDINAL})?,?\ )?
        (?<![\d$,.])(?P<year>{lexicon.fragment("historical_year")})
        (?:-(?P<iso_month>\d\d)-(?P<iso_day>\d\d))?(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)


class _Date(NamedTuple):
    year: int
    month: int
    day: int

    def fits(self, gold: "_Date") -> bool:
        """The day may be left out, but not the month."""
        same_day = self.day == gold.day or 0 in (self.day, gold.day)
        return self.year == gold.year and gold.month in (0, self.month) and same_day


def grade_date(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """The first statement with a date of its own must have the gold's."""
    if not _ASKS_WHEN.search(asked(question)) or not (expected := _new_dates(gold, question)):
        return None
    wanted, shown = next(iter(expected.items()))
    said = next(filter(None, (_new_dates(text, question) for text in [*ranked(statements, question), *statements])), {})
    same = any(date.fits(wanted) for date in said)
    return Grade(right_if(same), "date", f"The answer {'gives' if same else 'does not give'} the expected {shown}.")


def _new_dates(text: str, question: str) -> dict[_Date, str]:
    given = dict(_dates(question))
    return {date: shown for date, shown in _dates(text) if date not in given}


def _dates(text: str) -> Iterator[tuple[_Date, str]]:
    for match in _DATE.finditer(text):
        month = MONTHS.index(match["month"][:3].casefold()) + 1 if match["month"] else int(match["iso_month"] or 0)
        yield (
            _Date(int(match["year"]), month, int(match["day_first"] or match["day"] or match["iso_day"] or 0)),
            match[0],
        )
