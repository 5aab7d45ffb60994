"""Reads an answer into the clauses that state something, each with the words around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Sentence, Term, read_sentence, senses_of
from finrag_core.assertions.changes import Change
from finrag_core.assertions.proper_names import ProperName
from finrag_core.assertions.stated_causes import Cause
from finrag_core.assertions.stated_comparisons import StatedComparison
from finrag_core.finance.dates import DateMention
from finrag_core.finance.quantities import Figure
from finrag_core.records.literals import find_literals
from finrag_core.text.markup import PlainText, strip_markup
from finrag_core.text.places import Place, Stretch, blank
from finrag_core.text.sentences import sentence_spans
from finrag_evals.figures.limits import require_within
from finrag_evals.prose import announces
from finrag_evals.refusals import declines

MOST_SENTENCES = 400
_REACH = 15
_BEFORE_A_CHANGE = 16
"""How many characters may stand between a size and its noun, as in "a 4% annual rise"."""

_REASONING = lexicon.pattern("reasoning_block")
_QUOTATION = lexicon.pattern("quotation")
_ABOUT_THE_ANSWER = lexicon.pattern("about_the_answer")
_CODE = re.compile(r"(?ms)^\s*```.*?(?:^\s*```|\Z)")
_LIST_MARK = re.compile(r"(?:[-*•>]+|\d\d?[.)])\s+")
_WORKING = re.compile(r"[=≈×÷]")

_Placed = TypeVar("_Placed", bound=Place)


@dataclass(frozen=True, slots=True)
class Quotation:
    """The words between quotation marks, with their offsets in the answer, and the words that lead to them."""

    text: str
    start: int
    end: int
    lead: str


@dataclass(frozen=True, eq=False)
class Clause:
    """A clause of the answer. `lead` is the line that introduces its list, and `previous` the clause before it."""

    sentence: Sentence
    assertion: Assertion
    plain: PlainText
    offset: int
    """Where its sentence starts in `plain`."""
    lead: Sentence | None
    previous: "Clause | None"

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.assertion.terms

    @property
    def text(self) -> str:
        return self.assertion.text

    @property
    def figures(self) -> list[Figure]:
        return self._own(self.sentence.figures)

    @property
    def dates(self) -> list[DateMention]:
        return self._own(self.sentence.dates)

    @property
    def names(self) -> list[ProperName]:
        return self._own(self.sentence.names)

    @property
    def changes(self) -> list[Change]:
        return self._own(self.sentence.changes)

    @property
    def comparisons(self) -> list[StatedComparison]:
        return self._own(self.sentence.comparisons)

    @property
    def causes(self) -> list[Cause]:
        return self._own(self.sentence.causes)

    def has_its_figures(self, change: Change) -> bool:
        """Whether a change comes with its size or with both of its levels, and so is for the figure checker."""
        if change.factor or not change.way:
            return False
        phrases = [one for one in self.sentence.phrases if self.assertion.holds(one.figure.start)]
        end = min((one.start for one in self.sentence.changes if one.start > change.start), default=self.assertion.end)
        start, end = change.start - _BEFORE_A_CHANGE, end + _BEFORE_A_CHANGE * change.describes
        own = [one for one in phrases if start < one.figure.end <= end]
        return any(one.mention.direction or (one.dating.comparative and len(phrases) > 1) for one in own)

    @cached_property
    def around(self) -> tuple[Term, ...]:
        """The rest of its sentence, its lead and the clause before: where a subject that it leaves out may stand."""
        nearby = (
            *self.sentence.terms,
            *(self.lead.terms if self.lead else ()),
            *(self.previous.terms if self.previous else ()),
        )
        return tuple(term for term in nearby if term.sense not in self.assertion.senses)

    def span(self, start: int | None = None, end: int | None = None) -> tuple[int, int]:
        """Where some offsets of its sentence, by default its own, stand in the answer as it was given."""
        start, end = (self.assertion.start, self.assertion.end) if start is None or end is None else (start, end)
        return self.plain.original_span(self.offset + start, self.offset + end)

    def _own(self, found: Iterable[_Placed]) -> list[_Placed]:
        return [one for one in found if self.assertion.holds(one.start)]


@dataclass(frozen=True)
class AnswerClauses:
    text: str
    clauses: list[Clause]
    quotations: list[Quotation]
    is_worked: bool
    """Whether it writes out arithmetic."""

    @cached_property
    def senses(self) -> frozenset[str]:
        return senses_of(term for clause in self.clauses for term in clause.terms)

    def near(self, clause: Clause) -> list[Clause]:
        """The other clauses within reach of one, which may qualify it."""
        at = self.clauses.index(clause)
        return [one for one in self.clauses[max(at - _REACH, 0) : at + _REACH] if one is not clause]


def read_clauses(answer: str) -> AnswerClauses:
    """Headings, tables, code, working, questions and admissions of ignorance state nothing in words.

    Raises TooLargeError if the answer has too many sentences.
    """
    asides = [Stretch(*found.span()) for pattern in (_REASONING, _CODE) for found in pattern.finditer(answer)]
    plain = strip_markup(blank(answer, [*asides, *find_literals(answer)], "\n"))
    spans = list(sentence_spans(plain.text))
    require_within(MOST_SENTENCES, len(spans), "sentences")
    own_words = _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), plain.text)
    stated = [span for span in spans if _states_something(own_words[slice(*span)])]
    is_worked = bool(_WORKING.search(plain.text))
    return AnswerClauses(answer, list(_clauses(plain, stated)), list(_quotations(plain, stated)), is_worked)


def _quotations(plain: PlainText, spans: list[tuple[int, int]]) -> Iterator[Quotation]:
    """A quotation may run on through several sentences."""
    for found in _QUOTATION.finditer(plain.text):
        start, end = found.span(str(found.lastgroup))
        for lead in (plain.text[first : found.start()] for first, last in spans if first <= found.start() < last):
            yield Quotation(plain.text[start:end], *plain.original_span(start, end), lead)


def _states_something(sentence: str) -> bool:
    return not (
        sentence.startswith(("#", "|"))
        or sentence.endswith("?")
        or _WORKING.search(sentence)
        or _ABOUT_THE_ANSWER.search(sentence)
        or announces(sentence)
        or declines(sentence)
    )


def _clauses(plain: PlainText, spans: list[tuple[int, int]]) -> Iterator[Clause]:
    lead = previous = None
    for start, end in spans:
        mark = _LIST_MARK.match(plain.text, start, end)
        start = mark.end() if mark else start
        sentence = read_sentence(plain.text[start:end].replace("\n", " "))
        if not mark and plain.text[start - 1 : start] == "\n":
            lead = None
        for assertion in sentence.assertions:
            if assertion.terms or assertion.negations:
                previous = Clause(sentence, assertion, plain, start, lead, previous)
                yield previous
        if sentence.text.endswith(":") and not (mark and lead):
            lead = sentence
