"""Random draws of answers for review, kept as an annotation on each answer that was drawn."""

import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from finrag.batches import batches
from finrag.tracing.phoenix.annotations import IDS_PER_REQUEST
from finrag.tracing.phoenix.client import Phoenix

SAMPLE = "review_sample"
DECIDED_BEFORE = "decided_before"


@dataclass(frozen=True, slots=True)
class Draw:
    """It took `share` of the answers that started from `first` to `last`, and that no earlier draw had taken."""

    first: datetime
    last: datetime
    share: float

    def chance(self, started: datetime) -> float:
        return self.share if self.first <= started <= self.last else 0.0

    def store(self, phoenix: Phoenix, drawn: Mapping[str, bool]) -> None:
        """`drawn` has the span id of each answer, and whether it is decided already."""
        fields = {"first": self.first.isoformat(), "last": self.last.isoformat(), "share": self.share}
        row = {"name": SAMPLE, "annotator_kind": "CODE", "identifier": uuid.uuid4().hex, "result": {"label": "drawn"}}
        phoenix.annotations.put(
            row | {"span_id": span_id, "metadata": fields | {DECIDED_BEFORE: decided}}
            for span_id, decided in drawn.items()
        )


def stored_draws(phoenix: Phoenix) -> list[Draw]:
    """All the draws of the project. Only the spans that were drawn are read."""
    draws = {}
    for span_ids in batches((span_id for _, span_id in phoenix.spans.annotated([SAMPLE])), IDS_PER_REQUEST):
        for mark in (one for one in phoenix.annotations.of_spans(span_ids) if one.name == SAMPLE):
            with suppress(KeyError, TypeError, ValueError):  # Anyone may use the name.
                first, last = (datetime.fromisoformat(mark.metadata[end]) for end in ("first", "last"))
                draws[mark.identifier] = Draw(first, last, float(mark.metadata["share"]))
    return list(draws.values())
