"""Runs evaluators over an episode, so that one which fails stops no other."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from finrag_evals.annotation import Annotation
from finrag_evals.briefing import with_opinion
from finrag_evals.conversation import in_context
from finrag_evals.episode import Episode
from finrag_evals.judging import Judge, judged
from finrag_evals.listed_claims import CHECKS
from finrag_evals.memo import Evaluator, annotations_of
from finrag_evals.opinions import ClaimJudge
from finrag_evals.suite import EVALUATORS, name_of


@dataclass(frozen=True, slots=True)
class EvaluatorError:
    """An evaluator that crashed. `kind` is the exception's class; `message` may quote the episode's text."""

    evaluator: str
    kind: str
    message: str

    def __str__(self) -> str:
        return f"evaluator {self.evaluator} failed with {self.kind}: {self.message}"


@dataclass(frozen=True, slots=True)
class Evaluation:
    """All that the evaluators said of one episode, whose root span is `span_id`."""

    span_id: str
    annotations: tuple[Annotation, ...] = ()
    errors: tuple[EvaluatorError, ...] = ()

    @property
    def by_name(self) -> dict[str, Annotation]:
        """The annotations on the root."""
        return {a.name: a for a in self.annotations if a.span_id == self.span_id and a.document_position is None}


def evaluate(
    episode: Episode,
    evaluators: Iterable[Evaluator] = EVALUATORS,
    judge: Judge | None = None,
    claim_judge: ClaimJudge | None = None,
) -> Evaluation:
    """Judge an episode. One that is `unreadable` gets labels that say so, and no evaluator sees it.

    The `judge` rates relevance, and the `claim_judge` takes what the rules leave undecided. If either fails, that is an
    error, and the episode is judged as it would be without it.
    """
    if episode.unreadable:
        return Evaluation(episode.span_id, tuple(_not_evaluable(episode, episode.unreadable)))
    annotations: list[Annotation] = []
    errors = []
    episode = in_context(episode)
    try:
        episode = judged(episode, judge) if judge else episode
        episode = with_opinion(episode, claim_judge) if claim_judge else episode
    except Exception as error:
        errors.append(EvaluatorError("judge", type(error).__name__, str(error)))
    for evaluator in evaluators:
        try:
            annotations += [_storable(annotation, episode) for annotation in annotations_of(evaluator, episode)]
        except Exception as error:
            errors.append(EvaluatorError(name_of(evaluator), type(error).__name__, str(error)))
    return Evaluation(episode.span_id, tuple(annotations), tuple(errors))


def _not_evaluable(episode: Episode, reason: str) -> Iterator[Annotation]:
    for name in CHECKS:
        yield Annotation(episode.span_id, name, "not_evaluable", explanation=reason, metadata={"claims": []})
    yield Annotation(episode.span_id, "diagnosis", "unknown", explanation=reason)
    if episode.gold and (episode.gold.answer or episode.gold.refusal):
        yield Annotation(episode.span_id, "correctness", "unknown", explanation=reason)


def _storable(annotation: object, episode: Episode) -> Annotation:
    """Catch here, against the evaluator's name, what would otherwise fail a whole batch of writes."""
    if not isinstance(annotation, Annotation):
        raise TypeError(f"an evaluator must give Annotations, not {type(annotation).__name__}")
    if annotation.score is not None and not math.isfinite(annotation.score):
        raise ValueError(f"the score of {annotation.name} is {annotation.score}; use None for no score")
    json.dumps(dict(annotation.metadata), allow_nan=False)
    return annotation if annotation.span_id else replace(annotation, span_id=episode.span_id)
