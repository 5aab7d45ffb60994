"""What a manifest or a flag says of a filing, which wins over what the document says."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from datetime import date
from typing import Any

from finrag.errors import InputError
from finrag.filings.metadata.kind import FORM_TYPES, parse_form
from finrag.filings.model import DocumentType, Metadata
from finrag_core.finance.periods import MONTHS, parse_period
from finrag_core.lexicon import fragment

Overrides = Mapping[str, Any]
"""Values by the name of their field in `Metadata`."""

MAX_VALUE_LENGTH = 300
_MISSING = ("None", "null", "NaN", "nan", "N/A", "n/a")
_TYPE_NAMES = {"earnings": "earnings_release", "transcript": "earnings_call", "annual": "annual_report"}


def parse_overrides(values: Mapping[str, Any]) -> dict[str, Any]:
    """Check values as people type them ("10k", "FY2024", "Q3"), and drop those that are None or blank."""
    parsed: dict[str, Any] = {}
    for name, value in values.items():
        if name not in _FIELDS:
            raise InputError(f"A filing has no field {name!r}; it has {', '.join(_FIELDS)}.")
        if not (text := _as_text(value)):
            continue
        parse, example = _FIELDS[name]
        if len(text) > MAX_VALUE_LENGTH or not (result := parse(text)):
            raise InputError(f"{text[:40]!r} is not a {name.replace('_', ' ')}; write it like {example}.")
        # What a value only implies, as "10-K/A" does `amended`, gives way to a field that says it outright.
        parsed = parsed | result if result.keys() == {name} else result | parsed
    return parsed


def apply_overrides(own: Metadata, overrides: Overrides) -> Metadata:
    """The document's own name stays as an alias, so that questions may use either."""
    merged = replace(own, **overrides)
    if "form" in overrides and "document_type" not in overrides and merged.form != own.form:
        merged = replace(merged, document_type=FORM_TYPES.get(merged.form or "", own.document_type))
    names = dict.fromkeys((own.issuer, *own.aliases, *merged.aliases))
    return replace(merged, aliases=tuple(name for name in names if name and name != merged.issuer))


def fill_gaps(own: Metadata, overridden: Metadata) -> Metadata:
    """What the document says of itself and, only where it is silent, what the overrides say."""
    gaps = [field.name for field in fields(own) if getattr(own, field.name) is None]
    return replace(own, **{name: getattr(overridden, name) for name in gaps})


def _as_text(value: object) -> str:
    """Empty for the ways in which exports write a missing value."""
    text = ";".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    text = " ".join(unicodedata.normalize("NFC", text).replace("\x00", "").split())
    return "" if text in _MISSING else text


def _matching(name: str, pattern: str, convert: Callable[[str], object]) -> Callable[[str], dict[str, Any]]:
    def parse(text: str) -> dict[str, Any]:
        match = re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)
        return {name: convert(match[1])} if match else {}

    return parse


def _form(text: str) -> dict[str, Any]:
    if not (form := parse_form(text)):
        return {}
    return {"form": form.name, "amended": True} if form.amended else {"form": form.name}


def _document_type(text: str) -> dict[str, Any]:
    """FinanceBench and many people give a form, such as "10k", as the type."""
    name = re.sub(r"[\s-]+", "_", text.lower())
    name = _TYPE_NAMES.get(name, name)
    if name in list(DocumentType):
        return {"document_type": DocumentType(name)}
    return _form(text.partition("_")[0])


def _period_end(text: str) -> dict[str, Any]:
    """Refuses 01/02/2024, which is one day in London and another in New York."""
    if (numbers := re.match(r"(\d\d?)[/.-](\d\d?)[/.-]", text)) and max(map(int, numbers.groups())) <= len(MONTHS):
        return {}
    period = parse_period(re.sub(r"[T ]00:00.*", "", text).replace("/", "-"))
    end: date | None = period.end if period else None
    return {"period_end": end} if end else {}


_FIELDS: dict[str, tuple[Callable[[str], dict[str, Any]], str]] = {
    "issuer": (_matching("issuer", r"(.+)", str), "Harbor Quill Bancorp"),
    "aliases": (lambda text: {"aliases": tuple(filter(None, map(str.strip, text.split(";"))))}, "Harbor Quill; HQB"),
    "ticker": (_matching("ticker", r"([\w.:-]{1,15})", str.upper), "HQB"),
    "cik": (_matching("cik", r"(\d{1,10})(?:\.0)?", lambda digits: digits.zfill(10)), "320193"),
    "form": (_form, "10-K or 10-Q/A"),
    "amended": (_matching("amended", r"(true|false|yes|no|1|0)", lambda word: word[0] in "tTyY1"), "true or false"),
    "document_type": (_document_type, ", ".join(DocumentType)),
    "fiscal_year": (_matching("fiscal_year", rf"(?:FY ?)?({fragment('year')})(?:\.0)?", int), "2024"),
    "fiscal_quarter": (_matching("fiscal_quarter", r"Q?([1-4])(?:\.0)?", int), "3"),
    "period_end": (_period_end, "2024-09-28"),
    "currency": (_matching("currency", r"([A-Z]{3})", str.upper), "USD"),
}
