"""A piece of arithmetic over known values, and whether a claim is its result."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from finrag_core.finance.formulas import Expression, Operation, compute, operands, render
from finrag_core.finance.quantities import Quantity, Unit
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import SCALE_SLIPS, has_digits_of, reach, significant_digits
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.signs import currency_differs, stated_sign
from finrag_evals.figures.values import Judgement, Value

MOST_DIGITS = 30
MOST_EXACT_DIGITS = 20
FAR = Decimal("0.1")
SLIGHT = Decimal("0.001")
"""Models divide in their heads: a quotient that is off by no more than this share is a slip, not an invention."""


@dataclass(eq=False)
class Calculation:
    """An expression and the value of each of its operands.

    A `fraction` may be stated as a percentage. A `directed` result must be stated with its sign or its direction.
    Arithmetic that the answer has `written` out may mix percentages with fractions, and drop scales. An `evident`
    calculation is so plainly the one meant that a claim which differs from it can be called wrong by it.
    """

    expression: Expression
    values: Mapping[str, Value]
    fraction: bool = False
    directed: bool = False
    written: bool = False
    evident: bool = False

    @property
    def inputs(self) -> Collection[Value]:
        return self.values.values()

    @cached_property
    def results(self) -> list[Decimal]:
        """The result from the operands before they were rounded and as they were stated, and without their signs."""
        ways = [{name: value.exact for name, value in self.values.items()}]
        if (stated := {name: value.quantity.value for name, value in self.values.items()}) != ways[0]:
            ways.append(stated)
        if min(stated.values()) < 0:
            ways += [{name: abs(number) for name, number in way.items()} for way in ways]
        if self.written:
            # An operand that is in no passage has no scale of its own; it is meant in that of the others.
            scale = max(value.quantity.scale or 0 for value in self.inputs)
            lost = [name for name, value in self.values.items() if value.doubt and value.quantity.scale is None]
            ways.insert(0 if lost else len(ways), stated | {name: stated[name].scaleb(scale) for name in lost})
            ways.append({name: value.quantity.number for name, value in self.values.items()})
            ways.append(
                {name: number.scaleb(-2 * self.values[name].quantity.is_share) for name, number in stated.items()}
            )
        distinct = [way for at, way in enumerate(ways) if way not in ways[:at]]
        return [result for way in distinct if (result := _computed(self.expression, way)) is not None]

    def __str__(self) -> str:
        return render(self.expression, lambda operand: str(replace(self.values[operand.item].quantity, currency=None)))

    def steps(self) -> Iterator["Calculation"]:
        """This calculation and every one inside it."""
        if isinstance(self.expression, Operation):
            yield self
            left, right = self.expression.left, self.expression.right
            sides = [left, right]
            if self.expression.symbol == "/" and isinstance(left, Operation) and left.symbol == "×":
                sides.append(Operation("/", left.right, right))  # "365 × a / b" is often worked as 365 × (a / b).
            for side in sides:
                values = {operand.item: self.values[operand.item] for operand in operands(side)}
                part = replace(self, expression=side, values=values, fraction=False)
                yield from part.steps() if side is left or side is right else [part]

    def powers(self, claim: Claim) -> list[int]:
        """The powers of ten by which the result may rightly differ from the claim's digits, the likeliest first."""
        said = claim.quantity
        of_shares = any(value.quantity.is_share for value in self.inputs)
        if said.is_share:
            base = 2 * (said.unit is Unit.BASIS_POINTS)
            if self.written:
                return (
                    [base, base + 2]
                    if of_shares or any(value.exact == 100 for value in self.inputs)
                    else [base + 2, base]
                )
            return (
                [base + 2]
                if self.fraction
                else [base]
                if of_shares or not any(v.quantity.scale for v in self.inputs)
                else []
            )
        if self.fraction or (of_shares and not self.written):
            return [] if said.scale or (of_shares and said.currency) else [0]
        scales = [value.quantity.scale or 0 for value in self.inputs]
        if said.scale is None:
            mixed = [one - other for one in set(scales) for other in set(scales)] if self.written else []
            return [*(-scale for scale in scales), 0, -(claim.scale_hint or 0), *mixed]
        converts = self.written and any(value.exact in (10**3, 10**6, 10**9) for value in self.inputs)
        return [-said.scale, *(SCALE_SLIPS if converts or not any(scales) else ())]

    def check(self, claim: Claim) -> Judgement | None:
        """The verdict if the claim has the digits of the result, else None."""
        if not any(has_digits_of(claim, result) for result in self.results):
            return None
        low, high = reach(claim)
        for power in self.powers(claim):
            if matching := [result for result in self.results if low <= abs(result.scaleb(power)) <= high]:
                return self._matched(claim, matching, power)
        if claim.quantity.scale and not self.fraction and significant_digits(claim.quantity) > 2:
            slips = (result.scaleb(slip - claim.quantity.scale) for result in self.results for slip in SCALE_SLIPS)
            if any(low <= abs(result) <= high for result in slips):
                return self.refute(claim, Verdict.WRONG_SCALE, "has the wrong scale")
        return None

    def misrounded(self, claim: Claim) -> Judgement | None:
        """Undecided, if a result with many digits is off only in its last ones, as 36.7 is for 36.756.

        It takes three digits where the working is shown or the rest were cut off, and otherwise four.
        """
        digits = significant_digits(claim.quantity)
        if not (self.written or self.evident) or digits < 3 or not self.results or not self.powers(claim):
            return None
        (low, high), result = reach(claim), abs(self._nearest(claim))
        is_quotient = significant_digits(Quantity(result.normalize())) > MOST_EXACT_DIGITS
        short_by = result - abs(claim.quantity.number)
        close = abs(short_by) < max(high - low, result * SLIGHT * is_quotient)
        close = close and (digits > 3 or self.written or short_by > 0)
        return self.refute(claim, Verdict.UNBOUND, "is slightly off") if close else None

    def drifted(self, claim: Claim) -> Judgement | None:
        """Undecided, if the claim follows only from percentages that the answer rounded on the way."""
        if all(value.quantity.is_share or not value.facts for value in self.inputs):
            values = {name: value.unrounded() for name, value in self.values.items()}
            exact = replace(self, values=values)
            return None if exact.check(claim) else exact.refute(claim, Verdict.UNBOUND, "comes from rounding too early")
        return None

    def is_far_from(self, claim: Claim) -> bool:
        """Whether a claim differs from the result by more than a choice between near-equal rows could explain."""
        if not self.results or not self.powers(claim) or self.check(claim):
            return False
        result = abs(self._nearest(claim))
        return abs(result - abs(claim.quantity.number)) > result * FAR

    def refute(self, claim: Claim, verdict: Verdict = Verdict.WRONG_MATH, fault: str = "does not follow") -> Judgement:
        """The verdict that the claim is not the result, with what is."""
        if not self.results:
            return self._judgement(claim, verdict, f"{claim.figure.text} {fault}: {self} has no value.")
        said, number = claim.quantity, self._nearest(claim)
        places = min(max(-int(said.number.as_tuple().exponent), 1 - number.adjusted() if number else 0, 0), 8)
        right = replace(
            said, number=Decimal(f"{number.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places):.{places}f}")
        )
        judged = self._judgement(claim, verdict, f"{claim.figure.text} {fault}: {self} = {right}.")
        return replace(judged, expected=right)

    def _nearest(self, claim: Claim) -> Decimal:
        """The result, in whichever of the scales open to the claim brings it closest."""
        size = claim.quantity.number.adjusted()
        readings = (self.results[0].scaleb(power) for power in self.powers(claim) or [0])
        return min(readings, key=lambda reading: abs(reading.adjusted() - size))

    def _matched(self, claim: Claim, results: list[Decimal], power: int) -> Judgement:
        sign = stated_sign(claim)
        if self.directed and sign and all(result * sign < 0 for result in results):
            return self.refute(claim, Verdict.WRONG_SIGN, "has the wrong direction")
        currencies = {fact.quantity.currency for value in self.inputs for fact in value.facts}
        if len(currencies) == 1 and currency_differs(claim, *currencies):
            return self._judgement(
                claim, Verdict.WRONG_CURRENCY, f"{claim.figure.text} is {self}, but in {currencies.pop()}."
            )
        said = claim.quantity
        scale = said.scale if said.scale is not None or said.is_share or self.fraction or power >= 0 else -power
        computed = Quantity(results[0].scaleb(power), scale, said.unit, said.currency)
        doubt = next((value.doubt for value in self.inputs if value.doubt), None)
        verdict, caveat = (Verdict.UNBOUND, f", but {doubt}") if doubt else (Verdict.DERIVED, "")
        judged = self._judgement(claim, verdict, f"{claim.figure.text} is {self}{caveat}.")
        direction = int(results[0].compare(0)) if self.directed and not self.written else 0
        return replace(judged, computed=computed, direction=direction)

    def _judgement(self, claim: Claim, verdict: Verdict, explanation: str) -> Judgement:
        facts = tuple(dict.fromkeys(fact for value in self.inputs for fact in value.facts))
        return Judgement(claim, verdict, explanation, operands=facts)


def _computed(expression: Expression, numbers: Mapping[str, Decimal]) -> Decimal | None:
    try:
        result = compute(expression, lambda operand: numbers[operand.item])
    except ArithmeticError:
        return None
    return result if not result or abs(result.adjusted()) <= MOST_DIGITS else None
