"""Whether a statement gives as done, or as settled, what a passage only plans, awaits or thinks possible."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from finrag_core import lexicon
from finrag_core.assertions import Mood, senses_of
from finrag_core.assertions.assertion import Cue
from finrag_evals.statements.clauses import Answer, Clause
from finrag_evals.statements.counterparts import Counterpart, closeness
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds, share

_PAST = lexicon.pattern("past_tense")
_PERFECT = lexicon.pattern("perfect_tense")
_VERB = lexicon.pattern("verb")
_FOCUS = 2
_LOOKS_BACK = re.compile(r"\b(?:historically|previously|originally|long|slipped|delayed|pushed|moved|so far|to date)\b")
_REPORTING = lexicon.pattern("reporting_verb")
_CARRIED_OUT = senses_of("completed, received, won, signed, exercised, spent, paid, launched, approved")
_MODALS = lexicon.words("auxiliary")
_AGREED = re.compile(r"\b(?:agreed|decided|committed|required|obli\w+|must)\b")
_PASSIVE = re.compile(r"\b(?:is|are|was|were|remains?|be|been) (?:\w+ )?$")
_SHORTFALLS = {
    Mood.CERTAIN: "as still to come",
    Mood.PLANNED: "only as expected or planned",
    Mood.PENDING: "only as sought or awaited",
    Mood.ALLEGED: "only as alleged",
    Mood.WEIGHED: "only as being considered",
    Mood.POSSIBLE: "only as possible",
}


def check_modality(clause: Clause, found: Sequence[Counterpart], answer: Answer, grounds: Grounds) -> Iterator[Doubt]:
    said = clause.assertion
    if said.mood.doubt > Mood.PLANNED.doubt:
        return
    rival, hedge = next(((one, hedge) for one in found if (hedge := hedge_of(one, said.mood))), (None, None))
    if not rival or not hedge:
        return
    reach = rival.assertion.after(hedge)
    hedged = {term.sense: rival.weights[term.sense] for term in reach if term.sense in rival.weights}
    ally = next(
        (one for one in found if not hedge_of(one, said.mood) and share(hedged or rival.weights, one.senses) >= 0.7),
        None,
    )
    focus = {term.sense for term in reach[:_FOCUS]}
    echoes = [term for term in said.terms if grounds.sense(term) in focus]
    evidence = closeness(rival, ally, grounds) | {
        f"the passage has it as {hedge.mood}": 1.0,
        f"the statement is {_tense(clause)}": 1.0,
        "a certainty is set against a plan": (said.mood, hedge.mood) == (Mood.CERTAIN, Mood.PLANNED),
        "a present is set against a certainty": hedge.mood is Mood.CERTAIN and _tense(clause) == "in the present",
        "the first word hedged is shared": bool(reach) and reach[0].sense in hedged,
        "a hedged word is the statement's verb": any(_VERB.fullmatch(term.text) for term in echoes),
        "share of the shared words that is hedged": share(
            {sense: rival.weights[sense] for sense in rival.senses}, hedged
        ),
        "weight of the hedged words that is shared": min(sum(hedged.values()), 3.0),
        "the statement has the hedge's own word": bool(
            grounds.senses(rival.assertion.between(hedge.start, hedge.end)) & rival.senses
        ),
        "the statement's past verb is in the passage": any(
            _PAST.fullmatch(term.text) and term.text in rival.line.sentence.text for term in said.terms
        ),
        "the statement says that it was carried out": bool(_CARRIED_OUT & said.senses - rival.line.sentence.senses),
        "the statement has a verb of its own": any(
            _PAST.fullmatch(term.text) and grounds.sense(term) not in rival.line.sentence.senses for term in said.terms
        ),
        "the statement is no full clause": not _VERB.search(said.text),
        "the answer has the hedged words hedged elsewhere": max(
            (share(grounds.weights(reach[:8]), grounds.senses(other.terms)) for other in answer.clauses if other is not clause and other.assertion.mood.doubt > Mood.CERTAIN.doubt), default=0.0
        ),
        "the statement looks back": bool(_LOOKS_BACK.search(said.text)),
        "an agreement is set against a deed": hedge.text.lower().startswith(("agree", "definitive")) and bool(_CARRIED_OUT & said.senses - senses_of("signed, approved")),
        "the hedge is of a contract": hedge.text == "shall",
        "the first words hedged are shared": sum(term.sense in hedged for term in reach[:3]),
        "the hedge is another clause's": not rival.assertion.holds(hedge.start),
        "the statement reports what is said": bool(_REPORTING.search(said.text)),
        "its sentence is hedged elsewhere": any(
            one.mood.doubt > Mood.CERTAIN.doubt for one in clause.sentence.assertions
        ),
        "the question is hedged": any(one.hedges for one in grounds.question.assertions),
        "the statement is denied": said.is_denied,
        "the passage is denied": rival.assertion.is_denied,
        "the statement has a figure": bool(clause.figures),
        "another clause is the closest": rival is not found[0],
    }
    explanation = (
        f"The passage gives this {_SHORTFALLS[hedge.mood]}: {clause_of(rival.line, rival.assertion, hedge.start)}."
    )
    yield Doubt("modality", Kind.MODALITY, Verdict.CONTRADICTED, clause.span(), rival.line, explanation, evidence)


def hedge_of(counterpart: Counterpart, mood: Mood) -> Cue | None:
    """The word that makes a passage's clause less sure than a mood: before some shared words, or said of them."""
    assertion, text = counterpart.assertion, counterpart.line.sentence.text

    def nearness(hedge: Cue) -> float:
        steps = (at for at, term in enumerate(assertion.after(hedge)) if term.sense in counterpart.weights)
        is_said_of_them = hedge.text in _MODALS or _PASSIVE.search(text, max(hedge.start - 24, 0), hedge.start)
        return max(1 / (1 + next(steps, inf)), 0.1 * bool(is_said_of_them))

    hedges = (hedge for hedge in assertion.hedges if hedge.mood.doubt > mood.doubt and nearness(hedge))
    return max(hedges, key=nearness, default=None)


def _tense(clause: Clause) -> str:
    text = clause.assertion.text
    if clause.assertion.mood is not Mood.FACT:
        return "agreed" if _AGREED.search(text) else clause.assertion.mood
    return "in the perfect" if _PERFECT.search(text) else "in the past" if _PAST.search(text) else "in the present"
