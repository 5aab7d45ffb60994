"""A tool's result as evidence. What it leaves unsaid, its arguments say."""

import json
import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.companies import Company, company_at_the_head
from finrag_core.facts import Facts
from finrag_core.facts.contents import contents_of
from finrag_core.finance.constants import LARGEST_COUNT
from finrag_core.finance.quantities import find_figures, parse_cell
from finrag_core.finance.units import is_caption, read_units
from finrag_core.passages import Passage
from finrag_evals.episode import ToolCall
from finrag_evals.prose import amounts
from finrag_evals.span_values import parse_json
from finrag_evals.tools.arguments import CallSubject, read_request
from finrag_evals.tools.calculators import operands_of
from finrag_evals.tools.tickers import known_as

CALL = "tool_call"
"""In a passage's metadata: the position, among the episode's calls, of the one whose result it is."""
LONGEST_ERROR = 400
LONGEST_LABELLED = 5_000
"""A longer result says itself what it is."""

_LONE_FIGURE = re.compile(
    r"(?:(?P<column>[A-Za-z]\w*)\s*\n[-\s]*?)?(?P<figure>-?\d[\d,.]*)(?: \(?(?P<unit>[^\d\n()]{1,30})\)?)?"
)
_WHOLE_UNITS = 10**9
"""A number of this size is not in thousands or millions, whatever is said of the tool."""
_TUPLE = re.compile(r"\s*\(.*,.*\)\s*")
_DATA = ("data", "result", "results", "rows")
_FAILURE = lexicon.pattern("tool_failure")


def failure_of(call: ToolCall) -> str | None:
    """Why a call failed, by its span or by a result that is only an error message."""
    if call.error or not (text := (call.result or "").strip()):
        return call.error
    if isinstance(fields := parse_json(text), dict):
        denies = fields.get("status") in ("error", "failed") or False in (fields.get("ok"), fields.get("success"))
        error = fields.get("error") or fields.get("errors")
        has_data = any(isinstance(held, dict | list) and held for name, held in fields.items() if name in _DATA)
        return str(fields.get("message") or error or text) if (error or denies) and not has_data else None
    found = _FAILURE.search(text[:LONGEST_ERROR])
    is_a_message = found and (found["plain"] or (len(text) < LONGEST_ERROR and not amounts(text)))
    return text.partition("\n")[0] if is_a_message else None


def evidence_of(call: ToolCall, known: Sequence[Company] = (), description: str = "") -> Passage | None:
    """The result as a passage, unless it is a failure or a calculation's.

    `known` companies give a ticker its name, and the tool's `description` may give the units.
    """
    if (
        not (call.result or "").strip("[]{} \n")
        or failure_of(call)
        or operands_of(call.name, call.arguments) is not None
    ):
        return None
    if _only_echoes(call):
        return None
    request, text, metadata = read_request(call.name, call.arguments), call.result or "", {"tool": call.name}
    if len(request.companies) == 1 and not request.search and not company_at_the_head(text):
        own = contents_of(text).companies if len(text) <= LONGEST_LABELLED else ()
        company = known_as(request.companies[0].value, [*own, *known])
        metadata |= {"issuer": company.name} | ({"ticker": company.tickers[0]} if company.tickers else {})
    is_labelled = len(text) <= LONGEST_LABELLED and not request.search
    return Passage(_labelled(text, request, description) if is_labelled else text, metadata)


def _only_echoes(call: ToolCall) -> bool:
    """A notepad, or a print statement, hands the model's own figures back."""
    text = call.result or ""
    said = {figure.quantity.number for figure in amounts(text)} if len(text) <= LONGEST_LABELLED else set()
    given = {figure.quantity.number for figure in find_figures(call.arguments)}
    return bool(said) and said <= given and max(said) > LARGEST_COUNT


def _labelled(text: str, request: CallSubject, description: str) -> str:
    """A result under the item, period and units that none of its figures has."""
    if request.sql and all(_TUPLE.fullmatch(line) for line in text.strip().splitlines()):
        text = f"[{', '.join(text.strip().splitlines())}]"
    record = _as_a_record(text.strip())
    text = json.dumps(record) if record else f"{request.sql}\n{text}" if request.sql else text
    facts = list(Facts([Passage(text)]))
    labels: dict[str, str] = {}
    if len(request.items) == 1 and not any(fact.subject for fact in facts):
        labels["item"] = request.items[0].text
    if len(request.periods) == 1 and not any(fact.period for fact in facts):
        labels["period"] = request.periods[0].value.heading()
    elif request.quarterly and facts and not any(fact.period and fact.period.months for fact in facts):
        labels["period"] = "quarterly"
    is_unscaled = all(fact.quantity.scale is None and abs(fact.quantity.number) < _WHOLE_UNITS for fact in facts)
    if is_unscaled and (units := read_units(description)).scale:
        labels["unit"] = str(units).strip("()")
    if not (labels and (facts or record)):
        return text
    if record:
        return json.dumps(labels | record, ensure_ascii=False)
    if isinstance(parse_json(text), dict | list):
        return f'{json.dumps(labels, ensure_ascii=False)[:-1]}, "result": {text}}}'
    return f"{', '.join(labels.values())}:\n{text}"


def _as_a_record(text: str) -> dict[str, str] | None:
    """A result that is one figure, which may have its column's name above it or its units after it."""
    if parse_cell(text):
        return {"value": text}
    lone = _LONE_FIGURE.fullmatch(text)
    if not lone or (lone["unit"] and not is_caption(f"in {lone['unit']}")):
        return None
    return {lone["column"] or "value": lone["figure"]} | ({"unit": lone["unit"]} if lone["unit"] else {})
