"""Accepts a judge's ruling on a statement only with a quotation that is in a passage and speaks of the same thing."""

from collections.abc import Sequence
from dataclasses import replace

from finrag_core.assertions import read_sentence, senses_of
from finrag_core.passages import Passage
from finrag_evals.opinions import Opinion, Ruling, find_in_passages
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import Finding, Source, Verdict

FEWEST_WORDS = 3


def with_rulings(findings: Sequence[Finding], opinion: Opinion, passages: Sequence[Passage]) -> list[Finding]:
    """What the rules decided stands."""
    rulings = (
        (one, opinion.statements.get(one.start) if one.verdict is Verdict.UNDECIDED else None) for one in findings
    )
    return [_ruled(one, ruling, passages) if ruling else one for one, ruling in rulings]


def _ruled(finding: Finding, ruling: Ruling, passages: Sequence[Passage]) -> Finding:
    place = find_in_passages(ruling.quotation, passages)
    if not place or len(ruling.quotation.split()) < FEWEST_WORDS:
        return finding
    source = Source.at(passages, *place)
    said, shown = read_sentence(finding.text), read_sentence(" ".join(source.text.split()))
    if said.senses.isdisjoint(senses_of(term for term in shown.terms if not term.is_number)):
        return finding
    has_other_dates = any(
        shown.dates and all(one.date.conflicts(other.date) for other in shown.dates) for one in said.dates
    )
    if ruling.holds and has_other_dates:
        return finding
    verdict, verb = (
        (Verdict.SUPPORTED, "bears this out") if ruling.holds else (Verdict.CONTRADICTED, "contradicts this")
    )
    explanation = f"The judge finds that the passage {verb}: {quoted(source.text)}."
    return replace(finding, verdict=verdict, explanation=explanation, source=source, by="judge")
