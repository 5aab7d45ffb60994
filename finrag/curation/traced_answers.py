"""A traced answer, with what the evaluators and people say of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from finrag.errors import InputError
from finrag.reports.traffic.judged_answers import JudgedAnswer, answers_in
from finrag.tracing.phoenix import Phoenix, StoredTrace
from finrag.tracing.phoenix.reviews import Review, standing
from finrag_evals import Annotation, Episode, evaluate
from finrag_evals.conversation import full_question
from finrag_evals.correctness.numbers import Stated, concluding_figure
from finrag_evals.listed_claims import claims_of, is_fault
from finrag_evals.prose import sentences
from finrag_evals.refusals import refused
from finrag_evals.spans.attributes import REDACTED

_TRACE_ID = re.compile(r"(?<![0-9a-z])(?:0x)?([0-9a-f]{32})(?![0-9a-z])")


@dataclass(frozen=True)
class TracedAnswer:
    stored: JudgedAnswer
    risk_threshold: float | None = None

    @property
    def episode(self) -> Episode:
        return self.stored.episode

    @property
    def reviews(self) -> list[Review]:
        return standing(self.stored.annotations)

    @cached_property
    def verdicts(self) -> Mapping[str, Annotation]:
        """Judged afresh, since stored verdicts may be missing, out of date or without their text."""
        return evaluate(replace(self.episode, risk_threshold=self.risk_threshold)).by_name

    def label(self, name: str) -> str | None:
        return self.verdicts[name].label if name in self.verdicts else None

    @property
    def refused(self) -> bool:
        return refused(self.episode)

    @cached_property
    def conclusion(self) -> Stated | None:
        """The figure that the answer arrives at."""
        return concluding_figure(sentences(self.episode.answer), full_question(self.episode))

    @property
    def correction(self) -> str | None:
        """What the passages give instead of a faulty conclusion. A slip in passing says nothing of the right answer."""
        for claim in filter(is_fault, claims_of(self.verdicts.get("figures"))):
            if claim.get("expected") and self.conclusion and self.conclusion.figure.text in claim["text"]:
                return str(claim["expected"])
        return None


def answers_of(trace: StoredTrace, risk_threshold: float | None = None) -> Iterator[TracedAnswer]:
    return (TracedAnswer(answer, risk_threshold) for answer in answers_in(trace, private=False))


def find_answer(
    phoenix: Phoenix, trace: str, span_id: str | None = None, risk_threshold: float | None = None
) -> TracedAnswer:
    """The answer of a trace, given by its id or its link. `span_id` picks one of several."""
    if not (match := _TRACE_ID.search(trace.lower())):
        raise InputError(f"{trace!r} is not a trace. Give its id of 32 hexadecimal digits, or its link.")
    trace_id, project = match[1], phoenix.project.name
    if not (found := next(phoenix.traces_by_id([trace_id]), None)):
        raise InputError(f"The project {project!r} has no trace {trace_id}. Name its project with --project.")
    answers = {answer.episode.span_id: answer for answer in answers_of(found, risk_threshold)}
    if not answers:
        raise InputError(f"Trace {trace_id} holds no answer to a question.")
    if span_id not in answers and (span_id or len(answers) > 1):
        raise InputError(f"Pick one of the answers of trace {trace_id} with --span: {', '.join(answers)}.")
    answer = answers[span_id or next(iter(answers))]
    if answer.episode.question.strip() in ("", REDACTED):
        raise InputError(f"Trace {trace_id} does not show its question, which may have been withheld in privacy mode.")
    return answer
