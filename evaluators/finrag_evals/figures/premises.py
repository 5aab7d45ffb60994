"""Figures that a user states, and that an answer takes over. The user's word is no evidence for them."""

from collections.abc import Sequence

from finrag_core import lexicon
from finrag_evals.figures.answer_parser import ParsedAnswer
from finrag_evals.figures.findings import Finding
from finrag_evals.figures.incidental import is_supplied
from finrag_evals.figures.reasons import PLAINLY_CONTRADICTED

_SUPPOSING = lexicon.pattern("supposing")
_DOUBTFUL = lexicon.pattern("asks_to_confirm"), lexicon.pattern("hearsay")
_DISPUTING = lexicon.pattern("disputing")


def takes_over(text: str, answer: ParsedAnswer) -> bool:
    """Whether an answer repeats a figure of its question as a fact, and neither as a supposition nor to dispute it."""
    question = answer.question
    if not any(claim.given and is_supplied(claim.quantity, question.quantities) for claim in answer.claims):
        return False
    is_supposed = _SUPPOSING.search(question.text) and not _is_in_doubt(question.text)
    return not is_supposed and (text.lstrip("* ").lower().startswith("yes") or not _DISPUTING.search(text))


def counts(finding: Finding, question: str, trusted: Sequence[Finding]) -> bool:
    """Whether a finding on the user's figure stands: if they asked about it, or else if a passage says otherwise."""
    is_new = all(finding.claim.start != other.claim.start for other in trusted)
    is_refuted = finding.verdict.faulty and finding.expected_source and PLAINLY_CONTRADICTED in finding.reasons
    return is_new and bool(_is_in_doubt(question) or is_refuted)


def _is_in_doubt(question: str) -> bool:
    return any(pattern.search(question) for pattern in _DOUBTFUL)
