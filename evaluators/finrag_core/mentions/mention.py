"""What some words speak of. Questions, answers and the sentences of passages are all read by `MarkedText`."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from finrag_core import lexicon
from finrag_core.companies import Company, CompanyMention, Directory
from finrag_core.finance.basis import Basis, basis_of
from finrag_core.finance.directions import direction_of_text
from finrag_core.finance.periods import Period, PeriodMention, find_periods
from finrag_core.mentions.arithmetic import Arithmetic, arithmetic_named
from finrag_core.mentions.subjects import NOTHING, Subject, subject_of
from finrag_core.text.places import blank

MARK = "\0"
"""Stands for each character of a period or a company, once that has been read."""

_BEFORE_A_DATED_THING = lexicon.pattern("before_a_dated_thing")
_DATE_IN_A_NAME = lexicon.pattern("date_in_a_name")
_DATED_THING = lexicon.pattern("dated_thing")
_HESITATION = lexicon.pattern("hesitation")
_Found = TypeVar("_Found", PeriodMention, CompanyMention)


@dataclass(frozen=True, slots=True)
class Mention:
    """Which figure some words mean. What they do not say is empty. `direction` is 1 for a rise and -1 for a fall."""

    subject: Subject = NOTHING
    companies: tuple[Company, ...] = ()
    periods: tuple[Period, ...] = ()
    basis: Basis = Basis.ACTUAL
    direction: int = 0
    arithmetic: frozenset[Arithmetic] = frozenset()


class MarkedText:
    """A text whose periods and known companies have been found. In `words`, they are overwritten by `MARK`.

    A speaker's hesitations are overwritten by spaces.
    """

    def __init__(self, text: str, directory: Directory | None = None) -> None:
        self.text = text
        self.periods = list(find_periods(text))
        self._companies = [found for found in directory.find(text) if len(found.companies) == 1] if directory else []
        words = blank(text, (*self.periods, *self._companies), MARK)
        self.words = _HESITATION.sub(lambda found: " " * len(found[0]), words) if ", " in words else words

    def periods_between(self, start: int, end: int) -> list[PeriodMention]:
        """The periods that start there, without the years that are part of a name, as in "notes due 2030"."""
        return [found for found in _between(self.periods, start, end) if not self._dates_a_thing(found)]

    def companies_between(self, start: int, end: int) -> tuple[Company, ...]:
        return tuple(dict.fromkeys(found.companies[0] for found in _between(self._companies, start, end)))

    def mention(self, spans: Iterable[tuple[int, int]] | None = None) -> Mention:
        """What some stretches of the text speak of, or all of it."""
        spans = [(0, len(self.text))] if spans is None else list(spans)
        words = " ".join(self.words[start:end] for start, end in spans)
        return Mention(
            subject_of(words),
            tuple(dict.fromkeys(company for span in spans for company in self.companies_between(*span))),
            tuple(dict.fromkeys(found.period for span in spans for found in self.periods_between(*span))),
            basis_of(words),
            direction_of_text(words),
            arithmetic_named(words),
        )

    def _dates_a_thing(self, found: PeriodMention) -> bool:
        is_a_year = _DATE_IN_A_NAME.fullmatch(self.text, found.start, found.end)
        before = _BEFORE_A_DATED_THING.search(self.text, max(found.start - 40, 0), found.start)
        return bool(before or (is_a_year and _DATED_THING.match(self.text, found.end)))


def _between(found: Sequence[_Found], start: int, end: int) -> Sequence[_Found]:
    first, last = (
        (bisect_left(found, offset, key=lambda one: one.start) for offset in (start, end)) if found else (0, 0)
    )
    return found[first:last]
