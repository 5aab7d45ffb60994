"""What became of each case."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from statistics import fmean
from typing import Literal

from finrag.replay.cases import Case
from finrag_evals import Episode, Evaluation, versions
from finrag_evals.rates import Rate

Status = Literal["passed", "failed", "error", "skipped"]
MEASURES = ("retrieval_precision", "retrieval_recall", "hop_quality", "figures")
_UNMEASURED = versions().keys() - set(MEASURES)
WITHHELD = "Withheld in privacy mode."


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that an answer is held to, scored from 0 to 1. `name` is a built-in check's or an annotation's."""

    name: str
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class Suspicion:
    """A sign that a failure is the case's fault, not the system's."""

    kind: Literal["gold_not_in_corpus", "ambiguous_question", "conflicting_cases"]
    reason: str


@dataclass(frozen=True, slots=True)
class CaseResult:
    """`stage` is where a failed case first went wrong, and `cause` what happened there."""

    case: Case
    status: Status
    reason: str = ""
    checks: tuple[Check, ...] = ()
    threshold: float | None = None
    stage: str | None = None
    cause: str = ""
    suspicion: Suspicion | None = None
    episode: Episode | None = None
    evaluation: Evaluation | None = None
    started: datetime | None = None
    seconds: float = 0.0
    trace_id: str | None = None
    trace_url: str | None = None
    origin_url: str | None = None
    """The link to the span that the case was promoted from."""
    tokens: int | None = None
    attempts: int = 0
    passes: int = 0
    """How often the case was asked, and how often it passed."""

    @classmethod
    def worst_of(cls, results: Sequence["CaseResult"]) -> "CaseResult":
        """One result for all the attempts at a case: the first error, or else the first failure, or else the first."""
        worst = min(results, key=lambda result: ("error", "failed", "passed").index(result.status))
        return replace(worst, attempts=len(results), passes=sum(result.status == "passed" for result in results))

    @property
    def flaky(self) -> bool:
        """Whether it failed, though some attempt passed."""
        return self.status == "failed" and self.passes > 0

    @property
    def answer(self) -> str:
        return self.episode.answer if self.episode else ""

    @property
    def origin(self) -> str | None:
        """Where the case was promoted from: the link or, without one, the trace's id."""
        return self.origin_url or (f"trace {self.case.trace_id}" if self.case.trace_id else None)

    @property
    def explanation(self) -> str:
        """What is wrong and, if it lies further back, its cause."""
        repeats = self.cause.startswith(self.reason.rstrip("."))
        return self.cause if repeats else f"{self.reason} {self.cause}".strip()

    @property
    def score(self) -> float | None:
        """The weakest check's. An error has none."""
        return min((check.score for check in self.checks), default=None)

    @property
    def measures(self) -> dict[str, float]:
        """The mean, over this trace's spans, of each of the `MEASURES` and of users' own scores."""
        scores = defaultdict(list)
        for annotation in self.evaluation.annotations if self.evaluation else ():
            if annotation.name not in _UNMEASURED and annotation.score is not None:
                scores[annotation.name].append(annotation.score)
        return {name: fmean(values) for name, values in scores.items()}

    def without_text(self) -> "CaseResult":
        """Ids, labels and scores only."""
        public = {"id", "category", "document_type", "tags", "expect_refusal", "trace_id", "span_id"}
        labels = self.case.model_dump(include=public)
        return replace(
            self,
            case=Case(question=WITHHELD, expected=WITHHELD, **labels),
            reason=self.reason if self.status == "skipped" else WITHHELD,
            cause="",
            checks=tuple(replace(check, reason=WITHHELD) for check in self.checks),
            suspicion=self.suspicion and replace(self.suspicion, reason=WITHHELD),
            episode=None,
        )


@dataclass(frozen=True)
class Run:
    """One replay. `problems` are what broke outside any case, such as Phoenix."""

    system: str
    started: datetime
    results: tuple[CaseResult, ...]
    setup: Mapping[str, object] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    experiment_url: str | None = None
    private: bool = False
    settings: Mapping[str, object] = field(default_factory=dict)
    """Those that can change a verdict, for a baseline to keep. None is a secret, a path or an address."""
    repeat: int = 1

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.results)

    @property
    def broken(self) -> bool:
        return bool(self.problems or self.counts["error"])

    @property
    def rate(self) -> Rate:
        return pass_rate(self.results)

    @cached_property
    def measure_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*MEASURES, *(name for result in self.results for name in result.measures))))

    @property
    def measures(self) -> dict[str, tuple[float, int]]:
        """Each measure's mean and its number of cases. A case that must be refused has nothing to find."""
        judged = [result.measures for result in self.results if not result.case.gold.refusal]
        scores = {name: [measures[name] for measures in judged if name in measures] for name in self.measure_names}
        return {name: (fmean(values), len(values)) for name, values in scores.items() if values}

    @cached_property
    def shown(self) -> tuple[CaseResult, ...]:
        """The results as they may be printed or stored."""
        return tuple(result.without_text() for result in self.results) if self.private else self.results

    def rates_by(self, group: Callable[[Case], str]) -> dict[str, Rate]:
        names = sorted({group(result.case) for result in self.results})
        return {name: pass_rate(result for result in self.results if group(result.case) == name) for name in names}


def pass_rate(results: Iterable[CaseResult]) -> Rate:
    """Errors stay in the denominator, so that a crash never improves a rate."""
    return Rate.of(result.status == "passed" for result in results if result.status != "skipped")
