"""Chooses the one file of each filing that holds its figures, and saves it under a telling name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path, PurePosixPath

import lxml.html

from finrag.errors import InputError
from finrag.filings.edgar.edgar_client import Edgar, NotOnEdgarError
from finrag.filings.edgar.listing import ListedFiling, find_cik, list_filings
from finrag.filings.metadata.kind import FormName, parse_form

_EARNINGS_ITEM = "2.02"
_SUFFIXES = (".htm", ".html", ".txt", ".pdf")
_EX_99 = re.compile(r"EX-99\b.*")
_RELEASE_TYPES = (re.compile(r"EX-99\.0?1"), _EX_99)
_EXHIBITS_WITH_FIGURES = {"10-K": re.compile(r"EX-13\b.*"), "40-F": _EX_99, "6-K": _EX_99}


@dataclass(frozen=True, slots=True)
class Fetched:
    """A filing on disk. It is not `downloaded` if it was there already."""

    path: Path
    form: str
    period: date
    accession: str
    downloaded: bool


def fetch_filings(edgar: Edgar, company: str, folder: Path, form: str = "10-K", count: int = 1) -> Iterator[Fetched]:
    """Save a company's latest filings of one form, newest first. Of 8-Ks, only earnings releases count."""
    if not (wanted := parse_form(form)):
        raise InputError(f"{form!r} is not a form; use 10-K, 10-Q or 8-K.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder.")
    matching = (entry for entry in list_filings(edgar, find_cik(edgar, company)) if _matches(entry, wanted))
    if not (entries := list(islice(matching, count))):
        raise InputError(f"EDGAR has no {form} of {company}. Foreign companies file a 20-F or 40-F instead.")
    for entry in entries:
        stem = _stem(company, entry)
        present = next((path for suffix in _SUFFIXES if (path := folder / f"{stem}{suffix}").is_file()), None)
        path = present or _download(edgar, entry, folder, stem)
        yield Fetched(path, entry.form, entry.day, entry.accession, downloaded=not present)


def _matches(entry: ListedFiling, wanted: FormName) -> bool:
    return parse_form(entry.form) == wanted and (wanted.name != "8-K" or _EARNINGS_ITEM in entry.items)


def _stem(company: str, entry: ListedFiling) -> str:
    """As in AAPL_10-K_2025-09-27_000079. The accession's serial keeps two filings for one period apart."""
    parts = (company.upper(), entry.form, entry.day.isoformat(), entry.accession.rpartition("-")[2])
    return "_".join(re.sub(r"[^A-Za-z0-9]+", "-", part.strip()) for part in parts)


def _download(edgar: Edgar, entry: ListedFiling, folder: Path, stem: str) -> Path:
    name = _document_name(edgar, entry)
    source = f"{entry.folder}/{name}" if name else f"/Archives/edgar/data/{entry.cik}/{entry.accession}.txt"
    suffix = PurePosixPath(source).suffix.lower()
    target = folder / f"{stem}{suffix if suffix in _SUFFIXES else '.htm'}"
    edgar.download(source, target)
    return target


def _document_name(edgar: Edgar, entry: ListedFiling) -> str:
    """Empty for the oldest filings, which exist only as a full submission.

    A filing that keeps its figures in exhibits is taken as a full submission too, so that it stays one file.
    """
    if entry.main_document and entry.form.startswith("8-K"):
        attached = _attachments(edgar, entry)
        releases = (name for wanted in _RELEASE_TYPES for kind, name in attached if wanted.fullmatch(kind))
        return next(releases, entry.main_document)
    exhibit = next((kind for form, kind in _EXHIBITS_WITH_FIGURES.items() if entry.form.startswith(form)), None)
    if entry.main_document and exhibit:
        split = any(exhibit.fullmatch(kind) for kind, _ in _attachments(edgar, entry))
        return f"{entry.accession}.txt" if split else entry.main_document
    return entry.main_document


def _attachments(edgar: Edgar, entry: ListedFiling) -> list[tuple[str, str]]:
    """The type and file name of each document on the filing's index page."""
    try:
        page = edgar.read(f"{entry.folder}/{entry.accession}-index.html")
    except NotOnEdgarError:
        return []
    rows = lxml.html.fragment_fromstring(page, create_parent=True).iterfind(".//tr")
    return [
        ((row.findtext("td[4]") or "").strip(), link.get("href", "").rpartition("/")[2])
        for row in rows
        if (link := row.find("td[3]/a")) is not None
    ]
