"""An inline-XBRL filing cut into pages, each with the tagged figures of its tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from finrag.errors import InputError
from finrag.files.text import read_text
from finrag.filings import read_filing
from finrag.filings.html.xbrl import FIGURE, Tags
from finrag_core.finance.fiscal import FiscalCalendar
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Quantity

_HEADER = re.compile(r"(?is)<ix:header>.*?</ix:header>|<\?xml[^>]*>")
_PAGE_BREAK = re.compile(r"(?i)(?=<\w+\s[^<>]*break-(?:before|after)\s*:\s*(?:always|page))")
_WORD = re.compile(r"[A-Za-z]{4}")


@dataclass(frozen=True, slots=True)
class TrueCell:
    """A tagged figure that has a table cell to itself. `row` holds the texts of all the tagged cells in its row."""

    label: str
    row: tuple[str, ...]
    quantity: Quantity
    negative: bool
    """Whether it is printed as negative. XBRL signs costs its own way."""
    period: Period


@dataclass(frozen=True, slots=True)
class TaggedPage:
    """The HTML between two page breaks. `quoted` counts its tables' tagged figures that stand in words or ranges."""

    html: str
    text: str
    cells: tuple[TrueCell, ...]
    quoted: int


@dataclass(frozen=True, slots=True)
class TaggedFiling:
    """The pages, the filer's calendar, and the last day and the fiscal year that the filing reports on."""

    pages: tuple[TaggedPage, ...]
    calendar: FiscalCalendar
    today: date
    year: int


def read_truth(path: Path) -> TaggedFiling:
    """Tagged zeros are left out, since nearly all are dashes, which no digits could find."""
    html = read_text(path)
    tags, metadata = Tags(parse_html(html)), read_filing(path).metadata
    pages = [_page(part, tags) for part in _PAGE_BREAK.split(_HEADER.sub("", html)) if part.strip()]
    if not metadata.period_end:
        raise InputError(f"{path.name} does not say which period it reports on.")
    calendar = FiscalCalendar.of(metadata.period_end, metadata.fiscal_year, metadata.fiscal_quarter)
    return TaggedFiling(tuple(pages), calendar, metadata.period_end, metadata.fiscal_year or metadata.period_end.year)


def parse_html(html: str) -> Element:
    return etree.fromstring(html.encode() + b"<p>", etree.HTMLParser(encoding="utf-8", huge_tree=True))


def _page(html: str, tags: Tags) -> TaggedPage:
    root = parse_html(html)
    cells = tuple(cell for row in root.iter("tr") for cell in _cells(row, tags))
    in_tables = {figure for table in root.iter("table") for figure in _figures(table)}
    tagged = sum(bool((tag := tags.read(figure)) and tag.quantity.number) for figure in in_tables)
    return TaggedPage(html, " ".join(root.itertext()), cells, tagged - len(cells))


def _cells(row: Element, tags: Tags) -> Iterator[TrueCell]:
    boxes = [(box, "".join(box.itertext()).strip(), _figures(box)) for box in row]
    own = [(text, figures[0]) for _, text, figures in boxes if len(figures) == 1 and not _WORD.search(text)]
    label = next((text for _, text, _ in boxes if text), "")
    printed = tuple("".join(figure.itertext()) for _, figure in own)
    for text, figure in own:
        if (tag := tags.read(figure)) and tag.quantity.number:
            yield TrueCell(label, printed, tag.quantity, text.lstrip("$€£¥ \xa0")[0] in "(-−–", tag.period)


def _figures(element: Element) -> list[Element]:
    """A figure that has several tags, one inside the other, counts once."""
    return [figure for figure in element.iter(FIGURE) if next(figure.iterancestors(FIGURE), None) is None]
