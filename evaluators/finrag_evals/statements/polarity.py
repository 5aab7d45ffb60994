"""Whether a statement affirms what a passage denies, or denies what a passage affirms."""

from collections.abc import Iterator, Sequence

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Mood, read_sentence
from finrag_core.assertions.denials import Denial, denials
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.counterparts import Counterpart, closeness, is_a_minimal_pair
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, share

_FOCUS = 3
"""How many terms after a denial are surely what it denies."""
_BORNE_OUT = 0.6
"""A clause that agrees must have this share of the denied words to count."""
_LACK = lexicon.pattern("word_of_lack")
_VERB = lexicon.pattern("verb")
_IN_PASSING = lexicon.pattern("denial_in_passing")
_CONDITION = lexicon.pattern("opens_a_condition")
_EXCEPTION = lexicon.pattern("exception_to_a_denial")


def check_polarity(
    clause: Clause, found: Sequence[Counterpart], answer: AnswerClauses, grounds: Grounds
) -> Iterator[Doubt]:
    said = clause.assertion
    rivals = [one for one in found if is_opposed(said, one, grounds)]
    timely = (one for one in rivals if not _is_of_another_time(clause, one))
    rival = next((one for one in timely if _is_to_the_point(said, one, grounds)), None)
    if not rival:
        return
    denier, denial = _denial(said, rival, grounds)
    reach = grounds.senses(denial.reach)
    denied = {sense: weight for sense, weight in rival.weights.items() if sense in reach & rival.senses}
    ally = next((one for one in found if one not in rivals and share(denied, one.senses) >= _BORNE_OUT), None)
    agreeing = (one for one in answer.near(clause) if share(denied, grounds.senses(one.terms)) >= 0.5)
    is_retold = any(not is_opposed(one.assertion, rival, grounds) for one in agreeing)
    evidence = closeness(rival, ally, grounds) | {
        "share of the denied words that is shared": grounds.size(denied) / grounds.size(reach),
        "weight of the denied words that is shared": min(sum(denied.values()), 3.0),
        "the answer has the passage's side elsewhere": is_retold,
        "another clause is the closest": rival is not found[0],
    }
    evidence |= _of_the_denial(said, rival, denier, denial, grounds) | _of_the_clauses(clause, rival, grounds)
    first = next(term for term in rival.assertion.terms if term.sense in rival.senses)
    shown = clause_of(rival.line, rival.assertion, first.start if denier is said else denial.word.start)
    explanation = f"The passage says the opposite: {shown}."
    are_facts = not (
        said.hedges or rival.assertion.hedges or _EXCEPTION.search(denier.text) or "|" in rival.assertion.text
    )
    is_plain = are_facts and not ally and is_a_minimal_pair(clause, rival, frozenset(), grounds)
    span = clause.span()
    yield Doubt(
        "polarity",
        StatementKind.POLARITY,
        StatementVerdict.CONTRADICTED,
        span,
        rival.line,
        explanation,
        evidence,
        is_plain,
    )


def is_opposed(said: Assertion, other: Counterpart, grounds: Grounds) -> bool:
    return sum(map(len, _both(said, other, grounds))) % 2 == 1


def _both(said: Assertion, other: Counterpart, grounds: Grounds) -> tuple[list[Denial], list[Denial]]:
    return denials(said, other.assertion, grounds.sense), denials(other.assertion, said, grounds.sense)


def _denial(said: Assertion, rival: Counterpart, grounds: Grounds) -> tuple[Assertion, Denial]:
    """The clause that has the odd denial, and that denial."""
    ours, theirs = _both(said, rival, grounds)
    return (said, ours[0]) if len(ours) % 2 else (rival.assertion, theirs[0])


def _is_of_another_time(clause: Clause, other: Counterpart) -> bool:
    printed = [one.date for one in other.line.sentence.dates]
    return bool(printed and clause.dates) and all(one.date.conflicts(date) for one in clause.dates for date in printed)


def _is_to_the_point(said: Assertion, rival: Counterpart, grounds: Grounds) -> bool:
    """Whether one of the first words that are denied is in both clauses. Years and names do not count."""
    focus = _denial(said, rival, grounds)[1].reach[:_FOCUS]
    return any(grounds.sense(term) in rival.senses and not term.is_number and term.text.islower() for term in focus)


def _of_the_denial(
    said: Assertion, rival: Counterpart, denier: Assertion, denial: Denial, grounds: Grounds
) -> Features:
    side, other = ("the statement", rival.assertion) if denier is said else ("the passage", said)
    are_shared = [grounds.sense(term) in rival.senses for term in denial.reach[:2]]
    before = grounds.senses(denier.between(0, denial.word.start)[-1:])
    verbs = grounds.senses(term for term in other.terms if _VERB.fullmatch(term.text))
    has_an_exception = bool(_EXCEPTION.search(denier.text)) or " only " in other.text
    rises = any(one.way > 0 and one.describes for one in read_sentence(other.text).changes)
    # What rises goes on, so a rise is the very opposite of a stop.
    form = "an opposite" if denial.form == "an undoing" and rises else denial.form
    return {
        f"{side} has {form}": 1.0,
        "the first word denied is shared": are_shared[0],
        "the first words denied are shared": all(are_shared),
        "the word before the denial is shared": bool(before & rival.senses),
        "what is denied is a verb of the other side": bool(verbs & grounds.senses(denial.reach[:_FOCUS])),
        "there are several denials": sum(map(len, _both(said, rival, grounds))) > 1,
        "the denial is in passing": bool(_IN_PASSING.match(denial.word.text)),
        "the denial has an exception": denial.form == "a negation" and has_an_exception,
        "the other side has a denial elsewhere": bool(other.negations) or any(term.undoes for term in other.terms),
        "the other side has a word of lack": any(word[0] not in denier.text for word in _LACK.finditer(other.text)),
    }


def _of_the_clauses(clause: Clause, rival: Counterpart, grounds: Grounds) -> Features:
    own = grounds.senses(term for term in clause.terms if term.text.islower()) - rival.line.sentence.senses
    return {
        "the statement is hedged": clause.assertion.mood.doubt > Mood.PLANNED.doubt,
        "the statement has a figure": bool(clause.figures),
        "the statement has words of its own": min(len(own), 4),
        "the statement is no full clause": not _VERB.search(clause.text),
        "the passage is no full clause": not _VERB.search(rival.assertion.text),
        "the passage is a condition": bool(_CONDITION.match(rival.assertion.text)),
    }
