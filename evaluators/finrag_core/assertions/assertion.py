"""The clauses of a sentence, each with whether it is denied and how sure it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.assertions.content_words import Term, senses_of

_JOINT = lexicon.pattern("clause_joint")
_OPENING = lexicon.pattern("opening_clause")
_DEPENDENT = lexicon.pattern("dependent_clause")
_NEGATION = lexicon.pattern("negation")
_HEDGE = lexicon.pattern("hedge")
_BRACKETS = re.compile(r"\([^()]{0,300}\)")


class Mood(StrEnum):
    """How far something is from having happened, the nearest first."""

    FACT = auto()
    CERTAIN = auto()
    """It will happen, or must."""
    PLANNED = auto()
    PENDING = auto()
    """It has been asked for, or awaits something."""
    ALLEGED = auto()
    WEIGHED = auto()
    POSSIBLE = auto()

    @property
    def doubt(self) -> int:
        """0 for a fact, 1 for a certainty and 2 for a plan. The others are all as doubtful."""
        return min(list(Mood).index(self), 3)


@dataclass(frozen=True, slots=True)
class Cue:
    """A word that denies or hedges the rest of its clause."""

    text: str
    start: int
    end: int
    mood: Mood = Mood.FACT


@dataclass(frozen=True, eq=False)
class Assertion:
    """One clause. Its offsets, like those of its terms and cues, are within its sentence."""

    text: str
    start: int
    end: int
    terms: tuple[Term, ...]
    negations: tuple[Cue, ...]
    hedges: tuple[Cue, ...]

    @cached_property
    def senses(self) -> frozenset[str]:
        return senses_of(self.terms)

    @property
    def mood(self) -> Mood:
        """That of its most doubtful word."""
        return max((hedge.mood for hedge in self.hedges), key=lambda mood: mood.doubt, default=Mood.FACT)

    @property
    def is_denied(self) -> bool:
        return len(self.negations) % 2 == 1

    def after(self, cue: Cue | Term) -> list[Term]:
        return [term for term in self.terms if term.start >= cue.end]

    def between(self, start: int, end: int) -> list[Term]:
        return [term for term in self.terms if start <= term.start < end]

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


def assertions_in(sentence: str, terms: Sequence[Term]) -> Iterator[Assertion]:
    """What stands in brackets belongs to its clause, and neither parts, denies nor hedges it."""
    bare = _BRACKETS.sub(lambda aside: "_" * len(aside[0]), sentence)
    joints = {found.span() for found in _JOINT.finditer(bare)}
    joints.update((opening.end() - len(", "), opening.end()) for opening in _OPENING.finditer(bare))
    hedges: tuple[Cue, ...] = ()
    for (_, start), (end, _) in pairwise([(0, 0), *sorted(joints), (len(bare), 0)]):
        if start < end:
            text = sentence[start:end]
            negations = tuple(Cue(found[0], *found.span()) for found in _NEGATION.finditer(bare, start, end))
            own = (
                Cue(found[0], *found.span(), Mood(str(found.lastgroup))) for found in _HEDGE.finditer(bare, start, end)
            )
            hedges = tuple(own) or (hedges if _DEPENDENT.match(text) else ())
            yield Assertion(text, start, end, tuple(t for t in terms if start <= t.start < end), negations, hedges)
