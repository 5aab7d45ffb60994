"""The checks that need no truth, run on a filing's primary statements."""

from collections.abc import Iterable, Iterator

from finrag.filings.model import PageTable, Section
from finrag.filings.sections.statements import MAIN
from finrag_core.finance.vocabulary import Statement
from finrag_evals.extraction import Check, Outcome, check_balance, check_totals


def check_statements(sections: Iterable[Section]) -> Iterator[tuple[int, Check]]:
    """Yield each check with the index of the page on which its statement starts."""
    for section in sections:
        parts = [block for block in section.blocks if isinstance(block, PageTable)]
        if section.statement not in MAIN or not parts:
            continue
        tables = [part.table for part in parts]
        checks = [*check_totals(row for table in tables for row in table.rows), _check_periods(section, parts)]
        if section.statement is Statement.BALANCE_SHEET:
            checks += check_balance(tables)
        yield from ((parts[0].page_index, check) for check in checks)


def statement_warnings(sections: Iterable[Section]) -> Iterator[str]:
    """One line for each check that failed."""
    for page_index, check in check_statements(sections):
        if check.outcome is Outcome.FAILED:
            yield f"The statement on page {page_index + 1} may be misread. {check.explanation}"


def _check_periods(section: Section, parts: Iterable[PageTable]) -> Check:
    cells = [cell for part in parts for cell in part.table.cells if not cell.change]
    undated = [cell for cell in cells if not (cell.period and cell.period.fiscal_year)]
    if not undated:
        return Check("periods", Outcome.PASSED, section.title, "Every figure has its period.")
    return Check("periods", Outcome.FAILED, undated[0].label, f"{len(undated)} of {len(cells)} figures have no period.")
