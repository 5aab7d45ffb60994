"""Sets what people said in Phoenix against what finrag said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from finrag.reports.traffic.answer_cards import LONGEST_QUOTE
from finrag.reports.traffic.judged_answers import JudgedAnswer
from finrag.reports.traffic.marked_text import clip
from finrag.tracing.phoenix import StoredAnnotation
from finrag.tracing.phoenix.reviews import NAMES_READ, STAGES
from finrag_evals.conversation import full_question

_APPROVING = {
    *("verified", "supported", "correct", "ok", "good", "justified_refusal"),
    *("right", "accurate", "factual", "faithful", "grounded", "not_hallucinated", "false_positive", "fine"),
    *("pass", "positive", "helpful", "thumbs_up", "👍"),
}
_OBJECTING = {
    *("hallucinated", "unsupported", "incorrect", "failed", *STAGES),
    *("wrong", "inaccurate", "hallucination", "unfaithful", "ungrounded", "bad"),
    *("fail", "negative", "unhelpful", "thumbs_down", "👎"),
}
_UNDECIDED = {"unverified", "no_figures", "no_statements", "not_evaluable", "missing", "weak", "refusal", "unknown"}
_KNOWN = _APPROVING | _OBJECTING | _UNDECIDED
_HIGHER_IS_BETTER = ("correctness", "feedback", "user_feedback")
_STAND_INS = ("figures", "step_figures", "diagnosis", "hop_quality")
_LONGEST_LABEL = 60


@dataclass(frozen=True, slots=True)
class ReviewOpinion:
    name: str
    verdict: str
    approves: bool | None
    explanation: str


@dataclass(frozen=True, slots=True)
class Disagreement:
    span_id: str
    started: datetime
    question: str
    ours: ReviewOpinion
    theirs: ReviewOpinion


def reviews(answer: JudgedAnswer) -> Iterator[Disagreement | str]:
    """For each annotation by a person: a disagreement, "agreed", or "incomparable"."""
    for theirs in (annotation for annotation in answer.annotations if annotation.by_person):
        ours = _counterpart(answer, theirs)
        agreed = ours and _agree(ours, theirs)
        if ours is None or agreed is None:
            yield "incomparable"
        elif agreed:
            yield "agreed"
        else:
            question = clip(answer.quote(full_question(answer.episode)), LONGEST_QUOTE)
            opinions = (_opinion(answer, one, ours.name) for one in (ours, theirs))
            yield Disagreement(theirs.span_id, answer.started, question, *opinions)


def _counterpart(answer: JudgedAnswer, theirs: StoredAnnotation) -> StoredAnnotation | None:
    """Ours of the same name on that span or, since people use names of their own, the first that takes a side."""
    if theirs.document_position is not None:
        return None
    is_faulty_in_words = answer.label("statements") == "hallucinated" != answer.label("figures")
    names = ("statements", *_STAND_INS) if is_faulty_in_words else _STAND_INS
    # A review is of the whole answer, whichever span it was left on.
    stand_ins = (answer.ours(name, None if theirs.name in NAMES_READ else theirs.span_id) for name in names)
    decided = (ours for ours in stand_ins if ours and _approves(ours, ours.name) is not None)
    return answer.ours(theirs.name, theirs.span_id) or next(decided, None)


def _agree(ours: StoredAnnotation, theirs: StoredAnnotation) -> bool | None:
    """Two diagnoses that blame different stages differ, though both object."""
    if ours.name == theirs.name and ours.label and _label(ours) == _label(theirs):
        return True
    mine, other = _approves(ours, ours.name), _approves(theirs, ours.name)
    if mine is None or other is None:
        # Two of finrag's labels can be told apart, and so can two of a user's own evaluator.
        alike = ours.name == theirs.name and (_label(ours) in _KNOWN) == (_label(theirs) in _KNOWN)
        return False if alike and ours.label and theirs.label else None
    return mine == other and len({_label(ours), _label(theirs)} & STAGES) < 2


def _approves(annotation: StoredAnnotation, our_name: str) -> bool | None:
    """A bare score counts only under a name whose direction is known: 1 for "hallucination" is no praise."""
    if (label := _label(annotation)) in _KNOWN:
        return None if label in _UNDECIDED else label in _APPROVING
    directed = annotation.name in (our_name, *_HIGHER_IS_BETTER)
    return annotation.score >= 0.5 if directed and annotation.score is not None and annotation.score <= 1 else None


def _label(annotation: StoredAnnotation) -> str:
    return re.sub(r"[\s-]+", "_", (annotation.label or "").strip().lower())


def _opinion(answer: JudgedAnswer, annotation: StoredAnnotation, our_name: str) -> ReviewOpinion:
    """People may type anything into a name or a label, so in privacy mode only known ones are shown."""
    label = _label(annotation) if _label(annotation) in _KNOWN else answer.quote(annotation.label)
    score = "withheld" if annotation.score is None else f"{annotation.score:.2g}"
    return ReviewOpinion(
        name=our_name if annotation.name == our_name else clip(answer.quote(annotation.name), _LONGEST_LABEL),
        verdict=clip(label or score, _LONGEST_LABEL),
        approves=_approves(annotation, our_name),
        explanation=clip(answer.quote(annotation.explanation), LONGEST_QUOTE),
    )
