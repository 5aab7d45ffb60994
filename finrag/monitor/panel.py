"""From the spans of a trace to its verdicts. Nothing here talks to Phoenix, so it can run in any worker."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from finrag.files.text import read_text
from finrag.models import ModelClaimJudge, RelevanceJudge
from finrag.monitor.outcomes import Outcome, Status, Verdict
from finrag.plugins import load_evaluators
from finrag.settings import Settings
from finrag_evals import (
    EVALUATORS,
    Annotation,
    ClaimJudge,
    Episode,
    Evaluator,
    EvaluatorError,
    Gold,
    Judge,
    evaluate,
    versions,
    without_text,
)
from finrag_evals.figures import DEFAULT_THRESHOLD
from finrag_evals.listed_claims import OVERALL, labels_of
from finrag_evals.spans import VERSION, Span, awaited, episodes_from_spans

_RESERVED_NAME = "note"


@dataclass(frozen=True, slots=True)
class Panel:
    """The evaluators, and all else that a verdict depends on. It travels to workers, so a `judge` must pickle."""

    evaluators: tuple[Evaluator, ...] = EVALUATORS
    judge: Judge | None = None
    privacy: bool = False
    setup: str = ""
    """Whatever else can change a verdict, such as the judge's name and the user's vocabulary."""
    risk_threshold: float = DEFAULT_THRESHOLD
    claim_judge: ClaimJudge | None = None

    @classmethod
    def of(cls, settings: Settings, judge: Judge | None = None) -> Self:
        claim_judge = ModelClaimJudge(settings.judge, settings) if settings.judge and not judge else None
        judge = judge or (RelevanceJudge(settings.judge, settings) if settings.judge else None)
        vocabulary = read_text(settings.vocabulary) if settings.vocabulary else None
        setup = json.dumps([judge and settings.judge, vocabulary])
        threshold = settings.risk_threshold or DEFAULT_THRESHOLD
        return cls(load_evaluators(settings.evaluators), judge, settings.privacy, setup, threshold, claim_judge)

    @property
    def fingerprint(self) -> str:
        """Changes whenever stored verdicts may be out of date."""
        parts = [VERSION, versions(self.evaluators), bool(self.judge), self.privacy, self.setup, self.risk_threshold]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]

    def assess(self, spans: Sequence[Span], *, wait: bool = False, gold: Gold | None = None) -> Outcome:
        """Judge one trace. With `wait`, one that looks unfinished is left pending. It never raises."""
        trace_id = spans[0].trace_id
        try:
            episodes = episodes_from_spans(spans)
            if wait and (missing := awaited(spans, episodes)):
                return Outcome(trace_id, "pending", reason=missing)
            to_judge = (replace(episode, gold=gold, risk_threshold=self.risk_threshold) for episode in episodes)
            verdicts = tuple(self._verdict(episode, spans) for episode in to_judge)
        except Exception as error:
            failure = EvaluatorError("episodes", type(error).__name__, str(error))
            return Outcome(trace_id, "errors", reason=str(self._discreet(failure)))
        status, reason = _standing(verdicts)
        return Outcome(trace_id, status, verdicts, reason)

    def _verdict(self, episode: Episode, spans: Sequence[Span]) -> Verdict:
        evaluation = evaluate(episode, self.evaluators, self.judge, self.claim_judge)
        by_id, known = {span.span_id: span for span in spans}, versions(self.evaluators)
        annotations, errors = [], list(evaluation.errors)
        for annotation in evaluation.annotations:
            if problem := _unwritable(annotation, by_id.get(annotation.span_id)):
                errors.append(EvaluatorError(str(annotation.name), "ValueError", problem))
                continue
            version: dict[str, object] = {"version": known.get(annotation.name) or self.fingerprint}
            if annotation.name == "figures" and self.risk_threshold != DEFAULT_THRESHOLD:
                version["risk_threshold"] = self.risk_threshold
            annotation = replace(annotation, metadata={**annotation.metadata, **version})
            annotations.append(without_text(annotation) if self.privacy else annotation)
        discreet = tuple(map(self._discreet, errors))
        return Verdict(episode, replace(evaluation, annotations=tuple(annotations), errors=discreet))

    def _discreet(self, error: EvaluatorError) -> EvaluatorError:
        return replace(error, message="details are withheld") if self.privacy else error


def _unwritable(annotation: Annotation, span: Span | None) -> str | None:
    """Why Phoenix would refuse an annotation, and with it all others in the same request."""
    if span is None:
        return f"the trace has no span {annotation.span_id!r}"
    if not isinstance(annotation.name, str) or annotation.name.strip() in ("", _RESERVED_NAME):
        return f"an annotation cannot be named {annotation.name!r}"
    if not isinstance(annotation.label, str | None) or not isinstance(annotation.explanation, str):
        return "a label and an explanation must be text"
    if annotation.annotator not in ("CODE", "LLM"):
        return "the annotator must be CODE or LLM"
    if annotation.document_position is not None and annotation.document_position not in span.documents():
        return f"span {span.span_id} has no document {annotation.document_position}"
    return None


def _standing(verdicts: Sequence[Verdict]) -> tuple[Status, str]:
    if not verdicts:
        return "skipped", "It holds no answer to a question."
    if errors := [error for verdict in verdicts for error in verdict.evaluation.errors]:
        return "errors", str(errors[0])
    if all((OVERALL, "not_evaluable") in labels_of(verdict.evaluation.by_name) for verdict in verdicts):
        unjudged = next(one for one in verdicts[0].evaluation.by_name.values() if one.label == "not_evaluable")
        return "not_evaluable", verdicts[0].episode.unreadable or unjudged.explanation
    return "evaluated", ""
