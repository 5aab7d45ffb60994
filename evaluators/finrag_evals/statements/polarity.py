"""Whether a statement affirms what a passage denies, or denies what a passage affirms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.assertions import Assertion, Mood, Term
from finrag_core.assertions.assertion import Cue
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.counterparts import Counterpart, closeness
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds, share

_REACH = 4
_FOCUS = 2
"""How many terms after a denial are surely what it denies."""


@dataclass(frozen=True, slots=True)
class Denial:
    """A word that denies some of what two clauses share. `reach` holds the terms that it could deny."""

    word: Cue | Term
    reach: Sequence[Term]
    form: str


def check_polarity(clause: Clause, found: Sequence[Counterpart], grounds: Grounds) -> Iterator[Doubt]:
    denials = {id(one): denials_between(clause.assertion, one, grounds) for one in found}
    rivals = [one for one in found if sum(map(len, denials[id(one)])) % 2]
    if not rivals:
        return
    rival = rivals[0]
    ours, theirs = denials[id(rival)]
    denial = (ours if len(ours) % 2 else theirs)[0]
    reach = grounds.senses(denial.reach)
    denied = {sense: weight for sense, weight in rival.weights.items() if sense in reach & rival.senses}
    ally = next((one for one in found if one not in rivals and share(denied, one.senses) >= 0.6), None)
    focus = [grounds.sense(term) in rival.senses for term in denial.reach[:_FOCUS]]
    denier = clause.assertion if len(ours) % 2 else rival.assertion
    side = "the statement" if len(ours) % 2 else "the passage"
    evidence = closeness(rival, ally, grounds) | {
        f"{side} has {denial.form}": 1.0,
        "the first word denied is shared": focus[0],
        "the first words denied are shared": all(focus),
        "share of the denied words that is shared": grounds.size(denied) / grounds.size(reach),
        "weight of the denied words that is shared": min(sum(denied.values()), 3.0),
        "there are several denials": len(ours) + len(theirs) > 1,
        "the other side has a denial elsewhere": bool(
            (rival.assertion if len(ours) % 2 else clause.assertion).negations
        ),
        "the statement is hedged": clause.assertion.mood.doubt > Mood.PLANNED.doubt,
        "the passage is hedged": rival.assertion.mood.doubt > Mood.PLANNED.doubt,
        "the statement has a figure": bool(clause.figures),
        "the word before the denial is shared": any(grounds.sense(term) in rival.senses for term in denier.between(0, denial.word.start)[-1:]),
        "the denial excepts something": denial.word.text.lower().startswith(("exclud", "without", "rather", "instead", "free")),
        "the statement has words of its own": min(sum(not grounds.knows(term) for term in clause.terms if term.text.islower()), 4),
        "another clause is the closest": rival is not found[0],
    }
    offset = (
        theirs[0].word.start
        if theirs
        else next(term.start for term in rival.assertion.terms if term.sense in rival.senses)
    )
    explanation = f"The passage says the opposite: {clause_of(rival.line, rival.assertion, offset)}."
    yield Doubt("polarity", Kind.POLARITY, Verdict.CONTRADICTED, clause.span(), rival.line, explanation, evidence)


def denials_between(said: Assertion, other: Counterpart, grounds: Grounds) -> tuple[list[Denial], list[Denial]]:
    """Those of the answer's clause, and those of the passage's. The two disagree if there is an odd number in all."""
    return list(_denials(said, other.assertion, other.senses, grounds)), list(
        _denials(other.assertion, said, other.senses, grounds)
    )


def _denials(own: Assertion, other: Assertion, common: frozenset[str], grounds: Grounds) -> Iterator[Denial]:
    opposites = {grounds.sense(term): term for term in reversed(own.terms) if term.opposite}
    for cue in own.negations:
        reach = own.after(cue) or own.terms
        says_it_twice = bool(reach) and not reach[0].opposite and reach[0].sense in opposites
        if grounds.senses(reach) & common and not says_it_twice:
            yield Denial(cue, reach, "a negation")
    for sense, term in opposites.items():
        alike = [one.opposite for one in other.terms if grounds.sense(one) == sense]
        affirmed = [one for one in own.terms if one.sense == term.sense and not one.opposite]
        is_denied_too = any(one in own.after(cue)[:1] for cue in own.negations for one in affirmed)
        if alike and not any(alike) and (len(alike) > len(affirmed) or is_denied_too):
            yield Denial(term, [term, *own.after(term)], "an opposite")
        elif term.undoes and not alike and grounds.senses(own.after(term)[:_REACH] or own.terms) & common:
            yield Denial(term, own.after(term) or own.terms, "an undoing")
