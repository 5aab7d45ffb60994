"""What an answerer is given, and what it gives back."""

import textwrap
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from finrag.engine.questions import Kind, Request
from finrag.tracing import OpenSpan
from finrag_core.finance.quantities import Quantity, Unit
from finrag_evals import Passage
from finrag_evals.episode import Citation

_LONGEST_ROW = 68
_BRACKETS = str.maketrans("[]", "()")

Typed = float | bool | str | list[str] | None
"""An answer of the kind that was asked for. None stands for N/A."""


@dataclass(frozen=True, slots=True)
class TableRow:
    """One cited figure. `value` is in whole units; `unit` is a currency's code, "percent", "times" or "number"."""

    issuer: str
    item: str
    period: str
    value: float
    unit: str
    citation: Citation

    @classmethod
    def of(cls, issuer: str, item: str, period: str, quantity: Quantity, passage: Passage) -> "TableRow":
        unit = quantity.currency or ("number" if quantity.unit is Unit.AMOUNT else str(quantity.unit))
        page = Citation(passage.metadata["document"], passage.metadata["page_index"])
        return cls(issuer, item, period, float(quantity.value), unit, page)


@dataclass(frozen=True, slots=True)
class Draft:
    """An answer and the passages that it cites. `value` is its main figure in whole units, a percentage as 46.2."""

    text: str
    cited: tuple[Passage, ...] = ()
    value: Decimal | None = None
    holds: bool | None = None
    """The answer to a yes-or-no question."""
    names: tuple[str, ...] = ()
    refused: bool = False
    table: tuple[TableRow, ...] = ()
    nearest: tuple[TableRow, ...] = ()
    """For a refusal, the figures that come closest to what was asked."""

    @classmethod
    def refusal(cls, reason: str, nearest: tuple[TableRow, ...] = ()) -> "Draft":
        advice = f' To get the nearest row, ask for its "{nearest[0].item}" in {nearest[0].period}.' if nearest else ""
        return cls(f"I cannot answer: {reason.rstrip('.')}.{advice}", refused=True, nearest=nearest)

    def typed(self, kind: Kind | None) -> Typed:
        as_kind: dict[Kind | None, Typed] = {
            Kind.NUMBER: None if self.value is None else float(self.value),
            Kind.BOOLEAN: self.holds,
            Kind.NAME: self.names[0] if self.names else None,
            Kind.NAMES: list(self.names) or None,
        }
        return as_kind.get(kind)


@dataclass(frozen=True, slots=True)
class Task:
    """One question to answer from passages, best first."""

    request: Request
    passages: tuple[Passage, ...]
    findings: tuple[tuple[str, str], ...] = ()
    """The question and answer of each hop, when their results are to be composed."""
    objection: str | None = None
    """Why the guard rejected the last draft."""


class Answerer(Protocol):
    """The reader, or a language model."""

    @property
    def name(self) -> str:
        """What users are told answered: `reader`, or the model."""

    @property
    def span_kind(self) -> str:
        """The OpenInference kind of the span that `answer` is given."""

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        """Answer, and record with `span.step` the passages that were really used."""


def cite(passage: Passage, row: str | None = None) -> str:
    """How an answer points at a passage: "[report.pdf, p. 32]", or "[report.pdf, p. 32, row: Net sales]"."""
    label = f", row: {textwrap.shorten(row.translate(_BRACKETS), _LONGEST_ROW, placeholder='…')}" if row else ""
    return f"[{passage.metadata['document']}, p. {passage.metadata['page_index'] + 1}{label}]"
