"""What an answer claims: each figure with its subject, period and issuer.

Whatever a figure's own phrase leaves open comes from its sentence, then from the heading above, then from the question.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from finrag_evals.figures.equations import Equation, find_equations
from finrag_evals.figures.issuers import Issuer, find_issuers, without_owners
from finrag_evals.figures.limits import MAX_CLAIMS, require_within
from finrag_evals.figures.markup import PlainText, strip_markup
from finrag_evals.figures.numbers import figures_in, is_bare, is_duration
from finrag_evals.figures.operations import Kind, kinds_named
from finrag_evals.figures.phrases import SENTENCE_END, Phrase, blank_periods, periods_in, read_phrases, split_sentences
from finrag_evals.figures.terms import Subject, subject_of, terms_of
from finrag_evals.finance.periods import Period, named_years
from finrag_evals.finance.quantities import Figure, Quantity, Unit
from finrag_evals.finance.units import read_units
from finrag_evals.finance.vocabulary import Measure

LARGEST_COUNT = 12
"""A bare whole number up to this counts things in the answer itself, as in "3 segments"."""

_SEPARATOR = re.compile(rf"\n|{SENTENCE_END}")
_QUESTION_SEPARATOR = re.compile(rf"\n|(?<=\?)\s|{SENTENCE_END}")
_INSTRUCTION = re.compile(
    r"(?i)\s*(?:answer|respond|round|address|approach|base|calculate what|compute or|please|give|provide|you are|use|defin)"
)
_DEFINITION = re.compile(r"(?i)\bdefin|\b(?:calculated|computed) as|formula|=")
_OPERATOR = re.compile(r"(?i)(?:[*×/÷+^(]|\b(?:x|times|by)|[a-z)] -) ?$")
_FACTOR = re.compile(r" ?[*×/÷x] ")
_SCALE_LESSON = re.compile(r"(?i)\b1(?:,000)? (?:thousand|[mb]illion)s? (?:is|equals|=|in a)\b|there are 1,000 ")
_FISCAL = re.compile(r"FY|[Ff]iscal")
_BULLET = re.compile(r"\s*(?:[-*•]|\d\d?[.)])\s")
_CONSTANTS = frozenset((*range(LARGEST_COUNT + 1), 52, 90, 100, 360, 365, 366, 10**3, 10**4, 10**6, 10**9))
_RULE_OF_THUMB = re.compile(
    r"(?i)\b(?:typically|generally|usually|considered|rule of thumb|benchmark|threshold|ideal\w*|for (?:every|each) [$€£]?1?\.?0*$)"
)
_THRESHOLD = re.compile(r"(?i)\b(?:above|below|over|under|than|least|exceeds?|to|every|each|per|by) $")


@dataclass(frozen=True, slots=True)
class Topic:
    """What a question or a heading is about."""

    text: str = ""
    subject: Subject = Subject()
    periods: tuple[Period, ...] = ()
    kinds: frozenset[Kind] = frozenset()
    issuers: tuple[Issuer, ...] = ()
    definition: str = ""
    """The sentences in which a question says how to compute what it asks for."""


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """A figure of an answer, placed in the answer as given, and all that is said of it.

    `subject` is what it is said to be, and `background` what the text around is about. It must be of one of `periods`
    if they are `firm`; otherwise they only help to choose. `span` holds the periods that it could be computed from.
    A figure that is `given`, by the question or as a constant of a formula, can be computed with but is not judged.
    """

    figure: Figure
    phrase: Phrase
    subject: Subject
    background: Subject
    periods: tuple[Period, ...]
    firm: bool
    span: tuple[Period, ...]
    kinds: frozenset[Kind]
    issuer: Issuer | None
    named: bool
    """Whether its own phrase says what it is."""
    asked: bool
    """Whether only the question says what it is."""
    fiscal: bool
    """Whether years are called fiscal, so that the filer may number them differently."""
    scale_hint: int | None = None
    operand: bool = False
    given: bool = False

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
    plain = strip_markup(answer)
    asked, supplied = _read_question(question, tuple(issuers))
    reader = _Reader(plain, answer, asked, issuers)
    claims = list(reader.claims())
    equations = list(find_equations(reader.blanked, [claim.phrase.figure for claim in claims]))
    operands = {position for equation in equations for position in equation.operands}
    results = {equation.result for equation in equations}
    for position, claim in enumerate(claims):
        operand = position in operands
        given = position not in results and (
            _is_supplied(claim, supplied) or _is_incidental(claim, plain.text, operand)
        )
        if operand or given:
            claims[position] = replace(claim, operand=operand, given=given)
    for equation in equations:
        if equation.result == equation.operands.stop and claims[equation.operands.start].named:
            claims[equation.operands.stop] = replace(claims[equation.operands.stop], named=True)
    return Reading(claims, equations, asked)


@lru_cache(maxsize=64)
def _read_question(question: str, issuers: tuple[Issuer, ...]) -> tuple[Topic, tuple[Quantity, ...]]:
    periods = periods_in(question, 0, len(question))
    blanked = blank_periods(question, 0, len(question), periods)
    sentences = [blanked[start:end] for start, end in split_sentences(blanked, _QUESTION_SEPARATOR)]
    core = " ".join(
        [sentence for sentence in sentences if "?" in sentence or not _INSTRUCTION.match(sentence)] or sentences
    )
    named = _with_years_between(question, tuple(dict.fromkeys(mention.period for mention in periods)))
    definition = " ".join(filter(_DEFINITION.search, sentences))
    subject, kinds = _subject(core, issuers), kinds_named(core)
    topic = Topic(question, subject, named, kinds, _issuers_in(question, issuers), definition)
    return topic, tuple(figure.quantity for figure in figures_in(question, 0, len(question), periods))


def _with_years_between(text: str, periods: tuple[Period, ...]) -> tuple[Period, ...]:
    known = {period.fiscal_year for period in periods}
    return (
        (*periods, *(Period(year) for year in named_years(text) if year not in known)) if len(periods) > 1 else periods
    )


def _subject(text: str, issuers: Sequence[Issuer]) -> Subject:
    for _, start, end in reversed(list(find_issuers(text, issuers))):
        text = text[:start] + text[end:]
    return subject_of(without_owners(text))


def _issuers_in(text: str, issuers: Sequence[Issuer]) -> tuple[Issuer, ...]:
    return tuple(dict.fromkeys(issuer for issuer, _, _ in find_issuers(text, issuers)))


def _is_supplied(claim: Claim, supplied: Sequence[Quantity]) -> bool:
    said = claim.quantity
    alike = (quantity for quantity in supplied if quantity.unit is said.unit and is_bare(quantity) <= is_bare(said))
    return any(
        quantity.value == said.value or (quantity.number == said.number and said.scale is None) for quantity in alike
    )


def _is_incidental(claim: Claim, text: str, operand: bool) -> bool:
    """Whether a figure is a constant, a duration, a small count or a rule of thumb."""
    quantity, phrase = claim.quantity, claim.phrase
    whole = is_bare(quantity) and "." not in phrase.figure.text
    if (
        quantity.number in (1, 1000)
        and not quantity.currency
        and _SCALE_LESSON.search(text, max(phrase.figure.start - 40, 0), phrase.figure.end + 20)
    ):
        return True
    if operand or (
        quantity.number >= 100
        and (_OPERATOR.search(phrase.before[-8:]) or _FACTOR.match(text, phrase.figure.end))
        and quantity.number in _CONSTANTS
    ):
        return quantity.number in _CONSTANTS and (whole or (quantity.number, quantity.unit) == (100, Unit.PERCENT))
    if whole and is_duration(text, phrase.figure):
        return not any(item.measure is Measure.DAYS for item, _ in claim.subject.items) or quantity.number in (360, 365)
    if quantity.scale is None and quantity.number in _CONSTANTS and _THRESHOLD.search(phrase.before[-12:]):
        return whole or (quantity.number in (1, 2) and is_bare(quantity)) or (quantity.number == 1 and not claim.kinds)
    rule_of_thumb = quantity.scale is None and _RULE_OF_THUMB.search(phrase.before)
    return bool(rule_of_thumb) or (whole and abs(quantity.number) <= LARGEST_COUNT)


class _Reader:
    """Goes through an answer, remembering the headings and the issuer under discussion."""

    def __init__(self, plain: PlainText, answer: str, question: Topic, issuers: Sequence[Issuer]) -> None:
        self._plain, self._answer, self._question, self._issuers = plain, answer, question, issuers
        self._heading = Topic()
        self._last_sentence = Subject()
        self._background = question.subject | subject_of(question.definition)
        self._columns: list[Topic] = []
        self._issuer = question.issuers[0] if len(question.issuers) == 1 else None
        self._fiscal = bool(_FISCAL.search(question.text) or _FISCAL.search(answer))
        self._scale_hint = read_units(question.text).scale
        self._periods = periods_in(plain.text, 0, len(plain.text))
        self.blanked = blank_periods(plain.text, 0, len(plain.text), self._periods)

    def claims(self) -> Iterator[Claim]:
        text = self._plain.text
        figures = list(figures_in(text, 0, len(text), self._periods))[::-1]
        require_within(MAX_CLAIMS, len(figures), "figures")
        mentions = self._periods[::-1]
        for start, end in split_sentences(self.blanked, _SEPARATOR):
            own, periods = [], []
            while figures and figures[-1].start < end:
                own.append(figures.pop())
            while mentions and mentions[-1].start < end:
                periods.append(mentions.pop())
            if own:
                phrases = list(read_phrases(text, start, end, own, periods))
                yield from self._sentence(phrases, start, end)
            if figures and end > start:
                self._pass(start, end, tuple(mention.period for mention in periods), has_figures=bool(own))

    def _pass(self, start: int, end: int, periods: tuple[Period, ...], has_figures: bool) -> None:
        """Note what a sentence means for those after it."""
        line = self.blanked[start:end].strip()
        if line.startswith("|"):
            self._columns = self._columns or [self._topic(text) for text in self._plain.text[start:end].split("|")]
            return
        self._columns = []
        if not has_figures and (line.endswith(":") or line.startswith("#") or 0 < len(line.split()) <= 6):
            self._heading = Topic(line, _subject(line, self._issuers), periods, kinds_named(line))
        elif line and not has_figures and not _BULLET.match(line):
            self._heading = Topic()
        if self._issuers and (named := _issuers_in(line, self._issuers)):
            self._issuer = named[0] if len(named) == 1 else None

    def _topic(self, text: str) -> Topic:
        periods = periods_in(text, 0, len(text))
        words = blank_periods(text, 0, len(text), periods)
        named = tuple(mention.period for mention in periods)
        return Topic(text, _subject(words, self._issuers), named, kinds_named(words), _issuers_in(text, self._issuers))

    def _sentence(self, phrases: Sequence[Phrase], start: int, end: int) -> Iterator[Claim]:
        in_table = bool(self._columns) and self.blanked[start:end].lstrip().startswith("|")
        whole = _subject(self.blanked[start:end], self._issuers)
        if self.blanked[start:end].lstrip().startswith(("=", "≈")):
            whole |= self._last_sentence
        self._last_sentence = whole
        running, issuer = Subject(), self._issuer
        for phrase in phrases:
            above = self._heading
            if in_table:
                above = self._columns[min(self.blanked.count("|", start, phrase.figure.start), len(self._columns) - 1)]
            own = _subject(phrase.words, self._issuers)
            running = own or running
            named = (
                _issuers_in(phrase.after, self._issuers) or _issuers_in(phrase.before, self._issuers) or above.issuers
            )
            issuer = (named[0] if len(named) == 1 else None) if named else issuer
            claim = self._claim(phrase, running | above.subject if in_table else running, whole, above, issuer)
            yield claim

    def _claim(self, phrase: Phrase, subject: Subject, whole: Subject, above: Topic, issuer: Issuer | None) -> Claim:
        question = self._question
        start, end = self._plain.original_span(phrase.figure.start, phrase.figure.end)
        inherited = () if phrase.comparative else above.periods or question.periods
        kinds = frozenset() if phrase.is_level else kinds_named(phrase.words)
        asked = not subject and not above.subject
        return Claim(
            figure=replace(phrase.figure, text=self._answer[start:end], start=start, end=end),
            phrase=phrase,
            subject=subject or above.subject or question.subject,
            background=whole | above.subject | self._background,
            periods=phrase.periods or inherited,
            firm=bool(phrase.periods) or not phrase.sentence_periods,
            span=max(phrase.sentence_periods, above.periods, question.periods, key=lambda named: min(len(named), 2)),
            kinds=kinds if subject or kinds else question.kinds if asked else above.kinds,
            issuer=issuer,
            named=bool(subject) and bool(terms_of(phrase.words)),
            asked=asked,
            fiscal=self._fiscal,
            scale_hint=self._scale_hint,
        )
