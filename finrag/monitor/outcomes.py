"""What became of each trace, and the sum of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from finrag_evals import Annotation, Episode, Evaluation
from finrag_evals.listed_claims import labels_of

Status = Literal["evaluated", "pending", "skipped", "not_evaluable", "errors"]
STATUSES: tuple[Status, ...] = ("evaluated", "pending", "skipped", "not_evaluable", "errors")
Labels = list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Verdict:
    """One answer, and what the evaluators said of it."""

    episode: Episode
    evaluation: Evaluation


@dataclass(frozen=True, slots=True)
class Outcome:
    """One trace. It has several verdicts only if it holds several questions. `reason` never quotes private text."""

    trace_id: str
    status: Status
    verdicts: tuple[Verdict, ...] = ()
    reason: str = ""
    stored: Mapping[str, Labels] = field(default_factory=dict)
    """In place of verdicts, the labels that Phoenix holds for a trace that was judged as it was answered."""

    @property
    def annotations(self) -> list[Annotation]:
        return [annotation for verdict in self.verdicts for annotation in verdict.evaluation.annotations]

    @property
    def named_verdicts(self) -> list[tuple[str, Verdict]]:
        """Each verdict with an id: the trace's or, where it has several, the trace's and the span's."""
        if len(self.verdicts) == 1:
            return [(self.trace_id, self.verdicts[0])]
        return [(f"{self.trace_id}/{verdict.episode.span_id}", verdict) for verdict in self.verdicts]

    @property
    def answers(self) -> Mapping[str, Labels]:
        """By each answer's span, the name and label of each annotation on it, and its overall label."""
        return self.stored or {one.episode.span_id: labels_of(one.evaluation.by_name) for one in self.verdicts}

    @property
    def labels(self) -> Labels:
        """Those of all its answers."""
        return [pair for labels in self.answers.values() for pair in labels]


Observer = Callable[[Outcome], object]


@dataclass(frozen=True, slots=True)
class Summary:
    """`statuses` counts each trace that a run looked at, once. `labels` counts answers by annotation and label."""

    statuses: Counter[Status] = field(default_factory=Counter)
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(cls, outcomes: Iterable[Outcome], observe: Observer) -> Self:
        summary = cls()
        for outcome in outcomes:
            observe(outcome)
            summary.statuses[outcome.status] += 1
            summary.labels.update(outcome.labels)
        return summary

    def as_json(self) -> dict[str, int]:
        return {"traces": self.statuses.total(), **{status: self.statuses[status] for status in STATUSES}}
