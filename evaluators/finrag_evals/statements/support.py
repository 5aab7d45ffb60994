"""Whether a clause that raises no doubt is borne out. Shared words are not enough: a fault shares them too."""

from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.assertions import Assertion, Mood, senses_of, words_among
from finrag_evals.statements.check_verbatim import says_the_same
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.counterparts import Counterpart
from finrag_evals.statements.doubts import Proof
from finrag_evals.statements.excerpts import clause_of
from finrag_evals.statements.findings import StatementKind
from finrag_evals.statements.grounds import Grounds

_VERB = lexicon.pattern("verb")
_OF_A_FIGURE = lexicon.pattern("verb_of_a_figure")
_REPORTING = lexicon.pattern("reporting_verb")
_OF_AN_EVENT = lexicon.pattern("dated_happening")
_CONDITION = lexicon.pattern("opens_a_condition")
_BESIDE_A_FIGURE = lexicon.pattern("claim_beside_a_figure")
_LIKELIEST = 3


def is_a_statement(clause: Clause) -> bool:
    """Not if it is a label, or says no more than what a figure is."""
    sentence, own = clause.sentence, clause.assertion
    has_both_sides = len(sentence.figures) > 1
    trends = [
        one for one in clause.changes if not clause.has_its_figures(one) and not (one.describes and has_both_sides)
    ]
    compares = (clause.comparisons and len(clause.figures) < 2) or _BESIDE_A_FIGURE.search(own.text)
    if own.negations or trends or compares or any(cause.link != "loose" for cause in clause.causes):
        return bool(own.terms)
    words = (term.text for term in own.terms if not any(one.start <= term.start < one.end for one in clause.changes))
    happens = any(_VERB.fullmatch(word) and not _OF_A_FIGURE.fullmatch(word) for word in words)
    if clause.figures or (sentence.figures and not _VERB.search(own.text)):
        is_dated = any(one.date.month for one in clause.dates) and " ended " not in own.text
        return happens or (is_dated and bool(_OF_AN_EVENT.search(own.text)))
    is_a_label = sentence.text.startswith(":", own.end) or own.text.endswith(":")
    return not is_a_label or (happens and not _REPORTING.search(own.text))


def verbatim(clause: Clause, found: Sequence[Counterpart], grounds: Grounds) -> Proof | None:
    """A passage's clause that says the same word for word, and that nothing around it hedges or makes a condition."""
    for other in found[:_LIKELIEST]:
        printed, sentence = other.assertion, other.line.sentence
        is_free = printed.mood is clause.assertion.mood and not any(map(_binds, sentence.assertions))
        if is_free and says_the_same(printed.text, clause.text, grounds):
            explanation = f"The passage says {clause_of(other.line, printed, printed.start)}."
            return Proof(StatementKind.WORDING, clause.span(), other.line, explanation)
    return None


def whole_proof(clause: Clause, proofs: Sequence[Proof], grounds: Grounds) -> Proof | None:
    """One of the checks that a clause passed, if between them they account for all of its words."""
    covered = grounds.given.union(*(proof.senses for proof in proofs))
    words = (term for term in words_among(clause.terms) if not _REPORTING.fullmatch(term.text))
    return proofs[0] if proofs and senses_of(words) <= covered else None


def _binds(clause: Assertion) -> bool:
    return bool(_CONDITION.match(clause.text)) or clause.mood in (Mood.ALLEGED, Mood.PENDING)
