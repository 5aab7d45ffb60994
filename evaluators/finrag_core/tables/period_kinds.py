"""What a table's words say of the kind of period that it has, where its dates leave that open."""

from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.tables.row_outline import OutlineRow

_BALANCE = lexicon.pattern("balance_item")
_ABOUT_A_BALANCE = lexicon.pattern("about_a_balance")
_FLOW = lexicon.pattern("flow_item")
_AHEAD = lexicon.pattern("yet_to_come")
_CURRENT_TERM = lexicon.pattern("current_term_heading")
_OLDER_LOANS = lexicon.pattern("older_loans")
_LAST_YEAR = lexicon.pattern("vintage_year")
_FEWEST_VINTAGES = 3
_MEASURE = lexicon.pattern("measure_of_a_balance")


def with_vintages(headings: Sequence[str]) -> list[str]:
    """In a table of loans by the year in which they were made, mark those years as no periods."""
    older = any(_OLDER_LOANS.search(heading) for heading in headings)
    if not older or len({match[0] for heading in headings if (match := _LAST_YEAR.search(heading))}) < _FEWEST_VINTAGES:
        return list(headings)
    return [_LAST_YEAR.sub(r"vintage \g<0>", heading) for heading in headings]


def lists_balances(title: str, lines: Sequence[OutlineRow]) -> bool:
    """Whether a table breaks down a balance: its title or last row names one, and no row is a flow."""
    names = (title, *(line.label for line in lines[-1:]))
    if not any(_BALANCE.search(name) and not _ABOUT_A_BALANCE.search(name) for name in names):
        return False
    return not any(_FLOW.search(text) for line in lines for text in (title, line.label, *line.parents))


def looks_ahead(context: str, headings: Sequence[str], lines: Sequence[OutlineRow]) -> bool:
    """Whether a table tells what is still to come, which a filing does as of its own last day."""
    return any(map(_AHEAD.search, (context, *headings, *(line.label for line in lines))))


def is_current_term(heading: str) -> bool:
    """Whether a column gives a term of a debt or an asset, which is printed once for both years."""
    return bool(_CURRENT_TERM.search(heading))


def is_measure_of_balance(heading: str) -> bool:
    return bool(_MEASURE.search(heading))
