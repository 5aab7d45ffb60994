"""What a table's words say of the kind of period that it has, where its dates leave that open."""

import re
from collections.abc import Sequence

from finrag_core.tables.outline import Line

_BALANCE = re.compile(
    r"""\b(?:assets|liabilities|payables?|receivables?|inventor(?:y|ies)|borrowings|debt|equipment|equivalents|deposits
    |debtors|creditors|accruals|reserves|securities)(?:,?\ net)?(?:\ \(continued\))?$""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_A_BALANCE = re.compile(r"\b(?:on|of|in|from|to|for|average)\b", re.IGNORECASE)
_FLOW = re.compile(
    r"""^(?:total\ |net\ |gross\ |operating\ )*\(?(?:revenues?|sales|income(?!\ tax)|profit|loss|earnings)\b
    |^(?:total\ |operating\ )*(?:expenses?|costs?\ of)\b
    |^(?:additions|disposals|purchases|proceeds|payments|depreciation|amorti[sz]ation|interest\ (?:income|expense))\b
    |\b(?:changes?|movements?|increase|decrease|activit(?:y|ies)|cash\ flows?\ from|during|for\ the\ year)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_AHEAD = re.compile(
    r"\bthereafter\b|\bdue (?:with)?in\b|\bdue after\b|\bremainder of\b|\bfuture (?:minimum|amortization|payments)"
    r"|\bmaturities\b|\bweighted[\s-]average remaining\b|\bto be sold\b|\buseful li[fv]e",
    re.IGNORECASE,
)
_CURRENT_TERM = re.compile(
    r"\b(?:interest|effective|stated|coupon) rates?\b|\b(?:remaining|useful) (?:term|li[fv]e)|^(?:principal|face) (?:amount|value)$",
    re.IGNORECASE,
)
_OLDER_LOANS = re.compile(r"\b(?:prior|earlier)(?: years)?$|\bprior to 20\d\d$|\brevolving\b", re.IGNORECASE)
_LAST_YEAR = re.compile(r"(?<!\d, )\b20\d\d(?=(?: (?:and|&|or) (?:prior|earlier))?$)", re.IGNORECASE)
_FEWEST_VINTAGES = 3
_MEASURE = re.compile(r"\blevel [123]\b|quoted prices|observable inputs|unrealized|amortized cost", re.IGNORECASE)


def with_vintages(headings: Sequence[str]) -> list[str]:
    """In a table of loans by the year in which they were made, mark those years as no periods."""
    older = any(_OLDER_LOANS.search(heading) for heading in headings)
    if not older or len({match[0] for heading in headings if (match := _LAST_YEAR.search(heading))}) < _FEWEST_VINTAGES:
        return list(headings)
    return [_LAST_YEAR.sub(r"vintage \g<0>", heading) for heading in headings]


def lists_balances(title: str, lines: Sequence[Line]) -> bool:
    """Whether a table breaks down a balance: its title or last row names one, and no row is a flow."""
    names = (title, *(line.label for line in lines[-1:]))
    if not any(_BALANCE.search(name) and not _ABOUT_A_BALANCE.search(name) for name in names):
        return False
    return not any(_FLOW.search(text) for line in lines for text in (title, line.label, *line.parents))


def looks_ahead(context: str, headings: Sequence[str], lines: Sequence[Line]) -> bool:
    """Whether a table tells what is still to come, which a filing does as of its own last day."""
    return any(map(_AHEAD.search, (context, *headings, *(line.label for line in lines))))


def is_current_term(heading: str) -> bool:
    """Whether a column gives a term of a debt or an asset, which is printed once for both years."""
    return bool(_CURRENT_TERM.search(heading))


def is_measure_of_balance(heading: str) -> bool:
    return bool(_MEASURE.search(heading))
