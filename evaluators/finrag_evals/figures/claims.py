"""What an answer claims: each figure with its subject, period and issuer.

What a figure's own phrase leaves open comes from its sentence, then from the heading above, then from the question.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Figure, Quantity
from finrag_core.finance.units import read_units
from finrag_core.text.markup import PlainText, strip_markup
from finrag_core.text.sentences import sentence_spans
from finrag_core.text.words import terms_of
from finrag_evals.figures.equations import Equation, find_equations
from finrag_evals.figures.incidental import is_incidental, is_supplied
from finrag_evals.figures.issuers import Issuer, issuers_in
from finrag_evals.figures.limits import MAX_CLAIMS, require_within
from finrag_evals.figures.numbers import figures_in
from finrag_evals.figures.operations import Kind, kinds_named
from finrag_evals.figures.phrases import Phrase, blank_periods, periods_in, read_phrases
from finrag_evals.figures.terms import Subject, subject_of
from finrag_evals.figures.topics import Topic, read_heading, read_question, subject_without

HEADING_WORDS = 6

# Many lines hold no period, and finding none is the dearest part of reading them.
_DATED_LINES = re.compile(r"(?m)^(?=.*?(?:\d|[Qq]uarter|[Mm]onth|[Ww]eek|[Hh]alf|[Yy]ear|YTD)).*")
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
    kinds: frozenset[Kind]
    issuer: Issuer | None
    scale_hint: int | None
    """The scale in which the question wants its answer."""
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
    question: Topic


def read_claims(answer: str, question: str, issuers: Sequence[Issuer]) -> Reading:
    """Read an answer. `issuers` are those that it could name. Raises TooLargeError if it holds too many figures."""
    plain, asked = strip_markup(answer), read_question(question, issuers)
    reader = _Reader(plain, answer, asked, issuers)
    claims = list(reader.claims())
    equations = list(find_equations(reader.blanked, [claim.phrase.figure for claim in claims]))
    operands = {at for equation in equations for at in equation.operands}
    results = {equation.result: equation for equation in equations}
    for at, claim in enumerate(claims):
        if equation := results.get(at):
            # In "Gross profit = 8 - 5 = 3", the words before the first operand name the result.
            lead = subject_without(issuers, claims[equation.operands.start].phrase.before)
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

    def __init__(self, plain: PlainText, answer: str, question: Topic, issuers: Sequence[Issuer]) -> None:
        self._plain, self._answer, self._question, self._issuers = plain, answer, question, issuers
        self._background = question.subject | subject_of(question.definition)
        self._fiscal = bool(_FISCAL.search(question.text) or _FISCAL.search(answer))
        self._scale_hint = read_units(question.text).scale
        lines = _DATED_LINES.finditer(plain.text)
        self._periods = [mention for line in lines for mention in periods_in(plain.text, *line.span())]
        self.blanked = blank_periods(plain.text, 0, len(plain.text), self._periods)
        self._heading = Topic()
        self._columns: list[Topic] = []
        self._last_sentence = Subject()
        self._issuer = _only(question.issuers)

    def claims(self) -> Iterator[Claim]:
        text = self._plain.text
        figures, mentions = list(figures_in(text, 0, len(text), self._periods))[::-1], self._periods[::-1]
        require_within(MAX_CLAIMS, len(figures), "figures")
        for start, end in sentence_spans(self.blanked):
            own, periods = [], []
            while figures and figures[-1].start < end:
                own.append(figures.pop())
            while mentions and mentions[-1].start < end:
                periods.append(mentions.pop())
            if own:
                yield from self._sentence(list(read_phrases(text, start, end, own, periods)), start, end)
            if not figures:
                return
            if line := text[start:end].strip():
                self._remember(line, has_figures=bool(own))

    def _remember(self, line: str, has_figures: bool) -> None:
        """Note what a sentence means for those after it."""
        if line.startswith("|"):
            self._columns = self._columns or [read_heading(text, self._issuers) for text in line.split("|")]
            return
        self._columns = []
        if named := issuers_in(line, self._issuers):
            self._issuer = _only(named)
        if has_figures:
            return
        if line.endswith(":") or line.startswith("#") or len(line.split()) <= HEADING_WORDS:
            self._heading = read_heading(line, self._issuers)
        elif not _BULLET.match(line):
            self._heading = Topic()

    def _sentence(self, phrases: Sequence[Phrase], start: int, end: int) -> Iterator[Claim]:
        line = self.blanked[start:end].lstrip()
        in_table = bool(self._columns) and line.startswith("|")
        subjects = [subject_without(self._issuers, phrase.words) for phrase in phrases]
        whole = Subject(terms_of(line), tuple(item for subject in subjects for item in subject.items))
        self._last_sentence = whole = whole | self._last_sentence if line.startswith(("=", "≈")) else whole
        around, running, issuer = whole | self._background, Subject(), self._issuer
        for phrase, own in zip(phrases, subjects, strict=True):
            above = self._heading
            if in_table:
                above = self._columns[min(self.blanked.count("|", start, phrase.figure.start), len(self._columns) - 1)]
            subject = own or running
            is_aside = self.blanked.endswith("(", 0, phrase.figure.start)
            running = running if running and is_aside else subject
            named = issuers_in(phrase.after, self._issuers) or issuers_in(phrase.before, self._issuers)
            issuer = _only(named or above.issuers) if named or (in_table and above.issuers) else issuer
            subject = subject | above.subject if in_table else subject
            yield self._claim(phrase, subject, bool(own), around, above, issuer)

    def _claim(
        self, phrase: Phrase, subject: Subject, named: bool, around: Subject, above: Topic, issuer: Issuer | None
    ) -> Claim:
        question = self._question
        start, end = self._plain.original_span(phrase.figure.start, phrase.figure.end)
        kinds = frozenset() if phrase.is_level else kinds_named(phrase.words)
        asked = not subject and not above.subject
        return Claim(
            figure=Figure(phrase.figure.quantity, self._answer[start:end], start, end, phrase.figure.bracketed),
            phrase=phrase,
            subject=subject or above.subject or question.subject,
            background=around | above.subject,
            named=named,
            asked=asked,
            periods=phrase.periods or (() if phrase.comparative else above.periods or question.periods),
            firm=bool(phrase.periods) or not phrase.sentence_periods,
            span=max(phrase.sentence_periods, above.periods, question.periods, key=lambda some: min(len(some), 2)),
            fiscal=self._fiscal,
            kinds=kinds if subject or kinds else question.kinds if asked else above.kinds,
            issuer=issuer,
            scale_hint=self._scale_hint,
        )


def _only(issuers: Sequence[Issuer]) -> Issuer | None:
    return issuers[0] if len(issuers) == 1 else None
