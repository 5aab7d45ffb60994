"""What an answer claims: each figure with its subject, period and issuer.

What a figure's own phrase leaves open comes from its sentence, then from the heading above, then from the question.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.companies import Company, Directory, directory_of
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Figure, Quantity
from finrag_core.finance.units import read_units
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MarkedText, Mention
from finrag_core.mentions.phrases import Phrase, read_phrases
from finrag_core.mentions.questions import Question, read_question
from finrag_core.mentions.subjects import Subject, subject_of
from finrag_core.text.markup import PlainText, strip_markup
from finrag_core.text.sentences import sentence_spans
from finrag_core.text.words import terms_of
from finrag_evals.figures.equations import Equation, find_equations
from finrag_evals.figures.incidental import is_incidental, is_supplied
from finrag_evals.figures.limits import MAX_CLAIMS, require_within

HEADING_WORDS = 6

_CELL = re.compile(r"(?<=\|)[^|]*")
_BULLET = re.compile(r"\s*(?:[-*•]|\d\d?[.)])\s")
_FISCAL = re.compile(r"FY|[Ff]iscal")


@dataclass(slots=True, eq=False)
class Claim:
    """A figure of an answer, placed in the answer as given, and all that is said of it."""

    figure: Figure
    phrase: Phrase
    subject: Subject
    background: Subject
    """What its sentence, its heading and the question are about."""
    named: bool
    """Whether its own phrase says what it is."""
    asked: bool
    """Whether only the question says what it is."""
    periods: tuple[Period, ...]
    firm: bool
    """Whether it must be of one of `periods`. Otherwise they only help to choose."""
    span: tuple[Period, ...]
    """The periods that it could be computed from."""
    fiscal: bool
    """Whether years are called fiscal, so that the filer may number them differently."""
    kinds: frozenset[Arithmetic]
    issuer: Company | None
    scale_hint: int | None
    """The scale that its heading or its label gives, or in which the question wants its answer."""
    operand: bool = False
    given: bool = False
    """Whether it comes from the question, or is a constant. Such a figure is computed with, but not judged."""

    @property
    def quantity(self) -> Quantity:
        return self.figure.quantity


@dataclass(frozen=True, slots=True)
class Reading:
    """An answer's figures in order, and the equations among them."""

    claims: list[Claim]
    equations: list[Equation]
    question: Question


def read_claims(answer: str, question: str, issuers: Sequence[Company]) -> Reading:
    """Read an answer. `issuers` are those that it could name. Raises TooLargeError if it holds too many figures."""
    directory = directory_of(*issuers)
    plain, asked = strip_markup(answer), read_question(question, directory)
    reader = _Reader(plain, answer, asked, directory)
    claims = list(reader.claims())
    equations = list(find_equations(reader.marked.words, [claim.phrase.figure for claim in claims]))
    operands = {at for equation in equations for at in equation.operands}
    results = {equation.result: equation for equation in equations}
    for at, claim in enumerate(claims):
        if equation := results.get(at):
            # In "Gross profit = 8 - 5 = 3", the words before the first operand name the result.
            lead = subject_of(claims[equation.operands.start].phrase.before)
            if lead and not claim.named and at > equation.operands.start:
                claim.subject, claim.named = lead, True
        elif is_supplied(claim.quantity, asked.quantities) or is_incidental(
            plain.text, claim.phrase, claim.subject, at in operands
        ):
            claim.given = True
        elif at in operands:
            claim.operand = True
    return Reading(claims, equations, asked)


class _Reader:
    """Goes through an answer, remembering the headings and the issuer under discussion."""

    def __init__(self, plain: PlainText, answer: str, question: Question, directory: Directory) -> None:
        self._plain, self._answer, self._question = plain, answer, question
        self._background = question.mention.subject | subject_of(MarkedText(question.definition).words)
        self._fiscal = bool(_FISCAL.search(question.text) or _FISCAL.search(answer))
        self.marked = MarkedText(plain.text, directory)
        self._heading = Mention()
        self._columns: list[Mention] = []
        self._issuer = _only(question.mention.companies)

    def claims(self) -> Iterator[Claim]:
        figures = figures_in(self.marked)[::-1]
        require_within(MAX_CLAIMS, len(figures), "figures")
        for start, end in sentence_spans(self.marked.words):
            own = []
            while figures and figures[-1].start < end:
                own.append(figures.pop())
            if own:
                yield from self._sentence(list(read_phrases(self.marked, start, end, own)), start, end)
            if not figures:
                return
            self._remember(start, end, has_figures=bool(own))

    def _remember(self, start: int, end: int, has_figures: bool) -> None:
        """Note what a sentence means for those after it."""
        line = self.marked.text[start:end]
        if line.startswith("|"):
            cells = (cell.span() for cell in _CELL.finditer(self.marked.text, start, end))
            self._columns = self._columns or [Mention(), *(self.marked.mention([span]) for span in cells)]
            return
        self._columns = []
        if named := self.marked.companies_between(start, end):
            self._issuer = _only(named)
        if has_figures:
            return
        if line.endswith(":") or line.startswith("#") or len(line.split()) <= HEADING_WORDS:
            self._heading = self.marked.mention([(start, end)])
        elif not _BULLET.match(line):
            self._heading = Mention()

    def _sentence(self, phrases: Sequence[Phrase], start: int, end: int) -> Iterator[Claim]:
        words = self.marked.words
        in_table = bool(self._columns) and words.startswith("|", start)
        items = tuple(item for phrase in phrases if phrase.named for item in phrase.mention.subject.items)
        around = Subject(terms_of(words[start:end]), items) | self._background
        periods = tuple(dict.fromkeys(found.period for found in self.marked.periods_between(start, end)))
        for phrase in phrases:
            above = self._heading
            if in_table:
                above = self._columns[min(words.count("|", start, phrase.figure.start), len(self._columns) - 1)]
            named = phrase.mention.companies or (above.companies if in_table else ())
            subject = phrase.mention.subject | above.subject if in_table else phrase.mention.subject
            yield self._claim(phrase, subject, around, above, _only(named) if named else self._issuer, periods)

    def _claim(
        self,
        phrase: Phrase,
        subject: Subject,
        around: Subject,
        above: Mention,
        issuer: Company | None,
        sentence_periods: tuple[Period, ...],
    ) -> Claim:
        own, question = phrase.mention, self._question.mention
        start, end = self._plain.original_span(phrase.figure.start, phrase.figure.end)
        asked = not subject and not above.subject
        return Claim(
            figure=Figure(phrase.figure.quantity, self._answer[start:end], start, end, phrase.figure.bracketed),
            phrase=phrase,
            subject=subject or above.subject or question.subject,
            background=around | above.subject,
            named=phrase.named,
            asked=asked,
            periods=own.periods or (() if phrase.dating.comparative else above.periods or question.periods),
            firm=bool(own.periods) or not sentence_periods,
            span=max(sentence_periods, above.periods, question.periods, key=lambda some: min(len(some), 2)),
            fiscal=self._fiscal,
            kinds=own.arithmetic if subject or own.arithmetic else question.arithmetic if asked else above.arithmetic,
            issuer=issuer,
            scale_hint=read_units(above.subject.text).scale
            or read_units(phrase.before[-30:]).scale
            or self._question.scale,
        )


def _only(issuers: Sequence[Company]) -> Company | None:
    return issuers[0] if len(issuers) == 1 else None
