"""Whether a clause that raises no doubt is borne out. Shared words are not enough: a fault shares them too."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from finrag_core import lexicon
from finrag_core.assertions import Mood, Term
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
    changes = [one for one in sentence.changes if own.holds(one.start)]
    comparisons = [one for one in sentence.comparisons if own.holds(one.start) and not sentence.figures[1:]]
    causes = [one for one in sentence.causes if own.holds(one.start) and one.link != "loose"]
    trends = [
        one for one in changes if not clause.has_its_figures(one) and not (one.describes and sentence.figures[1:])
    ]
    if own.negations or comparisons or causes or trends:
        return bool(own.terms)
    words = (term.text for term in own.terms if not any(one.start <= term.start < one.end for one in changes))
    happens = any(_VERB.fullmatch(word) and not _OF_A_FIGURE.fullmatch(word) for word in words)
    if clause.figures or (sentence.figures and not _VERB.search(own.text)):
        return happens or (
            any(own.holds(one.start) and one.date.month for one in sentence.dates)
            and bool(_OF_AN_EVENT.search(own.text))
            and not " ended " in own.text
        )
    is_a_label = sentence.text.startswith(":", own.end) or own.text.endswith(":")
    return not is_a_label or (happens and not _REPORTING.search(own.text))


def proof_of(clause: Clause, found: Sequence[Counterpart], proofs: Sequence[Proof], grounds: Grounds) -> Proof | None:
    """What bears out all of a clause: the checks that it passed, and one passage's clause for the rest of its words."""
    covered = frozenset().union(*(proof.senses for proof in proofs))
    rest = [term for term in clause.terms if term.sense not in covered and _tells_something(term, clause, grounds)]
    if proofs and all(term.sense in grounds.given or term.is_number for term in rest):
        return proofs[0]
    best = next(iter(found), None)
    if (
        not best
        or len(rest) < 2
        or is_opposed(clause.assertion, best, grounds)
        or hedge_of(best, clause.assertion.mood)
    ):
        return None
    if clause.assertion.mood is not Mood.FACT and not best.assertion.hedges:
        return None
    ours, theirs = [grounds.sense(term) for term in rest], [term.sense for term in best.assertion.terms]
    in_order = sum(block.size for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
    is_alike = _directions(clause) <= {one.way for one in best.line.sentence.changes} and _is_compared_alike(
        clause, best
    )
    if set(ours) <= set(theirs) and in_order >= _IN_ORDER * len(ours) and is_alike:
        shown = clause_of(
            best.line, best.assertion, next(term.start for term in best.assertion.terms if term.sense in ours)
        )
        return Proof(Kind.WORDING, clause.span(), best.line, f"The passage says {shown}.")
    return None


def _tells_something(term: Term, clause: Clause, grounds: Grounds) -> bool:
    """Not the company that is asked about, which a filing calls "we", nor the verb that reports what it says."""
    is_the_issuer = not term.text.islower() and not term.is_number and term.sense in grounds.given
    return not is_the_issuer and not _REPORTING.fullmatch(term.text)


def _directions(clause: Clause) -> set[int]:
    return {one.way for one in clause.sentence.changes if clause.assertion.holds(one.start)}


def _is_compared_alike(clause: Clause, other: Counterpart) -> bool:
    """Whether the passage has each of the clause's comparisons, in the same words and of the same sides."""
    theirs = {
        (one.text.lower(), tuple(term.sense for term in one.other[:1])) for one in other.line.sentence.comparisons
    }
    ours = (one for one in clause.sentence.comparisons if clause.assertion.holds(one.start))
    return all((one.text.lower(), tuple(term.sense for term in one.other[:1])) in theirs for one in ours)
