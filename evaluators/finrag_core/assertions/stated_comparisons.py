"""What a sentence says is the largest, larger than something else, or a certain share of a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from finrag_core import lexicon
from finrag_core.assertions.assertion import Assertion
from finrag_core.assertions.content_words import Term

_SUPERLATIVE = lexicon.pattern("superlative")
_COMPARATIVE = lexicon.pattern("comparative")
_PORTION = lexicon.pattern("portion")
_PORTIONS = lexicon.meanings("portion")
_NO_PORTION = lexicon.pattern("before_a_half_of_a_year")
_LOOSELY = lexicon.pattern("loosely")
_AN_AMOUNT = lexicon.pattern("amount_after_a_comparative")
_CAUSE = lexicon.pattern("before_a_cause")
_RUNNER_UP = lexicon.pattern("before_a_runner_up")
_MAJORITY = ("most of", "majority", "the bulk", "mostly")


@dataclass(frozen=True, slots=True)
class StatedComparison:
    """`sign` is 1 if the subject is said to be the greater, and -1 if the smaller.

    In a comparison with `than`, `other` is what the subject is set against. A `portion` is above its `share`, below it
    or, with a sign of 0, about that. `rank` is 2 for "the second largest".
    """

    form: Literal["extreme", "than", "portion"]
    text: str
    start: int
    end: int
    sign: int
    subject: tuple[Term, ...]
    other: tuple[Term, ...] = ()
    share: float = 0.0
    rank: int = 1


def comparisons_in(sentence: str, assertions: Sequence[Assertion]) -> Iterator[StatedComparison]:
    for one in assertions:
        yield from _extremes(sentence, one)
        yield from _pairs(sentence, one)
        yield from _portions(sentence, one)


def bound_before(sentence: str, offset: int) -> str | None:
    """Whether the multiple or the share at an offset is said to be `over`, `under` or `near` what is printed."""
    found = _LOOSELY.search(sentence, max(offset - 20, 0), offset)
    return found.lastgroup if found else None


def _extremes(sentence: str, one: Assertion) -> Iterator[StatedComparison]:
    """The subject may stand on either side, so it is all the words up to the next superlative."""
    found = list(_SUPERLATIVE.finditer(sentence, one.start, one.end))
    joints = [sentence.rfind(" and ", first.end(), second.start()) for first, second in pairwise(found)]
    for at, word in enumerate(found):
        start = max(joints[at - 1], found[at - 1].end()) if at else one.start
        end = one.end if at == len(joints) else joints[at] if joints[at] > 0 else found[at + 1].start()
        end = _before_any_runner_up(sentence, word.end(), end)
        subject = (*one.between(start, word.start()), *one.between(word.end(), end))
        sign = 1 if word["most"] or word["best"] or word["more"] else -1
        rank = 1 if not word["rank"] else 3 if word["rank"].lower().startswith("third") else 2
        yield StatedComparison("extreme", word[0], *word.span(), sign, subject, rank=rank)


def _pairs(sentence: str, one: Assertion) -> Iterator[StatedComparison]:
    for word in _COMPARATIVE.finditer(sentence, one.start, one.end):
        if not _AN_AMOUNT.match(sentence, word.end()):
            measure = one.between(*word.span("measure")) if word["measure"] else ()
            subject, other = (*one.between(one.start, word.start()), *measure), one.between(word.end(), one.end)
            sign = 1 if word["more"] or word["above"] else -1
            yield StatedComparison("than", word[0], *word.span(), sign, subject, tuple(other))


def _portions(sentence: str, one: Assertion) -> Iterator[StatedComparison]:
    for word in _PORTION.finditer(sentence, one.start, one.end):
        is_of_a_cause = _CAUSE.match(sentence, word.start()) or _CAUSE.match(sentence, word.end() + 1)
        said, bound = " ".join(word[0].lower().split()), bound_before(sentence, word.start())
        is_a_time_or_a_change = said not in _MAJORITY and _NO_PORTION.search(sentence[: word.start()][-20:])
        if not is_of_a_cause and not is_a_time_or_a_change:
            sign = 1 if said in _MAJORITY or bound == "over" else -1 if said == "minority" or bound == "under" else 0
            before = one.between(one.start, word.start())
            after = one.between(word.end(), _before_any_runner_up(sentence, word.end(), one.end))
            yield StatedComparison("portion", word[0], *word.span(), sign, tuple(before), tuple(after), _PORTIONS[said])


def _before_any_runner_up(sentence: str, start: int, end: int) -> int:
    return runner_up.start() if (runner_up := _RUNNER_UP.search(sentence, start, end)) else end
