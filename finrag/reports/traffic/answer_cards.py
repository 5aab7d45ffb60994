"""Answers laid out for a person to judge, and the riskiest of them."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from finrag.reports.traffic.judged_answers import JudgedAnswer
from finrag.reports.traffic.marked_text import Exhibit, Mark, TextRun, clip, exhibits, marked
from finrag.tracing.phoenix.reviews import Review
from finrag_evals.conversation import full_question
from finrag_evals.listed_claims import Claim, is_undecided
from finrag_evals.tally import decided

LONGEST_QUOTE = 400
MOST_LISTED = 5000
_MOST_FAULTS = 20
_MOST_DOUBTS = 3
_MOST_DECISIONS = 5

Facets = Mapping[str, Sequence[str]]
"""The values by which an answer can be found, such as {"kind": ["wrong_period"]}."""


@dataclass(frozen=True, slots=True)
class AnswerCard:
    """`findings` pair a verdict with its explanation. `blamed` is the span where the failure began.

    Cases with the same `likeness` are the same answer to the same question, with the same verdict and review.
    """

    span_id: str
    started: datetime
    question: str
    answer: list[TextRun]
    findings: list[tuple[str, str]]
    more_faults: int
    exhibits: list[Exhibit]
    stage: str | None
    blamed: str
    risk: float | None
    decisions: list[Review]
    """The latest first."""
    facets: Facets
    likeness: int

    @classmethod
    def of(cls, answer: JudgedAnswer, facets: Facets) -> Self:
        episode, diagnosis, faults = answer.episode, answer.ours("diagnosis"), answer.faults
        text, doubts = answer.quote(episode.answer), list(filter(is_undecided, answer.claims))
        shown = faults[:_MOST_FAULTS] or doubts[:_MOST_DOUBTS]
        findings = [(claim["verdict"], claim.get("explanation") or "") for claim in shown]
        if diagnosis and answer.failed_stage:
            is_repeat = any(said and diagnosis.explanation.startswith(said[:-1]) for _, said in findings)
            findings += [] if is_repeat else [(answer.failed_stage, diagnosis.explanation)]
        words = episode.span_id if episode.unreadable else (episode.question, episode.history, episode.answer)
        latest = answer.decisions[::-1][:_MOST_DECISIONS]
        return cls(
            span_id=episode.span_id,
            started=answer.started,
            question=clip(answer.quote(full_question(episode)), LONGEST_QUOTE),
            answer=marked(text, _marks(text, faults or shown, "faulty" if faults else "doubtful"), LONGEST_QUOTE // 2),
            findings=[(kind, clip(answer.quote(said), LONGEST_QUOTE)) for kind, said in findings],
            more_faults=len(faults[_MOST_FAULTS:]),
            exhibits=[] if answer.private else list(_evidence(answer, faults[:_MOST_FAULTS])),
            stage=answer.failed_stage,
            blamed=str(diagnosis.metadata.get("span_id", episode.span_id)) if diagnosis else episode.span_id,
            risk=_risk(answer),
            decisions=[replace(one, note=clip(one.note, LONGEST_QUOTE), expected="") for one in latest],
            facets=facets,
            likeness=hash((words, answer.outcome, answer.decision, answer.failed_stage)),
        )


class Riskiest:
    """Keeps the `most` riskiest of the answers that it is given.

    Hallucinated ones come first, then other failures, unverified ones, and those that a person decided on. Within
    each group they go by their number of faults, then the checker's risk, then the latest.
    """

    def __init__(self, most: int = MOST_LISTED) -> None:
        self._most, self._seen = most, 0
        self._heap: list[tuple[tuple[float, ...], AnswerCard]] = []

    def add(self, answer: JudgedAnswer, facets: Facets) -> None:
        self._seen += 1
        outcome = decided(answer.outcome, answer.decision)
        groups = (outcome == "hallucinated", facets["stage"], outcome == "unverified", answer.decision, True)
        group = next(position for position, is_in in enumerate(groups) if is_in)
        key = (-group, len(answer.faults), _risk(answer) or 0, answer.started.timestamp(), self._seen)
        if len(self._heap) < self._most:
            heapq.heappush(self._heap, (key, AnswerCard.of(answer, facets)))
        elif key > self._heap[0][0]:
            heapq.heapreplace(self._heap, (key, AnswerCard.of(answer, facets)))

    @property
    def cases(self) -> list[AnswerCard]:
        return [case for _, case in sorted(self._heap, reverse=True)]


def _risk(answer: JudgedAnswer) -> float | None:
    risk = figures.metadata.get("risk") if (figures := answer.ours("figures")) else None
    return risk if isinstance(risk, int | float) else None


def _marks(text: str, claims: Sequence[Claim], role: str) -> Iterator[Mark]:
    """An annotation that was written in privacy mode has a claim's offsets but not its text."""
    for claim in claims:
        if (words := text[claim["start"] : claim["end"]]) and words == claim.get("text", words):
            yield Mark(claim["start"], claim["end"], role)


def _evidence(answer: JudgedAnswer, faults: Sequence[Claim]) -> Iterator[Exhibit]:
    marks: dict[int, list[Mark]] = defaultdict(list)
    for fault in faults:
        quoted = [("quoted", fault.get("source")), ("right", fault.get("expected_source"))]
        for role, source in (*quoted, *(("input", operand) for operand in fault.get("operands", ()))):
            if source and answer.passage_of(source):
                note = source.get("period") or source.get("column") or ""
                marks[source["passage"]].append(Mark(source["start"], source["end"], role, note))
    for position, found in marks.items():
        yield from exhibits(answer.episode.passages[position], found)
