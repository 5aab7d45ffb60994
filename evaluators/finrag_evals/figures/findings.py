"""What the checker says about one figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from math import prod
from typing import Any, Literal

from finrag_core.finance.quantities import Figure


class Verdict(StrEnum):
    """The first two are sound, `unbound` is undecided, and the rest are faults."""

    VERIFIED = "verified"
    DERIVED = "derived"
    UNBOUND = "unbound"
    WRONG_PERIOD = "wrong_period"
    WRONG_ITEM = "wrong_item"
    WRONG_ENTITY = "wrong_entity"
    WRONG_SCALE = "wrong_scale"
    WRONG_SIGN = "wrong_sign"
    WRONG_CURRENCY = "wrong_currency"
    WRONG_MATH = "wrong_math"
    UNSUPPORTED = "unsupported"

    @property
    def sound(self) -> bool:
        return self in (Verdict.VERIFIED, Verdict.DERIVED)

    @property
    def faulty(self) -> bool:
        return not self.sound and self is not Verdict.UNBOUND


@dataclass(frozen=True, slots=True)
class Source:
    """A figure in a passage. `passage` indexes the passages given, and `start` and `end` that passage's text.

    `row` and `column` are a cell's label and heading; for a figure in prose, `row` holds the words around it.
    """

    passage: int
    start: int
    end: int
    text: str
    value: str
    row: str
    column: str = ""
    period: str | None = None
    issuer: str | None = None
    document: str | None = None
    page_index: int | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True, slots=True)
class Finding:
    """The verdict on one figure of an answer.

    `source` is where the figure really stands, and `expected` the value that the answer should have given, printed
    at `expected_source` unless it was computed. `operands` are the sources of a computed figure. `risk` is the
    probability that the figure is faulty, and `reasons` name the evidence that decided it, without quoting any text.
    """

    claim: Figure
    verdict: Verdict
    explanation: str
    source: Source | None = None
    expected: str | None = None
    expected_source: Source | None = None
    operands: tuple[Source, ...] = ()
    risk: float = 0.0
    reasons: tuple[str, ...] = ()
    by: Literal["rules", "judge"] = "rules"

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.claim.text,
            "start": self.claim.start,
            "end": self.claim.end,
            "verdict": self.verdict.value,
            "explanation": self.explanation,
            "source": self.source.as_json() if self.source else None,
            "expected": self.expected,
            "expected_source": self.expected_source.as_json() if self.expected_source else None,
            "operands": [operand.as_json() for operand in self.operands],
            "risk": self.risk,
            "reasons": list(self.reasons),
            "by": self.by,
        }


def overall_risk(findings: Iterable[Finding]) -> float:
    """The probability that at least one figure is faulty. One that is said several times counts once, at its worst."""
    worst: dict[str, float] = {}
    for finding in findings:
        worst[finding.claim.text] = max(finding.risk, worst.get(finding.claim.text, 0.0))
    return round(1.0 - prod(1 - risk for risk in worst.values()), 4)
