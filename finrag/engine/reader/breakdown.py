"""Answers "which segment had the highest revenue?" from a table that splits the whole into its parts."""

import re
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from finrag.engine.drafts import Draft
from finrag.engine.questions import Goal, Request
from finrag.engine.reader import answer_text
from finrag.engine.reader.calculator import Calculated, Calculator, as_result
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.ledger import Ledger
from finrag.engine.reader.statement_rows import in_unit
from finrag_core.facts import TableFact
from finrag_core.facts.row_items import column_words, is_part_of_item, names_item
from finrag_core.finance.periods import Period, without_periods
from finrag_core.finance.vocabulary import Item, Measure
from finrag_core.mentions.subjects import subject_of

# Parts that fall short of the whole are incomplete. Far above it, subtotals are among them; a little
# above is usual, as segments' profits come before corporate costs.
_LEAST, _MOST = Decimal("0.9"), Decimal("1.5")
_NO_PART = re.compile(r"(?i)total|eliminat|reconcil|change")
_TITLED = {
    "segment": re.compile(r"(?i)segment|division"),
    "region": re.compile(r"(?i)geograph|region|countr|\b(?:Americas|Europe|EMEA|Asia|International)\b"),
    "product": re.compile(r"(?i)product|categor|disaggregat"),
}


def answer_with_breakdown(request: Request, kind: str, ledger: Ledger) -> Draft:
    period, *others = ledger.periods_for(request)
    if others:
        raise MissingError(f"I can rank by {kind} for only one period at a time")
    metric = request.metrics[0]
    term = subject_of(metric.name)
    if term.item and not term.qualifier:
        whole = Calculator(ledger, period.fiscal_year).result(metric, period)
        for parts in _splits(ledger, term.item, period, kind):
            covered = whole.value and sum(part.value for part in parts.values()) / whole.value
            if whole.measure is Measure.PERCENT or _LEAST <= covered <= _MOST:
                return _ranked(request, parts, term.name)
    raise MissingError(f"I found no table of the {metric.name} of {ledger.issuer} by {kind} in {period}")


def _splits(ledger: Ledger, item: Item, period: Period, kind: str) -> list[dict[str, Calculated]]:
    by_table: defaultdict[object, dict[str, Calculated]] = defaultdict(dict)
    for entry in ledger.entries_in(period, item):
        if _is_by(kind, entry) and (name := _part_named(item, entry)):
            fact = replace(ledger.found(subject_of(item.key), entry), name=f"{name} {item.name}")
            # With parts as columns, a wide table goes on below as a second one.
            page = entry.origin.passage.metadata["document"], entry.origin.passage.metadata["page_index"]
            by_table[page if name in entry.cell.heading else id(entry.row.table.printed)].setdefault(
                name, as_result(fact, period)
            )
    return [parts for parts in by_table.values() if len(parts) > 1]


def _part_named(item: Item, entry: TableFact) -> str | None:
    """The segment, region or product whose share of an item a cell is."""
    cell = entry.cell
    if not in_unit(item, cell):
        return None
    if names_item(cell.label, item):
        above = cell.parents[-1] if cell.parents else ""
        name = without_periods(cell.heading) if column_words(cell.heading) else above
    else:
        name = cell.label if not column_words(cell.heading) and is_part_of_item(entry.row, item) else ""
    # "Asset Management" is a segment, though it names an item.
    return name.strip(" :") if subject_of(name).qualifier and not _NO_PART.search(name) else None


def _is_by(kind: str, entry: TableFact) -> bool:
    table = entry.row.table.printed
    texts = [table.title, table.stub, entry.origin.passage.metadata.get("heading", ""), *entry.cell.parents]
    texts += [row.label for row in table.rows] if kind == "region" else []
    return bool(_TITLED[kind].search(" ".join(texts)))


def _ranked(request: Request, parts: dict[str, Calculated], what: str) -> Draft:
    highest = request.goal is Goal.HIGHEST
    names = sorted(parts, key=lambda name: parts[name].value, reverse=highest)
    best = parts[names[0]]
    lines = [f"{names[0]} had the {'highest' if highest else 'lowest'} {what}. {answer_text.statement(best, request)}"]
    lines += [f"- {parts[name].name}, {best.period}: {answer_text.figure(parts[name], request)}" for name in names[1:]]
    value = answer_text.shown(best.expression, best.measure, request).value
    return Draft(
        "\n".join(lines),
        tuple(fact.passage for fact in best.facts),
        value,
        names=(names[0],),
        table=tuple(answer_text.table_row(parts[name], request) for name in names),
    )
