"""A piece of source text, and where it comes from, under whichever metadata keys its pipeline used."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

from finrag_core.companies import Company

_DOCUMENT_KEYS = ("document", "file_name", "filename", "doc_name", "source", "file_path")
_ISSUER_KEYS = ("issuer", "company", "company_name")
_FILE_ENDING = re.compile(r"\.(?:pdf|x?html?|txt|md)$")


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of source text.

    Any metadata may be missing. These keys are understood: `document`, `page_index` (from 0), `issuer`,
    `aliases`, `form`, `fiscal_year`, `period_end`, `section`, `statement`, and `start` and `end`, the
    passage's character range in its document.
    """

    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    id: str | None = None
    score: float | None = None


def document_of(passage: Passage) -> str | None:
    """The name of the passage's file, without its folders."""
    path = _first_text(passage, _DOCUMENT_KEYS)
    return path and PureWindowsPath(path).name


def issuer_of(passage: Passage) -> str | None:
    return _first_text(passage, _ISSUER_KEYS)


def company_of(passage: Passage) -> Company | None:
    """The issuer that the metadata names, with its other names and its ticker."""
    if not (name := issuer_of(passage)):
        return None
    given, ticker = passage.metadata.get("aliases"), _first_text(passage, ("ticker",))
    aliases = (alias for alias in (given if isinstance(given, list | tuple) else [given]) if isinstance(alias, str))
    return Company(name, tuple(aliases), (ticker,) if ticker else ())


def page_of(passage: Passage) -> int | None:
    """The page, from 0. LlamaIndex's `page_label` counts from 1."""
    if (index := number_at(passage, "page_index")) is not None:
        return index
    label = number_at(passage, "page_label")
    return label - 1 if label else None


def number_at(passage: Passage, key: str) -> int | None:
    """A whole number in the metadata, which a trace or a spreadsheet may have turned into text."""
    text = str(passage.metadata.get(key)).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 12 else None


def same_document(one: str, other: str) -> bool:
    """Whether two names are of one filing, in whatever folder and format."""
    first, second = (_FILE_ENDING.sub("", PureWindowsPath(name).name.casefold()) for name in (one, other))
    return first == second


def place(document: str | None, page_index: int | None) -> str:
    """A place as people are shown it, with pages from 1."""
    return ", ".join(filter(None, (document, None if page_index is None else f"p. {page_index + 1}")))


def place_of(passage: Passage) -> str:
    """A passage's place. A page that has only a label, such as "F-3", is given by that."""
    page = page_of(passage)
    label = _first_text(passage, ("page_label",)) if page is None else None
    return ", ".join(filter(None, (place(document_of(passage), page), label and f"p. {label}")))


def _first_text(passage: Passage, keys: tuple[str, ...]) -> str | None:
    return next((value for key in keys if isinstance(value := passage.metadata.get(key), str) and value), None)
