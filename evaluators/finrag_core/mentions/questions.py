"""What a question asks, apart from the scene that it sets and its instructions on how to answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.companies import Directory
from finrag_core.finance.periods import Period, PeriodMention, named_years
from finrag_core.finance.quantities import SCALES, Quantity
from finrag_core.finance.timing import order
from finrag_core.finance.vocabulary import Vocabulary, vocabulary
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MarkedText, Mention
from finrag_core.text.sentences import sentence_spans

_INSTRUCTION = lexicon.pattern("instruction")
_REQUEST = lexicon.pattern("request")
_DEFINITION = lexicon.pattern("definition")
_PREAMBLE = lexicon.pattern("preamble")
_SCALE = lexicon.pattern("wanted_scale")
_ASKS_FOR_WORDS = lexicon.pattern("asks_for_words")
_QUARTER = lexicon.pattern("quarter_after_a_date")
_ONE_MONTH = lexicon.pattern("one_month")


@dataclass(frozen=True, slots=True)
class Question:
    """A question, read. Its mention's periods are the oldest first, with the years that lie inside a range."""

    text: str
    mention: Mention
    sentences: tuple[str, ...]
    """All but the instructions."""
    asking: str
    """The sentences that ask, without any preamble such as "Based on the filing,"."""
    definition: str
    """The sentences that say how to compute what is asked for."""
    quantities: tuple[Quantity, ...]
    """The figures that it supplies."""
    scale: int | None
    """The scale in which it wants its answer."""

    @property
    def asks_for_words(self) -> bool:
        """Whether it wants a cause or a description, so that a line item in it is only its topic."""
        return bool(_ASKS_FOR_WORDS.search(self.asking))


def read_question(text: str, directory: Directory | None = None) -> Question:
    """Read a question. `directory` holds the companies that it could name."""
    return _question(text, directory, vocabulary())


def dated(marked: MarkedText) -> list[PeriodMention]:
    """The periods that a question asks about, in its order. With no year anywhere, there are none.

    In "Q3 and Q4 of 2024" and "For 2024, what were Q3 sales?", the year is that of the quarters.
    """
    found = [
        replace(one, period=_with_duration(marked.text, one)) for one in marked.periods_between(0, len(marked.text))
    ]
    if not (year := next((one.period.fiscal_year for one in found if one.period.fiscal_year), None)):
        return []
    quarter = next((one.period for one in found if one.period.quarter and not one.period.fiscal_year), None)

    def in_full(period: Period) -> Period:
        period = quarter if quarter and not period.quarter and not period.end else period
        return period if period.fiscal_year else replace(period, year=year)

    return [replace(one, period=in_full(one.period)) for one in found]


def periods_asked(mentions: Sequence[PeriodMention]) -> tuple[Period, ...]:
    """Each period once, the oldest first."""
    return tuple(sorted(dict.fromkeys(one.period for one in mentions), key=order))


@lru_cache(maxsize=128)
def _question(text: str, directory: Directory | None, _: Vocabulary) -> Question:
    marked = MarkedText(text, directory)
    every = {span: text[slice(*span)] for span in sentence_spans(text)}
    kept = {span: one for span, one in every.items() if "?" in one or not _INSTRUCTION.match(one)} or every
    defining = {span: one for span, one in kept.items() if "?" not in one and _DEFINITION.search(one)}
    stating = {span: one for span, one in kept.items() if span not in defining} or kept
    if asking := [one for one in stating.values() if "?" in one]:
        # Alone, "Give me the names." asks. Beside a question, it says what form the answer is to take.
        stating = {span: one for span, one in stating.items() if "?" in one or not _REQUEST.match(one)}
    periods = periods_asked(dated(marked) or marked.periods_between(0, len(text)))
    between = (Period(year) for year in named_years(text) if all(year != one.fiscal_year for one in periods))
    mention = replace(
        marked.mention(stating),
        companies=marked.companies_between(0, len(text)),
        periods=tuple(sorted((*periods, *(between if len(periods) > 1 else ())), key=order)),
    )
    scale = _SCALE.search(text)
    return Question(
        text,
        mention,
        tuple(one for span, one in kept.items() if span in stating or span in defining),
        " ".join(_PREAMBLE.sub("", one) for one in asking or stating.values()),
        " ".join(one for one in every.values() if _DEFINITION.search(one)),
        tuple(figure.quantity for figure in figures_in(marked)),
        SCALES[scale["scale"].lower()] if scale else None,
    )


def _with_duration(text: str, found: PeriodMention) -> Period:
    """ "The June 2024 quarter" is three months, and "in June 2024" one, for which only a balance is reported."""
    period = found.period
    if period.end and _QUARTER.match(text, found.end):
        return replace(period, months=3)
    is_a_month = period.end and _ONE_MONTH.search(text, max(found.start - 24, 0), found.end)
    return replace(period, months=1) if is_a_month else period
