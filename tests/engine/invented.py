"""An invented filing, and a way to put questions to the reader with no service."""

import re

from finrag.engine.questions import parse_question
from finrag.engine.reader import read
from finrag.engine.routing import IssuerMention
from finrag_core.tables.markdown import to_markdown
from finrag_core.tables.table import RawRow, build_table
from finrag_evals import Passage

YEARS = [f"Year ended December 31, {year} (FY{year})" for year in (2025, 2024, 2023)]
DATES = ["December 31, 2025", "December 31, 2024"]


def prose(text, issuer="Quill", year=2025, **metadata):
    where = {"document": f"{issuer}{year}.pdf", "page_index": 4, "issuer": issuer, "fiscal_year": year}
    return Passage(text, where | {"document_type": "annual_report", "period_end": f"{year}-12-31"} | metadata)


def table(rows, headings=YEARS, caption="(USD in millions, except per share)", title="", **metadata):
    cut = [[text.strip() for text in row.split("|")] for row in rows.strip().splitlines()]
    built = build_table(title, caption, headings, [RawRow(label, tuple(values)) for label, *values in cut])
    head, lines = to_markdown(built)
    return prose("\n".join([head, *lines]), **metadata)


INCOME = table(
    """
    Total revenue | 1,200 | 1,000 | 750
    Cost of revenue | (700) | (620) | (500)
    Operating income | 240 | 150 | (30)
    Net income | 180 | 110 | (45)
    Diluted earnings per share | 3.18 | 2.79 | (0.90)
    """,
    statement="income",
    page_index=30,
)
BALANCE = table(
    """
    Cash and cash equivalents | 90 | 70
    Inventories | 160 | 120
    Total current assets | 400 | 350
    Total assets | 2,200 | 1,800
    Total current liabilities | 500 | 250
    """,
    DATES,
    statement="balance_sheet",
    page_index=31,
)
CASH_FLOW = table(
    """
    Depreciation and amortization | 60 | 50 | 40
    Inventories | (40) | (15) | 5
    Net cash provided by operating activities | 300 | 210 | 20
    Purchases of property and equipment | (120) | (80) | (45)
    """,
    statement="cash_flow",
    page_index=33,
)
PRODUCTS = table(
    """
    Pens | 800 | 700 | 600
    Ink | 400 | 300 | 150
    Total revenue | 1,200 | 1,000 | 750
    """,
    title="Revenue by product",
    page_index=40,
)
FILING = (CASH_FLOW, PRODUCTS, INCOME, BALANCE)


def request_for(question, kind=None):
    mentions = [IssuerMention(match[0], *match.span()) for match in re.finditer("Quill|Heron|Otter", question)]
    return parse_question(question, mentions, kind)


def ask(question, passages=FILING, kind=None):
    return read(request_for(question, kind), passages)
