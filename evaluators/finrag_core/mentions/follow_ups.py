"""Spells out a follow-up such as "What about 2023?" from the questions before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.companies import named_companies
from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.timing import completed, order, quarter_before
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.arithmetic import COMPARING, arithmetic_named
from finrag_core.mentions.figure_periods import shifted
from finrag_core.text.places import Place, Stretch, cut_out

MOST_TURNS = 10
LONGEST_QUESTION = 1_000
"""Anything longer brings its own context."""

_RELATIVE = lexicon.pattern("relative_period")
_QUARTER_BEFORE = lexicon.pattern("the_quarter_before")
_FILLER = lexicon.pattern("filler_of_a_follow_up")
_THE_COMPANY = lexicon.pattern("stands_for_the_last_company")
_POINTS_BACK = lexicon.pattern("stands_for_the_last_subject")


Finder = Callable[[str], Sequence[Place]]


def standing_alone(question: str, earlier: Sequence[str], companies: Finder = named_companies) -> str:
    """A question with the company, item and period that it leaves to the user's `earlier` ones.

    >>> standing_alone("And the year before?", ["What was Harbor Quill's revenue in 2025?"])
    "What was Harbor Quill's revenue in FY2024?"
    """
    before = ""
    for turn in earlier[-MOST_TURNS:]:
        if len(turn) <= LONGEST_QUESTION and _Parts.of(turn, companies).places:
            before = _completed(turn, before, companies) if before else turn
    return _completed(question, before, companies) if before and len(question) <= LONGEST_QUESTION else question


@dataclass(frozen=True, slots=True)
class _Parts:
    """Where a question names its companies, its items and its periods."""

    text: str
    companies: Sequence[Place]
    items: Sequence[Place]
    times: Sequence[Place]
    periods: Sequence[Period]

    @classmethod
    def of(cls, text: str, companies: Finder) -> "_Parts":
        dated = list(find_periods(text))
        relative = [Stretch(*found.span()) for one in (_RELATIVE, _QUARTER_BEFORE) for found in one.finditer(text)]
        items = list(vocabulary().find(text))
        return cls(text, companies(text), items, [*dated, *relative], [found.period for found in dated])

    @property
    def places(self) -> list[Place]:
        return [*self.companies, *self.items, *self.times]

    def words(self, places: Sequence[Place]) -> str:
        return " and ".join(self.text[place.start : place.end] for place in places)


def _completed(question: str, before: str, companies: Finder) -> str:
    own, old = _Parts.of(question, companies), _Parts.of(before, companies)
    if own.companies and own.items and (own.periods or not _POINTS_BACK.search(question)):
        return question
    periods = " and ".join(
        period.heading() if period.end else period.fiscal_name() or period.heading() for period in _periods(own, old)
    )
    if own.places and not any(map(str.isalnum, _FILLER.sub("", cut_out(question, own.places)))):
        swaps = (old.companies, own.words(own.companies)), (old.items, own.words(own.items)), (old.times, periods)
        return _swapped(before, [(places, words) for places, words in swaps if words])
    if not (own.places or _POINTS_BACK.search(question) or _THE_COMPANY.search(question)):
        return question
    compares = bool(arithmetic_named(question) & COMPARING) and len(own.periods) < 2
    added = [
        "" if own.companies else old.words(old.companies),
        old.words(old.items) if not own.items and _POINTS_BACK.search(question) else "",
        "" if all(period.fiscal_year for period in own.periods) and len(own.times) == len(own.periods) else periods,
        old.words(old.times) if compares or not own.times else "",
    ]
    return _with(question, added)


def _periods(own: _Parts, old: _Parts) -> Sequence[Period]:
    """The follow-up's periods in full. "Q2" is of the year before it, and so is "the year before" counted from it."""
    base = max((period for period in old.periods if period.fiscal_year), key=order, default=None)
    if base and _QUARTER_BEFORE.search(own.text):
        return [quarter_before(base)]
    if base and (relative := _RELATIVE.search(own.text)):
        return shifted(relative, tuple(own.periods), base)
    return [completed(period, base) for period in own.periods]


def _swapped(text: str, swaps: Sequence[tuple[Sequence[Place], str]]) -> str:
    """The text with some words in the stead of each group of places, or at its end where a group is empty."""
    spans = [(min(p.start for p in places), max(p.end for p in places), words) for places, words in swaps if places]
    for start, end, words in sorted(spans, reverse=True):
        text = text[:start] + words + text[end:]
    return _with(text, [words for places, words in swaps if not places])


def _with(question: str, added: Sequence[str]) -> str:
    body = question.rstrip("?.! ")
    return f"{body} ({', '.join(filter(None, added))}){question[len(body) :]}" if any(added) else question
