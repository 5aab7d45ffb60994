"""Whether a company in a tool's arguments is one that a question names. A ticker need not look like the name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag_core.companies import Company, is_same_company, name_key, names_company
from finrag_core.records.fields import Role, read_key
from finrag_core.records.scope import is_a_ticker
from finrag_evals.episode import ToolCall
from finrag_evals.tools.arguments import fields_of

_LISTING = re.compile(r"[.-].*")
_SHARED_LETTERS = 0.66


def is_company(given: Company, named: Company) -> bool | None:
    """None if one is a ticker that looks nothing like the other's name, as KO does not look like Coca-Cola."""
    if given.tickers and named.tickers:
        ours, theirs = (_LISTING.sub("", company.tickers[0]) for company in (given, named))
        return ours.startswith(theirs) or theirs.startswith(ours)
    if is_same_company(given, named):
        return True
    ticker, name = (given, named) if given.name in given.tickers else (named, given)
    if ticker.name not in ticker.tickers:
        return False
    symbol, letters = _LISTING.sub("", ticker.name).lower(), name_key(name.name)
    shared = sum(letter in letters for letter in symbol)
    return (symbol[:1] == letters[:1] and 2 * shared >= len(symbol)) or _in_order(symbol, letters) or None


def known_as(given: Company, known: Sequence[Company]) -> Company:
    """A ticker's company under its name, if just one of those `known` can be meant."""
    named = [one for one in known if one.name not in one.tickers and is_company(given, one)]
    named = [one for one in named if one.tickers] or named
    return Company(named[0].name, tickers=given.tickers or named[0].tickers) if len(set(named)) == 1 else given


def with_its_ticker(company: Company, calls: Sequence[ToolCall]) -> Company:
    """A company with the ticker that a tool gave when it was asked for the name."""
    for call in () if company.tickers else calls:
        fields = fields_of(call.result or "")
        tickers = [
            text for name, text in fields if read_key(name).role is Role.TICKER or (not name and is_a_ticker(text))
        ]
        if tickers and names_company(call.arguments, company):
            return replace(company, tickers=(tickers[0],))
    return company


def _in_order(symbol: str, name: str) -> bool:
    """Whether most of a ticker's letters follow each other in a name, as those of XOM do in Exxon Mobil."""
    position = found = 0
    for letter in symbol:
        if (at := name.find(letter, position)) >= 0:
            position, found = at + 1, found + 1
    return found >= max(_SHARED_LETTERS * len(symbol), len(symbol) - 1, min(len(symbol), 3))
