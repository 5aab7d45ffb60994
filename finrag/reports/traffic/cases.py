"""One failed answer, laid out for a person to judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from finrag.reports.traffic.answers import Answer
from finrag.reports.traffic.excerpts import Exhibit, Mark, Run, clip, exhibits, marked
from finrag_evals.claims import Claim
from finrag_evals.conversation import full_question

LONGEST_QUOTE = 400
_MOST_FAULTS = 4


@dataclass(frozen=True, slots=True)
class Case:
    """`findings` pair a kind of fault with its explanation. `blamed` is the span where the failure began."""

    span_id: str
    started: datetime
    question: str
    answer: list[Run]
    findings: list[tuple[str, str]]
    more_faults: int
    exhibits: list[Exhibit]
    stage: str | None
    blamed: str
    origin: list[str]

    @classmethod
    def of(cls, answer: Answer) -> Self:
        episode, diagnosis, faults = answer.episode, answer.ours("diagnosis"), answer.faults[:_MOST_FAULTS]
        text = answer.quote(episode.answer)
        findings = [(fault["verdict"], fault.get("explanation")) for fault in faults]
        if diagnosis and answer.failed_stage and diagnosis.explanation not in (said for _, said in findings):
            findings.append((answer.failed_stage, diagnosis.explanation))
        return cls(
            span_id=episode.span_id,
            started=answer.started,
            question=clip(answer.quote(full_question(episode)), LONGEST_QUOTE),
            answer=marked(text, _faulty_words(text, faults), LONGEST_QUOTE // 2),
            findings=[(kind, clip(answer.quote(said), LONGEST_QUOTE)) for kind, said in findings],
            more_faults=len(answer.faults) - len(faults),
            exhibits=[] if answer.private else list(_evidence(answer, faults)),
            stage=answer.failed_stage,
            blamed=str(diagnosis.metadata.get("span_id", episode.span_id)) if diagnosis else episode.span_id,
            origin=[*answer.issuers, *answer.models],
        )


def _faulty_words(text: str, faults: Sequence[Claim]) -> Iterator[Mark]:
    """An annotation that was written in privacy mode has a claim's offsets but not its text."""
    for fault in faults:
        if (figure := text[fault["start"] : fault["end"]]) and figure == fault.get("text", figure):
            yield Mark(fault["start"], fault["end"], "faulty")


def _evidence(answer: Answer, faults: Sequence[Claim]) -> Iterator[Exhibit]:
    marks: dict[int, list[Mark]] = defaultdict(list)
    for fault in faults:
        quoted = [("quoted", fault.get("source")), ("right", fault.get("expected_source"))]
        for role, source in (*quoted, *(("input", operand) for operand in fault.get("operands", ()))):
            if source and answer.passage_of(source):
                note = source.get("period") or source.get("column") or ""
                marks[source["passage"]].append(Mark(source["start"], source["end"], role, note))
    for position, found in marks.items():
        yield from exhibits(answer.episode.passages[position], found)
