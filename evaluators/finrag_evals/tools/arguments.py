"""What a tool was asked for: the companies, periods and items in its arguments or in its SQL."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from typing import Any, Generic, TypeVar

from finrag_core import lexicon
from finrag_core.companies import Company, companies_in, named_companies
from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.subjects import Subject, subject_of
from finrag_core.records.fields import Role, is_just_a_period, read_key, spaced, unabbreviated
from finrag_core.records.record_scope import RecordScope, is_a_ticker
from finrag_core.records.shapes import column_names
from finrag_evals.span_values import parse_json

MOST_FIELDS = 200
MOST_PERIODS = 40
_DEEPEST = 6

_SQL = re.compile(r"(?is)\s*(?:--[^\n]*\n\s*)*(?:with|select)\b.*\bfrom\b")
_CONDITION = re.compile(
    r"""(?ix)\b(?P<column>[a-z_]\w*)["`\]]?\)?\s*(?P<sign>[<>!]=?|<>|==?|\b(?:not\s+)?(?:i?like|in|between)\b)\s*
        (?:date\s+)?(?P<values>\([^()]*\)|'(?:[^']|'')*'|"[^"]*"|[\d.]+)"""
)
_VALUE = re.compile(r"""'((?:[^']|'')*)'|"([^"]*)"|([\d.]+)""")
_NO_COMPANY = re.compile(r"[\^=/]|-USD")
"""The symbol of an index, a future or a pair of currencies."""
_OPEN_RANGE = lexicon.pattern("open_range_in_a_key")
_QUERY = lexicon.pattern("query_field")

Field = tuple[str, str]
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Argument(Generic[Value]):
    """An argument's name and its text, and what that means. The name is empty for a lone or a positional one."""

    name: str
    text: str
    value: Value


@dataclass(frozen=True, slots=True)
class CallSubject:
    """What a call asks for. A `search` only looks for words, so it says nothing of what comes back."""

    companies: tuple[Argument[Company], ...] = ()
    periods: tuple[Argument[Period], ...] = ()
    items: tuple[Argument[Subject], ...] = ()
    sql: str = ""
    search: bool = False
    quarterly: bool = False
    """Whether it asks for quarters, and names none."""


@lru_cache(maxsize=256)
def read_request(tool: str, arguments: str) -> CallSubject:
    """An argument is known by its name, as a record's field is, or else by its value."""
    fields = fields_of(arguments)
    sql = next((text for _, text in fields if is_sql(text)), "")
    words = [field for field in fields if field[1] != sql and _is_a_query(*field)]
    fields = [field for field in fields if field[1] != sql and field not in words] + list(_sql_fields(sql))
    companies = [Argument(*field, company) for field in fields if (company := _company(*field))]
    items = [Argument(*field, item) for field in fields if (item := _item(*field))]
    periods = list(_periods(fields))
    if not items and not words and (named := subject_of(spaced(tool))).items:
        items = [Argument("", named.items[0][0].name, named)]
    quarterly = not periods and any(text.lower() in ("quarter", "quarterly") for _, text in fields)
    search = bool(words) and not periods and not items
    for name, text in words:
        companies = companies or [Argument(name, one.company.name, one.company) for one in named_companies(text)]
        dated = [Argument(name, text[one.start : one.end], one.period) for one in find_periods(text)]
        periods = periods or [one for one in dated if one.value.fiscal_year]
    return CallSubject(tuple(companies), tuple(periods), tuple(items), sql, search, quarterly)


def fields_of(arguments: str) -> list[Field]:
    """Each value in the arguments, with the name of the field that holds it."""
    return list(islice(_leaves("", parse_json(arguments), 0), MOST_FIELDS))


def is_sql(text: str) -> bool:
    return bool(_SQL.match(text))


def _leaves(name: str, value: Any, depth: int) -> Iterator[Field]:
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else ((name, member) for member in value)
        for inner, member in members if depth < _DEEPEST else ():
            yield from _leaves(inner, member, depth + 1)
    elif value is not None and not isinstance(value, bool) and (text := str(value).strip()):
        yield name, text


def _is_a_query(name: str, text: str) -> bool:
    is_a_value = is_just_a_period(text) or is_a_ticker(text) or text.isdecimal()
    return not is_a_value and bool(_QUERY.fullmatch(spaced(name)) or (not name and text.count(" ") > 2))


def _sql_fields(sql: str) -> Iterator[Field]:
    """The columns that a query selects, and the values that it filters by. A comparison opens a range."""
    selected = (name for name in column_names(sql) if name.isidentifier() and not read_key(name).role)
    yield from (("item", name) for name in selected if any(vocabulary().find(unabbreviated(read_key(name).words))))
    for found in _CONDITION.finditer(sql):
        sign, column = found["sign"].lower(), found["column"]
        if sign in ("=", "==", "in", "like", "ilike") and "select" not in found["values"].lower():
            values = ("".join(groups).replace("''", "'").strip("%-") for groups in _VALUE.findall(found["values"]))
            yield from ((column, value) for value in values)
        else:
            yield f"from_{column}", found["values"].strip("'")


def _company(name: str, text: str) -> Company | None:
    role = read_key(name).role
    if role is Role.TICKER or (role in (Role.COMPANY, Role.VALUE, Role.NAME, None) and is_a_ticker(text)):
        if (name and role not in (Role.TICKER, Role.COMPANY)) or _NO_COMPANY.search(text):
            return None
        ticker = text.upper().rpartition(":")[2].lstrip("$")
        return Company(text) if " " in text else Company(ticker, tickers=(ticker,))
    if role is Role.COMPANY or (role in (Role.NAME, Role.VALUE, None) and any(not at for _, at in companies_in(text))):
        return Company(text) if any(map(str.isalpha, text)) else None
    return None


def _item(name: str, text: str) -> Subject | None:
    role, subject = read_key(name).role, subject_of(unabbreviated(read_key(text).words))
    is_just_an_item = subject.item and not subject.qualifier and "statement" not in name.lower()
    is_named_so = role is Role.ITEM or read_key(name.removesuffix("s")).role is Role.ITEM
    return subject if subject and (is_named_so or (is_just_an_item and role in (None, Role.VALUE, Role.NAME))) else None


def _periods(fields: Sequence[Field]) -> Iterator[Argument[Period]]:
    """A year and a quarter add up. Several years give several periods, and a range with an open end none."""
    dating: dict[str, list[str]] = {}
    for name, text in fields:
        is_a_period = is_just_a_period(text)
        if is_a_period and _OPEN_RANGE.search(spaced(name)):
            return
        if is_a_period or Role.PERIOD in (read_key(name).role, read_key(name.removesuffix("s")).role):
            dating.setdefault(name, []).append(text)
    if len(dating.get("", ())) > 1:
        dating = dating | {"": [" ".join(dating[""])]}
    for texts in islice(product(*dating.values()), MOST_PERIODS) if dating else ():
        scope = RecordScope()
        for name, text in zip(dating, texts, strict=True):
            key = next(
                key for key in map(read_key, (name, name.removesuffix("s"), "period")) if key.role is Role.PERIOD
            )
            scope = scope.with_field(key, text)
        if scope.period and scope.period.fiscal_year:
            yield Argument(" and ".join(dating), " ".join(texts), scope.period)
