"""Who and when a filing is about, from its tags and its text. The file's name is never used."""

from finrag.filings.layout import Layout
from finrag.filings.metadata.currency import find_currency
from finrag.filings.metadata.issuer import find_aliases, find_issuer, find_ticker
from finrag.filings.metadata.kind import find_document_type, find_form
from finrag.filings.metadata.reporting_period import find_period
from finrag.filings.metadata.source import DocumentText
from finrag.filings.model import Metadata


def read_metadata(layout: Layout) -> Metadata:
    source = DocumentText.of(layout)
    form = find_form(source)
    document_type = find_document_type(source, form)
    issuer = find_issuer(source, document_type)
    period = find_period(source, document_type)
    cik = source.facts.get("EntityCentralIndexKey", "")
    return Metadata(
        issuer=issuer,
        aliases=find_aliases(source, issuer) if issuer else (),
        ticker=find_ticker(source, issuer),
        cik=cik.zfill(10) if cik.isdecimal() else None,
        form=form.name if form else None,
        amended=bool(form and form.amended),
        document_type=document_type,
        fiscal_year=period.year,
        fiscal_quarter=period.quarter,
        period_end=period.end,
        currency=find_currency(source, form),
    )
