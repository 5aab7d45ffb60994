"""Whether a cause is one that a passage gives."""

from collections.abc import Iterator
from itertools import groupby

from finrag_core.assertions import senses_of
from finrag_core.assertions.acronyms import spelt_out
from finrag_core.assertions.causes import Cause, listed
from finrag_core.mentions.questions import read_question
from finrag_evals.statements.clauses import Answer, Clause
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import around, quoted
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds, Line, share, shared

_BRIEF = 8
"""In an answer of no more clauses than this to a question that asks why, any clause may give a cause."""


def check_causes(answer: Answer, grounds: Grounds) -> Iterator[Doubt]:
    asks_why = read_question(grounds.question.text).asks_for_words
    for clause in answer.clauses:
        causes = [cause for cause in clause.sentence.causes if clause.assertion.holds(cause.start)]
        is_listed = bool(clause.lead and clause.lead.links_a_cause)
        one = clause.assertion
        whole = (
            []
            if causes or not ((asks_why and len(answer.clauses) <= _BRIEF) or is_listed)
            else listed(clause.sentence.text, one, one.start, one.end, "subject", one.end)
        )
        for cause in causes or whole:
            link = cause.link if causes else "plain" if clause.lead and clause.lead.ends_in_a_link else "listed" if is_listed else "none"
            yield from _doubts(clause, cause, link, asks_why, answer, grounds)


def _doubts(
    clause: Clause, cause: Cause, link: str, asks_why: bool, answer: Answer, grounds: Grounds
) -> Iterator[Doubt]:
    abbreviated = spelt_out(cause.terms, grounds.acronyms)
    words = [term for term in cause.terms if not term.is_number and term.sense not in grounds.given and term not in abbreviated]
    telling = [term for term in words if not term.is_plain]
    unknown = [term for term in telling if not grounds.knows(term)]
    effect = [term for term in (*clause.terms, *clause.around, *grounds.question.terms) if term not in cause.terms]
    line, fit = _explaining(grounds.weights(effect), grounds)
    given = [one for one in line.sentence.causes if (one.link == "offset") == (cause.link == "offset")] if line else []
    weights, own = grounds.weights(telling or words), senses_of(term for one in given for term in one.terms)
    every = grounds.weights(words)
    together = max((share(every, one.sentence.senses) for one in grounds.closest(every, 1)), default=0.0)
    if not words or (not unknown and together > 0.8 and (not given or share(weights, own) >= 0.5)):
        return
    theirs = [
        grounds.weights(term for term in one.terms if not term.is_number and term.sense not in grounds.given)
        for one in given
    ]
    retold = [share(one, answer.senses) for one in theirs if one]
    runs = [len(list(run)) for is_unknown, run in groupby(telling, unknown.__contains__) if is_unknown]
    elsewhere = max((share(weights, one.sentence.senses) for one in grounds.closest(weights, 1)), default=0.0)
    evidence = {
        f"its link is {link}": 1.0,
        "the question asks why": asks_why,
        "a word is in no passage": bool(unknown),
        "two words are in no passage": len(unknown) > 1,
        "three words are in no passage": len(unknown) > 2,
        "unknown words stand together": max(runs, default=0) > 1,
        "share of its words in no passage": len(unknown) / len(telling) if telling else 0.0,
        "all its words are plain": not telling,
        "its plain words in no passage": min(sum(not grounds.knows(term) for term in words if term.is_plain), 3),
        "its unknown words look like no nouns": bool(unknown)
        and all(term.text.endswith(("ed", "ly", "ing")) for term in unknown),
        "share of it in one sentence": elsewhere,
        "share of all its words in one sentence": together,
        "weight of its words outside the explaining sentence": min(
            sum(every.values()) - (shared(every, line.sentence.senses) if line else 0), 3.0
        ),
        "the answer's other causes are the passage's": share(
            grounds.weights(term for one in clause.sentence.causes if one is not cause for term in one.terms), own
        ),
        "share of it in the passage's cause": share(weights, own),
        "share of it in the explaining sentence": share(weights, line.sentence.senses) if line else 0.0,
        "the passage gives a cause": bool(given),
        "fit of the passage's effect": fit,
        "the passage's first cause is left out": 1 - retold[0] if retold else 0.0,
        "some cause of the passage is left out": 1 - min(retold, default=1.0),
        "every cause of the passage is left out": 1 - max(retold, default=1.0),
        "it is the other side of an offset": bool(line)
        and share(weights, senses_of(term for one in line.sentence.causes if one not in given for term in one.terms))
        > 0.6
        if line
        else False,
        "its words in the explaining sentence": min(sum(grounds.sense(term) in line.sentence.senses for term in telling), 3) if line else 0,
        "it has a name that a passage has": any(not term.text.islower() and term.start > 0 and grounds.knows(term) for term in telling),
        "it has a figure": any(cause.start <= figure.start < cause.end + 12 for figure in clause.figures),
        "the statement is hedged or denied": bool(clause.assertion.hedges or clause.assertion.negations),
    }
    text = quoted(clause.sentence.text[cause.start : cause.end])
    said = f"; it says {around(line, given[0].cue, given[-1].end)}" if line and given else ""
    explanation = f"The passage does not give {text} as a cause{said}."
    yield Doubt(
        "cause", Kind.CAUSE, Verdict.UNSUPPORTED, clause.span(cause.start, cause.end), line, explanation, evidence
    )


def _explaining(effect: dict[str, float], grounds: Grounds) -> tuple[Line | None, float]:
    """The sentence that gives a cause for some effect, and the share of the effect's words in it or just before."""
    closest = grounds.closest(effect)
    following = (line for one in closest[:3] for line in grounds.following(one))

    def fit(line: Line) -> float:
        return (share(effect, line.sentence.senses) + share(effect, line.sentence.senses | line.previous)) / 2

    best = max((line for line in (*closest, *following) if line.sentence.causes), key=fit, default=None)
    return best, fit(best) if best else 0.0
