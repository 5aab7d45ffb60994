"""How the reader writes figures, their sources and its working."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from finrag.engine.asked_periods import period_name
from finrag.engine.drafts import TableRow, cite
from finrag.engine.questions import Kind, Request
from finrag.engine.reader.calculator import Calculated, fact_of, facts_of, value_of
from finrag.engine.reader.found import FoundFigure
from finrag_core.finance.formulas import Expression, Operand, render
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.timing import ends_early
from finrag_core.finance.vocabulary import Measure, bare_label
from finrag_core.mentions.subjects import TOTAL
from finrag_core.text.words import terms_of

_DECIMALS = {Measure.PERCENT: 1, Measure.RATIO: 2, Measure.DAYS: 1, Measure.PER_SHARE: 2}
_TYPED_DIGITS = 4
"""A typed number is for further use, so it keeps more digits than a sentence needs."""
_MOST_DECIMALS = 12


def shown(expression: Expression, measure: Measure, request: Request) -> Quantity:
    """A figure in the units and rounding asked for; otherwise as precise as what it was computed from."""
    value, printed = value_of(expression), [fact.quantity for fact in facts_of(expression)]
    if isinstance(expression, Operand) and measure in _DECIMALS and request.decimals is None:
        return printed[0]
    if measure is Measure.PERCENT:
        return Quantity(_rounded(value * 100, request, measure), unit=Unit.PERCENT)
    currency = next((quantity.currency for quantity in printed if quantity.currency), None)
    if measure in _DECIMALS:
        return Quantity(_rounded(value, request, measure), currency=currency if measure is Measure.PER_SHARE else None)
    finest = min(printed, key=lambda quantity: quantity.step)
    scale = finest.scale if request.scale is None else request.scale
    places = max(0, -finest.step.scaleb(-(scale or 0)).adjusted()) if request.decimals is None else request.decimals
    return Quantity(_round(value.scaleb(-(scale or 0)), places), scale, currency=currency)


def difference(expression: Expression, measure: Measure, request: Request) -> Quantity:
    """The gap between two figures, which for percentages is in points."""
    if measure is Measure.PERCENT and request.basis_points:
        return Quantity(_round(value_of(expression) * 10_000, request.decimals or 0), unit=Unit.BASIS_POINTS)
    quantity = shown(expression, measure, request)
    return replace(quantity, unit=Unit.POINTS) if measure is Measure.PERCENT else quantity


def size(quantity: Quantity) -> Quantity:
    return replace(quantity, number=abs(quantity.number))


def figure(result: Calculated, request: Request) -> str:
    """A result's figure, with its source if it is printed."""
    text = f"{shown(result.expression, result.measure, request)}{' days' * (result.measure is Measure.DAYS)}"
    return f"{text} {_cited(result.printed)}" if result.printed else text


def subject(result: Calculated) -> str:
    if (fact := result.printed) and not fact.is_named:
        return f"{result.issuer}{possessive(result.issuer)} {_printed(fact)}"
    counted = result.measure is Measure.COUNT and result.name.endswith("s") and "number" not in result.name.lower()
    return f"{result.issuer}{possessive(result.issuer)} {'number of ' * counted}{result.name}"


def _printed(fact: FoundFigure) -> str:
    return f'row "{fact.printed_name}"' if fact.printed_name else "figure"


def _cited(fact: FoundFigure) -> str:
    """The page, with the row's label if that differs from the figure's name by more than "net" or "total"."""
    label, name = terms_of(bare_label(fact.label or "")) - {TOTAL}, terms_of(fact.name)
    is_alike = label <= name or (label - name == {"net"} and "interest" not in label)
    return cite(fact.passage, None if is_alike or not fact.is_named else fact.label)


def possessive(name: str) -> str:
    return "'" if name.endswith("s") else "'s"


def when(result: Calculated) -> str:
    """The period, with its last day where the fiscal year's number could mislead."""
    end = next((fact.period.end for fact in result.facts if fact.period.year == result.period.year), None)
    misleading = (
        end and result.period.year and not result.period.quarter and (end.year != result.period.year or ends_early(end))
    )
    return period_name(result.period) + (f" (ended {end:%B} {end.day}, {end.year})" if end and misleading else "")


def statement(result: Calculated, request: Request) -> str:
    return f"{subject(result)} in {when(result)} {_was(result)} {figure(result, request)}."


def sources(results: Sequence[Calculated]) -> list[str]:
    """A line for each operand that the sentences have not cited, and for each sentence that was read."""
    cited = {(fact.issuer, fact.name, fact.period) for result in results if (fact := result.printed)}
    facts = facts_of(*(result.expression for result in results))
    several = len({fact.issuer for fact in facts}) > 1
    lines = [_source(f, several) for f in facts if (f.issuer, f.name, f.period) not in cited]
    return lines + [f'- "{fact.quote}" {cite(fact.passage)}' for fact in facts if fact.quote]


def working(expression: Expression, outcome: Quantity) -> str:
    """The sum, with bare digits where all of its figures share a scale."""
    facts = facts_of(expression)
    bare = len({fact.quantity.scale for fact in facts}) == 1

    def digits(fact: FoundFigure) -> str:
        return str(replace(fact.quantity, currency=None, scale=None if bare else fact.quantity.scale))

    return f"Working: {render(expression, lambda operand: digits(fact_of(operand)))} = {outcome}"


def table_row(result: Calculated, request: Request) -> TableRow:
    quantity = shown(result.expression, result.measure, request)
    return TableRow.of(result.issuer, result.name, period_name(result.period), quantity, result.facts[0].passage)


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _was(result: Calculated) -> str:
    if result.printed and not result.printed.is_named:
        return "was"
    head = re.split(r" (?:from|of|per|as|in|less|paid)\b", result.name)[0]
    plural = head.endswith("s") and not head.endswith("ss") and result.measure is Measure.MONEY
    return "were" if plural else "was"


def _source(fact: FoundFigure, with_issuer: bool) -> str:
    name = f"{fact.issuer}{possessive(fact.issuer)} {fact.name}" if with_issuer else _capitalised(fact.name)
    name = name if fact.is_named else _capitalised(_printed(fact))
    return f"- {name}, {period_name(fact.period)}: {fact.quantity} {_cited(fact)}"


def _capitalised(name: str) -> str:
    """The first letter in upper case, except in names such as iPhone."""
    return name if name[1:2].isupper() else name[:1].upper() + name[1:]


def _rounded(value: Decimal, request: Request, measure: Measure) -> Decimal:
    """Unless the question says how to round, a small figure keeps two digits rather than become zero."""
    digits = _TYPED_DIGITS if request.kind is Kind.NUMBER else 0 if measure is Measure.PERCENT else 2
    usual = max(_DECIMALS[measure], digits - 1 - value.adjusted() if value and digits else 0)
    return _round(value, usual if request.decimals is None else request.decimals)


def _round(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-min(places, _MOST_DECIMALS)), ROUND_HALF_UP) + 0
