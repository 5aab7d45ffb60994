"""What the engine returns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from finrag.engine.drafts import TableRow, Typed
from finrag_evals import Passage
from finrag_evals.episode import Citation


@dataclass(frozen=True, slots=True)
class Answer:
    """`value` is the main figure in whole units, a percentage as 46.2. Of the `passages`, cited ones come first."""

    text: str
    value: float | None
    refused: bool
    citations: tuple[Citation, ...]
    passages: tuple[Passage, ...]
    answerer: str
    trace_id: str
    span_id: str
    typed: Typed = None
    """The answer as the kind that was asked for. None stands for N/A."""
    table: tuple[TableRow, ...] = ()
    """Each figure that it gives, by issuer, item and period."""
    nearest: tuple[TableRow, ...] = ()
    """For a refusal, the figures that come closest to what was asked."""
    read_as: str | None = None
    """The question that was answered, if it was spelt out from earlier ones or restated by a model."""

    @property
    def retrieved(self) -> tuple[Citation, ...]:
        return pages_of(self.passages)

    def to_json(self) -> dict[str, Any]:
        """The fields that `finrag ask --json` prints."""
        return {
            "answer": self.text,
            "value": self.value,
            "refused": self.refused,
            "citations": _rows(self.citations),
            "retrieved": _rows(self.retrieved),
            "trace_id": self.trace_id,
            "answerer": self.answerer,
            "read_as": self.read_as,
            "table": list(map(asdict, self.table)),
        } | ({"nearest": list(map(asdict, self.nearest))} if self.refused else {})


def pages_of(passages: Iterable[Passage]) -> tuple[Citation, ...]:
    """Each page once, in order."""
    return tuple(dict.fromkeys(Citation(p.metadata["document"], p.metadata["page_index"]) for p in passages))


def _rows(pages: Iterable[Citation]) -> list[dict[str, Any]]:
    return [{"document": page.document, "page_index": page.page_index} for page in pages]
