"""What an evaluator says about one span."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Annotator = Literal["CODE", "LLM"]


@dataclass(frozen=True, slots=True)
class Annotation:
    """One judgement, ready to be attached to a span.

    What cannot be judged has a label and no score, so that it never counts as a pass. `metadata` holds
    JSON values only. With a `document_position`, the judgement is about that document of a retriever span.
    """

    span_id: str
    name: str
    label: str | None = None
    score: float | None = None
    explanation: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    document_position: int | None = None
    annotator: Annotator = "CODE"
