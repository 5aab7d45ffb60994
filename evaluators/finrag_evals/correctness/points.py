"""Reads a gold answer in free text into the points that an answer must make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.assertions import Assertion, Sentence, Term
from finrag_core.assertions.changes import Change
from finrag_core.assertions.stated_causes import listed
from finrag_evals.correctness.shared_words import news, outside


@dataclass(frozen=True, slots=True, eq=False)
class Point:
    """One thing that the gold says: a cause, a member of a list, or a clause. `terms` are those that it adds."""

    sentence: Sentence
    start: int
    end: int
    terms: Sequence[Term]
    is_an_offset: bool

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def clause(self) -> Assertion:
        return self.sentence.assertion_at(self.terms[0].start)

    @property
    def telling(self) -> Sequence[Term]:
        return [term for term in self.terms if not term.is_plain] or self.terms

    @property
    def change(self) -> Change | None:
        return next((one for one in self.sentence.changes if self.start <= one.start < self.end), None)

    @property
    def alias(self) -> list[Term]:
        """The acronym that follows it in brackets, as in "graphics processors (GPUs)"."""
        text = self.sentence.text
        return [term for term in self.terms if text[: term.start].endswith("(") and term.text[:2].isupper()]

    @property
    def is_ruled_out(self) -> bool:
        """As the second point of "for hedging, not speculation" is, which an answer need not mention."""
        return any(cue.start < self.terms[0].start for cue in self.clause.negations)


def points_of(sentence: Sentence, question: str) -> Iterator[Point]:
    """An explanation's points are its causes, if the rest only retells the question."""
    causes = [one for one in sentence.causes if one.link in ("plain", "offset")]
    reached = min((one.cue for one in causes), default=len(sentence.text))
    stretches = ((clause, clause.start, min(clause.end, reached)) for clause in sentence.assertions)
    effects = [part for stretch in stretches for part in listed(sentence.text, *stretch, "plain", 0)]
    opening_dates = [one for one in sentence.dates if sentence.text[: one.start] == "In "]
    has_a_point = False
    for part in (*effects, *causes):
        terms = outside(news(part.terms, question), (*sentence.changes, *opening_dates))
        is_the_last_chance = not has_a_point and part.end == len(sentence.text.rstrip("."))
        if not terms and (part in causes or is_the_last_chance):
            terms = [term for term in part.terms if not term.is_plain]
        retells_the_question = causes and part not in causes and all(term.is_plain for term in terms)
        if terms and not retells_the_question:
            has_a_point = True
            yield Point(sentence, part.start, part.end, terms, part.link == "offset")
