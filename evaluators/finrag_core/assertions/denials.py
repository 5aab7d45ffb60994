"""Whether two clauses that share some words affirm and deny the same."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from finrag_core.assertions.assertion import Assertion, Cue
from finrag_core.assertions.content_words import Term

_REACH = 4
"""How many terms after "suspended" or "rejected" it is taken to undo."""
_CANCELLING = ("without", "unable", "unlikely", "fail")
"""After another negation, only these cancel it. The others add to it, as in "no debt and no leases"."""

Sense = Callable[[Term], str]


@dataclass(frozen=True, slots=True)
class Denial:
    """A word that denies some of what two clauses share. `reach` holds the terms that it could deny."""

    word: Cue | Term
    reach: Sequence[Term]
    form: Literal["a negation", "an opposite", "an undoing"]


def denials(own: Assertion, other: Assertion, sense: Sense = attrgetter("sense")) -> list[Denial]:
    """What one clause denies of the words that it shares with another. `sense` may spell senses alike in the two."""
    return list(_denials(own, other, sense))


def are_opposed(one: Assertion, other: Assertion) -> bool:
    """Two denials cancel out, as in "did not comply" and "breached"."""
    return (len(denials(one, other)) + len(denials(other, one))) % 2 == 1


def _denials(own: Assertion, other: Assertion, sense: Sense) -> Iterator[Denial]:
    common = set(map(sense, own.terms)) & set(map(sense, other.terms))
    opposites = {sense(term): term for term in reversed(own.terms) if term.opposite}
    is_denied = False
    for cue in own.negations:
        reach = _reach(own, cue)
        says_it_twice = bool(reach) and not reach[0].opposite and sense(reach[0]) in opposites
        adds_to_another = is_denied and not cue.text.startswith(_CANCELLING)
        if not common.isdisjoint(map(sense, reach)) and not says_it_twice and not adds_to_another:
            is_denied = True
            yield Denial(cue, reach, "a negation")
    for meaning, term in opposites.items():
        theirs = [one for one in other.terms if sense(one) == meaning]
        if any(one.opposite for one in theirs):
            continue
        affirmed = [one for one in own.terms if sense(one) == meaning and not one.opposite]
        is_denied_too = any(one in own.after(cue)[:1] for cue in own.negations for one in affirmed)
        is_undone = term.undoes and not common.isdisjoint(map(sense, own.after(term)[:_REACH] or own.terms))
        if theirs and (len(theirs) > len(affirmed) or is_denied_too):
            yield Denial(term, [term, *own.after(term)], "an opposite")
        elif is_undone and not any(one.undoes for one in other.terms):
            yield Denial(term, own.after(term) or own.terms, "an undoing")


def _reach(own: Assertion, cue: Cue) -> list[Term]:
    """The words after a negation. "Paid no dividend" denies the paying too."""
    reach = own.after(cue) or list(own.terms)
    verb = [term for term in own.terms if term.end + 1 == cue.start and cue.text in ("no", "none", "nothing")]
    return [*reach[:1], *verb, *reach[1:]]
