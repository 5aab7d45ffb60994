"""The clauses of the passages that speak of the same thing as a clause of the answer."""

from dataclasses import dataclass

from finrag_core.assertions import Assertion, senses_of, words_among
from finrag_core.weights import Features
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.doubts import clipped
from finrag_evals.statements.grounds import Grounds, PassageLine, share, shared

_IN_THE_SENTENCE = 0.4
_AROUND = 0.15


@dataclass(frozen=True, slots=True)
class Counterpart:
    """`weights` are those of the answer's clause, and `score` how much of them and of the words around it is here."""

    line: PassageLine
    assertion: Assertion
    weights: dict[str, float]
    score: float

    @property
    def senses(self) -> frozenset[str]:
        """Those that the two clauses share."""
        return self.assertion.senses & self.weights.keys()


def counterparts(clause: Clause, grounds: Grounds) -> list[Counterpart]:
    """The likeliest first."""
    weights, nearby = grounds.weights(clause.terms), grounds.weights((*clause.around, *grounds.question.terms))
    nearby = {sense: weight * _AROUND for sense, weight in nearby.items() if sense not in weights}
    found = []
    for line in grounds.closest(nearby | weights):
        wider = line.sentence.senses | line.previous
        for assertion in () if line.sentence.text.endswith("?") else line.sentence.assertions:
            if own := shared(weights, assertion.senses):
                score = (
                    own + _IN_THE_SENTENCE * shared(weights, wider - assertion.senses) + min(shared(nearby, wider), 0.6)
                )
                found.append(Counterpart(line, assertion, weights, score))
    return sorted(found, key=lambda one: -one.score)


def closeness(rival: Counterpart, ally: Counterpart | None, grounds: Grounds) -> Features:
    """How surely a clause that says otherwise is about the same thing, and more so than the best that agrees."""
    weights, senses = rival.weights, rival.assertion.senses
    lead = rival.score - (ally.score if ally else 0.0)
    return {
        "share of the statement in the clause": share(weights, senses),
        "share of the statement in the sentence": share(weights, rival.line.sentence.senses | rival.line.previous),
        "share of the clause in the statement": grounds.size(rival.senses) / grounds.size(senses),
        "weight of the shared words": min(shared(weights, senses), 4.0),
        "lead over a clause that agrees": clipped(lead, -1.0, 2.0),
        "lead over a clause that agrees, as a share": clipped(lead / rival.score, -0.5, 1.0),
        "a clause that agrees is closer": lead <= 0,
        "the clause is long": len(rival.assertion.terms) > 25,
    }


def is_a_minimal_pair(clause: Clause, rival: Counterpart, apart: frozenset[str], grounds: Grounds) -> bool:
    """Whether two clauses have the same words, but for the question's, the passage's numbers and those set `apart`."""
    ours, theirs = grounds.senses(clause.terms), senses_of(words_among(rival.assertion.terms))
    return len(rival.senses) > 1 and (ours - rival.assertion.senses) | (theirs - ours) <= apart | grounds.given
