"""Divides a sentence among its figures: the words, the periods and the direction that go with each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.finance.directions import direction_of_figure, is_level
from finrag_core.finance.periods import Period, PeriodMention, find_periods
from finrag_core.finance.quantities import Figure
from finrag_core.finance.vocabulary import vocabulary

LONGEST_PHRASE = 300
PERIOD_MARK = "\0"

_BOUNDARY = re.compile(
    r"""[,;)=≈] | \((?!\0+\)) | \s[-–—/+×*]\s
    | \b(?:and|but|while|whereas|which|with|versus|vs|compared|against|to|than|over|up|down|or|due|driven
          |from(?!\ (?:operati|investing|financing|(?:dis)?continu))
          |as\ a\ result|primarily|mainly|because|including|representing|reflecting|is|was|were|are|since|by)\b""",
    re.VERBOSE,
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_IN_OTHER_WORDS = re.compile(r",? ?(?:or|\() ?(?:about |approximately |roughly |by )?")
_CLAUSE = re.compile(r";|\b(?:but|while|whereas|which|because|although|however|despite)\b", re.IGNORECASE)
_AGAINST = r"versus | vs\.? | against | than | compared\s+(?:to|with)"
_COMPARISON = re.compile(
    rf"\b(?:from|{_AGAINST})\s+(?:\S+\s+){{0,6}}$ (?<!was\ )(?<!is\ )(?<!:\ )(?<!were\ )(?<!are\ )",
    re.VERBOSE | re.IGNORECASE,
)
_OTHER_TIME = re.compile(
    r"(?i)\b(?:prior|previous\w*|preceding|last (?:year|quarter)|year before|ago|earlier|beginning|opening|start of)\b"
)
_AT_THE_START = re.compile(r"(?i)\b(?:start|beginning) of (?:the )?$")
_BASE_PERIOD = re.compile(
    rf"""\b(?:{_AGAINST} | over | since | until | effective | dated | (?:due|matur\w+|expir\w+)(?:\ in|\ on)?)
    \s+(?:the\ |in\ )?$""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_THING = re.compile(r"(?:\s+[A-Z\d][\w-]*){0,4}?\s+(?:Notes|Plan|Agreement|Act|Program|Facility|Bonds)\b")


@dataclass(slots=True)
class Phrase:
    """The words before and after a figure that are about it, with periods blanked out.

    `periods` are those named for this figure, and `sentence_periods` all in its sentence. A `comparative` figure is
    one that another is compared with, so the period under discussion is not its own.
    """

    figure: Figure
    before: str
    after: str
    periods: tuple[Period, ...]
    sentence_periods: tuple[Period, ...]
    comparative: bool

    @property
    def words(self) -> str:
        return f"{self.before} ; {self.after}"

    @property
    def is_level(self) -> bool:
        """Whether it is where a change starts or ends ("rose to $5 million"), not the size of the change."""
        return is_level(self.before)

    @property
    def direction(self) -> int:
        """1 for the size of a rise, -1 for that of a fall, and 0 if the words say neither or both."""
        return direction_of_figure(self.before, self.after)


def periods_in(text: str, start: int, end: int) -> list[PeriodMention]:
    """The periods between two offsets, placed in the whole text."""
    return [
        PeriodMention(found.period, start + found.start, start + found.end) for found in find_periods(text[start:end])
    ]


def blank_periods(text: str, start: int, end: int, periods: Sequence[PeriodMention]) -> str:
    parts: list[str] = []
    for mention in periods:
        parts += text[start : mention.start], PERIOD_MARK * (mention.end - mention.start)
        start = mention.end
    return "".join(parts) + text[start:end]


def read_phrases(
    text: str, start: int, end: int, figures: Sequence[Figure], periods: Sequence[PeriodMention]
) -> Iterator[Phrase]:
    """Yield a phrase for each figure of the sentence between two offsets."""
    sentence = blank_periods(text, start, end, periods)
    named = tuple(dict.fromkeys(mention.period for mention in periods))
    in_turn = "respectively" in sentence and len(periods) > 1
    running: tuple[Period, ...] = ()
    left, lead = 0, ""
    for at, figure in enumerate(figures):
        first, last = figure.start - start, figure.end - start
        limit = (figures[at + 1].start if at + 1 < len(figures) else end) - start
        right = _phrase_end(sentence, last, limit, is_last=at + 1 == len(figures))
        left = max(left, first - LONGEST_PHRASE)
        before, after = _CLAUSE.split(sentence[left:first])[-1], sentence[last:right]
        if at and _IN_OTHER_WORDS.fullmatch(before):
            before = lead
        lead = before
        leading = _between(text, periods, start + left, figure.start)
        own = _between(text, periods, figure.end, start + right) or leading
        compared = bool((at or leading or before.endswith("from ")) and _COMPARISON.search(before[-80:]))
        comparative = compared or bool(_OTHER_TIME.search(f"{before[-60:]} {after}"))
        if in_turn:
            own = (periods[at % len(periods)].period,) if len(figures) % len(periods) == 0 else named
        elif compared and not at and own is leading:
            # In "2025 revenue rose from $4 million", the year is that of the figure still to come.
            own, running = (), leading
        elif not comparative:
            running = own or running
        yield Phrase(figure, before, after, own or (() if comparative else running), named, comparative)
        left = right


def _phrase_end(sentence: str, start: int, limit: int, is_last: bool) -> int:
    """Where the words after a figure stop being about it."""
    limit = min(limit, start + LONGEST_PHRASE)
    aside = _ASIDE.match(sentence, start, limit)
    boundary = _BOUNDARY.search(sentence, aside.end() if aside else start + sentence.startswith(")", start), limit)
    if boundary and boundary[0] in ("and", ",") and sentence[start : boundary.start()].strip():
        # The "and" of "cash and cash equivalents" parts nothing.
        spans = ((start + term.start, start + term.end) for term in vocabulary().find(sentence[start:limit]))
        if resume := next((end for first, end in spans if first < boundary.start() < end), None):
            boundary = _BOUNDARY.search(sentence, resume, limit)
    return boundary.start() if boundary else limit if is_last else aside.end() if aside else start


def _between(text: str, periods: Sequence[PeriodMention], start: int, end: int) -> tuple[Period, ...]:
    return tuple(period for found in periods if start <= found.start < end for period in _dated_by(text, found))


def _dated_by(text: str, mention: PeriodMention) -> tuple[Period, ...]:
    """None in "higher than in 2023", "due 2026" or "the 2025 Notes". The start of a year is the end of the last."""
    period, before = mention.period, text[max(mention.start - 24, 0) : mention.start]
    if _BASE_PERIOD.search(before) or _NAMES_A_THING.match(text, mention.end):
        return ()
    if period.year and not period.quarter and _AT_THE_START.search(before):
        return period, Period(period.year - 1)
    return (period,)
