"""What EDGAR knows: companies by ticker, and each one's filings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain, repeat, zip_longest
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, RootModel, ValidationError

from finrag.errors import InputError, ServiceError
from finrag.filings.edgar.edgar_client import Edgar, NotOnEdgarError

_CIK = re.compile(r"(?:CIK)?\s*(\d{1,10})")

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class ListedFiling:
    """One filing in a company's list. `day` is the end of its period or, failing that, the day it was filed."""

    cik: int
    accession: str
    form: str
    day: date
    items: tuple[str, ...]
    main_document: str

    @property
    def folder(self) -> str:
        return f"/Archives/edgar/data/{self.cik}/{self.accession.replace('-', '')}"


class _Company(BaseModel):
    cik: int = Field(alias="cik_str")
    ticker: str


class _Page(BaseModel):
    """Filings in parallel arrays, newest first."""

    accessions: list[str] = Field(alias="accessionNumber")
    forms: list[str] = Field(alias="form")
    filed: list[date] = Field(alias="filingDate")
    reported: list[date | Literal[""] | None] = Field([], alias="reportDate")
    items: list[str | None] = []
    documents: list[str | None] = Field([], alias="primaryDocument")


class _OlderPage(BaseModel):
    name: str


class _Filings(BaseModel):
    recent: _Page
    files: list[_OlderPage] = []


class _Submissions(BaseModel):
    filings: _Filings


def find_cik(edgar: Edgar, company: str) -> int:
    """From a ticker, in which a share class may follow a dot or a dash, or from the number itself."""
    wanted = company.strip().upper().replace(".", "-")
    if number := _CIK.fullmatch(wanted):
        return int(number[1])
    for listed in _read(edgar, "/files/company_tickers.json", RootModel[dict[str, _Company]]).root.values():
        if listed.ticker == wanted:
            return listed.cik
    raise InputError(f"EDGAR lists no ticker {company!r}. For a delisted or private filer, give its CIK.")


def list_filings(edgar: Edgar, cik: int) -> Iterator[ListedFiling]:
    """Newest first. A page of older filings is requested only once the caller has read that far."""
    try:
        filings = _read(edgar, f"/submissions/CIK{cik:010}.json", _Submissions).filings
    except NotOnEdgarError as error:
        raise InputError(f"EDGAR has no filer with the CIK {cik}.") from error
    yield from _entries(cik, filings.recent)
    for older in filings.files:
        yield from _entries(cik, _read(edgar, f"/submissions/{older.name}", _Page))


def _entries(cik: int, page: _Page) -> Iterator[ListedFiling]:
    required = zip(page.accessions, page.forms, page.filed, strict=False)
    optional = chain(zip_longest(page.reported, page.items, page.documents), repeat((None, None, None)))
    for (accession, form, filed), (reported, items, document) in zip(required, optional, strict=False):
        yield ListedFiling(cik, accession, form, reported or filed, tuple((items or "").split(",")), document or "")


def _read(edgar: Edgar, path: str, shape: type[Reply]) -> Reply:
    try:
        return shape.model_validate_json(edgar.read(path))
    except ValidationError as error:
        raise ServiceError(f"EDGAR's {path} is not the list that was expected; try again later.") from error
