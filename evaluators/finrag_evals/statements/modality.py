"""Whether a statement gives as done, or as settled, what a passage only plans, awaits or thinks possible."""

from collections.abc import Iterator, Sequence
from math import inf

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Mood, senses_of
from finrag_core.assertions.assertion import Cue
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.counterparts import Counterpart, closeness, is_a_minimal_pair
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, share

_PAST = lexicon.pattern("past_tense")
_PERFECT = lexicon.pattern("perfect_tense")
_VERB = lexicon.pattern("verb")
_LOOKS_BACK = lexicon.pattern("past_of_a_plan")
_REPORTING = lexicon.pattern("reporting_verb")
_AGREED = lexicon.pattern("obligation")
_PASSIVE = lexicon.pattern("before_a_participle")
_MODALS = lexicon.words("auxiliary")
_CARRIED_OUT = senses_of(", ".join(lexicon.words("carried_out")))
_SETTLED = _CARRIED_OUT | senses_of("signed, approved")
_BORNE_OUT = 0.7
"""A clause without the hedge must have this share of the hedged words to count."""
_SHORTFALLS = {
    Mood.CERTAIN: "as still to come",
    Mood.PLANNED: "only as expected or planned",
    Mood.PENDING: "only as sought or awaited",
    Mood.ALLEGED: "only as alleged",
    Mood.WEIGHED: "only as being considered",
    Mood.POSSIBLE: "only as possible",
}


def check_modality(
    clause: Clause, found: Sequence[Counterpart], answer: AnswerClauses, grounds: Grounds
) -> Iterator[Doubt]:
    said = clause.assertion
    if said.mood.doubt > Mood.PLANNED.doubt:
        return
    rival, hedge = next(((one, hedge) for one in found if (hedge := hedge_of(one, said.mood))), (None, None))
    if not rival or not hedge:
        return
    reach = rival.assertion.after(hedge)
    hedged = {term.sense: rival.weights[term.sense] for term in reach if term.sense in rival.weights}
    sure = (one for one in found if not hedge_of(one, said.mood))
    ally = next((one for one in sure if share(hedged or rival.weights, one.senses) >= _BORNE_OUT), None)
    doubtful = (grounds.senses(one.terms) for one in answer.near(clause) if _is_doubtful(one.assertion))
    retold = max((share(grounds.weights(reach[:8]), senses) for senses in doubtful), default=0.0)
    evidence = closeness(rival, ally, grounds) | {
        "share of the shared words that is hedged": share({one: rival.weights[one] for one in rival.senses}, hedged),
        "weight of the hedged words that is shared": min(sum(hedged.values()), 3.0),
        "the answer has the hedged words hedged elsewhere": retold,
        "another clause is the closest": rival is not found[0],
    }
    evidence |= _of_the_hedge(clause, rival, hedge, grounds) | _of_the_statement(clause, rival, grounds)
    shown = clause_of(rival.line, rival.assertion, hedge.start)
    explanation = f"The passage gives this {_SHORTFALLS[hedge.mood]}: {shown}."
    is_done = _tense(clause) in ("in the past", "in the perfect") and not (said.negations or rival.assertion.negations)
    is_a_prospect = rival.assertion.holds(hedge.start) and hedge.mood not in (Mood.PENDING, Mood.ALLEGED)
    is_its_verb = any(_PAST.fullmatch(term.text) and term.sense in senses_of(reach[:1]) for term in said.terms)
    is_plain = (
        is_done
        and is_a_prospect
        and is_its_verb
        and not ally
        and is_a_minimal_pair(clause, rival, senses_of(hedge.text), grounds)
    )
    span = clause.span()
    yield Doubt(
        "modality",
        StatementKind.MODALITY,
        StatementVerdict.CONTRADICTED,
        span,
        rival.line,
        explanation,
        evidence,
        is_plain,
    )


def hedge_of(counterpart: Counterpart, mood: Mood) -> Cue | None:
    """The word that makes a passage's clause less sure than a mood: before some shared words, or said of them."""
    assertion, text = counterpart.assertion, counterpart.line.sentence.text

    def nearness(hedge: Cue) -> float:
        steps = (at for at, term in enumerate(assertion.after(hedge)) if term.sense in counterpart.weights)
        is_said_of_them = hedge.text in _MODALS or _PASSIVE.search(text, max(hedge.start - 24, 0), hedge.start)
        return max(1 / (1 + next(steps, inf)), 0.1 * bool(is_said_of_them))

    hedges = (hedge for hedge in assertion.hedges if hedge.mood.doubt > mood.doubt and nearness(hedge))
    return max(hedges, key=nearness, default=None)


def _of_the_hedge(clause: Clause, rival: Counterpart, hedge: Cue, grounds: Grounds) -> Features:
    said, reach = clause.assertion, rival.assertion.after(hedge)
    echoes = [term for term in said.terms if grounds.sense(term) in senses_of(reach[:2])]
    own_words = grounds.senses(rival.assertion.between(hedge.start, hedge.end))
    is_an_agreement = hedge.text.lower().startswith(("agree", "definitive"))
    return {
        f"the passage has it as {hedge.mood}": 1.0,
        "a certainty is set against a plan": (said.mood, hedge.mood) == (Mood.CERTAIN, Mood.PLANNED),
        "a present is set against a certainty": hedge.mood is Mood.CERTAIN and _tense(clause) == "in the present",
        "an agreement is set against a deed": is_an_agreement and bool(_CARRIED_OUT & said.senses),
        "the first word hedged is shared": bool(reach) and reach[0].sense in rival.weights,
        "the first words hedged are shared": sum(term.sense in rival.weights for term in reach[:3]),
        "a hedged word is the statement's verb": any(_VERB.fullmatch(term.text) for term in echoes),
        "the statement has the hedge's own word": bool(own_words & rival.senses),
        "the hedge is of a contract": hedge.text == "shall",
        "the hedge is another clause's": not rival.assertion.holds(hedge.start),
        "the passage is denied": rival.assertion.is_denied,
    }


def _of_the_statement(clause: Clause, rival: Counterpart, grounds: Grounds) -> Features:
    said, printed = clause.assertion, rival.line.sentence
    past = [term for term in said.terms if _PAST.fullmatch(term.text)]
    return {
        f"the statement is {_tense(clause)}": 1.0,
        "the statement's past verb is in the passage": any(term.text in printed.text for term in past),
        "the statement has a verb of its own": not grounds.senses(past) <= printed.senses,
        "the statement says that it was carried out": bool(_SETTLED & said.senses - printed.senses),
        "the statement is no full clause": not _VERB.search(said.text),
        "the statement looks back": bool(_LOOKS_BACK.search(said.text)),
        "the statement reports what is said": bool(_REPORTING.search(said.text)),
        "the statement is denied": said.is_denied,
        "the statement has a figure": bool(clause.figures),
        "its sentence is hedged elsewhere": any(map(_is_doubtful, clause.sentence.assertions)),
        "the question is hedged": any(one.hedges for one in grounds.question.assertions),
    }


def _is_doubtful(assertion: Assertion) -> bool:
    return assertion.mood.doubt > Mood.CERTAIN.doubt


def _tense(clause: Clause) -> str:
    text = clause.text
    if clause.assertion.mood is not Mood.FACT:
        return "agreed" if _AGREED.search(text) else clause.assertion.mood
    return "in the perfect" if _PERFECT.search(text) else "in the past" if _PAST.search(text) else "in the present"
