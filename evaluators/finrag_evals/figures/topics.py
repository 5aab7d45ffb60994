"""What a question or a heading is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from finrag_core.finance.periods import Period, named_years
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.vocabulary import Vocabulary, vocabulary
from finrag_core.text.sentences import split_sentences
from finrag_evals.figures.issuers import Issuer, find_issuers, issuers_in, without_owners
from finrag_evals.figures.numbers import figures_in
from finrag_evals.figures.operations import Kind, kinds_named
from finrag_evals.figures.phrases import blank_periods, periods_in
from finrag_evals.figures.terms import Subject, subject_of

_INSTRUCTION = re.compile(
    r"""\s*(?:answer|respond|round|address|approach|base|calculate\ what|compute\ or|please|give|provide
             |you\ are|use|defin)""",
    re.VERBOSE | re.IGNORECASE,
)
_DEFINITION = re.compile(r"(?i)\bdefin|\b(?:calculated|computed) as|formula|=")


@dataclass(frozen=True, slots=True)
class Topic:
    """`definition` holds the sentences in which a question says how to compute what it asks for."""

    text: str = ""
    subject: Subject = field(default_factory=Subject)
    periods: tuple[Period, ...] = ()
    kinds: frozenset[Kind] = frozenset()
    issuers: tuple[Issuer, ...] = ()
    definition: str = ""
    quantities: tuple[Quantity, ...] = ()


def read_heading(text: str, issuers: Sequence[Issuer]) -> Topic:
    periods = periods_in(text, 0, len(text))
    words = blank_periods(text, 0, len(text), periods)
    named = tuple(mention.period for mention in periods)
    return Topic(text, subject_without(issuers, words), named, kinds_named(words), issuers_in(text, issuers))


def read_question(question: str, issuers: Sequence[Issuer]) -> Topic:
    """Read what is asked, leaving aside instructions such as "Round to two decimal places"."""
    return _question(question, tuple(issuers), vocabulary())


@lru_cache(maxsize=128)
def _question(question: str, issuers: tuple[Issuer, ...], _: Vocabulary) -> Topic:
    periods = periods_in(question, 0, len(question))
    blanked = blank_periods(question, 0, len(question), periods)
    sentences = split_sentences(blanked)
    core = " ".join([text for text in sentences if "?" in text or not _INSTRUCTION.match(text)] or sentences)
    return Topic(
        text=question,
        subject=subject_without(issuers, core),
        periods=_with_years_between(question, tuple(dict.fromkeys(mention.period for mention in periods))),
        kinds=kinds_named(core),
        issuers=issuers_in(question, issuers),
        definition=" ".join(filter(_DEFINITION.search, sentences)),
        quantities=tuple(figure.quantity for figure in figures_in(question, 0, len(question), periods)),
    )


def subject_without(issuers: Sequence[Issuer], text: str) -> Subject:
    """The subject of some words, apart from whose figure it is."""
    for _, start, end in reversed(list(find_issuers(text, issuers))):
        text = text[:start] + text[end:]
    return subject_of(without_owners(text))


def _with_years_between(text: str, periods: tuple[Period, ...]) -> tuple[Period, ...]:
    if len(periods) < 2:
        return periods
    known = {period.fiscal_year for period in periods}
    return *periods, *(Period(year) for year in named_years(text) if year not in known)
