"""Judged claims, and the values that later arithmetic can build on."""

from dataclasses import dataclass, replace
from decimal import Decimal

from finrag_core.facts import Fact
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.figures.sources import source_of


@dataclass(slots=True, eq=False)
class Value:
    """An operand. `exact` is what its digits were rounded from, in whole units, and `facts` where that is printed.

    `doubt` says why nothing computed from it can count as verified.
    """

    quantity: Quantity
    exact: Decimal
    period: Period | None = None
    facts: tuple[Fact, ...] = ()
    doubt: str | None = None

    @classmethod
    def of(cls, fact: Fact, doubt: str | None = None) -> "Value":
        return cls(fact.quantity, fact.quantity.value, fact.period, (fact,), doubt)

    def unsigned(self) -> "Value":
        return replace(self, quantity=replace(self.quantity, number=abs(self.quantity.number)), exact=abs(self.exact))

    def unrounded(self) -> "Value":
        number = self.exact.scaleb(-(self.quantity.scale or 0))
        return replace(self, quantity=replace(self.quantity, number=Decimal(f"{number:.6g}")))


@dataclass(slots=True, eq=False)
class Judgement:
    """A verdict on a claim. `fact` is where it is printed, and `computed` the result if it comes from `operands`."""

    claim: Claim
    verdict: Verdict
    explanation: str
    fact: Fact | None = None
    expected: Fact | Quantity | None = None
    computed: Quantity | None = None
    operands: tuple[Fact, ...] = ()
    direction: int = 0
    """Whether a computed change is a rise (1) or a fall (-1)."""

    def restated(self, claim: Claim) -> "Judgement":
        """The same verdict, for a claim that says the figure again."""
        return replace(
            self, claim=claim, explanation=self.explanation.replace(self.claim.figure.text, claim.figure.text, 1)
        )

    @property
    def value(self) -> Value:
        """The claim as an operand, with the scale that it left out."""
        claim, said = self.claim, self.claim.quantity
        basis = self.computed or (self.fact.quantity if self.fact else None)
        exact = said.value
        if basis and basis.number and said.number and not self.verdict.faulty:
            power = round((abs(basis.value) / abs(said.number)).log10())
            if claim.figure.bracketed:
                said = replace(said, number=said.number.copy_sign(basis.number))
            if said.scale is None and power and not power % 3:
                said = replace(said, scale=power)
            exact = abs(basis.value).scaleb((said.scale or 0) - power).copy_sign(said.number)
        period = claim.periods[0] if len(claim.periods) == 1 else None
        doubt = None if self.verdict.sound else f"{claim.figure.text} is {self.verdict.value.replace('_', ' ')}"
        facts = self.operands or ((self.fact,) if self.fact else ())
        return Value(said, exact, (self.fact and self.fact.period) or period, facts, doubt)

    def finding(self) -> Finding:
        expected = self.expected
        printed = None if expected is None or isinstance(expected, Quantity) else expected
        return Finding(
            self.claim.figure,
            self.verdict,
            self.explanation,
            source_of(self.fact) if self.fact else None,
            str(printed.quantity if printed else expected) if expected else None,
            source_of(printed) if printed else None,
            tuple(source_of(fact) for fact in self.operands),
        )
