"""What a comparison with the gold answer comes to."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Grade:
    """A label, the way in which the two answers were compared, and why they do or do not agree."""

    label: Literal["correct", "incorrect", "refusal", "unknown"]
    method: Literal[
        "exact",
        "refusal",
        "json",
        "range",
        "figure",
        "comparison",
        "yes_no",
        "direction",
        "date",
        "name",
        "list",
        "key_words",
        "judge",
    ]
    reason: str


def right_if(agrees: bool) -> Literal["correct", "incorrect"]:
    return "correct" if agrees else "incorrect"
