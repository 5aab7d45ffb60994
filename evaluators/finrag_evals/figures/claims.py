"""What an answer claims: each figure, with the words and periods that say what it is."""

from dataclasses import dataclass

from finrag_core.facts.fact_query import Query
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Figure, Quantity
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.phrases import Phrase
from finrag_core.mentions.trends import Trend


@dataclass(slots=True, eq=False)
class Claim:
    """A figure, placed in the answer as it was given. A row of a table, and a record, count as one sentence."""

    figure: Figure
    phrase: Phrase
    query: Query
    sentence: int
    lead: str = ""
    """The words of its sentence before it."""
    span: tuple[Period, ...] = ()
    """Every period that its sentence names."""
    column: tuple[int, int] | None = None
    """The table and the column of a cell."""
    scale_hint: int | None = None
    """The scale that its heading or its label gives, or in which the question wants its answer."""
    position: int = 0
    operand: bool = False
    """Whether it stands within arithmetic that is written out."""
    given: bool = False
    """Whether it comes from the question, or is a constant. Such a figure is computed with, but not judged."""

    @property
    def quantity(self) -> Quantity:
        return self.figure.quantity

    @property
    def mention(self) -> Mention:
        return self.query.mention

    @property
    def direction(self) -> int:
        """-1 or 1 if it has a sign or is called a fall or a rise, else 0."""
        if self.quantity.number < 0 and (self.column or not self.figure.bracketed):
            return -1
        return 1 if self.figure.text.startswith("+") else self.mention.direction


@dataclass(frozen=True, slots=True)
class LevelComparison:
    """A level, the one that it is set against if the answer gives that, and which way it is said to have moved."""

    new: Claim
    old: Claim | None
    trend: Trend
