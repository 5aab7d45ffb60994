"""Shows printed rows as they are: a whole statement or schedule, or the rows nearest to a figure that was not found."""

from collections.abc import Sequence

from finrag.engine.asked_periods import period_name
from finrag.engine.drafts import Draft, TableRow, cite
from finrag.engine.questions import Request
from finrag.engine.reader.fact_periods import filed_period
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.ledger import Ledger, printed_name
from finrag.engine.reader.near_misses import other_books
from finrag.engine.reader.needs import terms_said
from finrag_core.facts import Facts, FactTable, TableFact
from finrag_core.facts.fact_query import Query
from finrag_core.facts.ranking import Ranker
from finrag_core.finance import timing
from finrag_core.finance.periods import Period
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import subject_of
from finrag_evals import Passage

MOST_NEAREST = 3
_LONGEST_NAME = 200
"""A longer one is a paragraph that was taken for a row."""


def answer_with_table(request: Request, ledger: Ledger) -> Draft:
    """The statement that is asked for, or the first table whose title and headings say all that the question does."""
    period = ledger.periods_for(request)[-1]
    tables = [table for passage in ledger.facts.passages for table in passage.tables if _is_filed_for(table, period)]
    if request.statement:
        tables = [table for table in tables if table.origin.statement == request.statement]
        tables = [table for table in tables if _document(table) == _document(tables[0])]
    else:
        needs = ledger.reading.needs(request.metrics[0].name if request.metrics else request.subject)
        tables = [
            table for table in tables if all(need.met_by(_said_above(table)) for need in needs if need.kind != "plain")
        ]
        tables = sorted(tables, key=lambda table: bool(other_books(table)))[:1]
    facts = [fact for table in tables for row in table.rows for fact in row.facts if not fact.is_change]
    if request.statement:
        facts = [fact for fact in facts if fact.period and timing.is_same(fact.period, period)]
    if not facts:
        raise MissingError(f'I found no table of "{request.subject.strip(" ?.")}" for {ledger.issuer} in {period}')
    cited = tuple({id(table.origin): table.origin.passage for table in tables}.values())
    rows = [_row(fact) for fact in facts]
    lines = [f"- {row.item}, {row.period}: {fact.quantity}" for row, fact in zip(rows, facts, strict=True)]
    opening = f"{ledger.issuer} prints {' '.join(dict.fromkeys(map(cite, cited)))}:"
    return Draft("\n".join([opening, *lines]), cited, table=tuple(rows))


def nearest_rows(request: Request, passages: Sequence[Passage]) -> tuple[TableRow, ...]:
    """The rows that the core's ranker finds closest to the figure asked for, each with its likeliest cell."""
    term = subject_of(request.metrics[0].name if request.metrics else request.subject)
    own = [passage for passage in passages if passage.metadata.get("issuer") in request.issuers]
    periods = request.time_of(request.issuers[0]).periods if own else ()
    ranking = Ranker(Facts(own)).rank(Query(Mention(term, periods=periods), {"own": term}, {"own": periods}))
    nearest: dict[str, TableRow] = {}
    for fact in (one.fact for one in ranking.best):
        if isinstance(fact, TableFact) and not fact.is_change and fact.row.label & ranking.wording.terms:
            alike = [one for one in fact.siblings if one.column_terms == fact.column_terms]
            row = _row(max(alike, key=lambda one: (timing.fits(one.period, periods), timing.order(one.period))))
            nearest.setdefault(row.item.casefold(), row)
    return tuple(row for name, row in nearest.items() if len(name) <= _LONGEST_NAME)[:MOST_NEAREST]


def _is_filed_for(table: FactTable, period: Period) -> bool:
    return (
        0 <= (filed_period(table.origin.passage).year or 0) - (period.fiscal_year or 0) <= bool(table.origin.statement)
    )


def _document(table: FactTable) -> str:
    return str(table.origin.passage.metadata["document"])


def _said_above(table: FactTable) -> frozenset[str]:
    printed = table.printed
    return terms_said(
        " ; ".join((table.origin.passage.metadata.get("heading", ""), printed.title, printed.stub, *printed.headings))
    )


def _row(fact: TableFact) -> TableRow:
    passage = fact.origin.passage
    item = printed_name(fact)
    period = period_name(timing.plain(fact.period or filed_period(passage)))
    return TableRow.of(passage.metadata.get("issuer") or "", item, period, fact.quantity, passage)
