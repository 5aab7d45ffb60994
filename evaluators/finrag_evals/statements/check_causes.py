"""Whether a cause is one that a passage gives."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from finrag_core import lexicon
from finrag_core.assertions import Term, senses_of, words_among
from finrag_core.assertions.acronyms import spelt_out
from finrag_core.assertions.stated_causes import Cause, listed
from finrag_core.mentions.questions import read_question
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import around, quoted
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, PassageLine, share, shared

_DRIVERS = senses_of(", ".join(lexicon.words("usual_driver")))
_BRIEF = 8
"""In an answer of no more clauses than this to a question that asks why, any clause may give a cause."""


def check_causes(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt]:
    asks_why = read_question(grounds.question.text).asks_for_words
    for clause in answer.clauses:
        for cause, link in _causes(clause, asks_why and len(answer.clauses) <= _BRIEF):
            attribution = _Attribution(clause, cause, answer, grounds)
            if attribution.is_doubtful:
                yield attribution.doubt({f"its link is {link}": 1.0, "the question asks why": asks_why})


def _causes(clause: Clause, answers_why: bool) -> list[tuple[Cause, str]]:
    """Each with its link. A clause without a cue is all cause in a list of causes, or in a brief answer to "why"."""
    lead, own = clause.lead, clause.assertion
    is_listed = bool(lead and lead.links_a_cause)
    if clause.causes or not (is_listed or answers_why):
        return [(cause, cause.link) for cause in clause.causes]
    link = "plain" if lead and lead.ends_in_a_link else "listed" if is_listed else "none"
    return [(cause, link) for cause in listed(clause.sentence.text, own, own.start, own.end, "subject", own.end)]


class _Attribution:
    """A cause of the answer, beside the sentence of a passage that explains the same effect."""

    def __init__(self, clause: Clause, cause: Cause, answer: AnswerClauses, grounds: Grounds) -> None:
        self._clause, self._cause, self._answer, self._grounds = clause, cause, answer, grounds
        abbreviated = spelt_out(cause.terms, grounds.acronyms)
        self._words = [term for term in self._new(cause.terms) if term not in abbreviated]
        self._telling = [term for term in self._words if not term.is_plain]
        self._unknown = [term for term in self._telling if not grounds.knows(term)]
        self._weights = grounds.weights(self._telling or self._words)
        effect = [term for term in (*clause.terms, *clause.around, *grounds.question.terms) if term not in cause.terms]
        self._line, self._fit = _explaining(grounds.weights(effect), grounds)
        self._printed = self._line.sentence.causes if self._line else []
        self._given = [one for one in self._printed if (one.link == "offset") == (cause.link == "offset")]

    @property
    def is_doubtful(self) -> bool:
        """Not if one sentence has nearly all its words, and the passage gives no other cause."""
        is_given = not self._given or share(self._weights, _senses(self._given)) >= 0.5
        is_printed = not self._unknown and self._in_one_sentence(self._grounds.weights(self._words)) > 0.8
        return bool(self._words) and not (is_given and is_printed)

    def doubt(self, link: Features) -> Doubt:
        clause, cause, line, given = self._clause, self._cause, self._line, self._given
        text = quoted(clause.sentence.text[cause.start : cause.end])
        said = f"; it says {around(line, given[0].cue, given[-1].end)}" if line and given else ""
        explanation = f"The passage does not give {text} as a cause{said}."
        evidence = link | self._of_its_words() | self._of_the_passage()
        span = clause.span(cause.start, cause.end)
        return Doubt(
            "cause",
            StatementKind.CAUSE,
            StatementVerdict.UNSUPPORTED,
            span,
            line,
            explanation,
            evidence,
            self._is_plain(),
        )

    def _is_plain(self) -> bool:
        """Whether one usual driver stands in the place of another, as price may for volume."""
        ours, theirs = senses_of(self._telling), _senses(self._given) - self._answer.senses
        is_a_driver = bool(ours) and ours <= _DRIVERS and self._unknown == self._telling
        return is_a_driver and self._cause.link == "plain" and self._fit > 0.6 and bool(theirs & _DRIVERS)

    def _of_its_words(self) -> Features:
        clause, cause, grounds, telling, unknown = (
            self._clause,
            self._cause,
            self._grounds,
            self._telling,
            self._unknown,
        )
        runs = [len(list(run)) for is_unknown, run in groupby(telling, unknown.__contains__) if is_unknown]
        names = [term for term in telling if term.start > 0 and not term.text.islower()]
        are_inflected = all(term.text.endswith(("ed", "ly", "ing")) for term in unknown)
        return {
            "a word is in no passage": bool(unknown),
            "two words are in no passage": len(unknown) > 1,
            "three words are in no passage": len(unknown) > 2,
            "unknown words stand together": max(runs, default=0) > 1,
            "share of its words in no passage": len(unknown) / len(telling) if telling else 0.0,
            "all its words are plain": not telling,
            "its plain words in no passage": min(sum(not grounds.knows(one) for one in self._words if one.is_plain), 3),
            "its unknown words look like no nouns": bool(unknown) and are_inflected,
            "share of it in one sentence": self._in_one_sentence(self._weights),
            "share of all its words in one sentence": self._in_one_sentence(grounds.weights(self._words)),
            "it has a name that a passage has": any(map(grounds.knows, names)),
            "it has a figure": any(cause.start <= figure.start < cause.end + 12 for figure in clause.figures),
            "it is long": len(cause.terms) > 6,
            "the statement is hedged or denied": bool(clause.assertion.hedges or clause.assertion.negations),
        }

    def _of_the_passage(self) -> Features:
        grounds, weights, given = self._grounds, self._weights, _senses(self._given)
        sentence = self._line.sentence.senses if self._line else frozenset()
        every = grounds.weights(self._words)
        others = grounds.weights(
            term for one in self._clause.sentence.causes if one is not self._cause for term in one.terms
        )
        theirs = (grounds.weights(self._new(one.terms)) for one in self._given)
        retold = [share(one, self._answer.senses) for one in theirs if one]
        offsets = _senses([one for one in self._printed if one not in self._given])
        return {
            "the passage gives a cause": bool(self._given),
            "fit of the passage's effect": self._fit,
            "share of it in the passage's cause": share(weights, given),
            "share of it in the explaining sentence": share(weights, sentence),
            "its words in the explaining sentence": min(len(grounds.senses(self._telling) & sentence), 3),
            "weight of its words outside the explaining sentence": min(
                sum(every.values()) - shared(every, sentence), 3
            ),
            "the answer's other causes are the passage's": share(others, given),
            "the passage's first cause is left out": 1 - retold[0] if retold else 0.0,
            "some cause of the passage is left out": 1 - min(retold, default=1.0),
            "every cause of the passage is left out": 1 - max(retold, default=1.0),
            "it is the other side of an offset": share(weights, offsets) > 0.6,
        }

    def _new(self, terms: Sequence[Term]) -> list[Term]:
        """The words that the question did not bring."""
        return [term for term in words_among(terms) if term.sense not in self._grounds.given]

    def _in_one_sentence(self, weights: dict[str, float]) -> float:
        return max((share(weights, line.sentence.senses) for line in self._grounds.closest(weights, 1)), default=0.0)


def _senses(causes: Sequence[Cause]) -> frozenset[str]:
    return senses_of(term for cause in causes for term in cause.terms)


def _explaining(effect: dict[str, float], grounds: Grounds) -> tuple[PassageLine | None, float]:
    """The sentence that gives a cause for some effect, and the share of the effect's words in it or just before."""
    closest = grounds.closest(effect)
    following = (line for one in closest[:3] for line in grounds.following(one))

    def fit(line: PassageLine) -> float:
        return (share(effect, line.sentence.senses) + share(effect, line.sentence.senses | line.previous)) / 2

    best = max((line for line in (*closest, *following) if line.sentence.causes), key=fit, default=None)
    return best, fit(best) if best else 0.0
