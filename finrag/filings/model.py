"""A filing once it is read: who and when it is about, and its sections of paragraphs and tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from finrag_core.finance.vocabulary import Statement
from finrag_core.tables.table import Table


class DocumentType(StrEnum):
    ANNUAL_REPORT = "annual_report"
    QUARTERLY_REPORT = "quarterly_report"
    CURRENT_REPORT = "current_report"
    EARNINGS_RELEASE = "earnings_release"
    EARNINGS_CALL = "earnings_call"
    OTHER = "other"


class Topic(StrEnum):
    """What a section is about, whatever its form calls it."""

    COVER = "cover"
    BUSINESS = "business"
    RISK_FACTORS = "risk_factors"
    PROPERTIES = "properties"
    LEGAL = "legal"
    MARKET_FOR_EQUITY = "market_for_equity"
    MDA = "mda"
    MARKET_RISK = "market_risk"
    STATEMENTS = "statements"
    NOTES = "notes"
    AUDIT = "audit"
    CONTROLS = "controls"
    GOVERNANCE = "governance"
    COMPENSATION = "compensation"
    SUSTAINABILITY = "sustainability"
    EVENTS = "events"
    REMARKS = "remarks"
    GUIDANCE = "guidance"
    QA = "qa"
    EXHIBITS = "exhibits"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Metadata:
    """Who and when a filing is about. Whatever the document does not say is None."""

    issuer: str | None = None
    aliases: tuple[str, ...] = ()
    """Other names: former ones, short forms that the document defines, and one replaced by a manifest."""
    ticker: str | None = None
    cik: str | None = None
    form: str | None = None
    """"10-K", "10-Q", "8-K" and so on, without the "/A" of an amendment."""
    amended: bool = False
    document_type: DocumentType = DocumentType.OTHER
    fiscal_year: int | None = None
    """As the filer numbers it."""
    fiscal_quarter: int | None = None
    period_end: date | None = None
    """For a current report, the date of the event."""
    currency: str | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Running text, with its lines joined. A `heading` was set apart by weight, size or markup."""

    page_index: int
    text: str
    heading: bool = False


@dataclass(frozen=True, slots=True)
class PageTable:
    """A table's rows on one page. Its continuation on the next repeats title, caption and headings."""

    page_index: int
    table: Table
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """By a row's full label: its XBRL concept, and then the members of dimensions that all its figures share."""


Block = Paragraph | PageTable


@dataclass(frozen=True, slots=True)
class Section:
    """A run of blocks under one heading. Each primary statement, and each note, is a section of its own."""

    title: str
    topic: Topic
    blocks: tuple[Block, ...]
    part: str | None = None
    item: str | None = None
    statement: Statement | None = None


@dataclass(frozen=True, slots=True)
class Filing:
    """One file. `name` is the file's name, which answers cite."""

    name: str
    sha1: str
    metadata: Metadata
    pages: int
    sections: tuple[Section, ...]
    warnings: tuple[str, ...] = ()

    @property
    def tables(self) -> Iterator[PageTable]:
        return (block for section in self.sections for block in section.blocks if isinstance(block, PageTable))
