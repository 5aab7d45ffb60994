"""A filing as `finrag ingest` and `finrag filings` show it."""

from typing import Any

from finrag.filings.model import Metadata


def filing_row(document: str, status: str, metadata: Metadata, pages: int | None) -> dict[str, Any]:
    return {
        "document": document,
        "status": status,
        "issuer": metadata.issuer,
        "form": metadata.form,
        "fiscal_year": metadata.fiscal_year,
        "pages": pages,
        "ticker": metadata.ticker,
        "amended": metadata.amended,
        "document_type": metadata.document_type,
        "fiscal_quarter": metadata.fiscal_quarter,
        "period_end": metadata.period_end.isoformat() if metadata.period_end else None,
        "currency": metadata.currency,
    }


def kind_of(metadata: Metadata) -> str:
    """The form, such as "10-K/A", or else the type of document."""
    return metadata.form + "/A" * metadata.amended if metadata.form else metadata.document_type.replace("_", " ")


def period_of(metadata: Metadata) -> str:
    if not metadata.fiscal_year:
        return ""
    return (f"Q{metadata.fiscal_quarter} " if metadata.fiscal_quarter else "") + f"FY{metadata.fiscal_year}"
