"""The causes that a sentence gives, and what it says worked against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, cast

from finrag_core import lexicon
from finrag_core.assertions.assertion import Assertion
from finrag_core.assertions.content_words import Term

_BEFORE = lexicon.pattern("before_a_cause")
_AFTER = lexicon.pattern("after_a_cause")
_NOUN = lexicon.pattern("asks_for_words")
_LIST_JOINT = lexicon.pattern("joint_of_a_list")

Link = Literal["plain", "loose", "offset", "subject"]


@dataclass(frozen=True, slots=True)
class Cause:
    """One cause of a list. `link` is how it is given: after a `plain` or a `loose` cue, or as a verb's `subject`."""

    start: int
    end: int
    terms: tuple[Term, ...]
    link: Link
    cue: int
    """Where the words that link it to its effect start."""


def causes_in(sentence: str, assertions: Sequence[Assertion]) -> Iterator[Cause]:
    """A cause runs to the end of its clause, or to the next cue. What is behind an offset is an offset too."""
    for assertion in assertions:
        cues = list(_BEFORE.finditer(sentence, assertion.start, assertion.end))
        ends = [*(cue.start() for cue in cues[1:]), assertion.end]
        is_offset = False
        for cue, end in zip(cues, ends, strict=False):
            is_offset = is_offset or bool(cue["offset"])
            link = "offset" if is_offset else cast(Link, cue.lastgroup)
            yield from listed(sentence, assertion, cue.end(), end, link, cue.start())
        if verb := _AFTER.search(sentence, assertion.start, cues[0].start() if cues else assertion.end):
            yield from listed(sentence, assertion, assertion.start, verb.start(), "subject", verb.start())


def has_a_link(sentence: str) -> bool:
    return bool(_BEFORE.search(sentence) or _AFTER.search(sentence) or _NOUN.search(sentence))


def ends_in_a_link(sentence: str) -> bool:
    return any(cue["plain"] and not sentence[cue.end() :].strip(": ") for cue in _BEFORE.finditer(sentence))


def listed(sentence: str, assertion: Assertion, start: int, end: int, link: Link, cue: int) -> Iterator[Cause]:
    """Each member of the list between two offsets of a clause, as a cause."""
    joints = (joint.span() for joint in _LIST_JOINT.finditer(sentence, start, end))
    for (_, first), (last, _) in pairwise([(start, start), *joints, (end, end)]):
        if terms := assertion.between(first, last):
            yield Cause(terms[0].start, terms[-1].end, tuple(terms), link, cue)
