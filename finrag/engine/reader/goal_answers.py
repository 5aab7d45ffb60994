"""Turns results into the answer that a question's goal calls for: a value, a change, an average or a ranking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from finrag.engine.questions import Goal, Request
from finrag.engine.reader import answer_text
from finrag.engine.reader.calculator import Calculated, facts_of, require_one_currency, value_of
from finrag.engine.reader.found import MissingError
from finrag_core.finance.formulas import Expression, Operation, mean, total
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.vocabulary import Measure

_ADDITIVE = (Measure.MONEY, Measure.COUNT)


@dataclass(frozen=True, slots=True)
class GoalAnswer:
    """`sign` is the direction of a change or the sign of a value, which answers a yes-or-no question."""

    sentences: Sequence[str]
    main: Quantity
    sign: int = 0
    workings: Sequence[tuple[Expression, Quantity]] = ()
    name: str | None = None


def conclude(request: Request, series: Sequence[Sequence[Calculated]]) -> GoalAnswer:
    """`series` holds one metric's results: for each issuer, its periods from the oldest."""
    across_issuers = len(series) > 1 and request.goal in _ACROSS_ISSUERS
    if across_issuers:
        return _ACROSS_ISSUERS[request.goal](request, [result for results in series for result in results])
    parts = [_FOR_ONE_ISSUER.get(request.goal, _values)(request, results) for results in series]
    sentences = [sentence for part in parts for sentence in part.sentences]
    workings = [working for part in parts for working in part.workings]
    if len(parts) == 1 or request.goal not in (Goal.GROWTH, Goal.CAGR):
        return GoalAnswer(sentences, parts[0].main, parts[0].sign, workings, parts[0].name)
    best = (min if request.least else max)(range(len(parts)), key=lambda at: parts[at].main.value)
    leader = series[best][0]
    sentences.insert(0, f"{leader.issuer} had the {_degree('low' if request.least else 'high', len(parts))} growth.")
    return GoalAnswer(
        sentences, parts[best].main, _sign(parts[0].main.value - parts[1].main.value), workings, leader.issuer
    )


def _values(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    last = results[-1]
    main = answer_text.shown(last.expression, last.measure, request)
    return GoalAnswer([answer_text.statement(result, request) for result in reversed(results)], main, _sign(last.value))


def _change(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    old, new = results[0], results[-1]
    moved = Operation("-", new.expression, old.expression)
    asked, request = request, _for_details(request, new.measure) if request.goal is Goal.GROWTH else request
    gap = answer_text.difference(moved, new.measure, request)
    workings: list[tuple[Expression, Quantity]] = [(moved, gap)]
    # Growth from a loss, or of a percentage, misleads more than it tells.
    if new.measure is not Measure.PERCENT and old.value > 0:
        relative = Operation("/", moved, old.expression)
        workings.append((relative, answer_text.shown(relative, Measure.PERCENT, asked)))
    elif request.goal is Goal.GROWTH and new.measure is not Measure.PERCENT:
        raise MissingError(f"{answer_text.subject(old)} was not positive in {old.period}, so it has no growth rate")
    sizes = [quantity for _, quantity in workings][:: -1 if request.goal is Goal.GROWTH else 1]
    sign = _sign(value_of(moved))
    by = ", or ".join(str(answer_text.size(quantity)) for quantity in sizes) + "," * (len(sizes) > 1)
    before, after = (f"{answer_text.figure(result, request)} in {answer_text.when(result)}" for result in (old, new))
    if request.goal is Goal.VALUE_AND_CHANGE:
        step = f"{'up' if sign > 0 else 'down'} {by}" if sign else "unchanged"
        sentence = f"{answer_text.statement(new, request).removesuffix('.')}, {step} from {before}."
        return GoalAnswer([sentence], answer_text.shown(new.expression, new.measure, request), sign, workings)
    step = f"{'rose' if sign > 0 else 'fell'} {by}" if sign else "was unchanged"
    return GoalAnswer([f"{answer_text.subject(new)} {step} from {before} to {after}."], sizes[0], sign, workings)


def _compound_growth(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    old, new = results[0], results[-1]
    years = (new.period.fiscal_year or 0) - (old.period.fiscal_year or 0)
    if old.value <= 0 or new.value <= 0 or years < 1:
        raise MissingError(f"compound growth needs a positive {new.name} in two different years")
    factor = Operation("^", Operation("/", new.expression, old.expression), Operation("/", Decimal(1), Decimal(years)))
    rate = Operation("-", factor, Decimal(1))
    return _summary(request, results, "compound annual growth rate", rate, Measure.PERCENT)


def _average(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    return _summary(request, results, "average", mean(*(r.expression for r in results)), results[0].measure)


def _sum(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    if results[0].measure not in (*_ADDITIVE, Measure.PER_SHARE):
        raise MissingError(f"figures for {results[0].name} cannot be added up")
    return _summary(request, results, "sum", total(*(r.expression for r in results)), results[0].measure)


def _summary(
    request: Request, results: Sequence[Calculated], what: str, expression: Expression, measure: Measure
) -> GoalAnswer:
    require_one_currency(facts_of(expression))
    first, last = results[0], results[-1]
    main = answer_text.shown(expression, measure, request)
    if first.issuer == last.issuer:
        scope = f"{answer_text.subject(first)} from {answer_text.when(first)} to {answer_text.when(last)}"
    else:
        scope = f"the {first.name} of {answer_text.listed(dict.fromkeys(result.issuer for result in results))}"
    detailed = request if measure is first.measure else _for_details(request, first.measure)
    details = [answer_text.statement(result, detailed) for result in results]
    return GoalAnswer([f"The {what} of {scope} was {main}.", *details], main, _sign(main.value), [(expression, main)])


def _ranking(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    if results[0].measure in (Measure.MONEY, Measure.PER_SHARE):
        require_one_currency(facts_of(*(result.expression for result in results)))
    lowest = request.goal is Goal.LOWEST
    ranked = sorted(results, key=lambda result: result.value, reverse=not lowest)
    best = ranked[0]
    sentences = [answer_text.statement(result, request) for result in ranked]
    main, degree = (
        answer_text.shown(best.expression, best.measure, request),
        _degree("low" if lowest else "high", len(ranked)),
    )
    if len(ranked) > 1 and ranked[1].value == best.value:
        return GoalAnswer([f"Neither had the {degree} {best.name}.", *sentences], main)
    sign = _sign(results[0].value - results[-1].value)
    if len({result.issuer for result in results}) == 1 and len(request.issuers) < 2:
        opening = f"{answer_text.subject(best)} was {degree} in {best.period}."
        return GoalAnswer([opening, *sentences], main, sign, name=str(best.period))
    opening = f"{best.issuer} had the {degree} {best.name}."
    return GoalAnswer([opening, *sentences, *_calendars(results)], main, sign, name=best.issuer)


def _gap(request: Request, results: Sequence[Calculated]) -> GoalAnswer:
    if len(results) != 2:
        raise MissingError("a difference needs exactly two figures")
    high, low = sorted(results, key=lambda result: result.value, reverse=True)
    ranking = _ranking(request, results)
    apart = Operation("-", high.expression, low.expression)
    main = answer_text.difference(apart, high.measure, request)
    opening = f"The difference in {high.name} was {main}."
    return GoalAnswer([opening, *ranking.sentences], main, ranking.sign, [(apart, main)], ranking.name)


def _for_details(request: Request, measure: Measure) -> Request:
    """The rounding asked for is that of the rate, not of the amounts behind it."""
    return request if measure is Measure.PERCENT else replace(request, decimals=None)


def _calendars(results: Sequence[Calculated]) -> list[str]:
    ends = {end.month for result in results if (end := result.facts[0].period.end)}
    return ["Their fiscal periods end in different months."] if len(ends) > 1 else []


def _degree(adjective: str, among: int) -> str:
    return adjective + ("er" if among == 2 else "est")


def _sign(value: Decimal) -> int:
    return (value > 0) - (value < 0)


_Concluder = Callable[[Request, Sequence[Calculated]], GoalAnswer]
_ACROSS_ISSUERS: dict[Goal, _Concluder] = {
    Goal.HIGHEST: _ranking,
    Goal.LOWEST: _ranking,
    Goal.DIFFERENCE: _gap,
    Goal.SUM: _sum,
}
_FOR_ONE_ISSUER: dict[Goal, _Concluder] = {
    **_ACROSS_ISSUERS,
    **dict.fromkeys((Goal.CHANGE, Goal.GROWTH, Goal.VALUE_AND_CHANGE), _change),
    Goal.CAGR: _compound_growth,
    Goal.AVERAGE: _average,
}
