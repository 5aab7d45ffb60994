"""Whether a company in a tool's arguments is one that a question names. A ticker need not look like the name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag_core.companies import Company, is_same_company, name_key, names_company
from finrag_core.companies.names import well_known_names
from finrag_core.records.fields import Role, read_key
from finrag_core.records.record_scope import is_a_ticker
from finrag_evals.episode import ToolCall
from finrag_evals.tools.arguments import fields_of

_LISTING = re.compile(r"[.-].*")
_DOUBLED = re.compile(r"(.)\1")
_SHORTEST_WITH_A_CLASS = 4


def is_company(given: Company, named: Company, *, loosely: bool = True) -> bool | None:
    """None if one is a ticker whose letters do not follow each other in the other's name.

    `loosely`, they need not start with the name's first, as those of XOM do not in Exxon Mobil.
    """
    if is_known_as(given, named):
        return True
    if given.tickers and named.tickers:
        short, long = sorted((_LISTING.sub("", company.tickers[0]) for company in (given, named)), key=len)
        return short == long or (len(short) >= _SHORTEST_WITH_A_CLASS and long[:-1] == short)
    ticker, name = (given, named) if given.name in given.tickers else (named, given)
    if ticker.name not in ticker.tickers:
        return is_same_company(given, named)
    symbol, letters = _DOUBLED.sub(r"\1", _LISTING.sub("", ticker.name).lower()), name_key(name.name)
    # A last letter may stand for "Corp." or "Inc.", or only fill up.
    rest = iter(f"{letters}cix")
    follows = all(letter in rest for letter in symbol) and (loosely or symbol[:1] == letters[:1])
    return follows or is_same_company(given, named) or None


def is_known_as(one: Company, other: Company) -> bool:
    """Whether two names are well known to be one company's, as Google and Alphabet are."""
    names = well_known_names(one.name)
    return bool(names) and names == well_known_names(other.name)


def known_as(given: Company, known: Sequence[Company]) -> Company:
    """A ticker's company under its name, if just one of those `known` can be meant."""
    named = [one for one in known if one.name not in one.tickers and is_company(given, one)]
    named = [one for one in named if one.tickers][:1] or named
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
