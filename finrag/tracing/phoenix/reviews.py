"""People's decisions on answers, kept as HUMAN annotations beside finrag's own, and the record of earlier ones.

Phoenix's form changes a `review` in place, so each is copied to a `review_record`, which the form does not offer.
"""

import hashlib
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from finrag.tracing.phoenix.annotations import NEVER, StoredAnnotation
from finrag.tracing.phoenix.client import Phoenix
from finrag_evals import Annotation
from finrag_evals.tally import Decision

NAME = "review"
"""A name of its own, since Phoenix's charts average all annotations of one name."""
RECORD = "review_record"
NAMES_READ = (NAME, "correctness")
STAGES = {"routing", "retrieval", "context_dropped", "tool_call", "generation", "needless_refusal", "loop", "error"}

_OWN_LABELS = {"correct": True, "incorrect": False}
_CHECK_LABELS = {**_OWN_LABELS, "verified": True, "hallucinated": False}
_VERDICTS_ON_ANSWERS = {
    "figures": _CHECK_LABELS,
    "statements": _CHECK_LABELS,
    "diagnosis": {**_OWN_LABELS, "ok": True, "justified_refusal": True, **dict.fromkeys(STAGES, False)},
}


@dataclass(frozen=True, slots=True)
class Review:
    """`expected` is the right answer, and `expect_refusal` says that there is none.

    `who` is empty for the form of a Phoenix without logins. `serial` orders decisions that were made in one second.
    """

    correct: bool
    who: str = ""
    expected: str = ""
    expect_refusal: bool = False
    note: str = ""
    when: datetime = NEVER
    serial: int = field(default=0, compare=False)

    @classmethod
    def read(cls, stored: StoredAnnotation) -> Self | None:
        """From a person's `review` or `correctness`, or from finrag's verdict on an answer that they overwrote."""
        labels = _OWN_LABELS if stored.name in NAMES_READ else {}
        if stored.overwritten:
            labels = _VERDICTS_ON_ANSWERS.get(stored.name, labels)
        correct = labels.get((stored.label or "").strip().lower())
        if correct is None or not stored.by_person or stored.document_position is not None:
            return None
        return cls.of(stored, correct)

    @classmethod
    def of(cls, stored: StoredAnnotation, correct: bool) -> Self:
        """Who wrote an annotation, when and why, whatever its label."""
        # The form leaves the metadata of the decision that it replaces.
        own = {} if stored.from_form else stored.metadata
        cure = own if correct or stored.overwritten else stored.metadata
        try:
            when = datetime.fromisoformat(own["when"]).astimezone(NEVER.tzinfo)
        except (KeyError, TypeError, ValueError):
            when = stored.updated
        return cls(
            correct,
            str(own.get("reviewer") or ("" if "reviewer" in own else stored.user)),
            str(cure.get("expected") or ""),
            cure.get("expect_refusal") is True,
            stored.explanation,
            when,
            serial if isinstance(serial := own.get("serial"), int) else stored.serial,
        )

    @property
    def label(self) -> Decision:
        return "correct" if self.correct else "incorrect"

    @property
    def key(self) -> str:
        """The same for a decision and its copies."""
        return hashlib.sha256(f"{self.label} {self.who} {self.when} {self.serial}".encode()).hexdigest()[:16]

    def row(self, span_id: str, identifier: str, **more: Any) -> dict[str, Any]:
        """As Phoenix takes it. One that is yet to be stored gets its time from Phoenix."""
        fields = {"reviewer": self.who, "expected": self.expected, "expect_refusal": self.expect_refusal, **more}
        if self.when != NEVER:
            fields |= {"when": self.when.isoformat(), "serial": self.serial}
        return {
            "span_id": span_id,
            "name": NAME,
            "annotator_kind": "HUMAN",
            "identifier": identifier,
            "result": {"label": self.label, "score": float(self.correct), "explanation": self.note},
            "metadata": fields,
        }


def standing(annotations: Iterable[StoredAnnotation]) -> list[Review]:
    """The decisions that have been neither changed nor deleted, oldest first. The last one counts."""
    return _in_order(filter(None, map(Review.read, annotations)))


def on_record(annotations: Sequence[StoredAnnotation]) -> list[Review]:
    """Every decision that is known, standing or not, oldest first."""
    records = sorted((one for one in annotations if one.name == RECORD), key=lambda one: one.serial)
    known = {one.key: one for one in (Review.of(record, record.label == "correct") for record in records)}
    return _in_order((known | {one.key: one for one in standing(annotations)}).values())


def decisions(phoenix: Phoenix, since: datetime | None = None) -> Iterator[tuple[str, str, Decision]]:
    """The trace id, span id and standing decision of each reviewed answer. Only reviewed traces are read."""
    trace_ids = dict.fromkeys(trace_id for trace_id, _ in phoenix.spans.annotated(NAMES_READ, since))
    for trace in phoenix.traces_by_id(trace_ids):
        if since is None or min(span.start for span in trace.spans) >= since:
            for episode, annotations in trace.answers():
                if reviews := standing(annotations):
                    yield trace.trace_id, episode.span_id, reviews[-1].label


def decide(phoenix: Phoenix, span_id: str, review: Review, *, private: bool = False) -> None:
    """Store a decision. It replaces this reviewer's earlier one, which stays on record, and no one else's."""
    before = phoenix.annotations.of_spans([span_id])
    record(phoenix, before, private=private)
    phoenix.annotations.put([review.row(span_id, f"{NAME}:{review.who}:{uuid.uuid4().hex[:8]}")])
    own = (one for one in before if one.identifier.startswith(f"{NAME}:") and not one.from_form)
    phoenix.annotations.delete([one for one in own if one.metadata.get("reviewer") == review.who])
    record(phoenix, phoenix.annotations.of_spans([span_id]), private=private)


def record(phoenix: Phoenix, annotations: Sequence[StoredAnnotation], *, private: bool = False) -> None:
    """Put on record the decisions among these that are not yet. With `private`, their text is not copied."""
    recorded = {(one.span_id, one.identifier) for one in annotations if one.name == RECORD}
    rows = []
    for one in annotations:
        if not one.overwritten and (review := Review.read(one)) and (one.span_id, review.key) not in recorded:
            row = (replace(review, note="", expected="") if private else review).row(one.span_id, review.key)
            # Without a score, it stays out of Phoenix's averages.
            rows.append(row | {"name": RECORD, "annotator_kind": "CODE", "result": row["result"] | {"score": None}})
    phoenix.annotations.put(rows)


def keep_words(phoenix: Phoenix, annotations: Sequence[StoredAnnotation], verdicts: Iterable[Annotation]) -> None:
    """Copy what people wrote over finrag's annotations, so that these can be written again. Safe to repeat.

    A word on the whole answer becomes a review. Any other, as on one tool call, keeps its name and label.
    """
    held = {(one.span_id, one.identifier) for one in annotations}
    prefilled = {(one.span_id, one.name): one.explanation for one in verdicts}
    rows = []
    for one in (one for one in annotations if one.overwritten):
        note = "" if one.explanation == prefilled.get((one.span_id, one.name)) else one.explanation
        review = Review.read(one)
        word = replace(review or Review.of(one, correct=True), note=note)
        row = word.row(one.span_id, f"kept:{word.key}", overwrote={"name": one.name, "label": one.label})
        if not review:
            row |= {
                "name": one.name,
                "result": {"label": one.label, "score": one.score, "explanation": one.explanation},
            }
        if (one.span_id, row["identifier"]) not in held:
            rows.append(row)
    phoenix.annotations.put(rows)


def _in_order(reviews: Iterable[Review]) -> list[Review]:
    return sorted(reviews, key=lambda review: (review.when, review.serial))
