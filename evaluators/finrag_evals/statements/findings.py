"""What the checker says about one statement."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Any, Literal, Self

from finrag_core.passages import Passage, document_of, page_of


class StatementVerdict(StrEnum):
    """`contradicted`, `misquoted` and `unsupported` are faults."""

    SUPPORTED = auto()
    UNDECIDED = auto()
    CONTRADICTED = auto()
    MISQUOTED = auto()
    UNSUPPORTED = auto()

    @property
    def faulty(self) -> bool:
        return self not in (StatementVerdict.SUPPORTED, StatementVerdict.UNDECIDED)


class StatementKind(StrEnum):
    """What about a statement was checked."""

    TREND = auto()
    COMPARISON = auto()
    QUOTATION = auto()
    DATE = auto()
    NAME = auto()
    POLARITY = auto()
    MODALITY = auto()
    CAUSE = auto()
    WORDING = auto()


@dataclass(frozen=True, slots=True)
class StatementSource:
    """A sentence or a cell. `passage` indexes the passages given, and `start` and `end` that passage's text."""

    passage: int
    start: int
    end: int
    text: str
    document: str | None = None
    page_index: int | None = None

    @classmethod
    def at(cls, passages: Sequence[Passage], position: int, start: int, end: int) -> Self:
        passage = passages[position]
        return cls(position, start, end, passage.text[start:end], document_of(passage), page_of(passage))


@dataclass(frozen=True, slots=True)
class StatementFinding:
    """The verdict on the words between two offsets of an answer. An undecided one has the closest source, if any."""

    text: str
    start: int
    end: int
    kind: StatementKind
    verdict: StatementVerdict
    explanation: str
    source: StatementSource | None = None
    by: Literal["rules", "judge"] = "rules"

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"kind": self.kind.value, "verdict": self.verdict.value}
