"""Whether a clause that raises no doubt is borne out. Shared words are not enough: a fault shares them too."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from finrag_core import lexicon
from finrag_core.assertions import Mood, Term, senses_of, words_among
from finrag_core.assertions.comparisons import Comparison
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.counterparts import Counterpart
from finrag_evals.statements.doubts import Proof
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import Kind
from finrag_evals.statements.grounds import Grounds
from finrag_evals.statements.modality import hedge_of
from finrag_evals.statements.polarity import is_opposed

_VERB = lexicon.pattern("verb")
_OF_A_FIGURE = lexicon.pattern("verb_of_a_figure")
_REPORTING = lexicon.pattern("reporting_verb")
_OF_AN_EVENT = lexicon.pattern("dated_happening")
_IN_ORDER = 0.75
"""The share of a clause's words that must come in the passage's order."""


def is_a_statement(clause: Clause) -> bool:
    """Not if it is a label, or says no more than what a figure is."""
    sentence, own = clause.sentence, clause.assertion
    has_both_sides = len(sentence.figures) > 1
    trends = [
        one for one in clause.changes if not clause.has_its_figures(one) and not (one.describes and has_both_sides)
    ]
    compares = clause.comparisons and len(clause.figures) < 2
    if own.negations or trends or compares or any(cause.link != "loose" for cause in clause.causes):
        return bool(own.terms)
    words = (term.text for term in own.terms if not any(one.start <= term.start < one.end for one in clause.changes))
    happens = any(_VERB.fullmatch(word) and not _OF_A_FIGURE.fullmatch(word) for word in words)
    if clause.figures or (sentence.figures and not _VERB.search(own.text)):
        is_dated = any(one.date.month for one in clause.dates) and " ended " not in own.text
        return happens or (is_dated and bool(_OF_AN_EVENT.search(own.text)))
    is_a_label = sentence.text.startswith(":", own.end) or own.text.endswith(":")
    return not is_a_label or (happens and not _REPORTING.search(own.text))


def proof_of(clause: Clause, found: Sequence[Counterpart], proofs: Sequence[Proof], grounds: Grounds) -> Proof | None:
    """What bears out all of a clause: the checks that it passed, and one passage's clause for the rest of its words."""
    covered = frozenset().union(*(proof.senses for proof in proofs))
    rest = [term for term in clause.terms if term.sense not in covered and _tells_something(term, grounds)]
    if proofs and senses_of(words_among(rest)) <= grounds.given:
        return proofs[0]
    if not found or len(rest) < 2 or not _is_said_alike(clause, best := found[0], grounds):
        return None
    ours, theirs = [grounds.sense(term) for term in rest], [term.sense for term in best.assertion.terms]
    in_order = sum(block.size for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
    if not set(ours) <= set(theirs) or in_order < _IN_ORDER * len(ours):
        return None
    first = next(term for term in best.assertion.terms if term.sense in ours)
    explanation = f"The passage says {clause_of(best.line, best.assertion, first.start)}."
    return Proof(Kind.WORDING, clause.span(), best.line, explanation)


def _tells_something(term: Term, grounds: Grounds) -> bool:
    """Not the company that is asked about, which a filing calls "we", nor the verb that reports what it says."""
    is_the_issuer = not term.text.islower() and not term.is_number and term.sense in grounds.given
    return not is_the_issuer and not _REPORTING.fullmatch(term.text)


def _is_said_alike(clause: Clause, other: Counterpart, grounds: Grounds) -> bool:
    """Whether a passage's clause is as sure, as affirmed, and has the same changes and comparisons."""
    said, printed = clause.assertion, other.line.sentence
    is_as_sure = not hedge_of(other, said.mood) and (said.mood is Mood.FACT or bool(other.assertion.hedges))
    return (
        is_as_sure
        and not is_opposed(said, other, grounds)
        and {one.way for one in clause.changes} <= {one.way for one in printed.changes}
        and _sides(clause.comparisons) <= _sides(printed.comparisons)
    )


def _sides(comparisons: Sequence[Comparison]) -> set[tuple[str, frozenset[str]]]:
    return {(one.text.lower(), senses_of(one.other[:1])) for one in comparisons}
