"""Accepts a judge's ruling on a statement only with a quotation that is in a passage and speaks of the same thing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag_core.assertions import Mood, Sentence, read_sentence, senses_of, words_among
from finrag_core.passages import Passage
from finrag_evals.opinions import Opinion, Ruling, find_in_passages
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import StatementFinding, StatementSource, StatementVerdict

FEWEST_WORDS = 3
_LEAD = 40
_SENTENCE_END = re.compile(r"[.!?|]\s")


def with_rulings(
    findings: Sequence[StatementFinding], opinion: Opinion, passages: Sequence[Passage]
) -> list[StatementFinding]:
    """What the rules decided stands."""
    rulings = (
        (one, opinion.statements.get(one.start) if one.verdict is StatementVerdict.UNDECIDED else None)
        for one in findings
    )
    return [_ruled(one, ruling, passages) if ruling else one for one, ruling in rulings]


def _ruled(finding: StatementFinding, ruling: Ruling, passages: Sequence[Passage]) -> StatementFinding:
    place = find_in_passages(ruling.quotation, passages)
    if not place or len(ruling.quotation.split()) < FEWEST_WORDS:
        return finding
    source = StatementSource.at(passages, *place)
    said, shown = read_sentence(finding.text), read_sentence(" ".join(source.text.split()))
    is_beside_the_point = said.senses.isdisjoint(senses_of(words_among(shown.terms)))
    if is_beside_the_point or _is_clipped(source, passages) or (ruling.holds and _has_other_dates(said, shown)):
        return finding
    verdict, verb = (
        (StatementVerdict.SUPPORTED, "bears out") if ruling.holds else (StatementVerdict.CONTRADICTED, "contradicts")
    )
    explanation = f"The judge finds that the passage {verb} the answer: {quoted(source.text)}."
    return replace(finding, verdict=verdict, explanation=explanation, source=source, by="judge")


def _is_clipped(source: StatementSource, passages: Sequence[Passage]) -> bool:
    """Whether a quotation starts just after the "not" or the "may" of its clause."""
    before = passages[source.passage].text[max(source.start - _LEAD, 0) : source.start]
    lead = " ".join(_SENTENCE_END.split(before)[-1].split())
    last = read_sentence(lead).assertions[-1:] if not lead.endswith((",", ";", ":")) else []
    return any(clause.negations or clause.mood.doubt > Mood.CERTAIN.doubt for clause in last)


def _has_other_dates(said: Sentence, shown: Sentence) -> bool:
    return any(shown.dates and all(one.date.conflicts(other.date) for other in shown.dates) for one in said.dates)
