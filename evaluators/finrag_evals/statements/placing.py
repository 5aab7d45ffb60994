"""Whether a date or a name stands among the same words in a passage as in the answer, or another stands there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from finrag_core.assertions import Sentence, Term
from finrag_core.assertions.proper_names import ProperName
from finrag_core.finance.dates import DateMention
from finrag_core.text.places import Place
from finrag_core.weights import Features
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.doubts import clipped
from finrag_evals.statements.grounds import Grounds, PassageLine

MOST_HOLDERS = 12
_WORTH_WEIGHING = 0.8
_HALF_AT = 5
"""A word that is this many terms away counts for half."""
_PAST_ANOTHER = 0.35
"""What a word counts for with another date between."""
_BEFORE_ANOTHER = 0.6
"""The same for one that leads up to the next date."""
_OTHER_CLAUSE = 0.6
_FAR = 0.25
"""What a word counts for that is only in the sentence before, or in the question."""

Mention = TypeVar("Mention", DateMention, ProperName)


@dataclass(frozen=True, slots=True)
class Placed(Generic[Mention]):
    """A date or a name of a passage. `fit` is the weight of the words that stand near it there and in the answer."""

    line: PassageLine
    mention: Mention
    fit: float
    senses: Mapping[str, float]


def surroundings(clause: Clause, place: Place, others: Sequence[Place], grounds: Grounds) -> dict[str, float]:
    """The words around a place of the answer, each weighed by how much it tells and how near it is."""
    distant = [*grounds.question.terms, *clause.around]
    nearness = dict.fromkeys(distant, _FAR) | _nearness(clause.sentence, place, others)
    weights, own = grounds.weights(nearness), grounds.senses(clause.sentence.between(place.start, place.end))
    found: dict[str, float] = {}
    for term, near in nearness.items():
        if (sense := grounds.sense(term)) not in own and not (term in distant and term.is_number and near == _FAR):
            found[sense] = max(found.get(sense, 0.0), near * weights[sense])
    return found


def placed(
    line: PassageLine, mentions: Sequence[Mention], wanted: Mapping[str, float], parting: bool
) -> Iterable[Placed[Mention]]:
    """Each mention of a sentence, with its fit. With `parting`, a word beyond another mention counts for less."""
    for mention in mentions:
        near = dict.fromkeys(line.previous & wanted.keys(), _FAR)
        for term, nearness in _nearness(line.sentence, mention, mentions if parting else ()).items():
            if term.sense in wanted:
                near[term.sense] = max(near.get(term.sense, 0.0), nearness)
        senses = {sense: near[sense] * wanted[sense] for sense in sorted(near)}
        yield Placed(line, mention, sum(senses.values()), senses)


def best_placed(found: Iterable[Placed[Mention]]) -> Placed[Mention] | None:
    return max(found, key=lambda one: one.fit, default=None)


def is_contested(own: Placed[Mention] | None, rival: Placed[Mention] | None) -> bool:
    """Whether a rival fits well enough to be weighed."""
    return rival is not None and rival.fit > _WORTH_WEIGHING * (own.fit if own else 0)


def lines_for(wanted: dict[str, float], own: dict[str, float], grounds: Grounds) -> list[PassageLine]:
    """The sentences with the words around a date or a name, and those with its own words too."""
    return list(dict.fromkeys((*grounds.closest(wanted), *grounds.closest(wanted | own, MOST_HOLDERS))))


def contest(own: Placed[Mention] | None, rival: Placed[Mention] | None, wanted: Mapping[str, float]) -> Features:
    """How much better the rival fits the answer's words than the answer's own date or name does."""
    total = sum(wanted.values()) or 1.0
    ours, theirs = own.fit if own else 0.0, rival.fit if rival else 0.0
    gains = [fit - (own.senses.get(sense, 0.0) if own else 0.0) for sense, fit in rival.senses.items()] if rival else []
    losses = [fit - rival.senses.get(sense, 0.0) for sense, fit in own.senses.items()] if own and rival else []
    return {
        "fit of the rival": min(theirs, 3.0),
        "share of the words by the rival": theirs / total,
        "share of the words by its own": ours / total,
        "lead of the rival": clipped(theirs - ours, -1.0, 1.5),
        "lead of the rival, as a share": (theirs - ours) / (theirs + ours + 0.3),
        "best word for the rival": max(gains, default=0.0),
        "best word for its own": max(losses, default=0.0),
        "both are in one sentence": bool(own and rival and own.line is rival.line),
    }


def _nearness(sentence: Sentence, place: Place, others: Sequence[Place]) -> dict[Term, float]:
    found, clause = {}, sentence.assertion_at(place.start)
    before = [term for term in reversed(sentence.terms) if term.end <= place.start]
    is_followed = any(other.start > place.start for other in others)
    opens = not before or not clause.holds(before[0].start)
    after = [term for term in sentence.terms if term.start >= place.end]
    for side, factor in ((before, 1.0), (after, _BEFORE_ANOTHER if is_followed and not opens else 1.0)):
        steps, last = 0, None
        for term in side[: 8 * _HALF_AT]:
            if other := next((one for one in others if one.start <= term.start < one.end), None):
                factor, last = factor * (1 if other is last else _PAST_ANOTHER), other
                continue
            found[term] = factor * (1 if clause.holds(term.start) else _OTHER_CLAUSE) / (1 + steps / _HALF_AT)
            steps += 1
    return found
