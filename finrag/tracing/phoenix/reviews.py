"""A person's decision on an answer, kept as a HUMAN annotation beside finrag's own."""

from dataclasses import dataclass
from typing import Self

from finrag.tracing.open_span import storable
from finrag.tracing.phoenix.annotations import StoredAnnotation
from finrag.tracing.phoenix.connection import Connection

NAME = "review"
"""A name of its own, since Phoenix's charts average all annotations of one name."""
_NAMES_READ = (NAME, "correctness")


@dataclass(frozen=True, slots=True)
class Review:
    """`expected` is the right answer, and `expect_refusal` says that there is none."""

    correct: bool
    reviewer: str = ""
    expected: str = ""
    expect_refusal: bool = False
    note: str = ""

    @classmethod
    def read(cls, stored: StoredAnnotation) -> Self | None:
        """From `finrag review`, or from a `correctness` label that was given in Phoenix's own interface."""
        label, fields = (stored.label or "").strip().lower(), stored.metadata
        if not stored.by_person or stored.name not in _NAMES_READ or label not in ("correct", "incorrect"):
            return None
        reviewer, expected = (str(fields.get(name) or "") for name in ("reviewer", "expected"))
        return cls(label == "correct", reviewer, expected, fields.get("expect_refusal") is True, stored.explanation)

    @property
    def label(self) -> str:
        return "correct" if self.correct else "incorrect"

    def write(self, connection: Connection, span_id: str) -> None:
        """It replaces this reviewer's earlier decision, and no one else's."""
        row = {
            "span_id": span_id,
            "name": NAME,
            "annotator_kind": "HUMAN",
            "identifier": f"{NAME}:{self.reviewer}",
            "result": {"label": self.label, "score": float(self.correct), "explanation": self.note},
            "metadata": {"reviewer": self.reviewer, "expected": self.expected, "expect_refusal": self.expect_refusal},
        }
        with connection.client() as client:
            client.spans.log_span_annotations(span_annotations=[storable(row)], sync=True)
