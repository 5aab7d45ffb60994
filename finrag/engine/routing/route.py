"""A router's decision."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from finrag.engine.routing.intent import Intent
from finrag_core.finance.periods import Period
from finrag_evals.episode import Routing


@dataclass(frozen=True, slots=True)
class Route:
    """Where to search for one question. Issuer and period are hard filters; all else is a preference."""

    subject: str | None = None
    """The question without its instructions, issuers and periods. None searches for the question as it is."""
    issuers: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()
    weights: Mapping[str, float] | None = None
    """The documents to search, best first, each with a weight of up to 1. None searches all."""
    leading: tuple[str, ...] = ()
    """The documents whose statements are returned whole."""
    intent: Intent = field(default_factory=Intent)
    fallbacks: tuple[str, ...] = ()
    missing: str | None = None
    """What the question needs and the index lacks, as a clause: "no filing of Tesla is indexed"."""
    uncovered: bool = False
    """Whether it lacks only a filing for the period."""

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(self.weights or ())

    def to_routing(self, span_id: str = "") -> Routing:
        """The decision as spans record it."""
        return Routing(
            span_id,
            issuers=self.issuers,
            fiscal_years=tuple(sorted({period.fiscal_year for period in self.periods if period.fiscal_year})),
            documents=self.documents,
            sections=tuple(map(str, (*self.intent.statements, *self.intent.topics))),
            fallbacks=self.fallbacks,
            missing=self.missing,
        )
