"""Small invented filings, built without a parser."""

import hashlib
from datetime import date

from finrag.filings.model import DocumentType, Filing, Metadata, PageTable, Paragraph, Section, Topic
from finrag.index import prepare_filing
from finrag_core.finance.vocabulary import Statement
from finrag_core.tables.table import RawRow, build_table

STATEMENTS = {
    Statement.INCOME: ("Net sales", "Cost of sales", "Operating income", "Net income"),
    Statement.BALANCE_SHEET: ("Inventories", "Total current assets", "Total assets", "Total current liabilities"),
    Statement.CASH_FLOW: (
        "Net income",
        "Inventories",
        "Net cash provided by operating activities",
        "Purchases of property, plant and equipment",
    ),
}
STATEMENT_PAGES = {Statement.INCOME: 40, Statement.BALANCE_SHEET: 41, Statement.CASH_FLOW: 42}


def prose(*pages, topic=Topic.OTHER, first=0, title="Notes", item=None):
    """A section with one paragraph a page."""
    return Section(title, topic, tuple(Paragraph(n, text) for n, text in enumerate(pages, first)), item=item)


def table(title, labels, year=2025):
    rows = [RawRow(label, (f"{4812 + n:,}", f"{4377 + n:,}")) for n, label in enumerate(labels)]
    return build_table(title, "(in millions)", [str(year), str(year - 1)], rows)


def statements(year):
    return [
        Section(kind, Topic.STATEMENTS, (PageTable(STATEMENT_PAGES[kind], table("", labels, year)),), statement=kind)
        for kind, labels in STATEMENTS.items()
    ]


def annual(issuer, year, **fields):
    usual = {"form": "10-K", "document_type": DocumentType.ANNUAL_REPORT, "period_end": date(year, 12, 31)}
    return Metadata(issuer=issuer, fiscal_year=year, **usual | fields)


def filing(name, *sections, metadata=None):
    pages = 1 + max((block.page_index for section in sections for block in section.blocks), default=0)
    sha1 = hashlib.sha1(ascii((name, sections)).encode()).hexdigest()
    return Filing(name, sha1, metadata or annual("Harbor Quill Bancorp", 2025), pages, sections)


def store(index, *filings, size=1500, overlap=150):
    return [index.replace(prepare_filing(one, size, overlap)) for one in filings]
