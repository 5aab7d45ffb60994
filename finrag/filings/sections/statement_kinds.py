"""What a table's row labels say of the statement that it is, whatever its title."""

import re
from collections.abc import Iterable, Sequence

from finrag.filings.sections.outline import plain
from finrag_core.finance.vocabulary import Statement
from finrag_core.lexicon import fragment
from finrag_core.tables.table import Table

_ANY_SIGN = {
    Statement.INCOME: re.compile(r"revenue|sales|income|expense|loss|profit|earnings"),
    Statement.BALANCE_SHEET: re.compile(r"total (?:\S+ )?(?:assets|liabilities|equity)|net assets|cash (?:and|at|on)"),
    Statement.CASH_FLOW: re.compile(r"operat\w+ activities|(?:from|by|in) operations|(?:invest|financ)ing activities"),
    Statement.COMPREHENSIVE_INCOME: re.compile(r"comprehensive"),
    Statement.EQUITY: re.compile(rf"balance|\b{fragment('year')}\b|beginning|dividend"),
}
_EARNINGS = r"(?:before|provision for) (?:\w+ )?tax|tax(?:ation|es)? (?:expense|benefit)|per (?:\w+ )?share"
_BOTTOM_LINE = re.compile(r"(?:consolidated|group|net|\W)*(?:income|earnings|profit|loss)\b(?! from| on)")
_ALL_SIGNS = {
    Statement.CASH_FLOW: (r"operat(?:ing|ions)", r"investing", r"financing", r"cash"),
    Statement.BALANCE_SHEET: (r"cash", r"total assets", r"liabilities", r"total .{0,40}(?:equity|deficit)"),
    Statement.INCOME: (
        r"^[^|]*(?:revenue|sales|turnover|interest income)",
        r"expenses|costs?\b",
        _EARNINGS,
        r"net (?:\(?\w+\)? )?(?:income|earnings|loss)|(?:profit|loss).{0,12} (?:for the|attributable)",
    ),
}
_FEWEST_ROWS = 10


def could_be(statement: Statement, tables: Iterable[Table]) -> bool:
    """Whether the rows bear out a title, as those of a contents page do not."""
    return bool(_ANY_SIGN[statement].search(_labels(tables)))


def reports_earnings(tables: Sequence[Table]) -> bool:
    """Whether a statement of comprehensive income works out the year's profit, rather than starting from it."""
    first = next((row.label for table in tables for row in table.rows if row.cells), "")
    return not _BOTTOM_LINE.match(plain(first)) and bool(re.search(f"{_EARNINGS}|expenses", _labels(tables)))


def is_long(table: Table) -> bool:
    return len(table.rows) >= _FEWEST_ROWS


def statement_by_rows(table: Table) -> Statement | None:
    """The main statement whose every landmark the table has."""
    if not is_long(table):
        return None
    labels = _labels([table])
    return next((kind for kind, signs in _ALL_SIGNS.items() if all(re.search(sign, labels) for sign in signs)), None)


def _labels(tables: Iterable[Table]) -> str:
    return plain(" | ".join(" ".join((*row.parents, row.label)) for table in tables for row in table.rows))
